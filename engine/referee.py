"""Decides who tapped first. Reveals, taps, passes and the time go in; ranked taps come out.

It knows no cards: an action is opaque, and whether the best tap wins or fouls is the game's business. It is
never stored, because a race that outlives its server is void.
"""

from dataclasses import dataclass, field

from buzzroom.engine.chance import Chance
from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.messages.events import Closing, ScoredTap, Timing
from buzzroom.engine.messages.requests import Tap
from buzzroom.engine.scoring import (
    FALSE_START_US,
    MAX_ALLOWANCE_US,
    Lag,
    Stamp,
    allowance_us,
    rank,
    reaction_us,
    whole_us,
)

PHOTO_WINDOW_US = SECOND
SYNC_ERROR_US = 100 * MS
NO_LAG = Lag()


@dataclass(frozen=True, slots=True)
class Entrant:
    handicap_us: int = 0
    remote: bool = True
    """False for a bot, which has no network to blame."""


@dataclass(slots=True)
class Reveal:
    flip: int
    at_us: int
    on_tv: bool
    painted_us: int | None = None

    @property
    def screen_delay_us(self) -> int:
        return 0 if self.painted_us is None else max(self.painted_us - self.at_us, 0)


@dataclass(frozen=True, slots=True)
class _Press:
    """A tap as it came in. It is scored later, since the TV's paint report may still be on its way."""

    tap: Tap
    reveal: Reveal
    arrived_us: int
    lag: Lag
    entrant: Entrant


@dataclass(slots=True)
class Referee:
    timing: Timing
    false_starts: bool = True
    entrants: dict[str, Entrant] = field(default_factory=dict)
    """Who can tap right now. Whoever is taken out has passed."""
    lags: dict[str, Lag] = field(default_factory=dict)

    _current: Reveal | None = None
    _previous: Reveal | None = None
    _presses: dict[str, _Press] = field(default_factory=dict)
    _scores: dict[str, ScoredTap] = field(default_factory=dict)
    """Filled in from the moment of asking, after which no paint report can change a score."""
    _passed: set[str] = field(default_factory=set)
    _asked: bool = False
    _written_us: int = 0
    _photo: list[ScoredTap] = field(default_factory=list)
    _photo_until_us: int = 0

    @property
    def live(self) -> bool:
        """Whether taps count."""
        return self._current is not None and not self._photo

    @property
    def racing(self) -> bool:
        """Whether a tap is in and the verdict is still to come."""
        return bool(self._presses)

    def reveal(self, flip: int, now_us: int, on_tv: bool = False) -> None:
        self._previous = self._current if self.live else None
        self._current = Reveal(flip, now_us, on_tv)
        self._written_us = now_us
        self._photo = []

    def close(self) -> None:
        """Ends the race with no verdict. No tap counts until the next reveal."""
        self._current = self._previous = None
        self._forget_race()

    def painted(self, flip: int, at_us: float, now_us: int) -> None:
        reveal, painted_us = self._find(flip), whole_us(at_us)
        if reveal is None or painted_us is None or reveal.painted_us is not None or self._asked:
            return
        if reveal.on_tv and reveal.at_us - SYNC_ERROR_US <= painted_us <= now_us + SYNC_ERROR_US:
            reveal.painted_us = painted_us

    def tap(self, player: str, tap: Tap, stamp: Stamp, now_us: int) -> bool:
        """Enters a tap in the race. False if it does not count."""
        press = self._press(player, tap, stamp, now_us) if self.live else None
        if press is None or self._current is None or player in self._presses:
            return False
        since_us = _since_us(self._current, stamp, now_us)
        if press.reveal is not self._current and since_us > self._allowance_us(press):
            return False
        self._presses[player] = press
        if self._asked:
            self._scores[player] = self._score(player, press)
        # A reveal is written after its commit, and a tap's stamp tells how long after.
        self._written_us = max(self._written_us, now_us - since_us)
        return True

    def pass_on(self, player: str, flip: int) -> None:
        if self._asked and flip >= min(press.reveal.flip for press in self._presses.values()):
            self._passed.add(player)

    def ask(self, now_us: int) -> list[tuple[Closing, list[str]]]:
        """Each time to beat, and whose it is. Given once a race, as soon as the first tap can be scored."""
        if self._asked or not self._presses or now_us < self._paint_deadline_us():
            return []
        self._asked = True
        self._scores = {player: self._score(player, press) for player, press in self._presses.items()}
        best = self._best()
        painted_us = self._presses[best.id].reveal.painted_us
        beats: dict[int, list[str]] = {}
        for player, entrant in self.entrants.items():
            beats.setdefault(max(best.score_us - entrant.handicap_us, 0), []).append(player)
        return [
            (
                Closing(
                    flip=best.flip, beat_us=us, beat_at_us=None if painted_us is None else painted_us + us
                ),
                players,
            )
            for us, players in beats.items()
        ]

    def deadline_us(self) -> int | None:
        """When no better tap can still arrive."""
        if not self._presses or self._current is None:
            return None
        if not self._asked:
            return self._paint_deadline_us()
        (best_flip, best_us), last_us = rank(self._best()), 0
        for player, entrant in self.entrants.items():
            if player not in self._presses and player not in self._passed:
                to_beat_us = best_us - entrant.handicap_us if best_flip == self._current.flip else 0
                allowed_us = self._allowed_us(entrant, self.lags.get(player, NO_LAG), self._current)
                last_us = max(last_us, self._written_us + max(to_beat_us, 0) + allowed_us)
        return last_us

    def decide(self, now_us: int, chance: Chance) -> list[ScoredTap]:
        """The race's taps, best first, once it is over; until then, none."""
        deadline_us = self.deadline_us()
        if not self._asked or deadline_us is None or now_us < deadline_us:
            return []
        taps = sorted(self._scores.values(), key=lambda tap: (rank(tap), tap.id))
        tied = [tap for tap in taps if rank(tap) == rank(taps[0])]
        if len(tied) > 1:
            taps[: len(tied)] = chance.shuffled(tied)
        self._forget_race()
        self._photo, self._photo_until_us = list(taps), now_us + PHOTO_WINDOW_US
        return taps

    def first_in(self) -> str | None:
        """Whose tap reached the server first."""
        return next(iter(self._presses), None)

    def in_photo(self, flip: int, at_us: int) -> bool:
        """Whether a tap on this flip, at this time, is close enough behind the verdict to be shown."""
        return bool(self._photo) and at_us <= self._photo_until_us and flip == self._photo[0].flip

    def straggle(self, player: str, tap: Tap, stamp: Stamp, now_us: int) -> list[ScoredTap]:
        """Adds a slower tap to the decided race's photo finish and returns it all, or else nothing."""
        if not self.in_photo(tap.flip, now_us):
            return []
        press = self._press(player, tap, stamp, now_us)
        if press is None or any(scored.id == player for scored in self._photo):
            return []
        scored = self._score(player, press)
        if rank(scored) <= rank(self._photo[0]):
            return []
        self._photo = sorted([*self._photo, scored], key=rank)
        return self._photo

    def _forget_race(self) -> None:
        self._presses, self._scores, self._passed, self._asked, self._photo = {}, {}, set(), False, []

    def _find(self, flip: int) -> Reveal | None:
        return next((r for r in (self._current, self._previous) if r and r.flip == flip), None)

    def _seen_by(self, tap: Tap) -> Reveal | None:
        """The reveal that a tap answers. Someone watching the TV may react before their phone hears of it."""
        current, pressed_us = self._current, whole_us(tap.at_us)
        if current and current.painted_us is not None and pressed_us is not None:
            saw_it = pressed_us >= current.painted_us + FALSE_START_US
            if saw_it and tap.flip == current.flip - 1:
                return current
        return self._find(tap.flip)

    def _press(self, player: str, tap: Tap, stamp: Stamp, now_us: int) -> _Press | None:
        reveal, entrant = self._seen_by(tap), self.entrants.get(player)
        if reveal is None or entrant is None:
            return None
        return _Press(tap, reveal, _since_us(reveal, stamp, now_us), stamp.lag, entrant)

    def _paint_deadline_us(self) -> int:
        """Until when a tap timed against the TV waits for the TV's report."""
        unpainted = (
            press.reveal.at_us + MAX_ALLOWANCE_US
            for press in self._presses.values()
            if press.reveal.on_tv and press.reveal.painted_us is None and self.timing != "arrival"
        )
        return max(unpainted, default=0)

    def _allowed_us(self, entrant: Entrant, lag: Lag, reveal: Reveal) -> int:
        return allowance_us(self.timing, lag, reveal.flip, reveal.screen_delay_us) if entrant.remote else 0

    def _allowance_us(self, press: _Press) -> int:
        return self._allowed_us(press.entrant, press.lag, press.reveal)

    def _best(self) -> ScoredTap:
        return min(self._scores.values(), key=rank)

    def _score(self, player: str, press: _Press) -> ScoredTap:
        claim_us, allowed_us = _claim_us(press), self._allowance_us(press)
        reacted_us = reaction_us(press.arrived_us, claim_us, press.lag.least_us, allowed_us)
        return ScoredTap(
            id=player,
            action=press.tap.action,
            flip=press.reveal.flip,
            arrived_us=press.arrived_us,
            claim_us=claim_us,
            least_rtt_us=press.lag.least_us,
            allowance_us=allowed_us,
            handicap_us=press.entrant.handicap_us,
            score_us=reacted_us + press.entrant.handicap_us,
            clamped=claim_us is not None and claim_us != reacted_us,
            false_start=self.false_starts and reacted_us < FALSE_START_US,
        )


def _since_us(reveal: Reveal, stamp: Stamp, now_us: int) -> int:
    # A link that resumed after the reveal has no stamp for it, and gets no fresh start.
    return max(stamp.since_reveal_us.get(reveal.flip, now_us - reveal.at_us), 0)


def _claim_us(press: _Press) -> int | None:
    if not press.reveal.on_tv:
        return whole_us(press.tap.reaction_us)
    pressed_us, painted_us = whole_us(press.tap.at_us), press.reveal.painted_us
    return None if pressed_us is None or painted_us is None else max(pressed_us - painted_us, 0)
