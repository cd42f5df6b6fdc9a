"""A quiz buzzer: the host asks a question aloud and opens the buzzers, and the quickest hand answers."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field

from buzzroom.engine import Game, GameView, Message, Refusal, ScoredTap, Settings, Stage, Verdict


class QuizSettings(Settings):
    points: int = Field(5, ge=1, le=100, description="The score that wins.")


class Open(Message):
    """The host opens the buzzers, or whoever stands in for them."""

    type: Literal["open"] = "open"

    sent_by = "stand_in"


class Score(Message):
    """The host says whether the answer was right."""

    type: Literal["score"] = "score"
    right: bool

    sent_by = "host"


class QuizView(GameView):
    flip: int
    live: bool
    answering: str | None
    scores: dict[str, int]
    points: int


@dataclass
class Quiz(Game):
    name = "quiz"
    title = "Quiz buzzer"
    min_players = 2
    max_players = 12
    web = ("buzzroom_quiz", "web")
    settings_model = QuizSettings
    view_model = QuizView
    moves = (Open, Score)
    actions = ("buzz",)

    points: int
    scores: dict[str, int]
    answering: str | None = None

    @classmethod
    def start(cls, stage: Stage, settings: QuizSettings) -> Self:
        return cls(settings.points, dict.fromkeys(stage.players, 0))

    def move(self, stage: Stage, sender: str, move: Open | Score) -> None:
        if isinstance(move, Open):
            if stage.live or self.answering:
                raise Refusal("wrong_step", "This question is not over yet.")
            stage.open_race()
        elif self.answering is None:
            raise Refusal("wrong_step", "Nobody is answering.")
        else:
            player, self.answering = self.answering, None
            self.scores[player] += move.right
            if self.scores[player] == self.points:
                stage.finish([player], self.scores)

    def decide(self, stage: Stage, tap: ScoredTap) -> None:
        if tap.false_start:
            stage.declare(Verdict(outcome="foul", reason="false_start"))
        else:
            self.answering = tap.id
            stage.declare(Verdict(outcome="won"))

    def view(self, stage: Stage, viewer: str | None) -> QuizView:
        return QuizView(
            flip=stage.flip, live=stage.live, answering=self.answering, scores=self.scores, points=self.points
        )
