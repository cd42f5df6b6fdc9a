"""What the server needs to know of a game's class before it lets a room play it."""

import inspect
import re
from dataclasses import is_dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic import JsonValue

from buzzroom.engine.game import Game
from buzzroom.engine.match.storing import adapter
from buzzroom.engine.messages.base import Message, Sender, Settings, one_line, type_of
from buzzroom.engine.messages.events import GameView, RoomSettings, Verdict
from buzzroom.engine.messages.requests import ROOM_REQUESTS, Answer

GAME_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
ROOM_SETTINGS = (*RoomSettings.model_fields, "seed")
MOST_CHOICES = 8
ROUND_NUMBERS = (0, 1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000)


class BadGame(Exception):
    """A game's class breaks a rule of the kit. The text is one line that says what to change."""


def check_class(kind: Any) -> type[Game]:
    _require(inspect.isclass(kind) and issubclass(kind, Game), "it must be a subclass of Game")
    game: type[Game] = kind
    missing = sorted(getattr(game, "__abstractmethods__", ()))
    missing += [name for name in inspect.get_annotations(Game) if not hasattr(game, name)]
    _require(not missing, f"it must define {', '.join(missing)}")
    _require(is_dataclass(game), "it must be a dataclass, since its fields are what is stored")
    _require(
        isinstance(game.name, str) and GAME_NAME.fullmatch(game.name),
        "its name must be a short lower-case word",
    )
    _require(isinstance(game.title, str), "its title must be a text")
    fewest, most = game.min_players, game.max_players
    _require(
        isinstance(fewest, int) and isinstance(most, int) and 0 <= fewest <= most,
        "min_players must not pass max_players",
    )
    _require(_are(game.web, str) and len(game.web) == 2, "web must be a package and a folder in it")
    _require(_are(game.actions, str), 'actions must be a tuple of texts, such as ("buzz",)')
    _check_messages(game)
    _check_settings(game)
    try:
        adapter(game).rebuild(raise_errors=True)
    except Exception as error:
        raise BadGame(f"one of its fields cannot be stored: {first_sentence(error)}") from None
    return game


@cache
def setting_choices(game: type[Game]) -> dict[str, list[JsonValue]]:
    """What the lobby offers for each setting: the field's `examples`, or else what its type allows."""
    schema = game.settings_model.model_json_schema(by_alias=False)
    defaults = game.settings_model().model_dump(mode="json")
    offers = {
        name: field.get("examples") or _values(field, schema.get("$defs", {}), defaults[name])
        for name, field in schema["properties"].items()
    }
    return {name: values for name, values in offers.items() if len(values) > 1}


def first_sentence(error: BaseException) -> str:
    return one_line(str(error).split(". ")[0])[:200] or type(error).__name__


def _check_messages(game: type[Game]) -> None:
    for name, base in (("view_model", GameView), ("verdict_model", Verdict), ("settings_model", Settings)):
        model = getattr(game, name)
        _require(inspect.isclass(model) and issubclass(model, base), f"{name} must subclass {base.__name__}")
    has_flip = "flip" in game.view_model.model_fields | game.view_model.model_computed_fields
    _require(_are(game.moves, type), "moves must be a tuple of classes, such as (Open,)")
    answers = [move for move in game.moves if issubclass(move, Answer)]
    _require(len(answers) <= 1, "only one of its moves may be an Answer")
    _require(
        has_flip or not (game.actions or answers), "a game with races needs `flip` and `live` in its view"
    )
    taken = {type_of(request): "the room" for request in ROOM_REQUESTS}
    for move in game.moves:
        field = move.model_fields["type"] if issubclass(move, Message) else None
        is_named = field and get_origin(field.annotation) is Literal and isinstance(field.default, str)
        _require(is_named, f'{move.__name__} must be a Message with a type such as Literal["go"] = "go"')
        _require(
            move.sent_by in get_args(Sender), f"{move.__name__}.sent_by must be one of {get_args(Sender)}"
        )
        kind = type_of(move)
        _require(kind not in taken, f'{move.__name__} needs another type: {taken.get(kind)} has "{kind}"')
        taken[kind] = move.__name__


def _check_settings(game: type[Game]) -> None:
    for name, field in game.settings_model.model_fields.items():
        _require(name not in ROOM_SETTINGS, f'the setting "{name}" needs another name: the room has it')
        _require(not field.is_required(), f'the setting "{name}" needs a default')
    setting_choices(game)
    try:
        game.settings_model.model_validate(dict(game.when_short))
    except (TypeError, ValueError):
        raise BadGame("when_short must map some of its settings to values that they take") from None


def _values(field: dict[str, Any], definitions: dict[str, Any], default: Any) -> list[Any]:
    if "$ref" in field:
        return _values(definitions[field["$ref"].rpartition("/")[2]], definitions, default)
    if field.get("type") == "array":
        return _values(field.get("items", {}), definitions, None)
    if "anyOf" in field:
        values = [value for each in field["anyOf"] for value in _values(each, definitions, default)]
        return sorted(values, key=lambda value: value is not None)
    if "enum" in field or "const" in field:
        return list(field.get("enum") or [field["const"]])
    if field.get("type") == "integer":
        usual = {default} if type(default) is int else set()
        low = field.get("minimum", field.get("exclusiveMinimum", 0) + 1)
        high = field.get("maximum", field.get("exclusiveMaximum", 4 * max([*usual, 5]) + 1) - 1)
        every = range(int(low), int(high) + 1)
        return sorted(
            {*usual, *(every if len(every) <= MOST_CHOICES else (n for n in ROUND_NUMBERS if n in every))}
        )
    return {"boolean": [False, True], "null": [None]}.get(field.get("type", ""), [])  # type: ignore[return-value]


def _are(values: object, kind: type) -> bool:
    return isinstance(values, tuple | list) and all(isinstance(value, kind) for value in values)


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise BadGame(rule)
