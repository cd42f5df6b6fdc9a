"""A game's fields as JSON, and back."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import PydanticSerializationError

from buzzroom.engine.game import Game

G = TypeVar("G", bound=Game)


@cache
def adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump_game(game: Game) -> bytes:
    """Raises if a field cannot be written, or could not be read back."""
    try:
        return adapter(type(game)).dump_json(game, warnings="error")
    except PydanticSerializationError:
        # A value of another type than its annotation will do if it loads, as a tuple does for a list.
        stored = adapter(type(game)).dump_json(game, warnings=False)
        load_game(type(game), stored)
        return stored


def load_game(kind: type[G], stored: bytes) -> G:
    game: G = adapter(kind).validate_json(stored)
    return game
