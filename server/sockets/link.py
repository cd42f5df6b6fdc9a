"""A client's socket on the node that holds it: takes its `join`, stamps what it says, and finds it dead.

It outlives its room's owner. Whenever the room moves, it joins again with the same token.
"""

import secrets
from itertools import count
from typing import NamedTuple, Protocol

from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import CloseCode, Heartbeat, Waiting
from buzzroom.engine.messages.requests import Join
from buzzroom.engine.parsing import parse_request
from buzzroom.engine.room.inputs import Arrived, Dropped, Measured, Said
from buzzroom.engine.scoring import Stamp
from buzzroom.server.limits import Limits, Visitor, over_limit
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.settings import ServerSettings
from buzzroom.server.sockets.framing import ping_frame, text_frame
from buzzroom.server.sockets.ports import RoomPort, error_frame
from buzzroom.server.sockets.protocol import DirectSocket
from buzzroom.server.sockets.stopwatch import Stopwatch

# Silence is counted in checks and not in seconds, so that a server that stood still drops nobody for it.
CHECK_US = SECOND // 2
HEARTBEAT_AFTER_CHECKS = 12
PING_AFTER_CHECKS = 14
DEAD_AFTER_CHECKS = 19
REMEASURE_AFTER_CHECKS = 60
MOST_HELD = 32

NO_SUCH_ROOM = ("no_such_room", "No room has that code. Check it, or ask the host for a new one.")
_WAITING = text_frame(
    encode(Waiting(message="The server has lost its store. The game is paused until it is back."))
)
_HEARTBEAT = text_frame(encode(Heartbeat()))
# From a random start, so that links' numbers differ across a cluster.
_numbers = count(secrets.randbits(52))


class LinkHost(Protocol):
    """What a link needs of its node."""

    settings: ServerSettings
    clock: Clock
    limits: Limits
    links: set["SocketLink"]

    def route(self, link: "SocketLink") -> None:
        """Finds the link's room, and then calls its `bind`, `refuse` or `wait`."""


class LimitedResume(NamedTuple):
    """A rate-limited address may still resume with a valid token.

    Any other join from it gets `rate_limited`, so it cannot probe for rooms.
    """

    token: str
    refusal: Refusal


class SocketLink:
    def __init__(self, node: LinkHost, socket: DirectSocket, code: str, visitor: Visitor) -> None:
        self.code, self.is_open = code, True
        self._node, self._socket, self._visitor = node, socket, visitor
        self._allowance = node.limits.message_allowance(visitor)
        self._stopwatch = Stopwatch()
        self._join: Join | None = None
        self.limited_resume: LimitedResume | None = None
        self._fresh_token = secrets.token_urlsafe(18)
        self._room: RoomPort | None = None
        self._number = 0
        self._held: list[tuple[bytes, Stamp]] = []
        self._checks = self._silent = 0
        self._waiting = False

    @property
    def needs_room(self) -> bool:
        return self.is_open and self._join is not None and self._room is None

    @property
    def address(self) -> str:
        return self._visitor.address

    @property
    def token(self) -> str:
        return (self._join and self._join.token) or self._fresh_token

    @property
    def _owes_heartbeats(self) -> bool:
        """A browser answers pings for a frozen page, so only a message shows that a page's script runs.

        While its room is out of reach, a page has nobody to send one to.
        """
        return self._room is not None and self._join is not None and self._join.heartbeat

    # From the socket.

    def on_frame(self, now_us: int) -> None:
        if not self._owes_heartbeats:
            self._silent = 0
        if self._allowance and not self._allowance.spend(now_us):
            most = self._node.settings.messages_per_second
            self.refuse(
                over_limit("rate_limited", f"A socket may send {most} messages a second."), CloseCode.LIMIT
            )

    def on_message(self, data: bytes, is_text: bool, now_us: int) -> None:
        self._silent = 0
        if not is_text:
            self.send(error_frame(Refusal("malformed", "Send JSON in text frames, not binary ones.")))
        elif self._join is None:
            self._take_join(data)
        else:
            revealed_us = self._stopwatch.revealed_us
            stalled = self._node.clock.stalled_since(now_us if revealed_us is None else revealed_us, now_us)
            stamp = self._stopwatch.stamp(now_us, stalled)
            if self._room:
                self._room.submit(Said(self._number, data, stamp))
            elif len(self._held) < MOST_HELD:
                self._held.append((data, stamp))
            else:
                self.send(error_frame(Refusal("store_unavailable", "The room is out of reach. Wait for it.")))

    def on_pong(self, data: bytes, now_us: int) -> None:
        if self._stopwatch.pong(data, now_us) and self._room:
            self._room.submit(Measured(self._number, self._stopwatch.lag))
        if self._stopwatch.wants_samples and self._join:
            self._ping()

    def on_oversize(self) -> None:
        most = self._node.settings.max_message_bytes
        self.send(error_frame(over_limit("too_large", f"A message may have {most} bytes.")))
        self._leave_room()

    def on_lost(self) -> None:
        self._leave_room()
        self._node.links.discard(self)
        self._node.limits.disconnect(self._visitor)

    # From the room.

    def send(self, frame: bytes, reveal: int = 0, ping: bool = False) -> None:
        if reveal:
            now_us = self._node.clock.now_us()
            self._stopwatch.reveal(reveal, now_us)
            if ping:
                frame += ping_frame(self._stopwatch.ping(now_us, behind_flip=reveal))
        self._socket.write(frame)

    def close(self, code: int) -> None:
        if code in (CloseCode.BAD_GUESS, CloseCode.NO_ROOM):
            self._node.limits.note_wrong_guess(self._visitor)
        self._room, self.is_open = None, False
        self._socket.close(code)

    def orphan(self) -> None:
        self._room = None
        if self.is_open:
            self._node.route(self)

    # From the node.

    def bind(self, room: RoomPort) -> None:
        if self._join is None or not self.needs_room:
            return
        self._room, self._number, self._waiting = room, next(_numbers), False
        if self._owes_heartbeats:
            self._silent = 0
        room.enter(self, Arrived(self._number, self._join, self._fresh_token))
        if self._stopwatch.lag.median_us:
            room.submit(Measured(self._number, self._stopwatch.lag))
        while self._held and self._room is room:
            room.submit(Said(self._number, *self._held.pop(0)))

    def refuse(self, refusal: Refusal, code: CloseCode) -> None:
        self.send(error_frame(refusal))
        self._leave_room()
        self.close(code)

    def send_away(self) -> None:
        """Has the client connect again, which takes it to another node."""
        self._leave_room()
        self.close(CloseCode.RESTART)

    def wait(self) -> None:
        if not self._waiting:
            self._waiting = True
            self.send(_WAITING)

    def check(self) -> None:
        """Called every `CHECK_US`: the heartbeat, and the time limit on joining."""
        self._checks += 1
        self._silent += 1
        if self._join is None:
            if self.is_open and self._checks * CHECK_US > self._node.settings.join_timeout_s * SECOND:
                self.refuse(over_limit("join_timeout", "Send `join` soon after connecting."), CloseCode.LIMIT)
        elif self._silent >= DEAD_AFTER_CHECKS:
            self._socket.abort()
        elif self._silent == HEARTBEAT_AFTER_CHECKS and self._owes_heartbeats:
            self.send(_HEARTBEAT)
        elif self._silent == PING_AFTER_CHECKS or self._checks >= REMEASURE_AFTER_CHECKS:
            self._ping()

    def _take_join(self, data: bytes) -> None:
        try:
            join = parse_request(data)
            if not isinstance(join, Join):
                raise Refusal("not_joined", "Send `join` first.")
        except Refusal as refusal:
            self.send(error_frame(refusal))
            return
        try:
            self._node.limits.check_guesses(self._visitor)
        except Refusal as refusal:
            if not join.token:
                self.refuse(refusal, CloseCode.LIMIT)
                return
            self.limited_resume = LimitedResume(join.token, refusal.with_traceback(None))
        self._join = join
        self._ping()
        self._node.route(self)

    def _ping(self) -> None:
        self._checks = 0
        self._socket.write(ping_frame(self._stopwatch.ping(self._node.clock.now_us())))

    def _leave_room(self) -> None:
        room, self._room, self.is_open = self._room, None, False
        if room:
            room.submit(Dropped(self._number))
