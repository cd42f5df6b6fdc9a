"""Locks a hand that presses before the buzzers open, so that hammering does not pay."""

from dataclasses import dataclass, field

from buzzroom.engine.durations import MS
from buzzroom.engine.match.referee import Reveal
from buzzroom.engine.messages.requests import Tap
from buzzroom.engine.scoring import MAX_ALLOWANCE_US, Lag, whole_us

CLOCK_ERROR_US = 10 * MS


@dataclass(slots=True)
class Lockout:
    """Its times are those of the presses on the room's clock, so a slow link lengthens no lock."""

    _until_us: dict[str, int] = field(default_factory=dict)

    def stops(
        self, player: str, tap: Tap, lag: Lag, reveal: Reveal | None, now_us: int, lock_us: int
    ) -> bool:
        """Whether the tap is early or its hand is locked. `reveal` is the open one that it answers."""
        claim_us = whole_us(tap.at_us)
        pressed_us = now_us - lag.least_us // 2 if claim_us is None else min(claim_us, now_us)
        if reveal is None or (claim_us is not None and claim_us + CLOCK_ERROR_US < reveal.at_us):
            self._until_us[player] = max(pressed_us, now_us - MAX_ALLOWANCE_US) + lock_us
            return True
        return pressed_us < self._until_us.get(player, 0)
