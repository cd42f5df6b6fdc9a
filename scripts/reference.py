"""Writes the manual's reference from the models: the settings, the limits and the protocol's messages.

A model is described by its docstring, and a field by its docstring or its `description`.
With --missing, this writes nothing, and lists what has no description.
"""

import ast
import inspect
import json
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, JsonValue
from pydantic.fields import FieldInfo

from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Message, Settings, type_of
from buzzroom.engine.messages.events import ROOM_EVENTS, GameView, RoomSettings, Verdict
from buzzroom.engine.messages.requests import ROOM_REQUESTS
from buzzroom.server.games import installed_games
from buzzroom.server.settings import LimitSettings, ServerSettings

DOCS = Path(__file__).parent.parent / "docs"
BEGIN, END = "<!-- Written by scripts/reference.py. Edit the models, and run it. -->", "<!-- End. -->"
WORDS = {str: "text", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
BOUNDS = {"ge": "at least {:,}", "le": "at most {:,}", "max_length": "up to {:,} long"}

Model = type[BaseModel]


@cache
def attribute_docstrings(model: Model) -> dict[str, str]:
    """Python throws these away, so they are read from the source."""
    texts = {}
    for base in reversed(model.__mro__):
        if base.__module__.startswith("buzzroom."):
            definition = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0]
            for pair in pairwise(ast.iter_child_nodes(definition)):
                match pair:
                    case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        texts[name] = text
    return texts


def meaning(model: Model, name: str) -> str:
    inherited = (getattr(base, "model_fields", {}).get(name) for base in model.__mro__)
    described = next((field.description for field in inherited if field and field.description), "")
    return " ".join(attribute_docstrings(model).get(name, described).split())


def fields_of(model: Model) -> dict[str, FieldInfo]:
    """A game's view or verdict shows only what it adds to the room's, or narrows."""
    shared = next((b.model_fields for b in (GameView, Verdict) if b in model.__mro__[1:]), {})
    return {
        name: field
        for name, field in model.model_fields.items()
        if name != "type" and not (name in shared and shared[name].annotation == field.annotation)
    }


def kind_in_words(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is JsonValue:
        return "any value"
    if origin is Annotated:
        return kind_in_words(arguments[0])
    if origin is Literal:
        return ", ".join(f"`{value}`" for value in arguments)
    if origin in (Union, UnionType):
        return " or ".join(map(kind_in_words, arguments))
    if origin is dict:
        return f"object of {kind_in_words(arguments[1])}"
    if origin:
        return f"list of {kind_in_words(arguments[0])}"
    if issubclass(kind, Enum):
        return ", ".join(f"`{member.value}`" for member in kind)
    return WORDS.get(kind) or f"[{kind.__name__}](#{kind.__name__.lower()}-object)"


def bounds_in(annotations: Iterable[Any]) -> Iterator[str]:
    for each in annotations:
        if get_origin(each) is Annotated:
            yield from bounds_in(each.__metadata__)
        elif isinstance(each, FieldInfo):
            yield from bounds_in(each.metadata)
        else:
            for name, words in BOUNDS.items():
                # The largest integer that JavaScript holds is no bound that a reader needs.
                if (bound := getattr(each, name, None)) is not None and bound < 2**53:
                    yield words.format(bound)


def parts_of(models: Iterable[Any]) -> Iterator[Model]:
    """The models that these models' fields hold, however deep."""
    for kind in models:
        if inspect.isclass(kind) and issubclass(kind, BaseModel):
            if not issubclass(kind, Message | Settings):
                yield kind
            yield from parts_of(field.annotation for field in kind.model_fields.values())
        else:
            yield from parts_of(get_args(kind))


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def absence(field: FieldInfo, is_from_client: bool) -> str:
    """What a field that is left out stands for, or nothing if it is always there."""
    if field.is_required() or not (is_from_client or field.exclude_if):
        return ""
    return f"`{json.dumps(field.get_default(call_default_factory=True))}`"


def section(title: str, model: Model, is_from_client: bool) -> str:
    rows = [
        [
            f"`{name}`",
            ", ".join(
                [kind_in_words(field.annotation), *bounds_in([field, *get_args(field.annotation)])],
            ),
            absence(field, is_from_client),
            meaning(model, name),
        ]
        for name, field in fields_of(model).items()
    ]
    fields = table(["Field", "Type", "If left out", "Meaning"], rows) if rows else ""
    return "\n\n".join(filter(None, [f"### {title}", inspect.cleandoc(model.__doc__ or ""), fields]))


def built_in_games() -> list[type[Game]]:
    games = (game for game in installed_games().values() if game.__module__.startswith("buzzroom.engine."))
    return sorted(games, key=lambda game: game.name)


def chapters() -> dict[str, list[tuple[str, Model, bool]]]:
    """Each chapter's sections: a title, a model, and whether it is a client that writes it."""

    def sent(models: Iterable[type[Message]]) -> list[tuple[str, Model, bool]]:
        return [(f"→ `{type_of(model)}`", model, True) for model in models]

    def received(models: Iterable[type[Message]]) -> list[tuple[str, Model, bool]]:
        return [(f"← `{type_of(model)}`", model, False) for model in models]

    found: dict[str, list[tuple[str, Model, bool]]] = {
        "From a client": sent(ROOM_REQUESTS),
        "From the server": received(ROOM_EVENTS),
        "Every room": [("The room's settings", RoomSettings, True)],
    }
    for game in built_in_games():
        own = [model for model in (game.view_model, game.verdict_model) if model not in ROOM_EVENTS]
        settings = (f"{game.title}'s settings", game.settings_model, True)
        found[game.title] = [settings, *sent(game.moves), *received(own)]
    parts = set(parts_of(model for sections in found.values() for _, model, _ in sections))
    found["Objects inside messages"] = [
        (f"{part.__name__} object", part, False) for part in sorted(parts, key=lambda part: part.__name__)
    ]
    return found


def messages() -> str:
    return "\n\n".join(
        "\n\n".join([f"## {title}", *(section(*each) for each in sections)])
        for title, sections in chapters().items()
    )


def settings(names: Iterable[str]) -> str:
    def default(field: FieldInfo) -> str:
        if isinstance(field.default, bool):
            return "on" if field.default else "off"
        if field.default_factory or not field.default:
            return ""
        return f"`{field.default}`"

    fields = ServerSettings.model_fields
    rows = ([f"`{name.upper()}`", default(fields[name]), meaning(ServerSettings, name)] for name in names)
    return table(["Name", "Default", "Meaning"], rows)


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    limits = LimitSettings.model_fields
    written = {
        "messages.md": messages(),
        "settings.md": settings(name for name in ServerSettings.model_fields if name not in limits),
        "limits.md": settings(limits),
    }
    fresh = {}
    for name, text in written.items():
        before, after = re.split(f"(?s){BEGIN}.*{END}", (DOCS / name).read_text(encoding="utf-8"))
        fresh[DOCS / name] = f"{before}{BEGIN}\n\n{text}\n\n{END}{after}"
    return fresh


def missing() -> Iterator[str]:
    models: list[Model] = [model for each in chapters().values() for _, model, _ in each]
    models.append(ServerSettings)
    for model in models:
        lacks = ["(a docstring)"] if issubclass(model, Message) and not model.__doc__ else []
        if lacks := lacks + [name for name in fields_of(model) if not meaning(model, name)]:
            yield f"{model.__name__}: {', '.join(lacks)}"


if __name__ == "__main__":
    if sys.argv[1:] == ["--missing"]:
        print(*missing(), sep="\n")
    else:
        for path, page in pages().items():
            path.write_text(page, encoding="utf-8")
            print(f"Wrote {path.name}")
