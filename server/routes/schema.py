"""The protocol as one JSON Schema, for clients in other languages."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import PROTOCOL
from buzzroom.engine.messages.events import ROOM_EVENTS, RoomSettings
from buzzroom.engine.messages.requests import ROOM_REQUESTS
from buzzroom.server.games import installed_games

_Side = tuple[type[BaseModel], Literal["validation", "serialization"]]


def protocol_schema(games: Mapping[str, type[Game]] | None = None) -> dict[str, Any]:
    """Every model is in `$defs`, with `Request` for all that clients send and `Event` for all they get."""
    kinds = (installed_games() if games is None else games).values()
    requests = dict.fromkeys([*ROOM_REQUESTS, *(move for kind in kinds for move in kind.moves)])
    events = dict.fromkeys(
        [*ROOM_EVENTS, *(m for kind in kinds for m in (kind.view_model, kind.verdict_model))]
    )
    settings: list[type[BaseModel]] = [RoomSettings, *dict.fromkeys(kind.settings_model for kind in kinds)]
    sent: list[_Side] = [(model, "validation") for model in requests]
    received: list[_Side] = [(model, "serialization") for model in events]
    chosen: list[_Side] = [(model, "validation") for model in settings]
    references, schema = models_json_schema([*sent, *received, *chosen])
    definitions = schema["$defs"]
    for side in sent:
        definition = definitions[references[side]["$ref"].rpartition("/")[2]]
        definition["required"] = ["type", *definition.get("required", ())]
    definitions["Request"] = {"oneOf": [references[side] for side in sent]}
    definitions["Event"] = {"anyOf": [references[side] for side in received]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Buzzroom protocol {PROTOCOL}",
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Event"}],
        "$defs": definitions,
    }
