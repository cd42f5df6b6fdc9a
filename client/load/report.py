"""A run's figures, as `--json` prints them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, computed_field, field_validator

from buzzroom.client.credentials import without_credentials
from buzzroom.client.load.latencies import Latencies
from buzzroom.client.load.secrecy import hide_secrets
from buzzroom.client.load.tally import Ending, Stage

CURVE = (0, 25, 50, 75, 90, 95, 99, 99.5, 99.9, 99.99)


class Spread(BaseModel):
    count: int
    p50_ms: float | None
    p90_ms: float | None
    p95_ms: float | None = None
    p99_ms: float | None
    p999_ms: float | None
    max_ms: float | None

    @classmethod
    def of(cls, latencies: Latencies, **more: Any) -> Self:
        ms = latencies.ms
        return cls(
            count=latencies.count,
            p50_ms=ms(50),
            p90_ms=ms(90),
            p95_ms=ms(95),
            p99_ms=ms(99),
            p999_ms=ms(99.9),
            max_ms=ms(100),
            **more,
        )


class MoveFigures(Spread):
    sent: int
    """In the whole run, since errors count from its start too."""
    errors: int
    error_rate: float


class Histograms(BaseModel):
    action: Latencies = Field(default_factory=Latencies)
    verdict: Latencies = Field(default_factory=Latencies)
    lateness: Latencies = Field(default_factory=Latencies)
    moves: dict[str, Latencies] = {}

    @classmethod
    def of_all(cls, parts: Iterable["Histograms"]) -> Self:
        whole = cls()
        for part in parts:
            whole.action.merge(part.action)
            whole.verdict.merge(part.verdict)
            whole.lateness.merge(part.lateness)
            for move, latencies in part.moves.items():
                whole.moves.setdefault(move, Latencies()).merge(latencies)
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


class Change(BaseModel):
    """One figure, beside the same figure of a baseline."""

    metric: str
    before: float
    now: float
    verdict: Literal["worse", "better", "within the noise", "too few to tell"]


class Report(BaseModel):
    url: str
    game: str
    pace: str
    rooms: int
    players: int
    ending: Ending = "finished"
    seconds: float = Field(ge=0)
    connections: int
    actions: int
    actions_per_s: float
    errors: int
    error_rate: float = 0
    p50_ms: float | None
    p95_ms: float | None = None
    p99_ms: float | None
    latency: Spread
    verdict_latency: Spread
    moves: dict[str, MoveFigures] = {}
    generator_lateness: Spread
    generator_cpu: float
    counts: dict[str, int]
    error_counts: dict[str, int]
    error_examples: dict[str, str]
    warnings: list[str]
    failures: list[str] = []
    comparison: list[Change] = []
    curve: list[tuple[float, float]]
    timeline: list[Second] = Field(min_length=1)
    runs: list[str]
    """A random name for each run in it, so that none is merged twice."""
    began_s: float
    """When measuring began, in Unix time."""
    stages: list[StepFigures]
    histograms: Histograms

    # An earlier release wrote passwords into its reports, and those can be merged into a new one.
    @field_validator("url")
    @classmethod
    def _has_no_password(cls, urls: str) -> str:
        return ", ".join(map(without_credentials, urls.split(", ")))

    @field_validator("error_examples")
    @classmethod
    def _quotes_no_password(cls, examples: dict[str, str]) -> dict[str, str]:
        return {kind: hide_secrets(text) for kind, text in examples.items()}

    @property
    def attempts(self) -> int:
        """What the error rate is a share of: every move that was sent, and every error that is no move's."""
        return self.errors + sum(max(move.sent - move.errors, 0) for move in self.moves.values())


def assemble(
    seconds: float,
    histograms: Histograms,
    counts: Counter[str],
    error_counts: Mapping[str, int],
    moves_sent: Counter[str],
    moves_failed: Counter[str],
    timeline: list[Second],
    **given: Any,
) -> Report:
    """A report with every figure that follows from these."""
    latency = Spread.of(histograms.action)
    moves = {
        move: MoveFigures.of(
            histograms.moves.get(move, Latencies()),
            sent=sent,
            errors=moves_failed[move],
            error_rate=min(moves_failed[move] / sent, 1),
        )
        for move, sent in sorted(moves_sent.items())
    }
    report = Report(
        seconds=round(seconds, 3),
        connections=max(second.connections for second in timeline),
        actions=counts["actions"],
        actions_per_s=round(counts["actions"] / seconds, 1) if seconds else 0,
        errors=sum(error_counts.values()),
        p50_ms=latency.p50_ms,
        p95_ms=latency.p95_ms,
        p99_ms=latency.p99_ms,
        latency=latency,
        verdict_latency=Spread.of(histograms.verdict),
        moves=moves,
        generator_lateness=Spread.of(histograms.lateness),
        counts=counts,
        error_counts=dict(error_counts),
        curve=[(point, ms) for point in CURVE if (ms := histograms.action.ms(point)) is not None],
        timeline=timeline,
        histograms=histograms,
        **given,
    )
    report.error_rate = report.errors / max(report.attempts, 1)
    return report
