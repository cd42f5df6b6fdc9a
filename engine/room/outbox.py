"""Which link belongs to whom, and the messages waiting to go out on them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from buzzroom.engine.messages.base import Message, Refusal
from buzzroom.engine.messages.events import CloseCode, Error
from buzzroom.engine.room.state import RoomState


@dataclass(slots=True)
class Send:
    links: tuple[int, ...]
    message: Message | None
    journal: bool = False
    """It goes into the journal, and the room must be stored before anything more is sent."""
    reveal: int = 0
    """The flip that this message reveals. Links stamp the moment that they write it."""
    close: CloseCode | None = None


class Connection(NamedTuple):
    link: int
    token: str


def error_for(refusal: Refusal) -> Error:
    return Error(code=refusal.code, message=refusal.message, details=refusal.details)


@dataclass(slots=True)
class Outbox:
    state: RoomState
    connections: dict[str, Connection] = field(default_factory=dict)
    members: dict[int, str] = field(default_factory=dict)
    sends: list[Send] = field(default_factory=list)
    only_game_moved: bool = False
    """Whether nothing but a game's views has been announced since the room was last stored."""

    def bind(self, member: str, connection: Connection) -> None:
        self.connections[member] = connection
        self.members[connection.link] = member

    def unbind(self, member: str) -> Connection | None:
        connection = self.connections.pop(member, None)
        if connection:
            del self.members[connection.link]
        return connection

    def tell(self, members: Iterable[str], message: Message, reveal: int = 0) -> None:
        if links := tuple(self.connections[member].link for member in members if member in self.connections):
            self.sends.append(Send(links, message, reveal=reveal))

    def tell_all(self, message: Message) -> None:
        self.sends.append(Send(tuple(self.members), message))

    def announce(self, message: Message, reveal: int = 0) -> None:
        """Tells everyone, and the journal."""
        self.state.journal_length += 1
        self.only_game_moved &= message.type == "game"
        self.sends.append(Send(tuple(self.members), message, True, reveal))

    def record(self, message: Message) -> None:
        """Tells the journal alone."""
        self.state.journal_length += 1
        self.sends.append(Send((), message, True))

    def refuse(self, link: int, refusal: Refusal, close: CloseCode | None = None) -> None:
        self.sends.append(Send((link,), error_for(refusal), close=close))

    def dismiss(self, member: str, close: CloseCode, refusal: Refusal | None = None) -> None:
        if connection := self.unbind(member):
            self.sends.append(Send((connection.link,), error_for(refusal) if refusal else None, close=close))

    def take(self) -> list[Send]:
        sends, self.sends = self.sends, []
        return sends
