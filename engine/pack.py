"""A pack of quiz questions, as a game receives it. Reading files into one is the server's job."""

import re
from operator import not_
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_PACK_QUESTIONS = 10_000
MAX_QUESTION_LENGTH = 400
MAX_ANSWER_LENGTH = 120
MAX_REMARK_LENGTH = 600
MAX_ROUND_LENGTH = 60
MOST_OPTIONS = 6
MOST_ANSWERS = 12
MOST_POINTS = 10_000
LEAST_SECONDS, MOST_SECONDS = 3, 600

QuestionKind = Literal["choice", "typed", "number"]

_NUMBER = re.compile(
    r"([-+−]?)(\d{1,15}|[1-9]\d{0,2}([.,' ])\d{3}(?:\3\d{3}){0,3})?(?:([.,])(\d{1,12}))?", re.ASCII
)
_SPACES = re.compile("[\u00a0\u202f\u2009’]")


class Question(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    kind: QuestionKind
    options: tuple[str, ...] = Field((), description="All that can be chosen, in the order that they show.")
    answers: tuple[str, ...] = Field(description="All that are right.")
    number: float | None = Field(
        None, exclude_if=lambda value: value is None, description="A number's value."
    )
    round: str = Field("", exclude_if=not_)
    difficulty: str = Field("", exclude_if=not_)
    points: int | None = Field(None, exclude_if=lambda value: value is None)
    seconds: int | None = Field(None, exclude_if=not_)
    explanation: str = Field("", exclude_if=not_, description="Shown with the answer.")
    notes: str = Field("", exclude_if=not_, description="For the host alone.")
    picture: str = Field("", exclude_if=not_, description="Its id under the room's `media/`.")
    sound: str = Field("", exclude_if=not_, description="Its id under the room's `media/`.")


class Pack(BaseModel):
    model_config = ConfigDict(frozen=True)

    questions: tuple[Question, ...] = ()
    is_built_in: bool = Field(False, exclude=True)


NO_PACK = Pack()


def read_number(text: str, language: str) -> float | None:
    """A number as people write one. Only a lone mark before three digits, as in 1.000, needs the language."""
    found = _NUMBER.fullmatch(_SPACES.sub(" ", text.strip()))
    if not found or not (found[2] or found[5]) or (found[3] and found[3] == found[4]):
        return None
    sign, whole, _, mark, fraction = found.groups("")
    groups = "," if language == "en" else "."
    if mark == groups and len(fraction) == 3 and re.fullmatch(r"[1-9]\d{0,2}", whole):
        whole, fraction = whole + fraction, ""
    value = float(f"{re.sub('[^0-9]', '', whole) or 0}.{fraction or 0}")
    return -value if sign in ("-", "−") else value
