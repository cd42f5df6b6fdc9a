"""The shapes of the guests' HTTP answers, as `/openapi.json` describes them."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from buzzroom.engine.messages.events import CupGame, Error, Phase
from buzzroom.server.sharing.share import Status

REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "Refused. Nothing changed."},
    "503": {"model": Error, "description": "The server is full, draining or without its store."},
}


class Answer(BaseModel):
    """A later release may add fields."""

    model_config = ConfigDict(extra="allow")


class GameInfo(Answer):
    name: str
    title: str
    min_players: int
    max_players: int
    races: bool
    reflex: bool = Field(description="Its races take no thought, so their times are worth showing.")
    decks: bool
    packs: bool = Field(description="It takes a pack of questions, and has a report.")
    bots: bool = Field(description="Whether bots keep their seats when a room changes to it.")
    teams: int = Field(description="The most teams that it takes.")
    settings: dict[str, Any] = Field(description="What the lobby offers for each of its settings.")
    when_apart: dict[str, Any] = Field(description="The settings that it takes when guests are apart.")
    when_short: dict[str, Any] = Field(description="The settings of its short version, if it has one.")
    when_full: dict[str, Any] = Field(description="The defaults of those settings.")
    quick_play: bool


class ShareInfo(Answer):
    status: Status = Field(description="`broken` may mend by itself. After `ended`, start it again.")
    address: str | None = Field(description="The base URL for guests from afar, while it is `open`.")
    local: bool = Field(description="Even that address is on a private network.")
    may_switch: bool = Field(description="The request came from the computer that runs the server.")
    program: str | None = Field(description="With `may_switch`: the tunnel program's name.")
    detail: str = Field(description="With `may_switch`: its last line, if it has ended.")


class ServerInfo(Answer):
    games: list[GameInfo]
    addresses: list[str] = Field(description="Base URLs for guests, best first.")
    key_required: bool = Field(description="Making a room takes a key, in the `Buzzroom-Key` header.")
    site_name: str | None
    terms_url: str | None
    privacy_url: str | None
    local: bool = Field(description="The addresses are on a home network.")
    by_name: str | None = Field(description="The `.local` address, on a home network.")
    share: ShareInfo | None = Field(description="The tunnel for guests from afar, if this server offers one.")
    afar: bool = Field(description="This request came through that tunnel, so it cannot make rooms.")


class RoomCode(Answer):
    code: str = Field(description="The room's socket is `/ws/{code}`.")


class MadeRoom(RoomCode):
    host_token: str = Field(description="Whoever joins with it hosts.")
    join_url: str


class FoundRoom(RoomCode):
    game: str
    phase: Phase
    locked: bool
    has_password: bool
    public: bool = Field(False, description="It is a quick play room. Left out if false.")
    generated_names: bool = Field(False, description="It names its guests itself. Left out if false.")


class EndedGame(Answer):
    number: int
    game: str | None = Field(description="Null if it has no result, as when it was abandoned.")
    winners: list[str] = Field(description="The names of the first few.")
    heat: CupGame | None
    has_replay: bool


def file_of(*media_types: str) -> dict[str, Any]:
    """The description of a body that is a file."""
    return {"content": {kind: {"schema": {"type": "string", "format": "binary"}} for kind in media_types}}
