"""Randomness derived from a secret seed and a counter: a snapshot holds it, and it cannot be guessed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2s
from typing import TypeVar

T = TypeVar("T")


@dataclass(slots=True)
class Chance:
    seed: str
    draws: int = 0

    def copy(self) -> "Chance":
        return Chance(self.seed, self.draws)

    def fraction(self) -> float:
        """Uniform from 0 up to, but not including, 1."""
        self.draws += 1
        digest = blake2s(f"{self.seed}:{self.draws}".encode(), digest_size=6).digest()
        return int.from_bytes(digest) / 2**48

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def choice(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """`count` of the items, or all if there are fewer, in random order."""
        pool = list(items)
        for index in range(min(count, len(pool))):
            other = self.between(index, len(pool) - 1)
            pool[index], pool[other] = pool[other], pool[index]
        return pool[:count]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(items, len(items))
