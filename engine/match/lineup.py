"""All that a match knows of its room: a copy of who is there, and where its output goes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import GameView, RoomSettings
from buzzroom.engine.messages.requests import BotLevel


class Person(NamedTuple):
    name: str
    connected: bool
    absent: bool
    left: bool
    bot: BotLevel | None
    handicap_ms: int
    team: int | None
    is_screen: bool = False


class Lineup(NamedTuple):
    settings: RoomSettings
    people: Mapping[str, Person]
    """Everyone in the room, by id."""
    players: tuple[str, ...]
    first: str | None
    host: str | None
    tv: str | None
    remote: frozenset[str] = frozenset()
    """Those who are not in the room, and cannot see its TV."""


class Audience(Protocol):
    @property
    def viewers(self) -> Iterable[str]:
        """The ids of everyone who is connected."""

    def send(self, guests: Iterable[str], message: Message, reveal: int = 0) -> None: ...

    def broadcast(self, message: Message) -> None:
        """Writes the message to the journal, and sends it to everyone."""

    def store_now(self) -> None:
        """Has the room stored at once, although nobody is told of a change."""

    def record(self, message: Message) -> None:
        """Writes the message to the journal alone."""

    def show(self, view: GameView, reveal: int, to: Iterable[str] | None, is_new: bool, game: Game) -> None:
        """Sends the public view to these guests, or else to everyone. A new one goes into the journal."""

    def report(self, fault: Exception) -> None:
        """Passes a game's failure on to the server's log."""
