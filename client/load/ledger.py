"""Adds the workers' tallies up into a report."""

import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Sequence

from buzzroom.client.load.latencies import Latencies
from buzzroom.client.load.report import Histograms, Report, Second, StepFigures, assemble
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.secrecy import hide_secrets
from buzzroom.client.load.tally import Ending, Tally
from buzzroom.engine.durations import MS

BUSY_CPU = 0.85
LATE_MS = 10
# With fewer, the p99 of the timers is one hiccup.
ENOUGH_TIMERS = 500


class Ledger:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        steps = scenario.steps or [(scenario.seconds, scenario.rooms)]
        self._steps = [StepFigures(seconds=seconds, rooms=rooms) for seconds, rooms in steps]
        self._counts: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._moves_sent: Counter[str] = Counter()
        self._moves_failed: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._timeline: list[Second] = []
        self._step_s: defaultdict[int, float] = defaultdict(float)
        self._step_cpu_s: defaultdict[int, float] = defaultdict(float)
        self._began_s = 0.0
        self._step = self._rooms_left = 0
        self._ending: Ending = "finished"

    def add(self, tallies: Sequence[Tally]) -> Second:
        """Enters one second: a tally from each worker. The ramp counts only for its errors."""
        for tally in tallies:
            self._add_one(tally)
        elapsed_s, stage = max(tally.elapsed_s for tally in tallies), tallies[0].stage
        cpu = max((tally.cpu_s / tally.elapsed_s for tally in tallies if tally.elapsed_s), default=0)
        if stage == "steady":
            self._began_s = self._began_s or time.time() - elapsed_s
            self._step_s[self._step] += elapsed_s
            self._step_cpu_s[self._step] += cpu * elapsed_s
        samples_us = sorted(sample for tally in tallies for sample in tally.action_us)
        second = Second(
            at_s=round(elapsed_s + (self._timeline[-1].at_s if self._timeline else 0), 3),
            stage=stage,
            connections=sum(tally.connections for tally in tallies),
            counts=sum((tally.counts for tally in tallies), Counter[str]()),
            errors=sum(tally.errors.total() for tally in tallies),
            p50_ms=samples_us[len(samples_us) // 2] / MS if samples_us else None,
            p99_ms=samples_us[len(samples_us) * 99 // 100] / MS if samples_us else None,
            generator_cpu=round(cpu, 3),
        )
        self._timeline.append(second)
        return second

    def report(self, signalled: Ending | None = None) -> Report:
        scenario, histograms = self._scenario, Histograms.of_all(step.histograms for step in self._steps)
        seconds = sum(self._step_s.values())
        return assemble(
            url=scenario.urls[0],
            game=scenario.game,
            pace=scenario.pace,
            rooms=scenario.rooms,
            players=scenario.players,
            ending=signalled or self._ending,
            runs=[secrets.token_hex(8)],
            began_s=self._began_s or time.time(),
            seconds=seconds,
            generator_cpu=round(sum(self._step_cpu_s.values()) / seconds, 3) if seconds else 0,
            histograms=histograms,
            counts=self._counts,
            error_counts=self._errors,
            moves_sent=self._moves_sent,
            moves_failed=self._moves_failed,
            error_examples={
                kind: hide_secrets(text, scenario.urls, scenario.key) for kind, text in self._examples.items()
            },
            warnings=self._warnings(histograms.lateness),
            stages=self._steps if scenario.steps else [],
            timeline=self._timeline,
        )

    def _add_one(self, tally: Tally) -> None:
        self._errors += tally.errors
        self._moves_sent += tally.moves_sent
        self._moves_failed += tally.moves_failed
        self._examples = tally.examples | self._examples
        self._rooms_left += tally.rooms_left
        self._step = max(self._step, tally.step)
        if self._ending == "finished":
            self._ending = tally.ending
        step = self._steps[self._step]
        step.errors += tally.errors.total()
        if tally.stage != "ramp":
            step.histograms.action.add(tally.action_us)
            step.histograms.verdict.add(tally.verdict_us)
            for move, samples_us in tally.moves_us.items():
                step.histograms.moves.setdefault(move, Latencies()).add(samples_us)
        if tally.stage == "steady":
            step.histograms.lateness.add(tally.lateness_us)
            step.actions += tally.counts["actions"]
            self._counts += tally.counts

    def _warnings(self, lateness: Latencies) -> list[str]:
        # Each stage is judged alone, since a long, quiet one would hide a spike.
        shares = [self._step_cpu_s[step] / seconds for step, seconds in self._step_s.items() if seconds > 0.5]
        cpu, late_ms, warnings = max(shares, default=0), lateness.ms(99) or 0, []
        if cpu > BUSY_CPU:
            warnings.append(
                f"The generator is a bottleneck: it used {cpu:.0%} of a core, so the latencies include its "
                "own delay. Add --processes, or give it a machine of its own."
            )
        elif late_ms > LATE_MS and lateness.count >= ENOUGH_TIMERS:
            warnings.append(
                f"This machine rang the tester's timers {late_ms:.0f} ms late (p99), although the tester "
                f"used only {cpu:.0%} of a core. If other programs keep the machine busy, the latencies "
                "include their delay."
            )
        if self._rooms_left:
            warnings.append(
                f"Rooms that could not be deleted, and stay until they expire: {self._rooms_left}."
            )
        return warnings
