"""Trivia in time: which question comes next, when each step ends, and what everyone sees."""

from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Self

from buzzroom.engine import (
    MS,
    SECOND,
    BotLevel,
    Brief,
    Chance,
    Game,
    Plan,
    Question,
    Refusal,
    Reply,
    Stage,
    Verdict,
    leaders,
    read_number,
    sides_of,
    teams_in,
)
from buzzroom.engine.games.trivia import audit, bot, brief
from buzzroom.engine.games.trivia.marking import Paper
from buzzroom.engine.games.trivia.messages import (
    Accept,
    Asked,
    Loaded,
    Move,
    Step,
    TriviaAdvance,
    TriviaAnswer,
    TriviaSettings,
    TriviaView,
)

FULL_POINTS = 1000
BUILT_IN_ROUND = 5
DIFFICULTIES = ("easy", "medium", "hard")
FIRST_READY_US, READY_US = 3 * SECOND, 1500 * MS
LONGEST_PICTURE_WAIT_US = 12 * SECOND
SOLUTION_US, READING_US_A_LETTER, LONGEST_SOLUTION_US = 6 * SECOND, 35 * MS, 15 * SECOND
# For the lobby's estimate. Each player more makes it likelier that someone takes all of the time.
USUAL_ANSWER_S, SLOWER_FOR_EACH_PLAYER_S, USUAL_PAUSES_S = 7, 0.6, 10


@dataclass(slots=True)
class Trivia(Game):
    name = "trivia"
    title = "Trivia"
    min_players = 1
    max_players = 500
    max_teams = 50
    web = ("buzzroom.web", "games/trivia")
    settings_model = TriviaSettings
    view_model = TriviaView
    moves = (TriviaAnswer, Loaded, TriviaAdvance, Accept)
    uses_pack = True
    host_runs_if = "quizmaster"
    stand_ins = False
    has_lesson = False
    when_short = MappingProxyType({"questions": 5})

    settings: TriviaSettings
    language: str
    total: int
    drawn: list[int]
    """Which of the built-in questions it plays. A host's pack is played in order."""
    unit: int
    """So many of the pack's points are an ordinary question's."""
    number: int = 0
    step: Step = "ready"
    paper: Paper | None = None
    ends_us: int | None = None
    sides: dict[str, str] = field(default_factory=dict)
    """Each player's side. A leaver stays in it for as long as that side has points."""
    points: dict[str, int] = field(default_factory=dict)
    """Before this question."""
    shown: dict[str, int] | None = None
    """The scores when the last round ended, while later ones are hidden."""
    preload: str = ""
    loaded: list[str] = field(default_factory=list)
    awaits_picture: bool = False
    quizmaster: str | None = None

    @classmethod
    def start(cls, stage: Stage, settings: TriviaSettings) -> Self:
        questions, drawn = stage.pack.questions, _draw(stage, settings) if stage.pack.is_built_in else []
        if not questions:
            raise Refusal("no_such_pack", "This server has no built-in questions. Upload a pack.")
        least = min((each.points for each in questions if each.points), default=1)
        game = cls(settings, stage.language, len(drawn or questions), drawn, 10 ** (len(str(least)) - 1))
        game._take_roster(stage)
        game._get_ready(stage, FIRST_READY_US)
        return game

    def move(self, stage: Stage, sender: str, move: Move) -> None:
        match move:
            case Loaded():
                if move.picture == self.preload != "" and sender not in self.loaded:
                    self.loaded.append(sender)
                if not self._open_if_loaded(stage):
                    stage.quiet()
            case TriviaAdvance():
                if move.number not in (None, self.number) or move.step not in (None, self.step):
                    raise Refusal("wrong_step", "The game has gone on already.")
                self._advance(stage)
            case Accept():
                paper = self.paper
                if not (paper and self.step == "solution" and paper.question.kind == "typed"):
                    raise Refusal("wrong_step", "Answers can be accepted while a typed one's solution shows.")
                if not paper.overrule(move.text, move.right):
                    raise Refusal("wrong_step", "Nobody gave that answer.")
                self._time_solution(stage, paper)

    def check_answer(self, move: TriviaAnswer) -> None:
        self._text_of(move)

    def collect(self, stage: Stage, replies: list[Reply]) -> None:
        paper = self.paper
        assert paper
        paper.mark({reply.player: (self._text_of(reply.move), reply.time_us) for reply in replies})
        were_there = (player for player in paper.sides if player in paper.given or stage.is_connected(player))
        paper.sides = {player: self.sides[player] for player in were_there if player in self.sides}
        following = self._question(stage, self.number + 1)
        self.step, self.preload, self.loaded = "solution", following.picture if following else "", []
        if following is None or self._ends_round(paper.question, following):
            self.shown = None
        self._time_solution(stage, paper)

    def timer(self, stage: Stage, name: str) -> None:
        if name == "ready" and not self._has_everyone_loaded(stage) and stage.paced(LONGEST_PICTURE_WAIT_US):
            self.awaits_picture, self.ends_us = True, None
            stage.set_timer("picture", LONGEST_PICTURE_WAIT_US)
        else:
            self._advance(stage)

    def wrap_up(self, stage: Stage) -> None:
        self.total, self.preload = self.number, self.preload if self.step == "ready" else ""
        self.shown = None if self.step == "solution" else self.shown

    def roster_changed(self, stage: Stage) -> None:
        before = self.sides, self.quizmaster
        self._take_roster(stage)
        if not self._open_if_loaded(stage) and (self.sides, self.quizmaster) == before:
            stage.quiet()

    def merge(self, stage: Stage, kept: str, other: str) -> None:
        side = self.sides.pop(other, other)
        side = self.sides.setdefault(kept, kept if side == other else side)
        for scores in (self.points, self.shown or {}):
            # Of a team's points, one phone has only a share.
            if (theirs := scores.pop(other, 0)) and side == kept:
                scores[kept] = scores.get(kept, 0) + theirs
        if self.paper and other in self.paper.sides:
            del self.paper.sides[other]
            self.paper.sides[kept] = side
            if given := self.paper.given.pop(other, None):
                self.paper.given.setdefault(kept, given)

    def capacity(self) -> int:
        return self.max_players

    def holds(self, player: str) -> bool:
        return False

    def view(self, stage: Stage, viewer: str | None) -> TriviaView:
        paper, is_live, is_over = self.paper, self.step == "question", self.step == "solution"
        assert paper
        question, scores = paper.question, self._scores(self.shown)
        is_told = viewer is not None and viewer == self.quizmaster == stage.quizmaster
        view = TriviaView(
            flip=stage.flip,
            live=is_live,
            step=self.step,
            number=self.number,
            total=self.total,
            round=question.round,
            built_in=bool(self.drawn),
            question=None if self.step == "ready" else _asked(paper),
            left_ms=None if self.ends_us is None else max(self.ends_us - stage.now_us, 0) // MS,
            late=[player for player in stage.players if player not in paper.sides] if is_live else [],
            solution=list(question.answers) if is_over else None,
            explanation=question.explanation if is_over else "",
            votes=[vote.model_copy() for vote in paper.votes],
            marks=paper.marks(),
            scores=scores,
            hidden=self.shown is not None,
            sides=len(scores),
            teams=teams_in(self.sides),
            preload=self.preload,
            key=question if is_told else None,
        )
        if viewer is not None and stage.is_bot(viewer):
            view._known = question
        return view

    def view_key(self, viewer: str) -> str | None:
        return viewer if viewer == self.quizmaster else None

    @classmethod
    def brief(cls, view: TriviaView) -> Brief:
        return brief.of(view)

    @classmethod
    def bot(cls, view: TriviaView, me: str, level: BotLevel, chance: Chance) -> Plan | None:
        return bot.plan(view, me, level, chance)

    @classmethod
    def minutes(cls, settings: TriviaSettings, players: int) -> int:
        return cls.minutes_for_pack(settings, players, settings.questions)

    @classmethod
    def minutes_for_pack(cls, settings: TriviaSettings, players: int, questions: int) -> int:
        answering_s = min(USUAL_ANSWER_S + SLOWER_FOR_EACH_PLAYER_S * players, settings.seconds)
        return max(round(questions * (answering_s + USUAL_PAUSES_S) / 60), 1)

    @classmethod
    def audit(
        cls, before: TriviaView, verdict: Verdict | None, after: TriviaView, present: list[str]
    ) -> str | None:
        return audit.difference(before, after)

    def _advance(self, stage: Stage) -> None:
        stage.cancel_timers()
        if self.step == "ready":
            self._open(stage)
        elif self.step == "question":
            stage.stop_asking()
            stage.quiet()
        else:
            assert self.paper
            stage.report(self.paper.report(self.number))
            if self._question(stage, self.number + 1):
                self.points = self._scores()
                self._get_ready(stage, READY_US)
            else:
                scores, self.ends_us, self.shown = self._scores(), None, None
                winners = leaders(scores, teams_in(self.sides)) if any(scores.values()) else []
                stage.finish(winners, {player: scores[side] for player, side in self.sides.items()})

    def _get_ready(self, stage: Stage, for_us: int) -> None:
        self.number += 1
        question = self._question(stage, self.number)
        assert question
        worth = FULL_POINTS if question.points is None else round(FULL_POINTS * question.points / self.unit)
        limit_us = (question.seconds or self.settings.seconds) * SECOND
        self.paper, self.step = Paper(question, limit_us, worth, self.settings.speed), "ready"
        self.preload = question.picture
        if self.settings.hide_scores and self.shown is None:
            self.shown = dict(self.points)
        if wait_us := stage.paced(for_us):
            self.ends_us = stage.now_us + wait_us
            stage.set_timer("ready", wait_us)
        else:
            self._open(stage)

    def _open(self, stage: Stage) -> None:
        assert self.paper
        self.step, self.ends_us = "question", stage.now_us + self.paper.limit_us
        self.preload, self.loaded, self.awaits_picture = "", [], False
        self.paper.sides = sides_of(stage)
        if self.drawn:
            stage.mark_seen([self.paper.question.text])
        stage.ask(self.paper.limit_us)

    def _open_if_loaded(self, stage: Stage) -> bool:
        if is_due := self.awaits_picture and self._has_everyone_loaded(stage):
            self._advance(stage)
        return is_due

    def _has_everyone_loaded(self, stage: Stage) -> bool:
        loaded = set(self.loaded)
        phones = (player for player in stage.players if player not in loaded and not stage.is_bot(player))
        return not (self.preload and any(map(stage.is_connected, phones)))

    def _time_solution(self, stage: Stage, paper: Paper) -> None:
        reading_us = SOLUTION_US + READING_US_A_LETTER * len(paper.question.explanation)
        wait_us = 0 if self.settings.quizmaster else stage.paced(min(reading_us, LONGEST_SOLUTION_US))
        self.ends_us = stage.now_us + wait_us if wait_us else None
        if wait_us:
            stage.set_timer("solution", wait_us)

    def _question(self, stage: Stage, number: int) -> Question | None:
        questions = stage.pack.questions
        if number > self.total or not questions:
            return None
        # A later release may have fewer built-in questions.
        return questions[(self.drawn[number - 1] if self.drawn else number - 1) % len(questions)]

    def _ends_round(self, question: Question, following: Question) -> bool:
        return self.number % BUILT_IN_ROUND == 0 if self.drawn else question.round != following.round

    def _text_of(self, answer: TriviaAnswer) -> str:
        assert self.paper
        question, text = self.paper.question, " ".join((answer.text or "").split())
        if question.kind == "choice":
            if answer.choice is None or not 0 <= answer.choice < len(question.options):
                raise Refusal("bad_answer", "Give `choice`, the place of one of the options from 0.")
            return question.options[answer.choice]
        if question.kind == "typed":
            if not (text := "".join(filter(_is_shown, text))):
                raise Refusal("bad_answer", "Type an answer, as `text`.")
            return text
        if (number := read_number(text, answer.language or self.language)) is None:
            raise Refusal("bad_answer", "Give a number, as `text`.")
        return f"{number + 0:.15g}"

    def _take_roster(self, stage: Stage) -> None:
        scores = self._scores()
        self.sides = {player: side for player, side in self.sides.items() if scores[side]} | sides_of(stage)
        self.quizmaster = stage.quizmaster if self.settings.quizmaster else None

    def _scores(self, earlier: dict[str, int] | None = None) -> dict[str, int]:
        """The best first. With `earlier` ones, it only fills those out."""
        gains = self.paper.gains() if self.paper and self.step == "solution" and earlier is None else {}
        points = self.points if earlier is None else earlier
        scores = {side: points.get(side, 0) + gains.get(side, 0) for side in self.sides.values()}
        return dict(sorted(scores.items(), key=lambda each: -each[1]))


def _is_shown(character: str) -> bool:
    """Emoji need the joiner."""
    return character.isprintable() or character == "\u200d"


def _draw(stage: Stage, settings: TriviaSettings) -> list[int]:
    """Those that the room has not seen come first. Each round goes from easy to hard."""
    questions = stage.pack.questions
    places = {
        question.text: place
        for place, question in enumerate(questions)
        if question.round in settings.categories and settings.difficulty in ("mixed", question.difficulty)
    } or {question.text: place for place, question in enumerate(questions)}
    drawn = [places[text] for text in stage.draw_pile(list(places), settings.questions).values()]
    hardness = {name: level for level, name in enumerate(DIFFICULTIES)}
    turns = sorted(
        enumerate(drawn), key=lambda e: (e[0] // BUILT_IN_ROUND, hardness.get(questions[e[1]].difficulty, 0))
    )
    return [place for _, place in turns]


def _asked(paper: Paper) -> Asked:
    question = paper.question
    return Asked(
        text=question.text,
        kind=question.kind,
        options=list(question.options),
        seconds=paper.limit_us // SECOND,
        worth=paper.worth,
        picture=question.picture,
        sound=question.sound,
    )
