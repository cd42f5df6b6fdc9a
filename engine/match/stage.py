"""The `Stage` of one call to a game. It only records what the game asks for, and the match applies that."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from buzzroom.engine.chance import Chance
from buzzroom.engine.dealing import draw_pile, with_seen
from buzzroom.engine.deck import Deck
from buzzroom.engine.match.lineup import Lineup
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import ReportEntry, ScoredTap, Verdict
from buzzroom.engine.pack import Pack

NO_DECK = Deck()


class OpenRace(NamedTuple):
    without: frozenset[str]
    wait_us: int
    line: bool


class CloseRace:
    pass


class Ask(NamedTuple):
    within_us: int


class StopAsking:
    pass


class WaitForAnyone:
    pass


class Finish(NamedTuple):
    winners: list[str]
    scores: dict[str, int]


Effect = OpenRace | CloseRace | Verdict | WaitForAnyone | Finish | ReportEntry | Ask | StopAsking


class CallStage:
    """`Stage` documents the public members. The match's state is only read, until `keep`.

    Most calls ask for little, so what a call has not touched is a class attribute and costs nothing.
    """

    deck = mixed_in = NO_DECK
    effects: tuple[Effect, ...] = ()
    is_quiet = False
    told: tuple[str, ...] = ()
    """Who gets a view of a quiet call."""
    _chance: Chance | None = None
    _jitter: Chance | None = None

    def __init__(self, lineup: Lineup, state: MatchState, now_us: int, live: bool) -> None:
        self.lineup, self.now_us, self.live = lineup, now_us, live
        self.flip, self.seen, self.timers = state.flip, state.seen, {**state.timers}
        self.taps: list[ScoredTap] = []
        self._state = state

    def keep(self) -> bool:
        """Writes the call's draws, timers and cards to the state, and says if it asked for anything."""
        state = self._state
        is_changed = self.timers != state.timers or self.seen != state.seen
        state.timers, state.seen = self.timers, self.seen
        state.chance, state.jitter = self._chance or state.chance, self._jitter or state.jitter
        return is_changed or bool(self.effects or self._chance or self._jitter)

    def again(self) -> "CallStage":
        """A stage on which this call can be repeated later. It must be made before `keep`."""
        state = self._state
        before = MatchState(state.chance, state.jitter.copy(), 0, state.earlier_flip, flip=state.flip)
        before.pack = state.pack
        stage = CallStage(self.lineup, before, self.now_us, self.live)
        stage.taps = self.taps
        return stage

    @property
    def chance(self) -> Chance:
        self._chance = self._chance or self._state.chance.copy()
        return self._chance

    @property
    def players(self) -> list[str]:
        return list(self.lineup.players)

    @property
    def first(self) -> str:
        return self.lineup.first if self.lineup.first in self.lineup.players else self.lineup.players[0]

    @property
    def host(self) -> str | None:
        return self.lineup.host

    @property
    def quizmaster(self) -> str | None:
        host, people = self.lineup.host or "", self.lineup.people
        is_unseen = host in people and not people[host].is_screen and host not in self.lineup.players
        return host if is_unseen else None

    @property
    def teams(self) -> dict[int, list[str]]:
        teams: dict[int, list[str]] = {}
        for player in self.lineup.players:
            if team := self.lineup.people[player].team:
                teams.setdefault(team, []).append(player)
        return dict(sorted(teams.items()))

    @property
    def language(self) -> str:
        return self.lineup.settings.language

    @property
    def pack(self) -> Pack:
        return self._state.pack

    def draw_pile(self, cards: Sequence[str], count: int) -> dict[int, str]:
        own = {card for _, of_kind in self.mixed_in for card in of_kind}
        return draw_pile(cards, count, self.chance, self.seen, own)

    def mark_seen(self, cards: Iterable[str]) -> None:
        self.seen = with_seen(self.seen, cards)

    def name(self, player: str) -> str:
        return self.lineup.people[player].name if player in self.lineup.people else ""

    def is_absent(self, player: str) -> bool:
        return player not in self.lineup.people or self.lineup.people[player].absent

    def has_left(self, player: str) -> bool:
        return player not in self.lineup.people or self.lineup.people[player].left

    def is_connected(self, player: str) -> bool:
        return player in self.lineup.people and self.lineup.people[player].connected

    def is_bot(self, player: str) -> bool:
        return player in self.lineup.people and self.lineup.people[player].bot is not None

    def paced(self, low_us: int, high_us: int | None = None) -> int:
        if self.lineup.settings.pace == "instant":
            return 0
        if high_us is None:
            return low_us
        self._jitter = self._jitter or self._state.jitter.copy()
        return self._jitter.between(low_us, high_us)

    def is_current(self, flip: int) -> bool:
        if flip > self.flip and flip > self._state.earlier_flip:
            raise Refusal("future_flip", f"Flip {flip} has not happened; the last one was {self.flip}.")
        return flip == self.flip

    def set_timer(self, name: str, delay_us: float) -> None:
        self.timers[name] = self.now_us + round(delay_us)

    def cancel_timer(self, name: str) -> None:
        self.timers.pop(name, None)

    def cancel_timers(self) -> None:
        self.timers.clear()

    def open_race(self, *, without: Iterable[str] = (), wait_us: float = 0, line: bool = False) -> None:
        self.flip, self.live = self.flip + 1, True
        self.effects += (OpenRace(frozenset(without), round(wait_us), line),)

    def close_race(self) -> None:
        self.live = False
        self.effects += (CloseRace(),)

    def ask(self, within_us: float) -> None:
        self.flip += 1
        self.effects += (Ask(round(within_us)),)

    def stop_asking(self) -> None:
        self.effects += (StopAsking(),)

    def declare(self, verdict: Verdict) -> None:
        # After a decided race, a race that this same call has opened stays open.
        self.live &= bool(self.taps) and verdict.outcome != "void"
        self.effects += (verdict,)

    def quiet(self, *, but: Iterable[str] = ()) -> None:
        self.is_quiet, self.told = True, (*self.told, *but)

    def report(self, entry: ReportEntry) -> None:
        self.effects += (entry,)

    def wait_for_anyone(self) -> None:
        self.effects += (WaitForAnyone(),)

    def finish(self, winners: list[str], scores: Mapping[str, int] | None = None) -> None:
        self.cancel_timers()
        if self.live:
            self.close_race()
        rounded = {player: round(score) for player, score in (scores or {}).items()}
        self.effects += (Finish(list(winners), rounded),)
