"""What is stored of a room, apart from its match. A new field needs a default, and no default may change."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated, Any

from pydantic import Field

from buzzroom.engine.messages.events import DeckInUse, RoomSettings, SidelineScore
from buzzroom.engine.messages.requests import BotLevel, Role
from buzzroom.engine.room.cup import Cup
from buzzroom.engine.room.journal import Journal
from buzzroom.engine.room.lesson import Lesson

RECENT_REACTIONS = 7


def digest(secret: str) -> str:
    """How tokens and passwords are stored."""
    return sha256(secret.encode(errors="replace")).hexdigest()[:32]


@dataclass(slots=True)
class Member:
    id: str
    name: str
    role: Role
    token_digest: str | None = None
    away_since_us: int | None = None
    absent: bool = False
    """Gone, or away for so long that nobody waits for them."""
    left: bool = False
    queued: bool = False
    benched: bool = False
    """Last in the queue for the next game, whatever their turn."""
    bot: BotLevel | None = None
    keyboard: bool = False
    joined_in_game: int = 0
    """The number of the game that was running when they first came, if any."""
    last_game: int = 0
    """The number of the last game that they sat in, even if it was abandoned."""
    handicap_ms: int = 0
    reactions_us: list[int] = field(default_factory=list)
    wins: int = 0
    team: int | None = None
    device: str | None = None
    """The digest of the text that their browser keeps."""
    namesake: str | None = None
    """The player whose name they asked for on joining."""
    joined_us: int = 0
    password_digest: str | None = None
    """A screen's: the room's password when it was let in."""

    @property
    def connected(self) -> bool:
        return self.away_since_us is None

    @property
    def present(self) -> bool:
        """A connected person, as opposed to a bot."""
        return self.away_since_us is None and self.bot is None


@dataclass(slots=True)
class Tally:
    games: int = 0
    wins: int = 0
    name: str | None = None
    """For after they have left. A bot has none."""


@dataclass(slots=True)
class RoomState:
    code: str
    game: str
    settings: RoomSettings
    host_token_digest: str
    journal: Journal
    game_settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    members: list[Member] = field(default_factory=list)
    """Players among them stand in seat order."""
    members_ever: int = 0
    owner: str | None = None
    """Whose room it is. They host whenever they are here."""
    host: str | None = None
    host_awaited_us: int | None = None
    """Until when a room that has guests waits for its maker."""
    deputy: str | None = None
    """The player who hosts in place of an owner that is a big screen."""
    chosen_screen: str | None = None
    first: str | None = None
    locked: bool = False
    password_digest: str | None = None
    hide_code: bool = False
    reactions: bool = True
    public: bool = False
    """Strangers meet here, so it has no host, and shows no text of theirs."""
    starts_us: int | None = None
    """When a public room starts its next game."""
    removed_devices: list[str] = field(default_factory=list)
    screen_awaited_us: int = 0
    """Until when one big screen is let past the lock and the password."""
    taught: list[str] = field(default_factory=list)
    """The games whose lesson this room has had."""
    lesson: Annotated[Lesson | None, Field(exclude=True)] = None
    deck: DeckInUse | None = None
    standings: dict[str, Tally] = field(default_factory=dict)
    last_winners: list[str] = field(default_factory=list)
    cup: Cup | None = None
    sideline: dict[str, SidelineScore] = field(default_factory=dict)
    now_us: int = 0

    @property
    def players(self) -> list[Member]:
        return [member for member in self.members if member.role == "player"]

    def member(self, member_id: str | None) -> Member | None:
        for member in self.members:
            if member.id == member_id:
                return member
        return None

    def bearer(self, token: str) -> Member | None:
        wanted = digest(token)
        return next((member for member in self.members if member.token_digest == wanted), None)

    def is_host_token(self, token: str) -> bool:
        return digest(token) == self.host_token_digest

    def salted(self, password: str) -> str:
        return digest(self.host_token_digest + password)

    def note_reaction(self, player: str, reaction_us: int) -> None:
        if member := self.member(player):
            member.reactions_us = [*member.reactions_us, reaction_us][-RECENT_REACTIONS:]
