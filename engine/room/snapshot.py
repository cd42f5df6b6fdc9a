"""A room as stored bytes, and back. Every format ever released must keep loading here."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic_core import from_json

from buzzroom.engine.game import Game
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.match.storing import adapter
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room.state import RoomState

FORMAT = 2
NEWER_ROOM = "A newer Buzzroom stored this room. Upgrade the server to open it."


class Snapshot(NamedTuple):
    room: RoomState
    match: MatchState
    game: Game | None


def dump(room: RoomState, match: MatchState, game: bytes) -> bytes:
    room_json = adapter(RoomState).dump_json(room, exclude_defaults=True)
    match_json = adapter(MatchState).dump_json(match, exclude_defaults=True)
    return b'{"format":%d,"room":%b,"match":%b,"game":%b}' % (FORMAT, room_json, match_json, game)


def load(snapshot: bytes, games: Mapping[str, type[Game]]) -> Snapshot:
    try:
        stored = from_json(snapshot)
        if stored["format"] > FORMAT:
            raise Refusal("unreadable_room", NEWER_ROOM)
        if stored["format"] == 1:
            stored = _from_format_1(stored)
        room = adapter(RoomState).validate_python(stored["room"])
        if room.game not in games:
            raise Refusal("unreadable_room", f"This room plays {room.game}, which the server lacks.")
        game = None if stored["game"] is None else adapter(games[room.game]).validate_python(stored["game"])
        return Snapshot(room, adapter(MatchState).validate_python(stored["match"]), game)
    except (ValueError, KeyError, TypeError) as error:
        raise Refusal("unreadable_room", "This room's stored state is damaged. Start a new room.") from error


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept the match and the journal's counts in the room, and their newest values in `latest`."""
    room, latest = stored["room"], stored["latest"]
    journal = room | {"length": latest["journal_length"], "space": latest["journal_space"]}
    chances = {name: room[name] | {"draws": latest[name]} for name in ("chance", "jitter")}
    # It counted wins and no games, so those who have won are known to have played only so many.
    standings = {
        member["id"]: {"games": wins, "wins": wins}
        for member in room.get("members", ())
        if (wins := member.get("wins"))
    }
    return {
        "room": room | {"now_us": latest["now_us"], "journal": journal, "standings": standings},
        "match": room | room.get("play", {}) | latest | chances,
        "game": stored["game"],
    }
