"""All that a match knows of its room: a copy of who is there, and where its output goes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import RoomSettings
from buzzroom.engine.messages.requests import BotLevel


class Person(NamedTuple):
    name: str
    connected: bool
    absent: bool
    left: bool
    bot: BotLevel | None
    handicap_ms: int
    team: int | None


class Lineup(NamedTuple):
    settings: RoomSettings
    people: Mapping[str, Person]
    """Everyone in the room, by id."""
    players: tuple[str, ...]
    first: str | None
    host: str | None
    tv: str | None


class Audience(Protocol):
    @property
    def viewers(self) -> Iterable[str]:
        """The ids of everyone who is connected."""

    def tell(self, members: Iterable[str], message: Message, reveal: int = 0) -> None: ...

    def confide(self, member: str, message: Message) -> None:
        """Tells one member of a change, once that is stored."""

    def announce(self, message: Message, reveal: int = 0, to: Iterable[str] | None = None) -> None:
        """Writes the message to the journal, and sends it to these members or else to everyone."""

    def report(self, fault: Exception) -> None:
        """Passes a game's failure on to the server's log."""


class Scorekeeper(Protocol):
    """Keeps what outlasts one game."""

    def note_reaction(self, player: str, reaction_us: int) -> None: ...

    def note_result(self, scores: dict[str, int], winners: list[str], credited: list[str]) -> None:
        """`scores` has every player. `credited` are the winners whom no bot won it for."""
