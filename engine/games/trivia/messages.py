"""Trivia's settings, moves and view. A side is a team, or a player who is in none."""

from operator import not_
from typing import Annotated, Literal, get_args

from pydantic import Field, PrivateAttr, StrictBool, StrictInt

from buzzroom.engine import Answer, GameView, Message, Model, Question, Settings

LONGEST_ANSWER = 120

Category = Literal[
    "geography", "history", "science", "nature", "arts", "music", "screen", "sport", "food", "words"
]
Step = Literal["ready", "question", "solution"]
Text = Annotated[str, Field(max_length=LONGEST_ANSWER)]


class TriviaSettings(Settings):
    questions: StrictInt = Field(
        10,
        ge=1,
        le=100,
        examples=[5, 10, 15, 20, 30],
        description="Of the built-in ones. A pack is played whole.",
    )
    categories: tuple[Category, ...] = Field(
        get_args(Category),
        min_length=1,
        max_length=len(get_args(Category)),
        description="Of the built-in ones.",
    )
    difficulty: Literal["mixed", "easy", "medium", "hard"] = Field(
        "mixed", description="Of the built-in ones."
    )
    seconds: StrictInt = Field(
        20, ge=3, le=600, examples=[10, 20, 30, 60], description="For a question that has no time of its own."
    )
    speed: bool = Field(True, description="A quicker right answer earns more.")
    hide_scores: bool = Field(False, description="Scores change only when a round ends.")
    quizmaster: bool = Field(
        False, description="The host paces it, sees the answers on a phone, and does not play."
    )


class TriviaAnswer(Answer):
    """A player's one answer to the question that is open."""

    type: Literal["answer"] = "answer"
    choice: StrictInt | None = Field(None, description="An index into `options`.")
    text: Text | None = Field(None, description="A typed answer, or a number.")
    language: Literal["en", "de", "es"] | None = Field(
        None, description="How a number such as 1.000 is written. By default, as in the room's language."
    )


class Loaded(Message):
    """This phone has the picture that `preload` names."""

    type: Literal["loaded"] = "loaded"
    quiet_when_late = True
    picture: Text


class TriviaAdvance(Message):
    """Host or stand-in: goes on to the next question. While one is open, it shows the solution."""

    type: Literal["advance"] = "advance"
    sent_by = "stand_in"
    number: StrictInt | None = Field(
        None, description="With `step`: it is refused if the game has gone on since."
    )
    step: Step | None = None


class Accept(Message):
    """Host, while a typed answer's solution shows: rules on one spelling, for all who gave it."""

    type: Literal["accept"] = "accept"
    sent_by = "host"
    text: Text
    right: StrictBool = True


Move = Loaded | TriviaAdvance | Accept


class Asked(Model):
    text: str
    kind: Literal["choice", "typed", "number"]
    options: list[str]
    seconds: int
    worth: int = Field(description="The most points that it can bring.")
    picture: str = Field("", exclude_if=not_, description="Its id under the room's `media/`.")
    sound: str = Field("", exclude_if=not_)


class Tally(Model):
    """One answer, and how many gave it."""

    text: str
    count: int
    right: bool


class TriviaView(GameView):
    flip: int
    live: bool = Field(description="Answers count.")
    step: Step
    number: int = Field(description="Of the question, from 1.")
    total: int
    round: str = Field(description="The pack's round, or a built-in question's category.")
    built_in: bool
    question: Asked | None = Field(description="Null until it opens.")
    left_ms: int | None = Field(description="Until the step ends by itself.")
    late: list[str] = Field(description="Those who play from the next question.")
    solution: list[str] | None = Field(description="The right answers. Null until the question is over.")
    explanation: str
    votes: list[Tally] = Field(
        description="With the solution: each option, or else the commonest or nearest answers."
    )
    marks: dict[str, int | None] = Field(
        description="With the solution: each answer's points, or null if wrong."
    )
    scores: dict[str, int] = Field(description="By side, the best first.")
    hidden: bool = Field(description="`scores` are as they were when the last round ended.")
    sides: int = Field(description="How many sides there are.")
    teams: dict[str, list[str]] = Field(
        description="The players of each side that is a team, such as `team2`."
    )
    preload: str = Field(description="The next question's picture. Fetch it, and send `loaded`.")
    key: Question | None = Field(None, exclude_if=not_, description="To a quizmaster's phone alone.")
    _known: Question | None = PrivateAttr(None)
    """For a bot, which would otherwise know nothing. It is never sent."""
