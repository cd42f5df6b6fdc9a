"""A room as stored bytes, and back. Every format ever released must keep loading here."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import SchemaSerializer, from_json, to_json

from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room.state import RoomState

FORMAT = 1
NEWER_ROOM = "A newer Buzzroom stored this room. Upgrade the server to open it."


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@cache
def _serializer(kind: type) -> SchemaSerializer:
    return SchemaSerializer(_adapter(kind).core_schema)


def dump_room(state: RoomState) -> bytes:
    """Most of a snapshot. It can be used again for as long as only the game moves."""
    return _serializer(RoomState).to_json(state, exclude_defaults=True)


def dump(state: RoomState, room: bytes, game: Game | None) -> bytes:
    play = state.play
    # All of a room that a game's move or timer can change with no more said than its next view.
    latest = {
        "now_us": state.now_us,
        "seq": state.seq,
        "journal_length": state.journal_length,
        "journal_space": state.journal_space,
        "chance": state.chance.draws,
        "jitter": state.jitter.draws,
        "flip": play.flip,
        "race_open": play.race_open,
        "timers": play.timers,
    }
    game_json = b"null" if game is None else _serializer(type(game)).to_json(game)
    return b'{"format":%d,"room":%b,"latest":%b,"game":%b}' % (FORMAT, room, to_json(latest), game_json)


def load(snapshot: bytes, games: Mapping[str, type[Game]]) -> tuple[RoomState, Game | None]:
    try:
        stored = from_json(snapshot)
        if stored["format"] > FORMAT:
            raise Refusal("unreadable_room", NEWER_ROOM)
        state: RoomState = _adapter(RoomState).validate_python(_caught_up(stored["room"], stored["latest"]))
        if state.game not in games:
            raise Refusal("unreadable_room", f"This room plays {state.game}, which the server lacks.")
        game = None if stored["game"] is None else _adapter(games[state.game]).validate_python(stored["game"])
    except (ValueError, KeyError, TypeError) as error:
        raise Refusal("unreadable_room", "This room's stored state is damaged. Start a new room.") from error
    return state, game


def _caught_up(room: dict[str, Any], latest: dict[str, Any]) -> dict[str, Any]:
    return {
        **room,
        **{name: latest[name] for name in ("now_us", "seq", "journal_length", "journal_space")},
        **{name: {**room[name], "draws": latest[name]} for name in ("chance", "jitter")},
        "play": {**room.get("play", {}), **{name: latest[name] for name in ("flip", "race_open", "timers")}},
    }
