"""What one tap is worth: how far its device's claim is believed. Knows nothing of other taps."""

import math
from dataclasses import dataclass

from buzzroom.engine.durations import MS
from buzzroom.engine.messages.events import LinkGrade, ScoredTap, Timing

FRIENDLY_SLACK_US = 300 * MS
STRICT_SLACK_US = 50 * MS
# `strict` also refunds what a device steadily takes to show a card, and a little for its jitter, up to a cap.
PAINT_JITTER_US = 30 * MS
MAX_STRICT_SLACK_US = 150 * MS
MAX_ALLOWANCE_US = 800 * MS
FALSE_START_US = 100 * MS
FAIR_LINK_US = 150 * MS
# In `arrival` nothing is refunded, and most races are closer than this.
ARRIVAL_POOR_LINK_US = 30 * MS


@dataclass(frozen=True, slots=True)
class Lag:
    """A link's recent round trips, and that of the last ping sent right behind a reveal."""

    least_us: int = 0
    median_us: int = 0
    high_us: int = 0
    pinged_flip: int = -1
    ping_us: int = 0

    def round_trip_us(self, flip: int) -> int:
        return self.ping_us if self.pinged_flip == flip else self.median_us


@dataclass(slots=True)
class Stamp:
    """When a message came off its socket, by the clock of the node that wrote the reveals to it."""

    since_reveal_us: dict[int, int]
    lag: Lag
    stalled: bool = False
    waited_us: int = 0
    """How long it was held up after that, before it joined its room's queue."""


def allowance_us(timing: Timing, lag: Lag, flip: int, screen_delay_us: int = 0, paint_us: int = 0) -> int:
    """The most that the network may be blamed for. `paint_us` is this device's usual time to paint."""
    if timing == "arrival":
        return 0
    if timing == "friendly":
        link_us = lag.median_us + FRIENDLY_SLACK_US
    else:
        slack_us = min(max(paint_us + PAINT_JITTER_US, STRICT_SLACK_US), MAX_STRICT_SLACK_US)
        link_us = lag.round_trip_us(flip) + slack_us
    return min(link_us + screen_delay_us, MAX_ALLOWANCE_US)


def reaction_us(arrived_us: int, claim_us: int | None, least_rtt_us: int, allowed_us: int) -> int:
    """The claim, held between what the network can explain and the tap's arrival."""
    believed = arrived_us - least_rtt_us if claim_us is None else claim_us
    return max(min(believed, arrived_us), arrived_us - allowed_us, 0)


def whole_us(reported: float | None) -> int | None:
    """A time from a client, or None if it cannot be one."""
    if reported is None or not math.isfinite(reported) or reported < 0:
        return None
    return round(min(reported, 2**53))


def rank(tap: ScoredTap) -> tuple[int, int]:
    return tap.flip, tap.score_us


def grade(timing: Timing, lag: Lag) -> LinkGrade:
    """`poor` means that an honest tap on this link will often be scored late."""
    covered_us = ARRIVAL_POOR_LINK_US if timing == "arrival" else allowance_us(timing, lag, flip=0)
    if lag.high_us > covered_us:
        return "poor"
    return "fair" if lag.high_us > FAIR_LINK_US else "good"
