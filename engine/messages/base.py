"""What every message shares: the base model, the kinds of field, and how a request is turned down."""

import unicodedata
from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt

PROTOCOL = 1
MAX_NAME_LENGTH = 24

Sender = Literal["anyone", "stand_in", "host"]

# Overrides and isolates would reorder the text around a name; joiners, which emoji need, stay.
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# These are letters and symbols to Unicode, and blank to the eye: braille, Hangul fillers and a null notehead.
BLANKS = frozenset("\u2800\u3164\u115f\u1160\uffa0\U0001d159")


class Model(BaseModel):
    """Part of a message. Unknown fields are ignored, so that either side may be the newer."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Message(Model):
    """One WebSocket frame. Subclasses narrow `type` to a literal."""

    type: str

    quiet_when_late: ClassVar[bool] = False
    """Whether it is ignored, not refused, while the game is paused or over."""
    sent_by: ClassVar[Sender] = "anyone"
    """For a game's move: the lowest rank that may send it. A stand-in only keeps play moving."""
    is_answer: ClassVar[bool] = False


class Settings(Model):
    """Choices made in the lobby. Every field has a default, and a misspelt one is refused."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Refusal(Exception):
    """A request that cannot be met. Raise it before changing anything: the sender gets an `error`."""

    field: str | None = None

    def __init__(self, code: str, message: str, **details: int) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details


def encode(message: BaseModel) -> bytes:
    return message.__pydantic_serializer__.to_json(message)


def type_of(message: type[Message]) -> str:
    return str(message.model_fields["type"].default)


def one_line(text: str) -> str:
    """The text with its white space folded and its control characters gone."""
    kept = (
        character
        for character in " ".join(text.split())
        if unicodedata.category(character) not in ("Cc", "Cs") and character not in _DIRECTION_CONTROLS
    )
    return unicodedata.normalize("NFC", "".join(kept)).strip()


def visible_line(text: str) -> str:
    line = one_line(text)
    if all(unicodedata.category(each) in ("Cf", "Mn", "Zs") or each in BLANKS for each in line):
        raise ValueError("type at least one visible character")
    return line


def line_of(most: int, tidy: Callable[[str], str] = visible_line) -> AfterValidator:
    """Tidying can lengthen a text, so its limit is checked again afterwards."""

    def check(text: str) -> str:
        if len(line := tidy(text)) > most:
            raise ValueError(f"use at most {most} characters")
        return line

    return AfterValidator(check)


Id = Annotated[str, Field(max_length=32)]
Secret = Annotated[str, Field(max_length=128)]
Count = Annotated[StrictInt, Field(ge=0, le=2**53)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), line_of(MAX_NAME_LENGTH)]
