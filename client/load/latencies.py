"""A histogram of durations with three significant digits, which can be stored as JSON and merged."""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate

from pydantic import BaseModel, Field

from buzzroom.engine.durations import MS

# HdrHistogram's buckets: 1,024 for each doubling. Its package is not used, as it needs a compiler on ARM.
_KEPT_BITS = 11


class Latencies(BaseModel):
    buckets: Counter[int] = Field(default_factory=Counter)
    """How many samples fell in each bucket, which is named by its longest duration in microseconds."""

    def add(self, samples_us: Iterable[int]) -> None:
        self.buckets.update(_bucket(max(int(sample_us), 0)) for sample_us in samples_us)

    def merge(self, other: "Latencies") -> None:
        self.buckets.update(other.buckets)

    def ms(self, percentile: float) -> float | None:
        """The least duration that this share of the samples did not exceed."""
        rank = math.ceil(Fraction(str(percentile)) * self.count / 100)
        tops_us = sorted(self.buckets)
        totals = accumulate(self.buckets[top_us] for top_us in tops_us)
        return next(
            (top_us / MS for top_us, total in zip(tops_us, totals, strict=True) if total >= rank), None
        )

    @property
    def count(self) -> int:
        return self.buckets.total()


def _bucket(sample_us: int) -> int:
    return sample_us | ((1 << max(sample_us.bit_length() - _KEPT_BITS, 0)) - 1)
