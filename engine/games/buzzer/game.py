"""Buzzer in time: what the host can do, when the buzzers are open, and what everyone sees."""

from dataclasses import dataclass, field
from itertools import takewhile
from types import MappingProxyType
from typing import Literal, Self

from buzzroom.engine import (
    MS,
    SECOND,
    Brief,
    Game,
    Refusal,
    ScoredTap,
    Stage,
    Verdict,
    leaders,
    sides_of,
    teams_in,
)
from buzzroom.engine import Question as Written
from buzzroom.engine.games.buzzer import audit, brief
from buzzroom.engine.games.buzzer.messages import (
    MOST_POINTS,
    AddPoints,
    Adjust,
    Award,
    BuzzerSettings,
    BuzzerView,
    Close,
    Finish,
    Move,
    Open,
    Reveal,
    Rule,
    SetScore,
    Undo,
)
from buzzroom.engine.games.buzzer.question import Buzz, Hand, Question

# Hundreds of buzzes in a moment then cost a handful of views.
LINE_GAP_US = 150 * MS
LINE_GAP_FOR_EACH_PLAYER_US = MS
MOST_UNDOS = 20
# The last answer stays on show for so long, in which its ruling can still be undone.
LAST_WORD_US = 6 * SECOND
# For the lobby's estimate. The host sets the pace.
USUAL_QUESTION_S, USUAL_QUESTIONS = 30, 40


@dataclass(slots=True)
class UndoEntry:
    """Something that the host did, with what it takes to undo it."""

    kind: Literal["open", "close", "right", "wrong", "set_score"]
    side: str = ""
    points: int = 0
    replaced: Question | None = None
    by: str = ""
    """Whose answer was ruled on."""
    settings: BuzzerSettings | None = None


@dataclass(slots=True)
class Buzzer(Game):
    name = "buzzer"
    title = "Buzzer"
    min_players = 2
    max_players = 500
    max_teams = 50
    web = ("buzzroom.web", "games/buzzer")
    settings_model = BuzzerSettings
    view_model = BuzzerView
    moves = (Open, Rule, Close, Reveal, Undo, Adjust, SetScore, AddPoints, Finish)
    actions = ("buzz",)
    room_clock = True
    early_lock_us = 250 * MS
    host_plays = False
    uses_pack = True
    when_short = MappingProxyType({"max_questions": 10})

    settings: BuzzerSettings
    sides: dict[str, str] = field(default_factory=dict)
    """Each player's side. A leaver stays in it for as long as that side has points."""
    points: dict[str, int] = field(default_factory=dict)
    earned: dict[str, int] = field(default_factory=dict)
    """What each player's own answers have brought their side."""
    question: Question = field(default_factory=Question)
    undos: list[UndoEntry] = field(default_factory=list)
    award: Award | None = None
    answering_since_us: int = 0
    is_line_due: bool = False
    """The line has grown since it was last shown."""
    questions: int = 0
    """How many the host's pack has."""
    quizmaster: str | None = None
    """Who is sent a pack's answers."""
    last: int | None = None
    """The number of the question after which it ends."""

    @classmethod
    def start(cls, stage: Stage, settings: BuzzerSettings) -> Self:
        questions = 0 if stage.pack.is_built_in else len(stage.pack.questions)
        return cls(
            settings,
            sides_of(stage),
            last=settings.max_questions,
            questions=questions,
            quizmaster=stage.quizmaster if questions else None,
        )

    def move(self, stage: Stage, sender: str, move: Move) -> None:
        was_answering = self.question.answering
        match move:
            case Open() if self._is_played_out():
                self._finish(stage)
            case Open():
                self._open(stage)
            case Rule():
                self._rule(stage, move)
            case Close() if self.question.asking:
                self._note(UndoEntry("close"))
                self._end_question(stage)
            case Reveal():
                if not (self.question.written and self.question.answering):
                    raise Refusal(
                        "wrong_step", "The answer can be shown while someone answers a pack's question."
                    )
                self.question.is_revealed = True
            case Undo():
                self._undo(stage)
            case Adjust():
                changes = move.model_dump(exclude={"type"}, exclude_none=True)
                self.settings = self.settings.model_copy(update=changes)
                # A timer that is set in mid-answer runs from now.
                was_answering = None if move.answer_s else was_answering
            case SetScore() | AddPoints():
                if move.id not in self._scores():
                    raise Refusal("no_such_player", "No player or team in this game has that id.")
                before = self.points.get(move.id, 0)
                after = move.points + (before if isinstance(move, AddPoints) else 0)
                self._note(
                    UndoEntry("set_score", move.id, max(-MOST_POINTS, min(after, MOST_POINTS)) - before)
                )
            case Finish():
                self._finish(stage)
        self._time_answer(stage, was_answering)

    def wrap_up(self, stage: Stage) -> None:
        self.last = self.question.number
        if self._is_played_out():
            self._finish(stage)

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
                stage.set_timer(
                    "line", stage.paced(max(LINE_GAP_US, LINE_GAP_FOR_EACH_PLAYER_US * len(self.sides)))
                )

    def timer(self, stage: Stage, name: str) -> None:
        if name == "line":
            self.is_line_due = False
        elif self._is_played_out():
            self._finish(stage)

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
        before, seated = (self.sides, self.question.buzzes, self.quizmaster), sides_of(stage)
        self.quizmaster = stage.quizmaster if self.questions else None
        self.sides = {
            player: side for player, side in self.sides.items() if player in seated or self.points.get(side)
        }
        self.earned = {
            player: points
            for player, points in self.earned.items()
            if player in self.sides and self.sides[player] == seated.get(player, self.sides[player])
        }
        was_answering = self.question.answering
        self.sides |= seated
        self._drop_leavers(stage)
        self._time_answer(stage, was_answering)
        if (self.sides, self.question.buzzes, self.quizmaster) == before:
            stage.quiet()

    def merge(self, stage: Stage, kept: str, other: str) -> None:
        if other not in self.sides:
            return
        was_answering, old = self.question.answering, Hand(self.sides.pop(other), other)
        new = Hand(self.sides.setdefault(kept, kept if old.side == other else old.side), kept)
        earned = self.earned.pop(other, 0)
        moved = self.points.get(other, 0) if old.side == other else earned
        self.points[old.side] = self.points.get(old.side, 0) - moved
        self.points[new.side] = self.points.get(new.side, 0) + moved
        self.earned[kept] = self.earned.get(kept, 0) + earned
        for entry in self.undos:
            if entry.by == other or entry.side == other:
                entry.side, entry.by = new.side, entry.by and kept
        for question in (self.question, *(entry.replaced for entry in self.undos if entry.replaced)):
            question.move_over(old, new)
        self.award = None if self.award and self.award.id == other else self.award
        if was_answering and self.question.answering is None:
            self._open_buzzers(stage)

    def settings_to_keep(self) -> dict[str, object]:
        return self.settings.model_dump()

    def capacity(self) -> int:
        return self.max_players

    def holds(self, player: str) -> bool:
        return False

    def view(self, stage: Stage, viewer: str | None) -> BuzzerView:
        question, settings, line = self.question, self.settings, self.question.line
        left_us = self.answering_since_us + settings.answer_s * SECOND - stage.now_us
        scores = self._scores()
        return BuzzerView(
            buzzed=len(question.buzzes),
            sides=len(scores),
            flip=stage.flip,
            live=stage.live,
            question=question.number,
            asking=question.asking,
            answering=question.answering,
            line=line[1:],
            order=question.order(),
            out=question.out,
            right=question.right,
            scores=scores,
            teams=teams_in(self.sides),
            left_ms=max(left_us, 0) // MS if line and settings.answer_s else None,
            award=self.award,
            can_undo=bool(self.undos),
            undoes=self.undos[-1].kind if self.undos else None,
            questions=self.questions,
            shown=question.shown(),
            key=self._key(stage) if viewer and viewer == self.quizmaster == stage.quizmaster else None,
            max_questions=self.last,
            **settings.model_dump(exclude={"max_questions"}),
        )

    def view_key(self, viewer: str) -> str | None:
        return viewer if viewer == self.quizmaster else None

    @classmethod
    def brief(cls, view: BuzzerView) -> Brief:
        return brief.of(view)

    @classmethod
    def minutes(cls, settings: BuzzerSettings, players: int) -> int:
        return cls.minutes_for_pack(settings, players, settings.max_questions or USUAL_QUESTIONS)

    @classmethod
    def minutes_for_pack(cls, settings: BuzzerSettings, players: int, questions: int) -> int:
        return max(round(min(questions, settings.max_questions or questions) * USUAL_QUESTION_S / 60), 1)

    @classmethod
    def audit(
        cls, before: BuzzerView, verdict: Verdict | None, after: BuzzerView, present: list[str]
    ) -> str | None:
        return audit.difference(before, verdict, after)

    def _open(self, stage: Stage) -> None:
        if self.question.answering:
            raise Refusal("wrong_step", "Someone is answering. Rule on it, or close the question.")
        if not self.question.asking:
            self._note(UndoEntry("open", replaced=self.question))
            written = self._next_written(stage)
            self.question = Question(self.question.number + 1, asking=True, written=written)
            # In a pack that gives points, a question that has none is worth what the last one was.
            if written and written.points:
                self.settings = self.settings.model_copy(update={"worth": written.points})
        if not stage.live:
            self._open_buzzers(stage)

    def _rule(self, stage: Stage, rule: Rule) -> None:
        question, side, worth = self.question, self.question.answering, self.settings.worth
        if side is None or rule.id not in (None, side):
            raise Refusal("wrong_step", "Someone else is answering." if side else "Nobody is answering.")
        by = next(buzz.player for buzz in question.buzzes if buzz.side == side)
        if rule.right:
            self._note(UndoEntry("right", side, worth, by=by))
            question.right = side
            self._end_question(stage)
        else:
            self._note(UndoEntry("wrong", side, -worth * self.settings.penalty, by=by))
            question.out.append(side)
            if question.is_revealed:
                self._end_question(stage)
            elif question.answering is None:
                self._open_buzzers(stage)

    def _undo(self, stage: Stage) -> None:
        if not self.undos:
            raise Refusal("wrong_step", "There is nothing to undo.")
        entry = self.undos.pop()
        self.settings = entry.settings or self.settings
        if entry.side:
            self._give("undo", entry, -entry.points)
        if entry.replaced:
            self.question = entry.replaced
            stage.close_race()
        elif entry.kind != "set_score":
            question = self.question
            question.asking, question.right = True, None
            question.out = [side for side in question.out if side != entry.side]
            self._open_buzzers(stage)
        self._drop_leavers(stage)

    def _note(self, entry: UndoEntry) -> None:
        entry.settings = self.settings
        self.undos = [*self.undos, entry][-MOST_UNDOS:]
        if entry.kind != "open" and entry.kind != "close":
            self._give(entry.kind, entry, entry.points)

    def _give(
        self, reason: Literal["right", "wrong", "set_score", "undo"], entry: UndoEntry, points: int
    ) -> None:
        side = entry.side
        self.points[side] = self.points.get(side, 0) + points
        if self.sides.get(entry.by) == side:
            self.earned[entry.by] = self.earned.get(entry.by, 0) + points
        number = self.award.number + 1 if self.award else 1
        self.award = Award(number=number, reason=reason, id=side, points=points)

    def _open_buzzers(self, stage: Stage) -> None:
        done = {*self.question.out, *self.question.line}
        without = [player for player, side in self.sides.items() if side in done]
        stage.open_race(without=without, line=True)

    def _end_question(self, stage: Stage) -> None:
        self.question.asking = False
        stage.close_race()
        if self._is_played_out():
            stage.set_timer("last word", stage.paced(LAST_WORD_US))
        rulings = takewhile(lambda entry: entry.kind != "open", reversed(self.undos))
        points = {entry.side: entry.points for entry in rulings if entry.by}
        stage.report(self.question.report(len(self._scores()), points))

    def _is_played_out(self) -> bool:
        return self.last is not None and self.question.number >= self.last and not self.question.asking

    def _finish(self, stage: Stage) -> None:
        self._end_question(stage)
        scores = {player: self.points.get(side, 0) for player, side in self.sides.items()}
        best = leaders(self._scores(), teams_in(self.sides))
        stage.finish(best if max(self._scores().values(), default=0) > 0 else [], scores)

    def _next_written(self, stage: Stage) -> Written | None:
        following = stage.pack.questions[self.question.number : self.questions]
        return following[0] if following else None

    def _key(self, stage: Stage) -> Written | None:
        return self.question.written if self.question.asking else self._next_written(stage)

    def _enter(self, stage: Stage, tap: ScoredTap) -> None:
        if tap.id in self.sides:
            self.question.enter(Buzz(self.sides[tap.id], tap.id, tap.flip, tap.score_us))

    def _drop_leavers(self, stage: Stage) -> None:
        question, sides, was_answering = self.question, set(sides_of(stage).values()), self.question.answering
        question.buzzes = [buzz for buzz in question.buzzes if buzz.side in sides]
        if was_answering and question.answering is None:
            self._open_buzzers(stage)

    def _time_answer(self, stage: Stage, was_answering: str | None) -> None:
        if self.question.answering != was_answering:
            self.answering_since_us = stage.now_us

    def _scores(self) -> dict[str, int]:
        return {side: self.points.get(side, 0) for side in self.sides.values()}
