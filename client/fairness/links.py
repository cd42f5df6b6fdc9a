"""The kinds of link that the bench imitates, and the pairs of them that race."""

from random import Random
from typing import NamedTuple

LEAST_SPIKE_MS = 20


class Link(NamedTuple):
    name: str
    down_ms: float
    up_ms: float
    jitter_ms: float
    """The mean of an exponential extra delay."""
    spike_chance: float = 0
    spike_ms: float = 0
    """A spike is uniform from 20 ms up to this."""

    def extra_ms(self, random: Random) -> float:
        spike_ms = random.uniform(LEAST_SPIKE_MS, self.spike_ms) if random.random() < self.spike_chance else 0
        return random.expovariate(1 / self.jitter_ms) + spike_ms

    @property
    def mean_round_trip_ms(self) -> float:
        extra_ms = self.jitter_ms + self.spike_chance * (LEAST_SPIKE_MS + self.spike_ms) / 2
        return self.down_ms + self.up_ms + 2 * extra_ms


WIRED = Link("wired", 1, 1, 0.3)
WIFI = Link("wifi", 3, 3, 4, 0.03, 120)
MOBILE = Link("mobile", 25, 45, 12, 0.02, 200)
EVEN_MOBILE = Link("even-mobile", 35, 35, 12, 0.02, 200)
FAR = Link("far", 120, 120, 5, 0.01, 250)

Pair = tuple[Link, Link]
PAIRS: tuple[Pair, ...] = ((WIFI, WIFI), (WIRED, WIFI), (WIRED, MOBILE), (WIFI, FAR), (MOBILE, FAR))
# A link that is slower one way puts the room's clock out, so the clock is also tried on these.
EVEN_PAIRS: tuple[Pair, ...] = ((WIRED, EVEN_MOBILE), (EVEN_MOBILE, EVEN_MOBILE), (EVEN_MOBILE, FAR))


def name_of(pair: Pair) -> str:
    return "/".join(link.name for link in pair)
