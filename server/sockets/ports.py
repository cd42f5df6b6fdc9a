"""The two ends of the way between a socket and its room. Either may be a stand-in for one on another node."""

from typing import Protocol

from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import error_for
from buzzroom.engine.room.inputs import Connected, LinkInput
from buzzroom.server.runtime.work import Visitor
from buzzroom.server.sockets.framing import text_frame


class Link(Protocol):
    """A client, as its room sees it. Nothing here ever waits."""

    @property
    def visitor(self) -> Visitor: ...

    def send(self, frame: bytes, reveal: int = 0, ping: bool = False) -> None:
        """Writes a framed message. One that reveals a flip is stamped, and with `ping` a ping follows it."""

    def close(self, code: int) -> None: ...

    def hold(self, is_held: bool) -> None:
        """Stops reading the socket, or goes on."""

    def orphan(self) -> None:
        """The room is no longer here. The link must find it again."""


class RoomPort(Protocol):
    """A room, as a link sees it."""

    def enter(self, link: Link, connected: Connected) -> None: ...

    def submit(self, event: LinkInput, read_us: int) -> None:
        """`read_us` is when its socket was read, on this node's clock."""


def error_frame(refusal: Refusal) -> bytes:
    return text_frame(encode(error_for(refusal)))
