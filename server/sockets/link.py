"""A client's socket on the node that holds it: takes its `join`, stamps what it says, and finds it dead.

It outlives its room's owner. Whenever the room moves, it joins again with the same token.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from itertools import count
from typing import Protocol

from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import CloseCode, Heartbeat, Waiting
from buzzroom.engine.messages.requests import Join
from buzzroom.engine.parsing import parse_request
from buzzroom.engine.room.inputs import Connected, Dropped, LatencyUpdated, Received
from buzzroom.engine.scoring import Stamp
from buzzroom.server.limits import Limits, Visitor, over_limit
from buzzroom.server.runtime.allowance import Allowance
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.work import WorkBudget
from buzzroom.server.settings import ServerSettings
from buzzroom.server.sockets.framing import ping_frame, text_frame
from buzzroom.server.sockets.ports import RoomPort, error_frame
from buzzroom.server.sockets.protocol import DirectSocket
from buzzroom.server.sockets.stopwatch import Stopwatch

# Silence is counted in checks and not in seconds, so that a server that stood still drops nobody for it.
CHECK_US = 750 * MS
HEARTBEAT_AFTER_CHECKS = 8
PING_AFTER_CHECKS = 9
DEAD_AFTER_CHECKS = 13
REMEASURE_AFTER_CHECKS = 40
MOST_HELD = 32
# What a phone sends in play is always read at once, so that a busy hall's taps are stamped as they come.
LIGHT_READ_BYTES = 256
LIGHT_READS, LIGHT_PERIOD_US = 40, 5 * SECOND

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
    work: WorkBudget
    links: set["SocketLink"]

    def route(self, link: "SocketLink") -> None:
        """Finds the link's room, and then calls its `bind`, `refuse` or `wait`."""


class SocketLink:
    def __init__(self, node: LinkHost, socket: DirectSocket, code: str, visitor: Visitor) -> None:
        self.code, self.visitor, self.is_open = code, visitor, True
        self.is_proven = visitor.unlimited
        """Whether its join is known to be no wrong guess."""
        self._node, self._socket = node, socket
        self._light_reads = Allowance(LIGHT_READS, LIGHT_PERIOD_US)
        self._allowance = node.limits.message_allowance(visitor)
        self._stopwatch = Stopwatch()
        self._join: Join | None = None
        self._answered: asyncio.Event | None = None
        self._close_code = 0
        self._fresh_token = secrets.token_urlsafe(18)
        self._room: RoomPort | None = None
        self.is_in_room = False
        self._number = 0
        self._held: list[tuple[bytes, Stamp, int]] = []
        self._checks = self._silent = 0
        self._waiting = False

    @property
    def needs_room(self) -> bool:
        return self.is_open and self._join is not None and self._room is None

    @property
    def address(self) -> str:
        return self.visitor.address

    @property
    def is_resuming(self) -> bool:
        return bool(self._join and self._join.token)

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

    def may_read(self, size_bytes: int, now_us: int) -> bool:
        if not self._node.work.is_over(self.visitor, now_us):
            return True
        return size_bytes <= LIGHT_READ_BYTES and self._light_reads.spend(now_us)

    def read_later(self, read: Callable[[], None]) -> None:
        self._node.work.put_off(self.visitor, read)

    def metered(self) -> AbstractContextManager[None]:
        return self._node.work.metered(self.visitor)

    def on_frame(self, now_us: int) -> None:
        if not self._owes_heartbeats:
            self._silent = 0
        if self._allowance and not self._allowance.spend(now_us):
            self._refuse_flood()

    def on_message(self, data: bytes, is_text: bool, now_us: int) -> None:
        self._silent = 0
        if self._allowance and not self._allowance.spend(now_us):
            self._refuse_flood()
        elif not is_text:
            self._socket.write(
                error_frame(Refusal("malformed", "Send JSON in text frames, not binary ones."))
            )
        elif self._join is None:
            self._take_join(data)
        else:
            stamp = self._stopwatch.stamp(now_us, self._node.clock)
            if self._room:
                self._room.submit(Received(self._number, data, stamp), now_us)
            elif len(self._held) < MOST_HELD:
                self._held.append((data, stamp, now_us))
            else:
                self._socket.write(
                    error_frame(Refusal("store_unavailable", "The room is out of reach. Wait for it."))
                )

    def on_pong(self, data: bytes, now_us: int) -> None:
        if self._stopwatch.pong(data, now_us) and self._room:
            self._room.submit(LatencyUpdated(self._number, self._stopwatch.lag), now_us)
        if self._stopwatch.wants_samples and self._join:
            self._ping()

    def on_oversize(self) -> None:
        most = self._node.settings.max_message_bytes
        self._socket.write(error_frame(over_limit("too_large", f"A message may have {most} bytes.")))
        self._leave_room()

    def on_lost(self) -> None:
        self._leave_room()
        self._node.links.discard(self)
        self._node.limits.disconnect(self.visitor)
        self._note_answer()

    # From the room.

    def send(self, frame: bytes, reveal: int = 0, ping: bool = False) -> None:
        if reveal:
            now_us = self._node.clock.now_us()
            self._stopwatch.reveal(reveal, now_us)
            if ping:
                frame += ping_frame(self._stopwatch.ping(now_us, behind_flip=reveal))
        self._socket.write(frame)
        if self._answered:
            self.is_proven = True
            self._note_answer()

    def close(self, code: int) -> None:
        self._set_room(None)
        self.is_open, self._close_code = False, code
        self._socket.close(code)
        self._note_answer()

    def hold(self, is_held: bool) -> None:
        self._socket.hold(is_held)

    def orphan(self) -> None:
        self._set_room(None)
        self._note_answer()
        if self.is_open:
            self._node.route(self)

    # From the node.

    async def guesses_wrong(self, binding: Awaitable[None]) -> bool:
        """Waits for the join's answer. A refusal's `error` and its close come in one turn of the loop."""
        answered = self._answered = asyncio.Event()
        await binding
        await answered.wait()
        went_unanswered = not (self.is_open or self.is_proven or self._close_code)
        return went_unanswered or self._close_code in (CloseCode.BAD_GUESS, CloseCode.NO_ROOM)

    def bind(self, room: RoomPort) -> None:
        if self._join is None or not self.needs_room:
            return
        self._set_room(room)
        self._number, self._waiting, now_us = next(_numbers), False, self._node.clock.now_us()
        if self._owes_heartbeats:
            self._silent = 0
        room.enter(self, Connected(self._number, self._join, self._fresh_token))
        if self._stopwatch.lag.median_us:
            room.submit(LatencyUpdated(self._number, self._stopwatch.lag), now_us)
        while self._held and self._room is room:
            data, stamp, read_us = self._held.pop(0)
            stamp.waited_us = now_us - read_us
            room.submit(Received(self._number, data, stamp), now_us)

    def refuse(self, refusal: Refusal, code: CloseCode) -> None:
        self._socket.write(error_frame(refusal))
        self._leave_room()
        self.close(code)

    def send_away(self) -> None:
        """Has the client connect again, which takes it to another node."""
        self._leave_room()
        self.close(CloseCode.RESTART)

    def wait(self) -> None:
        if not self._waiting:
            self._waiting = True
            self._socket.write(_WAITING)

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
            self._socket.write(_HEARTBEAT)
        elif self._silent == PING_AFTER_CHECKS or self._checks >= REMEASURE_AFTER_CHECKS:
            self._ping()

    def _take_join(self, data: bytes) -> None:
        try:
            join = parse_request(data)
            if not isinstance(join, Join):
                raise Refusal("not_joined", "Send `join` first.")
        except Refusal as refusal:
            self._socket.write(error_frame(refusal))
            return
        self._join = join
        self._ping()
        self._node.route(self)

    def _note_answer(self) -> None:
        answered, self._answered = self._answered, None
        if answered:
            answered.set()

    def _ping(self) -> None:
        self._checks = 0
        self._socket.write(ping_frame(self._stopwatch.ping(self._node.clock.now_us())))

    def _leave_room(self) -> None:
        room, self.is_open = self._room, False
        self._set_room(None)
        if room:
            room.submit(Dropped(self._number), self._node.clock.now_us())

    def _set_room(self, room: RoomPort | None) -> None:
        self._room, self.is_in_room = room, room is not None
        self._socket.hold(False)

    def _refuse_flood(self) -> None:
        most = self._node.settings.messages_per_second
        self.refuse(
            over_limit("rate_limited", f"A socket may send {most} messages a second."), CloseCode.LIMIT
        )
