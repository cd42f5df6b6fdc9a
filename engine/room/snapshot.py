"""A room as stored bytes, and back. Every format ever released must keep loading here."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import SchemaSerializer, from_json

from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room.state import Member, RoomState

FORMAT = 1
NEWER_ROOM = "A newer Buzzroom stored this room. Upgrade the server to open it."


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@cache
def _serializer(kind: type) -> SchemaSerializer:
    return SchemaSerializer(_adapter(kind).core_schema)


def dump_members(state: RoomState) -> bytes:
    """Apart, because they are most of a snapshot and seldom change."""
    return _serializer(list[Member]).to_json(state.members, exclude_defaults=True)


def dump(state: RoomState, members: bytes, game: Game | None) -> bytes:
    room_json = _serializer(RoomState).to_json(state)
    game_json = b"null" if game is None else _serializer(type(game)).to_json(game)
    return b'{"format":%d,"room":%b,"members":%b,"game":%b}' % (FORMAT, room_json, members, game_json)


def load(snapshot: bytes, games: Mapping[str, type[Game]]) -> tuple[RoomState, Game | None]:
    try:
        stored = from_json(snapshot)
        if stored["format"] > FORMAT:
            raise Refusal("unreadable_room", NEWER_ROOM)
        state: RoomState = _adapter(RoomState).validate_python(
            stored["room"] | {"members": stored["members"]}
        )
        if state.game not in games:
            raise Refusal("unreadable_room", f"This room plays {state.game}, which the server lacks.")
        game = None if stored["game"] is None else _adapter(games[state.game]).validate_python(stored["game"])
    except (ValueError, KeyError, TypeError) as error:
        raise Refusal("unreadable_room", "This room's stored state is damaged. Start a new room.") from error
    return state, game
