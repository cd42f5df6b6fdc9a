"""Caper in time: when cards show, how long the table waits, and what everyone sees."""

from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Literal, Self

from buzzroom.engine.chance import Chance
from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.game import Game, Plan, Stage
from buzzroom.engine.games.caper import audit, bot
from buzzroom.engine.games.caper.cards import ACTIONS, FACES, Face
from buzzroom.engine.games.caper.messages import (
    CaperCard,
    CaperSeat,
    CaperSettings,
    CaperVerdict,
    CaperView,
    Flip,
    Foul,
    LastVerdict,
    RacesLeft,
)
from buzzroom.engine.games.caper.table import Table, challenge, foul_in
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Outcome, ScoredTap
from buzzroom.engine.messages.requests import BotLevel

REVEAL_GAP_US = 900 * MS
FLIP_PAUSE_US = (60 * MS, 260 * MS)
AUTO_FLIP_PAUSE_US = (300 * MS, 3 * SECOND)
REST_US = 2 * SECOND
FOUL_REST_US = 3500 * MS
IDLE_FLIP_US = 8 * SECOND
HINT_US = 4 * SECOND
VOID_US = 8 * SECOND
VOIDS_BEFORE_PAUSE = 3
# For the lobby's estimate, by the number of players. `benchmarks/lengths.py` holds it against bots' games.
USUAL_FLIPS, USUAL_RACES = {3: 88, 4: 72, 5: 80, 6: 71}, {3: 15, 4: 16, 5: 19, 6: 19}
FLIP_S, AUTO_FLIP_S, RACE_S = 1.25, 2.55, 2.5

_CARDS = {letter: CaperCard(kind=kind, colour=colour) for letter, (kind, colour) in FACES.items()}


@dataclass(slots=True)
class Caper(Game):
    name = "caper"
    title = "Caper"
    min_players = 3
    max_players = 6
    web = ("buzzroom.web", "games/caper")
    settings_model = CaperSettings
    view_model = CaperView
    verdict_model = CaperVerdict
    moves = (Flip,)
    actions = ACTIONS
    reflex = True
    when_short = MappingProxyType({"max_races": 8})

    table: Table
    auto_flip: bool
    patience: int
    """Multiplies the waits for people."""
    earliest_us: int = 0
    """No card shows before this."""
    idle_us: int = 0
    flip_due: bool = False
    """The next reveal needs no further request."""
    next_pause_us: int = 0
    pause_us: int = 0
    flipped: str | None = None
    overtaken: str | None = None
    """Whose turn it was until a verdict took it. Their flip may still be on its way."""
    hinting: bool = False
    redealt: bool = False
    voids: int = 0
    last_verdict: LastVerdict | None = None
    races_left: RacesLeft = None

    @classmethod
    def start(cls, stage: Stage, settings: CaperSettings) -> Self:
        table = Table.deal(stage.players, stage.first, stage.chance)
        game = cls(table, settings.auto_flip, patience=2 if settings.waits == "long" else 1)
        game.races_left = settings.max_races
        game._await_flip(stage, REVEAL_GAP_US)
        return game

    def move(self, stage: Stage, sender: str, move: Flip) -> None:
        stage.quiet()
        if not stage.is_current(move.flip):
            return
        if sender != self.table.flipper.id:
            if sender == self.overtaken:
                return
            raise Refusal("not_your_turn", "It is not your turn to flip.")
        if not self.flip_due:
            self._schedule_flip(stage, FLIP_PAUSE_US)

    def timer(self, stage: Stage, name: str) -> None:
        if name == "hint":
            self.hinting = True
        elif name == "void":
            self._void(stage, "idle")
            self.voids += 1
            if self.voids == VOIDS_BEFORE_PAUSE and self.races_left != 0:
                self.voids = 0
                stage.wait_for_anyone()
        elif self.table.exhausted:
            self.table.redeal(stage.chance)
            stage.close_race()
            self._await_flip(stage, REST_US)
            self.redealt = True
        else:
            self._reveal(stage)

    def decide(self, stage: Stage, tap: ScoredTap) -> None:
        foul = _foul(self.table.tops(), stage.flip, tap)
        before = self._before_verdict()
        transfers, winners = (self.table.foul if foul else self.table.win)(tap.id, stage.chance)
        verdict = CaperVerdict(outcome="foul" if foul else "won", reason=foul, transfers=transfers, **before)
        self._declare(stage, verdict, flip=tap.flip, by=tap.id, action=tap.action)
        self.voids = 0
        self._await_flip(stage, FOUL_REST_US if foul else REST_US)
        if winners or self.races_left == 0:
            self._finish(stage, winners)

    def wrap_up(self, stage: Stage) -> None:
        self.races_left = 1

    def interrupt(self, stage: Stage, tapped: bool) -> None:
        if tapped or challenge(self.table.tops()):
            self._void(stage, "interrupted")
        else:
            stage.quiet()

    def view(self, stage: Stage, viewer: str | None) -> CaperView:
        live, now_us = stage.live, stage.now_us
        return CaperView.model_validate(
            {
                "flip": stage.flip,
                "turn": self.table.flipper.id,
                "seats": self._seats(),
                "live": live,
                "flipped": self.flipped if live else None,
                "hint": list(challenge(self.table.tops())) if self.hinting else [],
                "redealt": self.redealt,
                "rest_ms": 0 if live else max(self.earliest_us - now_us, 0) // MS,
                "idle_flip_ms": None if self.auto_flip else max(self.idle_us - now_us, 0) // MS,
                "pause_us": self.pause_us,
                "last_verdict": self.last_verdict,
                "races_left": self.races_left,
            }
        )

    @classmethod
    def bot(cls, view: CaperView, me: str, level: BotLevel, chance: Chance) -> Plan | None:
        return bot.plan(view, me, level, chance)

    @classmethod
    def minutes(cls, settings: CaperSettings, players: int) -> int:
        races = USUAL_RACES[min(max(players, cls.min_players), cls.max_players)]
        flips = USUAL_FLIPS[min(max(players, cls.min_players), cls.max_players)]
        seconds = flips * (AUTO_FLIP_S if settings.auto_flip else FLIP_S) + races * RACE_S
        return max(round(seconds * min((settings.max_races or races) / races, 1) / 60), 1)

    @classmethod
    def outcome(cls, view: CaperView, tap: ScoredTap) -> Outcome:
        return "foul" if cls.foul(view, tap) else "won"

    @classmethod
    def foul(cls, view: CaperView, tap: ScoredTap) -> Foul | None:
        return _foul(bot.tops_in(view), view.flip, tap)

    @classmethod
    def audit(
        cls, before: CaperView, verdict: CaperVerdict | None, after: CaperView, present: list[str]
    ) -> str | None:
        if verdict and verdict.taps and verdict.reason != (reason := cls.foul(before, verdict.taps[0])):
            return f"its reason should be {reason}"
        return audit.difference(before, verdict, after)

    def _reveal(self, stage: Stage) -> None:
        self.flipped, self.overtaken, self.redealt = self.table.flipper.id, None, False
        self.pause_us = self.next_pause_us if self.flip_due else 0
        self.last_verdict = None
        self.table.flip()
        stage.open_race()
        self._await_flip(stage, REVEAL_GAP_US)

    def _await_flip(self, stage: Stage, gap_us: int) -> None:
        """Sets the timers for the table as it now stands. The view is the same, challenge or not."""
        stage.cancel_timers()
        self.hinting = False
        gap_us = stage.paced(gap_us)
        self.earliest_us = stage.now_us + gap_us
        idle_us = IDLE_FLIP_US * self.patience + (0 if stage.live else gap_us)
        self.idle_us = stage.now_us + idle_us
        # Marking a challenge as due makes flip requests on it go unanswered.
        self.flip_due = True
        if challenge(self.table.tops()):
            stage.set_timer("hint", HINT_US * self.patience)
            stage.set_timer("void", VOID_US * self.patience)
        elif self.auto_flip or self.table.exhausted:
            self._schedule_flip(stage, AUTO_FLIP_PAUSE_US)
        else:
            self.flip_due = False
            stage.set_timer("flip", idle_us)

    def _schedule_flip(self, stage: Stage, pause_us: tuple[int, int]) -> None:
        self.flip_due = True
        self.next_pause_us = max(self.earliest_us - stage.now_us, 0) + stage.paced(*pause_us)
        stage.set_timer("flip", self.next_pause_us)

    def _void(self, stage: Stage, reason: Literal["idle", "interrupted"]) -> None:
        before = self._before_verdict()
        transfers = self.table.void(stage.chance)
        verdict = CaperVerdict(outcome="void", reason=reason, transfers=transfers, **before)
        self._declare(stage, verdict, flip=stage.flip)
        self._await_flip(stage, REST_US)
        if self.races_left == 0:
            self._finish(stage, [])

    def _finish(self, stage: Stage, winners: list[str]) -> None:
        left = {seat.id: -len(seat.deck + seat.pile) for seat in self.table.seats}
        # A split can leave an odd card in a winner's pile.
        stage.finish(winners or self.table.lightest(), left | dict.fromkeys(winners, 0))

    def _declare(self, stage: Stage, verdict: CaperVerdict, **facts: object) -> None:
        """`facts` are those that the room adds to the verdict that it sends."""
        stage.declare(verdict)
        if self.races_left:
            self.races_left -= 1
        self.last_verdict = LastVerdict.model_validate(vars(verdict) | facts)

    def _before_verdict(self) -> dict[str, Any]:
        self.overtaken = self.table.flipper.id
        return {"table": self._seats(), "contestants": challenge(self.table.tops())}

    def _seats(self) -> list[CaperSeat]:
        return [_shown(seat.id, len(seat.deck), len(seat.pile), seat.pile[-1:]) for seat in self.table.seats]


@lru_cache(maxsize=4096)
def _shown(player: str, deck: int, pile: int, top: str) -> CaperSeat:
    """A flip changes one seat, and ids repeat from room to room, so views share their seats."""
    return CaperSeat(id=player, deck=deck, pile=pile, top=_CARDS.get(top))


def _foul(tops: dict[str, Face], flip: int, tap: ScoredTap) -> Foul | None:
    if tap.flip != flip:
        return "too_late"
    return "false_start" if tap.false_start else foul_in(tops, tap.id, tap.action)
