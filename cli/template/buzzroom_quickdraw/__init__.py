"""Everyone waits for the signal and then presses. A hand scores a point for each player that it beats."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field

from buzzroom import engine
from buzzroom.engine import MS, SECOND, BotLevel, Chance, Plan, Refusal, ScoredTap, Stage, Tap, Verdict


class Options(engine.Settings):
    rounds: int = Field(3, ge=1, le=5)


class Ready(engine.Message):
    """Starts the wait for the next signal."""

    type: Literal["ready"] = "ready"


class View(engine.GameView):
    flip: int
    live: bool
    waiting: bool
    rounds_left: int
    scores: dict[str, int]


@dataclass
class Quickdraw(engine.Game):
    name = "quickdraw"
    title = "Quickdraw"
    min_players = 2
    max_players = 12
    web = ("buzzroom_quickdraw", "web")
    settings_model = Options
    view_model = View
    moves = (Ready,)
    actions = ("press",)
    reflex = True

    rounds_left: int
    scores: dict[str, int]
    waiting: bool = False

    @classmethod
    def start(cls, stage: Stage, settings: Options) -> Self:
        return cls(settings.rounds, dict.fromkeys(stage.players, 0))

    def move(self, stage: Stage, sender: str, move: Ready) -> None:
        if sender not in self.scores:
            raise Refusal("not_playing", "Only a player can start a round.")
        if self.waiting or stage.live:
            raise Refusal("wrong_step", "This round has begun already.")
        self.waiting = True
        stage.set_timer("signal", stage.paced(1 * SECOND, 4 * SECOND))

    def timer(self, stage: Stage, name: str) -> None:
        self.waiting = False
        stage.open_race(wait_us=1 * SECOND)

    def decide(self, stage: Stage, tap: ScoredTap) -> None:
        stage.declare(
            Verdict(outcome="foul", reason="false_start") if tap.false_start else Verdict(outcome="won")
        )
        for place, fair in enumerate((each for each in stage.taps if not each.false_start), 1):
            self.scores[fair.id] += len(self.scores) - place
        self.rounds_left -= 1
        if not self.rounds_left:
            best = max(self.scores.values())
            stage.finish([player for player, score in self.scores.items() if score == best], self.scores)

    def view(self, stage: Stage, viewer: str | None) -> View:
        return View(
            flip=stage.flip,
            live=stage.live,
            waiting=self.waiting,
            rounds_left=self.rounds_left,
            scores=self.scores,
        )

    @classmethod
    def bot(cls, view: View, me: str, level: BotLevel, chance: Chance) -> Plan | None:
        if view.live:
            return Plan(Tap(flip=view.flip, action="press"), chance.between(300 * MS, 700 * MS))
        return None if view.waiting else Plan(Ready(), 5 * SECOND)
