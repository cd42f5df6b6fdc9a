"""A stored room as the operator sees it. Fields are named one by one, so no secret can slip in."""

from collections.abc import Mapping

from pydantic import BaseModel, Field, JsonValue

from buzzroom.engine.messages.events import PausedBy
from buzzroom.engine.messages.requests import Role
from buzzroom.engine.room.snapshot import Snapshot


class RoomSummary(BaseModel):
    code: str
    game: str = ""
    phase: str = Field("unreadable", description="`unreadable` if it is damaged, or from a newer release.")
    paused: PausedBy | None = None
    players: int = Field(0, description="Seats taken, by people and bots.")
    bots: int = 0
    watchers: int = Field(0, description="Spectators and big screens.")
    node: str | None = Field(None, description="Its owner. Null while the room is only stored.")


class Guest(BaseModel):
    id: str
    name: str
    role: Role
    bot: bool
    host: bool
    connected: bool
    address: str | None = Field(description="Known only while they are connected.")


class RoomDetails(RoomSummary):
    games: int
    locked: bool
    has_password: bool
    settings: dict[str, JsonValue]
    members: list[Guest]


def summary_of(stored: Snapshot, node: str | None) -> RoomSummary:
    room = stored.room
    return RoomSummary(
        code=room.code,
        game=room.game,
        phase=stored.match.phase,
        paused=stored.match.paused,
        players=len(room.players),
        bots=sum(member.bot is not None for member in room.players),
        watchers=len(room.members) - len(room.players),
        node=node,
    )


def details_of(stored: Snapshot, node: str | None, addresses: Mapping[str, str]) -> RoomDetails:
    room = stored.room
    return RoomDetails(
        **summary_of(stored, node).model_dump(),
        games=room.journal.games,
        locked=room.locked,
        has_password=room.password_digest is not None,
        settings=room.settings.model_dump() | room.game_settings.get(room.game, {}),
        members=[
            Guest(
                id=member.id,
                name=member.name,
                role=member.role,
                bot=member.bot is not None,
                host=member.id == room.host,
                connected=member.token_digest in addresses,
                address=addresses.get(member.token_digest or ""),
            )
            for member in room.members
        ],
    )
