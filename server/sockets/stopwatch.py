"""One socket's timing: when its last two reveals were written, and its round trips. Does no I/O."""

from buzzroom.engine.durations import MS
from buzzroom.engine.scoring import Lag, Stamp
from buzzroom.server.runtime.clock import Clock

KEPT_SAMPLES = 9
FIRST_SAMPLES = 5
_PINGS_IN_FLIGHT = 4
_NEWS_US = 5 * MS


class Stopwatch:
    def __init__(self) -> None:
        self._flip = 0
        self._revealed_us: int | None = None
        self._earlier_us: int | None = None
        self.lag = self._reported = Lag()
        self._samples_us: list[int] = []
        self._pings: dict[bytes, tuple[int, int]] = {}
        self._pings_sent = 0

    @property
    def wants_samples(self) -> bool:
        return len(self._samples_us) < FIRST_SAMPLES

    def reveal(self, flip: int, now_us: int) -> None:
        self._earlier_us = self._revealed_us if flip == self._flip + 1 else None
        self._flip, self._revealed_us = flip, now_us

    def ping(self, now_us: int, behind_flip: int = 0) -> bytes:
        """The payload for a ping that is about to be written."""
        self._pings_sent += 1
        payload = b"%x" % self._pings_sent
        self._pings[payload] = (now_us, behind_flip)
        if len(self._pings) > _PINGS_IN_FLIGHT:
            del self._pings[next(iter(self._pings))]
        return payload

    def pong(self, payload: bytes, now_us: int) -> bool:
        """Takes a pong in, and says whether the room should hear the new `lag`."""
        if payload not in self._pings:
            return False
        sent_us, flip = self._pings.pop(payload)
        self._samples_us = [*self._samples_us, now_us - sent_us][-KEPT_SAMPLES:]
        ordered = sorted(self._samples_us)
        # The second worst, so that one spike does not mark a link as poor.
        high_us = ordered[max(len(ordered) - 2, 0)]
        behind_reveal = (flip, now_us - sent_us) if flip else (self.lag.pinged_flip, self.lag.ping_us)
        self.lag = Lag(ordered[0], ordered[(len(ordered) - 1) // 2], high_us, *behind_reveal)
        moved_us = max(
            abs(self.lag.median_us - self._reported.median_us), abs(high_us - self._reported.high_us)
        )
        if not flip and moved_us < _NEWS_US:
            return False
        self._reported = self.lag
        return True

    def stamp(self, now_us: int, clock: Clock) -> Stamp:
        if self._revealed_us is None:
            return Stamp({}, self.lag, clock.stalled_since(now_us, now_us))
        since_us = {self._flip: now_us - self._revealed_us}
        if self._earlier_us is not None:
            since_us[self._flip - 1] = now_us - self._earlier_us
        return Stamp(since_us, self.lag, clock.stalled_since(self._revealed_us, now_us))
