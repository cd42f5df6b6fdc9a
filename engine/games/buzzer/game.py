"""Buzzer in time: what the host can do, when the buzzers are open, and what everyone sees."""

from dataclasses import dataclass, field
from typing import Literal, Self

from buzzroom.engine import MS, SECOND, Game, Refusal, ScoredTap, Stage, Verdict
from buzzroom.engine.games.buzzer import audit
from buzzroom.engine.games.buzzer.messages import (
    Adjust,
    Award,
    BuzzerSettings,
    BuzzerView,
    Close,
    Finish,
    Move,
    Open,
    Rule,
    SetScore,
    Undo,
)
from buzzroom.engine.games.buzzer.question import Buzz, Question

# A hundred buzzes in a moment then cost a handful of views.
LINE_GAP_US = 150 * MS
MOST_UNDOS = 20


@dataclass(slots=True)
class Deed:
    """Something that the host did, with what it takes to undo it."""

    kind: Literal["open", "close", "right", "wrong", "set_score"]
    side: str = ""
    points: int = 0
    replaced: Question | None = None


@dataclass(slots=True)
class Buzzer(Game):
    name = "buzzer"
    title = "Buzzer"
    min_players = 2
    max_players = 100
    max_teams = 50
    web = ("buzzroom.web", "games/buzzer")
    settings_model = BuzzerSettings
    view_model = BuzzerView
    moves = (Open, Rule, Close, Undo, Adjust, SetScore, Finish)
    actions = ("buzz",)
    room_clock = True
    early_lock_us = 250 * MS
    host_plays = False

    settings: BuzzerSettings
    sides: dict[str, str] = field(default_factory=dict)
    """Each player's side."""
    points: dict[str, int] = field(default_factory=dict)
    question: Question = field(default_factory=Question)
    deeds: list[Deed] = field(default_factory=list)
    award: Award | None = None
    answering_since_us: int = 0
    is_line_due: bool = False
    """The line has grown since it was last shown."""

    @classmethod
    def start(cls, stage: Stage, settings: BuzzerSettings) -> Self:
        return cls(settings, _sides(stage))

    def move(self, stage: Stage, sender: str, move: Move) -> None:
        if sender != stage.host:
            raise Refusal("not_host", "Only the host runs the quiz.")
        was_answering = self.question.answering
        match move:
            case Open():
                self._open(stage)
            case Rule():
                self._rule(stage, move)
            case Close() if self.question.asking:
                self._note(Deed("close"))
                self._end_question(stage)
            case Undo():
                self._undo(stage)
            case Adjust():
                changes = move.model_dump(exclude={"type"}, exclude_none=True)
                self.settings = self.settings.model_copy(update=changes)
                # A timer that is set in mid-answer runs from now.
                was_answering = None if move.answer_s else was_answering
            case SetScore():
                if move.id not in self.sides.values():
                    raise Refusal("no_such_player", "No player or team in this game has that id.")
                self._note(Deed("set_score", move.id, move.points - self.points.get(move.id, 0)))
            case Finish():
                self._end_question(stage)
                scores = {player: self.points.get(side, 0) for player, side in self.sides.items()}
                stage.finish(audit.winners(self._scores(), self._teams()), scores)
        self._time_answer(stage, was_answering)

    def decide(self, stage: Stage, tap: ScoredTap) -> None:
        was_answering = self.question.answering
        for each in stage.taps:
            self._enter(stage, each)
        self._time_answer(stage, was_answering)
        if self.question.answering is None:
            self._open_buzzers(stage)
        elif was_answering != self.question.answering and self.question.answering == self.sides.get(tap.id):
            stage.declare(Verdict(outcome="won"))

    def follow(self, stage: Stage, tap: ScoredTap) -> None:
        was_answering = self.question.answering
        self._enter(stage, tap)
        self._time_answer(stage, was_answering)
        if was_answering == self.question.answering:
            stage.quiet()
            if not self.is_line_due:
                self.is_line_due = True
                stage.set_timer("line", stage.paced(LINE_GAP_US))

    def timer(self, stage: Stage, name: str) -> None:
        self.is_line_due = False

    def interrupt(self, stage: Stage, tapped: bool) -> None:
        """A press keeps its time on the room's clock through a pause or a stall. A restart loses the race."""
        if stage.live:
            stage.quiet()
        elif self.question.answering:
            self._open_buzzers(stage)
        else:
            # The first phone to be back would win, so the host opens the buzzers again.
            stage.declare(Verdict(outcome="void", reason="interrupted"))

    def roster_changed(self, stage: Stage) -> None:
        if (sides := _sides(stage)) == self.sides:
            stage.quiet()
            return
        was_answering, self.sides = self.question.answering, sides
        self._drop_leavers(stage)
        self._time_answer(stage, was_answering)

    def capacity(self) -> int:
        return self.max_players

    def holds(self, player: str) -> bool:
        return False

    def view(self, stage: Stage, viewer: str | None) -> BuzzerView:
        question, settings, line = self.question, self.settings, self.question.line
        left_us = self.answering_since_us + settings.answer_s * SECOND - stage.now_us
        return BuzzerView(
            flip=stage.flip,
            live=stage.live,
            question=question.number,
            asking=question.asking,
            answering=question.answering,
            line=line[1:],
            order=question.order(),
            out=question.out,
            right=question.right,
            scores=self._scores(),
            teams=self._teams(),
            left_ms=max(left_us, 0) // MS if line and settings.answer_s else None,
            award=self.award,
            can_undo=bool(self.deeds),
            **settings.model_dump(),
        )

    @classmethod
    def minutes(cls, settings: BuzzerSettings, players: int) -> int:
        return 20

    @classmethod
    def audit(
        cls, before: BuzzerView, verdict: Verdict | None, after: BuzzerView, present: list[str]
    ) -> str | None:
        return audit.difference(before, verdict, after)

    def _open(self, stage: Stage) -> None:
        if self.question.answering:
            raise Refusal("wrong_step", "Someone is answering. Rule on it, or close the question.")
        if not self.question.asking:
            self._note(Deed("open", replaced=self.question))
            self.question = Question(self.question.number + 1, asking=True)
        if not stage.live:
            self._open_buzzers(stage)

    def _rule(self, stage: Stage, rule: Rule) -> None:
        question, side, worth = self.question, self.question.answering, self.settings.worth
        if side is None or rule.id not in (None, side):
            raise Refusal("wrong_step", "Someone else is answering." if side else "Nobody is answering.")
        if rule.right:
            self._note(Deed("right", side, worth))
            question.right = side
            self._end_question(stage)
        else:
            self._note(Deed("wrong", side, -worth * self.settings.penalty))
            question.out.append(side)
            if question.answering is None:
                self._open_buzzers(stage)

    def _undo(self, stage: Stage) -> None:
        if not self.deeds:
            raise Refusal("wrong_step", "There is nothing to undo.")
        deed = self.deeds.pop()
        if deed.side:
            self._give("undo", deed.side, -deed.points)
        if deed.replaced:
            self.question = deed.replaced
            stage.close_race()
        elif deed.kind != "set_score":
            question = self.question
            question.asking, question.right = True, None
            question.out = [side for side in question.out if side != deed.side]
            self._open_buzzers(stage)
        self._drop_leavers(stage)

    def _note(self, deed: Deed) -> None:
        self.deeds = [*self.deeds, deed][-MOST_UNDOS:]
        if deed.kind != "open" and deed.kind != "close":
            self._give(deed.kind, deed.side, deed.points)

    def _give(self, reason: Literal["right", "wrong", "set_score", "undo"], side: str, points: int) -> None:
        self.points[side] = self.points.get(side, 0) + points
        number = self.award.number + 1 if self.award else 1
        self.award = Award(number=number, reason=reason, id=side, points=points)

    def _open_buzzers(self, stage: Stage) -> None:
        done = {*self.question.out, *self.question.line}
        without = [player for player, side in self.sides.items() if side in done or player == stage.host]
        stage.open_race(without=without, line=True)

    def _end_question(self, stage: Stage) -> None:
        self.question.asking = False
        stage.close_race()

    def _enter(self, stage: Stage, tap: ScoredTap) -> None:
        # A player who stands in for the host would be ruling on their own answer.
        if tap.id in self.sides and tap.id != stage.host:
            self.question.enter(Buzz(self.sides[tap.id], tap.id, tap.flip, tap.score_us))

    def _drop_leavers(self, stage: Stage) -> None:
        question, sides, was_answering = self.question, set(self.sides.values()), self.question.answering
        question.buzzes = [buzz for buzz in question.buzzes if buzz.side in sides]
        if was_answering and question.answering is None:
            self._open_buzzers(stage)

    def _time_answer(self, stage: Stage, was_answering: str | None) -> None:
        if self.question.answering != was_answering:
            self.answering_since_us = stage.now_us

    def _scores(self) -> dict[str, int]:
        return {side: self.points.get(side, 0) for side in self.sides.values()}

    def _teams(self) -> dict[str, list[str]]:
        teams: dict[str, list[str]] = {}
        for player, side in self.sides.items():
            if side != player:
                teams.setdefault(side, []).append(player)
        return teams


def _sides(stage: Stage) -> dict[str, str]:
    teams = {player: f"team{team}" for team, players in stage.teams.items() for player in players}
    return {player: teams.get(player, player) for player in stage.players}
