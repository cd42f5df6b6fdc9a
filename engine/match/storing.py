"""A game and its fields as JSON, which are what is stored and what undoes a call that fails."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import PydanticSerializationError, from_json, to_json

from buzzroom.engine.game import Game
from buzzroom.engine.match.stage import CallStage

# A game of more than this is not written out for each quiet call, so that 500 buzzes do not cost 500 writes.
LARGE_GAME_BYTES = 8 * 1024
MOST_UNCHECKED = 50


@cache
def adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


class KeptGame:
    def __init__(self, game: Game) -> None:
        self.game, self._adapter = game, adapter(type(game))
        self._to_json: Callable[..., bytes] = self._adapter.serializer.to_json
        self.stored = self._dump()
        """The game as it was before the `unchecked` calls."""
        self.unchecked: list[tuple[str, CallStage, tuple[Any, ...]]] = []

    def call(self, method: str, stage: CallStage, arguments: tuple[Any, ...]) -> bool:
        """Says whether the game may have changed. Raises if it fails, or cannot be stored afterwards."""
        getattr(self.game, method)(stage, *arguments)
        is_plain = stage.is_quiet and not (stage.effects or stage.told)
        if is_plain and len(self.stored) > LARGE_GAME_BYTES and len(self.unchecked) < MOST_UNCHECKED:
            self.unchecked.append((method, stage.again(), arguments))
            return True
        before, self.stored, self.unchecked = self.stored, self._dump(), []
        return self.stored != before

    def store(self) -> None:
        self.stored, self.unchecked = self._dump(), []

    def undo(self) -> None:
        """Goes back to the last bytes, and repeats the calls since then that can be stored."""
        calls, self.unchecked = self.unchecked, []
        self._load()
        for method, stage, arguments in calls:
            try:
                getattr(self.game, method)(stage, *arguments)
                self.store()
            except Exception:
                self._load()

    def rename(self, old: str, new: str) -> None:
        """Gives a player another id in every field, so that no game needs code for it."""
        self.store()
        self.game = self._adapter.validate_json(to_json(_renamed(from_json(self.stored), old, new)))
        self.store()

    def _load(self) -> None:
        with suppress(Exception):
            if self._dump() == self.stored:
                return
        self.game = self._adapter.validate_json(self.stored)

    def _dump(self) -> bytes:
        try:
            return self._to_json(self.game, warnings="error")
        except PydanticSerializationError:
            # A value of another type than its annotation will do if it loads, as a tuple does for a list.
            stored = self._to_json(self.game, warnings=False)
            self._adapter.validate_json(stored)
            return stored


def _renamed(value: Any, old: str, new: str) -> Any:
    if isinstance(value, dict):
        kept = (key for key in value if not (key == new and old in value))
        return {_renamed(key, old, new): _renamed(value[key], old, new) for key in kept}
    if isinstance(value, list):
        return [_renamed(each, old, new) for each in value]
    return new if value == old else value
