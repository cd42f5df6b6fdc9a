"""Buzzer's settings, moves and view. A side is a team, or a player who is in none."""

from operator import not_
from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictInt

from buzzroom.engine import GameView, Message, Model, Question, Settings

MOST_POINTS = 1_000_000

Side = Annotated[str, Field(max_length=32)]
Worth = Annotated[StrictInt, Field(ge=1, le=10_000)]
AnswerSeconds = Annotated[StrictInt, Field(ge=0, le=600)]


class BuzzerSettings(Settings):
    worth: Worth = Field(1, examples=[1, 2, 5, 10, 100], description="The points for a right answer.")
    penalty: bool = Field(False, description="A wrong answer loses what the question is worth.")
    answer_s: AnswerSeconds = Field(0, examples=[0, 5, 10, 20, 30], description="0 is no answer timer.")
    max_questions: StrictInt | None = Field(
        None,
        ge=1,
        le=1000,
        examples=[None, 10, 20, 30],
        exclude_if=not_,
        description="The game ends after so many. Left out if only the host ends it.",
    )


class HostMove(Message):
    sent_by = "host"


class Open(HostMove):
    """Host: opens the buzzers."""

    type: Literal["open"] = "open"


class Rule(HostMove):
    """Host: says whether the answer was right."""

    type: Literal["rule"] = "rule"
    right: StrictBool
    id: Side | None = Field(None, description="Whose answer it was. It is refused if another is answering.")


class Close(HostMove):
    """Host: ends a question that nobody knows."""

    type: Literal["close"] = "close"


class Reveal(HostMove):
    """Host, with a pack: shows everyone the answer, so as to rule on the one that was given."""

    type: Literal["reveal"] = "reveal"


class Undo(HostMove):
    """Host: takes back the last `open`, `rule`, `close` or change of a score, and any `adjust` since."""

    type: Literal["undo"] = "undo"


class Adjust(HostMove):
    """Host: changes the settings that are named, for this question and those after it."""

    type: Literal["adjust"] = "adjust"
    worth: Worth | None = None
    penalty: StrictBool | None = None
    answer_s: AnswerSeconds | None = None


class SetScore(HostMove):
    """Host: changes a side's score."""

    type: Literal["set_score"] = "set_score"
    id: Side
    points: StrictInt = Field(ge=-MOST_POINTS, le=MOST_POINTS)


class AddPoints(HostMove):
    """Host: adds to a side's score, or takes from it. Several in a row all count, however slow the link."""

    type: Literal["add_points"] = "add_points"
    id: Side
    points: StrictInt = Field(ge=-MOST_POINTS, le=MOST_POINTS)


class Finish(HostMove):
    """Host: ends the game. The highest score wins, unless nobody has scored."""

    type: Literal["finish"] = "finish"


Move = Open | Rule | Close | Reveal | Undo | Adjust | SetScore | AddPoints | Finish


class Place(Model):
    """A side's place in the buzz order."""

    id: str
    place: int = Field(0, description="From 1.")
    by: str = Field(description="Who pressed.")
    behind_us: int | None = Field(description="After the first press since the buzzers opened; null for it.")


class Award(Model):
    """A change to a score."""

    number: int = Field(description="Counts the game's awards.")
    reason: Literal["right", "wrong", "set_score", "undo"]
    id: str
    points: int


class Shown(Model):
    """A pack's question, as all may see it."""

    text: str
    round: str
    options: list[str]
    picture: str = Field(description="Its id under the room's `media/`, or empty.")
    sound: str
    solution: list[str] | None = Field(description="Null until the question is over, or is revealed.")
    explanation: str


class BuzzerView(GameView):
    flip: int
    live: bool = Field(description="Buzzes count. It stays true while someone answers.")
    question: int = Field(description="The number of the present or the last question; 0 at the start.")
    asking: bool = Field(description="The question is not over.")
    answering: str | None
    line: list[str] = Field(description="Who is behind them, in order.")
    order: list[Place] = Field(description="Every buzz on this question. It stays until the next one opens.")
    buzzed: int = Field(0, description="How many sides have buzzed on this question.")
    sides: int = Field(0, description="How many sides have a score.")
    out: list[str] = Field(description="Who answered this question wrongly.")
    right: str | None = Field(description="Who answered it rightly.")
    scores: dict[str, int]
    teams: dict[str, list[str]] = Field(
        description="The players of each side that is a team, such as `team2`."
    )
    worth: int
    penalty: bool
    answer_s: int
    left_ms: int | None = Field(description="What remains of the answer timer. At 0 the host still rules.")
    award: Award | None = Field(description="The last change to a score.")
    can_undo: bool
    undoes: Literal["open", "close", "right", "wrong", "set_score"] | None = Field(
        None, description="What `undo` would take back."
    )
    questions: int = Field(0, exclude_if=not_, description="How many the pack has. Later ones are spoken.")
    max_questions: int | None = Field(None, exclude_if=not_, description="The number of the last question.")
    shown: Shown | None = Field(None, exclude_if=not_)
    key: Question | None = Field(
        None, exclude_if=not_, description="To a host's phone alone: the open question, or else the next."
    )
