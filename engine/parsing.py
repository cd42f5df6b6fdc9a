"""Turns a client's frame into a message, or into a refusal that says what is wrong with it."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Union

from pydantic import Field, TypeAdapter, ValidationError

from buzzroom.engine.messages.base import Message, Refusal, one_line
from buzzroom.engine.messages.requests import ROOM_REQUESTS

_MOST_FAULTS = 3
_LONGEST_FAULT = 120


@cache
def parser_for(moves: tuple[type[Message], ...] = ()) -> Callable[[bytes], Message]:
    """Reads the room's requests, and these moves."""
    any_request: Any = Union[(*ROOM_REQUESTS, *moves)]
    validate = TypeAdapter(Annotated[any_request, Field(discriminator="type")]).validator.validate_json

    def parse(frame: bytes) -> Message:
        try:
            message: Message = validate(frame)
        except ValidationError as error:
            refusal = Refusal("malformed", f"That message was not understood: {explain(error)}")
            refusal.field = ".".join(map(str, error.errors()[0]["loc"][:2]))
            raise refusal from None
        return message

    return parse


def parse_request(frame: bytes) -> Message:
    return parser_for()(frame)


def explain(error: Any) -> str:
    """The first few faults of a pydantic or FastAPI validation error, in one line."""
    faults = []
    for fault in error.errors()[:_MOST_FAULTS]:
        if fault["type"] == "union_tag_invalid":
            faults.append("this room takes no message of that type")
        else:
            place = ".".join(str(part) for part in fault["loc"])
            cause = fault["msg"].removeprefix("Value error, ")
            faults.append(one_line(f"{place}: {cause}" if place else cause)[:_LONGEST_FAULT])
    return "; ".join(faults) + "."
