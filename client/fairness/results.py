"""The bench's figures."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, computed_field

from buzzroom.client.intervals import wilson

METHODS = {
    "arrival": "Order of arrival",
    "mean-rtt": "Arrival less mean round trip",
    "friendly": "friendly",
    "strict": "strict",
    "tv": "TV play",
    "remote": "TV play, the second from afar",
}


class Cell(BaseModel):
    method: str
    gap_ms: float
    pair: str
    races: int = 0
    right: int = 0
    """Races that the truly quicker hand won."""
    true_gap_ms: float = 0
    """The mean gap as it really was."""

    def count(self, right: bool, true_gap_ms: float) -> None:
        self.races += 1
        self.right += right
        self.true_gap_ms += (true_gap_ms - self.true_gap_ms) / self.races

    @computed_field  # type: ignore[prop-decorator]
    @property
    def share(self) -> float:
        return self.right / self.races if self.races else 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.right, self.races)


class Sample(BaseModel):
    count: int
    median_ms: float
    p99_ms: float
    max_ms: float

    @classmethod
    def of(cls, values_us: Sequence[int]) -> Self | None:
        ms = sorted(value / 1000 for value in values_us)
        if not ms:
            return None
        return cls(count=len(ms), median_ms=ms[len(ms) // 2], p99_ms=ms[len(ms) * 99 // 100], max_ms=ms[-1])


class Results(BaseModel):
    cells: list[Cell]
    liar_gain: Sample | None
    verdict_wait: Sample | None
    redone: int
    """Races run again because the bench itself stalled or missed the gap, whoever won them."""
    void: int
    """Races run again because the server called them void."""
    bench_cpu: float
    seconds: float
    seed: int

    def by_method(self, gap_ms: float) -> dict[str, list[Cell]]:
        """One gap's cells, for each method that was measured."""
        rows = {name: [c for c in self.cells if (c.method, c.gap_ms) == (name, gap_ms)] for name in METHODS}
        return {name: cells for name, cells in rows.items() if cells}

    @property
    def gaps_ms(self) -> list[float]:
        return sorted({cell.gap_ms for cell in self.cells})
