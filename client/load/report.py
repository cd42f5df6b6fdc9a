"""Adds the workers' tallies up into a run's figures, and judges them against thresholds."""

import secrets
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, Field, computed_field

from buzzroom.client.load.latencies import Latencies
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.tally import Stage, Tally
from buzzroom.engine.durations import MS

CURVE = (0, 25, 50, 75, 90, 95, 99, 99.5, 99.9, 99.99)
BUSY_CPU = 0.85
LATE_MS = 10


class Spread(BaseModel):
    count: int
    p50_ms: float | None
    p90_ms: float | None
    p99_ms: float | None
    p999_ms: float | None
    max_ms: float | None

    @classmethod
    def of(cls, latencies: Latencies) -> Self:
        ms = latencies.ms
        return cls(
            count=latencies.count,
            p50_ms=ms(50),
            p90_ms=ms(90),
            p99_ms=ms(99),
            p999_ms=ms(99.9),
            max_ms=ms(100),
        )


class Histograms(BaseModel):
    action: Latencies = Field(default_factory=Latencies)
    verdict: Latencies = Field(default_factory=Latencies)
    lateness: Latencies = Field(default_factory=Latencies)

    @classmethod
    def of_all(cls, parts: Iterable["Histograms"]) -> Self:
        whole = cls()
        for part in parts:
            whole.action.merge(part.action)
            whole.verdict.merge(part.verdict)
            whole.lateness.merge(part.lateness)
        return whole


class StepFigures(BaseModel):
    seconds: int
    rooms: int
    actions: int = 0
    errors: int = 0
    histograms: Histograms = Field(default_factory=Histograms)

    @computed_field
    def latency(self) -> Spread:
        return Spread.of(self.histograms.action)

    @computed_field
    def verdict_latency(self) -> Spread:
        return Spread.of(self.histograms.verdict)


class Second(BaseModel):
    at_s: float
    stage: Stage
    connections: int
    counts: dict[str, int]
    errors: int
    p50_ms: float | None
    p99_ms: float | None
    generator_cpu: float


class Report(BaseModel):
    url: str
    game: str
    pace: str
    rooms: int
    players: int
    seconds: float = Field(gt=0)
    connections: int
    actions: int
    actions_per_s: float
    errors: int
    p50_ms: float | None
    p99_ms: float | None
    latency: Spread
    verdict_latency: Spread
    generator_lateness: Spread
    generator_cpu: float
    counts: dict[str, int]
    error_counts: dict[str, int]
    error_examples: dict[str, str]
    warnings: list[str]
    failures: list[str] = []
    curve: list[tuple[float, float]]
    timeline: list[Second] = Field(min_length=1)
    runs: list[str]
    """A random name for each run in it, so that none is merged twice."""
    began_s: float
    """When measuring began, in Unix time."""
    stages: list[StepFigures]
    histograms: Histograms

    def breaches(
        self,
        max_errors: int,
        max_p50_ms: float | None,
        max_p99_ms: float | None,
        min_actions: int,
        max_verdict_p99_ms: float | None = None,
    ) -> list[str]:
        found = []
        if self.errors > max_errors:
            found.append(f"{self.errors} errors; at most {max_errors} are allowed.")
        if self.actions < min_actions:
            found.append(f"{self.actions} actions; at least {min_actions} are required.")
        for what, name, measured, most in (
            ("action", "p50", self.p50_ms, max_p50_ms),
            ("action", "p99", self.p99_ms, max_p99_ms),
            ("race", "verdict p99", self.verdict_latency.p99_ms, max_verdict_p99_ms),
        ):
            if most is not None and measured is None:
                found.append(f"No {what} was timed, so there is no {name}.")
            elif most is not None and measured is not None and measured > most:
                found.append(f"{name} is {measured:g} ms; at most {most:g} ms is allowed.")
        return found


class Ledger:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        steps = scenario.steps or [(scenario.seconds, scenario.rooms)]
        self._steps = [StepFigures(seconds=seconds, rooms=rooms) for seconds, rooms in steps]
        self._counts: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._timeline: list[Second] = []
        self._steady_s = self._began_s = 0.0
        self._rooms_left = 0

    def add(self, tallies: Sequence[Tally]) -> Second:
        """Enters one second: a tally from each worker. The ramp counts only for its errors."""
        for tally in tallies:
            self._errors += tally.errors
            self._examples = tally.examples | self._examples
            self._rooms_left += tally.rooms_left
            step = self._steps[-1 if tally.stage == "drain" else tally.step]
            step.errors += tally.errors.total()
            if tally.stage != "ramp":
                step.histograms.action.add(tally.action_us)
                step.histograms.verdict.add(tally.verdict_us)
            if tally.stage == "steady":
                step.histograms.lateness.add(tally.lateness_us)
                step.actions += tally.counts["actions"]
                self._counts += tally.counts
        elapsed_s, stage = max(tally.elapsed_s for tally in tallies), tallies[0].stage
        if stage == "steady":
            self._began_s = self._began_s or time.time() - elapsed_s
            self._steady_s += elapsed_s
        samples_us = sorted(sample for tally in tallies for sample in tally.action_us)
        second = Second(
            at_s=round(elapsed_s + (self._timeline[-1].at_s if self._timeline else 0), 3),
            stage=stage,
            connections=sum(tally.connections for tally in tallies),
            counts=sum((tally.counts for tally in tallies), Counter[str]()),
            errors=sum(tally.errors.total() for tally in tallies),
            p50_ms=samples_us[len(samples_us) // 2] / MS if samples_us else None,
            p99_ms=samples_us[len(samples_us) * 99 // 100] / MS if samples_us else None,
            generator_cpu=round(max(tally.cpu_s / tally.elapsed_s for tally in tallies), 3),
        )
        self._timeline.append(second)
        return second

    def report(self) -> Report:
        scenario, histograms = self._scenario, Histograms.of_all(step.histograms for step in self._steps)
        steady = [second for second in self._timeline if second.stage == "steady"]
        cpu = sum(second.generator_cpu for second in steady) / len(steady)
        lateness = Spread.of(histograms.lateness)
        warnings = []
        if cpu > BUSY_CPU or (lateness.p99_ms or 0) > LATE_MS:
            warnings.append(
                f"The generator is a bottleneck: it used {cpu:.0%} of a core, and its timers rang up to "
                f"{lateness.p99_ms or 0:.0f} ms late (p99). The latencies include its own delay. "
                "Add --processes, or give it a machine of its own."
            )
        if self._rooms_left:
            warnings.append(
                f"Rooms that could not be deleted, and stay until they expire: {self._rooms_left}."
            )
        return assemble(
            url=scenario.urls[0],
            game=scenario.game,
            pace=scenario.pace,
            rooms=scenario.rooms,
            players=scenario.players,
            runs=[secrets.token_hex(8)],
            began_s=self._began_s,
            seconds=self._steady_s,
            generator_cpu=round(cpu, 3),
            histograms=histograms,
            counts=self._counts,
            error_counts=self._errors,
            error_examples=self._examples,
            warnings=warnings,
            stages=self._steps if scenario.steps else [],
            timeline=self._timeline,
        )


def assemble(
    seconds: float,
    histograms: Histograms,
    counts: Counter[str],
    error_counts: Mapping[str, int],
    timeline: list[Second],
    **given: Any,
) -> Report:
    """A report with every figure that follows from these."""
    latency = Spread.of(histograms.action)
    return Report(
        seconds=round(seconds, 3),
        connections=max(second.connections for second in timeline),
        actions=counts["actions"],
        actions_per_s=round(counts["actions"] / seconds, 1),
        errors=sum(error_counts.values()),
        p50_ms=latency.p50_ms,
        p99_ms=latency.p99_ms,
        latency=latency,
        verdict_latency=Spread.of(histograms.verdict),
        generator_lateness=Spread.of(histograms.lateness),
        counts=counts,
        error_counts=dict(error_counts),
        curve=[(point, ms) for point in CURVE if (ms := histograms.action.ms(point)) is not None],
        timeline=timeline,
        histograms=histograms,
        **given,
    )
