"""Decides who tapped first. Reveals, taps, passes and the time go in; ranked taps come out.

It knows no cards: an action is opaque, and whether the best tap wins or fouls is the game's business. It is
never stored, because a race that outlives its server is void.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from statistics import median_low
from typing import NamedTuple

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
LINE_SLACK_US = 60 * MS
# Hearing more than so many pass takes longer than a line's short wait, so they are not asked.
MOST_ASKED = 100
# This is as long as a phone would have waited before it passed.
HALL_SLACK_US = 30 * MS
NO_LAG = Lag()
KEPT_PAINTS = 7


class State(IntEnum):
    IDLE = auto()
    """No tap counts."""
    OPEN = auto()
    """A reveal is showing, and nobody has tapped."""
    TAPPED = auto()
    """A tap is in, and cannot be scored until the TV says when it painted."""
    CLOSING = auto()
    """The others have been told the time to beat."""
    DECIDED = auto()
    """The verdict is out. For a moment, slower taps still join the photo finish."""
    LINING = auto()
    """The first place is given, and the race stays open for those who line up behind it."""


# An event that a state does not list is a mistake in the referee, and raises. A game may reveal while
# taps are racing: those taps still get their verdict first, so the race goes on.
TRANSITIONS: dict[State, dict[str, State]] = {
    State.IDLE: {"reveal": State.OPEN, "close": State.IDLE},
    State.OPEN: {"reveal": State.OPEN, "tap": State.TAPPED, "close": State.IDLE},
    State.TAPPED: {"reveal": State.TAPPED, "tap": State.TAPPED, "ask": State.CLOSING, "close": State.IDLE},
    State.CLOSING: {
        "reveal": State.CLOSING,
        "tap": State.CLOSING,
        "decide": State.DECIDED,
        "line": State.LINING,
        "close": State.IDLE,
    },
    State.LINING: {"reveal": State.OPEN, "close": State.IDLE},
    State.DECIDED: {"reveal": State.OPEN, "close": State.IDLE},
}


class Cue(Enum):
    """What a reaction is timed from."""

    PHONE = auto()
    """Each player's own screen."""
    TV = auto()
    """One big screen, which reports when it painted."""
    ROOM = auto()
    """The moment of the reveal on the room's clock, as for a question asked aloud."""


@dataclass(frozen=True, slots=True)
class Entrant:
    handicap_us: int = 0
    remote: bool = True
    """False for a bot, which has no network to blame."""
    stand_in: bool = False


@dataclass(slots=True)
class Reveal:
    flip: int
    at_us: int
    cue: Cue
    without: frozenset[str]
    wait_us: int
    """How long after the best tap the race still waits for slower ones."""
    painted_us: int | None
    line: bool = False

    @property
    def screen_delay_us(self) -> int:
        return 0 if self.painted_us is None else max(self.painted_us - self.at_us, 0)

    @property
    def false_start_us(self) -> int:
        return 0 if self.cue is Cue.ROOM else FALSE_START_US


class Result(NamedTuple):
    taps: list[ScoredTap]
    """Best first."""
    first_in: str
    """Whose tap reached the server first."""


@dataclass(frozen=True, slots=True)
class _Press:
    """A tap as it came in. It is scored later, since the TV's paint report may still be on its way."""

    tap: Tap
    reveal: Reveal
    cue: Cue
    arrived_us: int
    lag: Lag
    entrant: Entrant
    stalled: bool = False
    paint_us: int = 0


@dataclass(slots=True)
class Referee:
    timing: Timing
    false_starts: bool = True
    entrants: dict[str, Entrant] = field(default_factory=dict)
    """Who can tap right now. Whoever is taken out has passed."""
    lags: dict[str, Lag] = field(default_factory=dict)
    afar: frozenset[str] = frozenset()
    """Those who are not in the room. Whatever the room's cue is, theirs is their own screen."""
    state: State = State.IDLE
    live: bool = False
    """Whether taps count."""
    racing: bool = False
    """Whether a tap is in and the verdict is still to come."""

    _current: Reveal | None = None
    _previous: Reveal | None = None
    _presses: dict[str, _Press] = field(default_factory=dict)
    _scores: dict[str, ScoredTap] = field(default_factory=dict)
    """Filled in from `CLOSING` on, after which no paint report can change a score."""
    _passed: set[str] = field(default_factory=set)
    _lined: set[str] = field(default_factory=set)
    _written_us: int = 0
    _photo: list[ScoredTap] = field(default_factory=list)
    _photo_until_us: int = 0
    _paints: dict[str, dict[int, int]] = field(default_factory=dict)
    """How long each phone took to show the last reveals, as the server saw it, by when each was made."""
    _waits: list[tuple[int, str]] | None = None
    """How long after the reveal was written each player could still beat the best tap, the longest last."""

    @property
    def lining(self) -> bool:
        return self.state is State.LINING

    def reveal(
        self,
        flip: int,
        now_us: int,
        cue: Cue = Cue.PHONE,
        without: frozenset[str] = frozenset(),
        wait_us: int = 0,
        line: bool = False,
    ) -> None:
        self._previous = self._current if self.live else None
        self._current = Reveal(flip, now_us, cue, without, wait_us, now_us if cue is Cue.ROOM else None, line)
        self._written_us, self._waits = now_us, None
        self._go("reveal")

    def seat(self, entrants: dict[str, Entrant]) -> None:
        self.entrants, self._waits = entrants, None
        self._paints = {player: paints for player, paints in self._paints.items() if player in entrants}

    def note_lag(self, player: str, lag: Lag) -> None:
        self.lags[player], self._waits = lag, None

    def rename(self, old: str, new: str) -> None:
        """What `old` has done in this race counts for `new`, unless `new` has tapped too."""
        if old in self._presses and new not in self._presses:
            self._presses = {new if player == old else player: each for player, each in self._presses.items()}
            if scored := self._scores.pop(old, None):
                self._scores[new] = scored.model_copy(update={"id": new})
        if old in self._lined:
            self._lined.add(new)
        self._photo = [tap.model_copy(update={"id": new}) if tap.id == old else tap for tap in self._photo]
        for reveal in filter(None, (self._current, self._previous)):
            reveal.without |= {new} if old in reveal.without else set()

    def phone_painted(self, player: str, flip: int, stamp: Stamp) -> None:
        """A phone says that it has shown a card. Only when the server read that is believed."""
        reveal = self._find(flip)
        if reveal and player in self.entrants and flip in stamp.since_reveal_us and not stamp.stalled:
            paints = self._paints.setdefault(player, {})
            paints.setdefault(reveal.at_us, stamp.since_reveal_us[flip] - stamp.lag.round_trip_us(flip))
            if len(paints) > KEPT_PAINTS:
                del paints[next(iter(paints))]

    def close(self) -> None:
        """Ends the race with no verdict. No tap counts until the next reveal."""
        self._current = self._previous = None
        self._presses, self._scores, self._passed = {}, {}, set()
        self._go("close")

    def painted(self, flip: int, at_us: float, now_us: int) -> None:
        reveal, painted_us = self._find(flip), whole_us(at_us)
        if (
            reveal is None
            or painted_us is None
            or reveal.painted_us is not None
            or self.state is State.CLOSING
        ):
            return
        if reveal.cue is Cue.TV and reveal.at_us - SYNC_ERROR_US <= painted_us <= now_us + SYNC_ERROR_US:
            reveal.painted_us = painted_us

    def tap(self, player: str, tap: Tap, stamp: Stamp, now_us: int) -> bool:
        """Enters a tap in the race. False if it does not count."""
        press = self._press(player, tap, stamp, now_us) if self.live else None
        if press is None or self._current is None or player in self._presses or self.lining:
            return False
        since_us = _since_us(self._current, press.cue, stamp, now_us)
        if press.reveal is not self._current and since_us > self._allowance_us(press):
            return False
        self._presses[player] = press
        self._go("tap")
        if self.state is State.CLOSING:
            best, self._scores[player] = self._best(), self._score(player, press)
            if rank(self._scores[player]) < rank(best):
                self._waits = None
        # A reveal is written after its commit, and a tap's stamp tells how long after.
        self._written_us = max(self._written_us, now_us - stamp.waited_us - since_us)
        return True

    def line_up(self, player: str, tap: Tap, stamp: Stamp, now_us: int) -> ScoredTap | None:
        """Scores a player's first tap after the first place was given. It may still be the quickest."""
        press = self._press(player, tap, stamp, now_us) if self.lining else None
        if press is None or player in self._lined:
            return None
        self._lined.add(player)
        return self._score(player, press)

    def time_aside(self, player: str, tap: Tap, stamp: Stamp, now_us: int) -> ScoredTap | None:
        """What a tap on the last reveal would have scored. The race never hears of it."""
        reveal = self._seen_by(tap)
        if reveal is None or reveal is not self._current:
            return None
        cue = Cue.PHONE if player in self.afar else reveal.cue
        since_us = _since_us(reveal, cue, stamp, now_us)
        return self._score(player, _Press(tap, reveal, cue, since_us, stamp.lag, Entrant()))

    def open_reveal(self, tap: Tap) -> Reveal | None:
        """The reveal that a tap answers, while taps count."""
        return self._seen_by(tap) if self.live else None

    def pass_on(self, player: str, flip: int) -> None:
        raced = [press.reveal.flip for press in self._presses.values()]
        if self.state is State.CLOSING and flip >= min(raced):
            self._passed.add(player)

    def ask(self, now_us: int) -> list[tuple[Closing, list[str]]]:
        """Each time to beat, and whose it is. Given once a race, as soon as the first tap can be scored."""
        if self.state is not State.TAPPED or now_us < self._paint_deadline_us():
            return []
        self._go("ask")
        self._waits = None
        self._scores = {player: self._score(player, press) for player, press in self._presses.items()}
        best = self._best()
        reveal = self._presses[best.id].reveal
        painted_us = reveal.painted_us
        if self._is_hall(reveal):
            return []
        beats: dict[tuple[int, int | None], list[str]] = {}
        for player, entrant in self.entrants.items():
            us = max(best.score_us + reveal.wait_us - entrant.handicap_us, 0)
            at_us = None if painted_us is None or player in self.afar else painted_us + us
            beats.setdefault((us, at_us), []).append(player)
        return [
            (Closing(flip=best.flip, beat_us=us, beat_at_us=at_us), players)
            for (us, at_us), players in beats.items()
        ]

    def deadline_us(self) -> int | None:
        """When no better tap can still arrive."""
        if not self.racing or self._current is None:
            return None
        if self.state is State.TAPPED:
            return self._paint_deadline_us()
        if self._waits is None:
            self._waits = sorted(self._waits_for(self._current))
            if self._is_hall(self._current):
                # Among hundreds some link is always slow, and its tap will still take its true place.
                del self._waits[len(self._waits) // 2 + 1 :]
        waits = self._waits
        while waits and (waits[-1][1] in self._presses or waits[-1][1] in self._passed):
            waits.pop()
        return self._written_us + waits[-1][0] if waits else 0

    def decide(self, now_us: int, chance: Chance) -> Result | None:
        """The race's result, once no better tap can arrive."""
        deadline_us = self.deadline_us()
        if self.state is not State.CLOSING or deadline_us is None or now_us < deadline_us:
            return None
        taps = sorted(self._scores.values(), key=lambda tap: (rank(tap), tap.id))
        tied = [tap for tap in taps if rank(tap) == rank(taps[0])]
        if len(tied) > 1:
            taps[: len(tied)] = chance.shuffled(tied)
        result = Result(taps, first_in=next(iter(self._presses)))
        self._presses, self._scores, self._passed = {}, {}, set()
        self._photo, self._photo_until_us = list(taps), now_us + PHOTO_WINDOW_US
        self._lined = {tap.id for tap in taps}
        self._go("line" if self._current and self._current.line else "decide")
        return result

    def in_photo(self, flip: int, at_us: int) -> bool:
        """Whether a tap on this flip, at this time, is close enough behind the verdict to be shown."""
        return self.state is State.DECIDED and at_us <= self._photo_until_us and flip == self._photo[0].flip

    def add_to_photo(self, player: str, tap: Tap, stamp: Stamp, now_us: int) -> list[ScoredTap]:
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

    def _is_hall(self, reveal: Reveal) -> bool:
        return reveal.line and len(self.entrants) > MOST_ASKED

    def _go(self, event: str) -> None:
        state = self.state = TRANSITIONS[self.state][event]
        self.racing = state is State.TAPPED or state is State.CLOSING
        self.live = state is not State.IDLE and state is not State.DECIDED

    def _waits_for(self, reveal: Reveal) -> Iterator[tuple[int, str]]:
        best_flip, best_us = rank(self._best())
        slack_us = HALL_SLACK_US if self._is_hall(reveal) else LINE_SLACK_US
        for player, entrant in self.entrants.items():
            if player not in reveal.without and player not in self._presses:
                to_beat_us = best_us + reveal.wait_us - entrant.handicap_us if best_flip == reveal.flip else 0
                lag = self.lags.get(player, NO_LAG)
                cue = Cue.PHONE if player in self.afar else reveal.cue
                allowed_us = self._allowed_us(entrant, lag, reveal, cue, self._paint_us(player, reveal))
                if reveal.line:
                    # Only a link's usual way up is waited for, and from afar its way down too.
                    # A tap that is held up longer still lines up.
                    quarters = 5 if player in self.afar else 3
                    allowed_us = min(allowed_us, lag.median_us * quarters // 4 + slack_us)
                yield max(to_beat_us, 0) + allowed_us, player

    def _paint_us(self, player: str, reveal: Reveal) -> int:
        """What the phone usually took on earlier flips. One slow report, true or not, moves nothing."""
        if player not in self._paints or not (reveal.cue is Cue.PHONE or player in self.afar):
            return 0
        earlier = [us for at_us, us in self._paints[player].items() if at_us != reveal.at_us]
        return median_low(earlier) if len(earlier) > 1 else 0

    def _find(self, flip: int) -> Reveal | None:
        return next((r for r in (self._current, self._previous) if r and r.flip == flip), None)

    def _seen_by(self, tap: Tap) -> Reveal | None:
        """The reveal that a tap answers. Someone watching the TV may react before their phone hears of it."""
        current, pressed_us = self._current, whole_us(tap.at_us)
        if current and current.painted_us is not None and pressed_us is not None:
            saw_it = pressed_us >= current.painted_us + current.false_start_us
            if saw_it and tap.flip == current.flip - 1:
                return current
        return self._find(tap.flip)

    def _press(self, player: str, tap: Tap, stamp: Stamp, now_us: int) -> _Press | None:
        reveal, entrant = self._seen_by(tap), self.entrants.get(player)
        if reveal is None or entrant is None or player in reveal.without:
            return None
        cue = Cue.PHONE if player in self.afar else reveal.cue
        since_us, paint_us = _since_us(reveal, cue, stamp, now_us), self._paint_us(player, reveal)
        return _Press(tap, reveal, cue, since_us, stamp.lag, entrant, stamp.stalled, paint_us)

    def _paint_deadline_us(self) -> int:
        """Until when a tap timed against the TV waits for the TV's report."""
        unpainted = (
            press.reveal.at_us + MAX_ALLOWANCE_US
            for press in self._presses.values()
            if press.reveal.cue is Cue.TV and press.reveal.painted_us is None and self.timing != "arrival"
        )
        return max(unpainted, default=0)

    def _allowed_us(self, entrant: Entrant, lag: Lag, reveal: Reveal, cue: Cue, paint_us: int) -> int:
        if not entrant.remote:
            return 0
        screen_delay_us = reveal.screen_delay_us if cue is Cue.TV else 0
        return allowance_us(self.timing, lag, reveal.flip, screen_delay_us, paint_us)

    def _allowance_us(self, press: _Press) -> int:
        allowed_us = self._allowed_us(press.entrant, press.lag, press.reveal, press.cue, press.paint_us)
        # A line outlasts a stall, which is no player's fault.
        return MAX_ALLOWANCE_US if allowed_us and press.stalled and press.reveal.line else allowed_us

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
            false_start=self.false_starts and reacted_us < press.reveal.false_start_us,
            stand_in=press.entrant.stand_in,
            # All of a round trip may have been spent one way, and no probe can see that.
            uncertainty_us=0 if press.cue is Cue.PHONE or not allowed_us else press.lag.least_us // 2,
        )


def _since_us(reveal: Reveal, cue: Cue, stamp: Stamp, now_us: int) -> int:
    since_us = now_us - stamp.waited_us - reveal.at_us
    # A link that resumed after the reveal has no stamp for it, and gets no fresh start.
    return max(since_us if cue is Cue.ROOM else stamp.since_reveal_us.get(reveal.flip, since_us), 0)


def _claim_us(press: _Press) -> int | None:
    if press.cue is Cue.PHONE:
        return whole_us(press.tap.reaction_us)
    pressed_us, painted_us = whole_us(press.tap.at_us), press.reveal.painted_us
    if pressed_us is None and press.cue is Cue.ROOM:
        # The cue did not cross this link, so only the way up is refunded.
        return max(press.arrived_us - press.lag.least_us // 2, 0)
    return None if pressed_us is None or painted_us is None else max(pressed_us - painted_us, 0)
