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
    evening = stored.evening
    return RoomSummary(
        code=stored.code,
        game=evening.game,
        phase=stored.match.phase,
        paused=stored.match.paused,
        players=len(evening.seats),
        bots=sum(guest.kind == "bot" for guest in evening.players),
        watchers=sum(guest.is_inside and guest.id not in evening.seats for guest in evening.guests.values()),
        node=node,
    )


def details_of(stored: Snapshot, node: str | None, addresses: Mapping[str, str]) -> RoomDetails:
    evening = stored.evening
    return RoomDetails(
        **summary_of(stored, node).model_dump(),
        games=evening.games,
        locked=evening.door.locked,
        has_password=evening.door.password is not None,
        settings=evening.settings.model_dump() | evening.game_settings.get(evening.game, {}),
        members=[
            Guest(
                id=guest.id,
                name=guest.name,
                role=evening.role(guest),
                bot=guest.kind == "bot",
                host=guest.id == evening.hosting.host,
                connected=guest.credentials.token in addresses,
                address=addresses.get(guest.credentials.token or ""),
            )
            for guest in evening.guests.values()
            if guest.is_inside or guest.id in evening.seats
        ],
    )
