"""Who is connected on which link, and the output that waits to go to the server."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from buzzroom.engine.messages.base import Message, Refusal, encode
from buzzroom.engine.messages.events import CloseCode, RoomView, error_for
from buzzroom.engine.room.state import RoomState
from buzzroom.engine.scoring import Lag

_NO_AUDIENCE = dict.fromkeys(("spectators", "screens", "up_next", "bracket"), ())


@dataclass(slots=True)
class Send:
    links: tuple[int, ...]
    message: Message | None
    payload: bytes
    """The message as JSON, encoded once for all its links."""
    reveal: int = 0
    """The flip that this message reveals. Links stamp the moment that they write it."""
    close: CloseCode | None = None


@dataclass(slots=True)
class Output:
    """What one input comes to."""

    sends: list[Send] = field(default_factory=list)
    faults: list[Exception] = field(default_factory=list)
    """What the game's code raised. The room has dealt with them, and they are for the log."""
    deck_wanted: str | None = None
    """The id of an uploaded deck. The room holds its inputs back until it gets `DeckFetched`."""


class Connection(NamedTuple):
    link: int
    token: str


@dataclass(slots=True)
class Outbox:
    state: RoomState
    output: Output = field(default_factory=Output)
    connections: dict[str, Connection] = field(default_factory=dict)
    members: dict[int, str] = field(default_factory=dict)
    lags: dict[str, Lag] = field(default_factory=dict)
    showing: list[str] = field(default_factory=list)
    """The screens that are ready to show live cards."""
    newcomers: list[str] = field(default_factory=list)
    """Those who are connected and have had no `welcome` yet."""
    has_news: bool = False
    """Whether a change has been told of since the room was last saved."""
    _recorded_room: RoomView | None = None

    @property
    def viewers(self) -> Iterable[str]:
        return self.connections

    def connect(self, member: str, connection: Connection) -> None:
        """Gives a member to a connection, taking them from any other."""
        replaced = Refusal("replaced", "This seat was opened in another tab or on another device.")
        self.dismiss(member, CloseCode.REPLACED, replaced)
        self.connections[member], self.members[connection.link] = connection, member
        self.newcomers.append(member)

    def disconnect(self, member: str) -> Connection | None:
        if connection := self.connections.pop(member, None):
            del self.members[connection.link]
        self.lags.pop(member, None)
        self.newcomers = [newcomer for newcomer in self.newcomers if newcomer != member]
        self.showing = [screen for screen in self.showing if screen != member]
        return connection

    def dismiss(self, member: str, close: CloseCode, refusal: Refusal | None = None) -> None:
        if connection := self.disconnect(member):
            self.refuse(connection.link, refusal, close)

    def refuse(self, link: int, refusal: Refusal | None, close: CloseCode | None = None) -> None:
        error = error_for(refusal) if refusal else None
        self.output.sends.append(Send((link,), error, encode(error) if error else b"", close=close))

    def tell(self, members: Iterable[str], message: Message, reveal: int = 0) -> None:
        if links := self._links_of(members):
            self.output.sends.append(Send(links, message, encode(message), reveal))

    def confide(self, member: str, message: Message) -> None:
        self.has_news = True
        self.tell([member], message)

    def announce(self, message: Message, reveal: int = 0, to: Iterable[str] | None = None) -> None:
        send = Send(
            tuple(self.members) if to is None else self._links_of(to), message, encode(message), reveal
        )
        self.has_news = True
        self.output.sends.append(send)
        if self.state.journal.is_in_game and not self._is_chatter(message):
            self.state.journal.append(self.state.now_us, send.payload)

    def report(self, fault: Exception) -> None:
        self.output.faults.append(fault)

    def take(self) -> Output:
        output, self.output = self.output, Output()
        return output

    def _is_chatter(self, message: Message) -> bool:
        """Whether only the audience has changed since the last `room` in the journal."""
        if not isinstance(message, RoomView):
            return False
        before, self._recorded_room = self._recorded_room, message.model_copy(update=_NO_AUDIENCE)
        return before == self._recorded_room

    def _links_of(self, members: Iterable[str]) -> tuple[int, ...]:
        return tuple(self.connections[member].link for member in members if member in self.connections)
