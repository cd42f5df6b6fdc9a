"""A WebSocket whose frames skip ASGI. Only this file and `http.py` lean on uvicorn's internals.

FastAPI routes and accepts the handshake, and then calls `hand_to`. From there a frame is stamped as it is
read and goes straight to a listener, and a view is framed once and written to each transport.
"""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol, cast

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CTRL_OPCODES, Frame, Opcode
from websockets.protocol import State

from buzzroom.server.runtime.clock import Clock
from buzzroom.server.sockets.framing import least_bytes, lone_text

SCOPE_KEY = "buzzroom.socket"
# Input is parsed in slices, so that a flood stops costing anything once its sender has been cut off.
_SLICE_BYTES = 1024
_CLOSE_GRACE_S = 2


class _NoQueue(asyncio.Queue[Any]):
    """Takes uvicorn's events for an ASGI app that has returned. A real queue is 3 kB a socket."""

    def put_nowait(self, item: object) -> None:
        pass


_NO_QUEUE = _NoQueue()


class Listener(Protocol):
    is_in_room: bool
    """Its room then charges for each message, and holds the socket if they come too fast."""

    def may_read(self, size_bytes: int, now_us: int) -> bool:
        """False if its sender is over budget, and must `read_later`."""

    def read_later(self, read: Callable[[], None]) -> None: ...

    def metered(self) -> AbstractContextManager[None]:
        """Charges the sender for a read."""

    def on_frame(self, now_us: int) -> None:
        """Any frame that does not end a message, before it is looked at."""

    def on_message(self, data: bytes, is_text: bool, now_us: int) -> None: ...

    def on_pong(self, data: bytes, now_us: int) -> None: ...

    def on_oversize(self) -> None: ...

    def on_lost(self) -> None: ...


class DirectSocket(WebSocketsSansIOProtocol):
    _listener: Listener | None = None
    _clock: Clock
    _unread = b""
    _unparsed_bytes = 0
    """What the parser has been given and has not yet made frames of."""
    _is_mid_message = _is_held = _awaits_turn = False

    def hand_to(self, listener: Listener, clock: Clock, max_backlog_bytes: int) -> None:
        self._listener, self._clock = listener, clock
        self.transport.set_write_buffer_limits(high=max_backlog_bytes)
        if self.disconnected:
            listener.on_lost()

    def write(self, frames: bytes) -> None:
        # A transport closes a turn before `connection_lost` says so, and winloop's raises if written to then.
        if not (self.close_sent or self.transport.is_closing()):
            self.transport.write(frames)

    def hold(self, is_held: bool) -> None:
        if is_held != self._is_held and not self.transport.is_closing():
            self._is_held = is_held
            if is_held:
                self.transport.pause_reading()
            elif not self._awaits_turn:
                self.loop.call_soon(self._read_on)

    def close(self, code: int) -> None:
        if self.close_sent:
            return
        self.close_sent = True
        self.conn.send_close(code)
        self._write(b"".join(self.conn.data_to_send()))
        # Closing with unread input would reset the connection, and the client could lose the reason.
        self.close_timer = self.loop.call_later(_CLOSE_GRACE_S, self.transport.abort)

    def abort(self) -> None:
        self.close_sent = True
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        listener = self._listener
        if listener is None:
            super().data_received(data)
            return
        is_between_messages = not (
            self._unread or self._unparsed_bytes or self._is_mid_message or self.close_sent
        )
        # Nearly every read is one short message, which needs no parser.
        if is_between_messages and listener.is_in_room and (text := lone_text(data, self.config.ws_max_size)):
            listener.on_message(text, True, self._clock.now_us())
        else:
            self._unread += data
            self._read()

    def pause_writing(self) -> None:
        """The client has stopped reading. `close` would wait for it, and its room must not."""
        self.abort()

    def shutdown(self) -> None:
        if not self.transport.is_closing():
            super().shutdown()
        self.close_sent = True
        if self.transport.get_write_buffer_size():
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self.close_sent = True
        super().connection_lost(exc)
        listener, self._listener = self._listener, None
        if listener:
            listener.on_lost()
        # The parser and its protocol refer to each other, and would wait for a full collection.
        self.conn.parser.close()

    async def run_asgi(self) -> None:
        scope: Any = self.scope
        scope[SCOPE_KEY] = self
        try:
            await self.app(scope, self.receive, self.send)
        except ClientDisconnected:
            pass
        except Exception:
            self.logger.exception("A WebSocket handshake failed")
        # The handshake's objects are most of a connection's memory, and the parser holds on to the request.
        scope.clear()
        self.request.headers.clear()
        self.queue = _NO_QUEUE
        del self.scope, self.request, self.response
        if self._listener is None and self.close_timer is None:
            self.send_500_response()
            self.transport.close()

    def _write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    def _read(self) -> None:
        while self._unread and self._listener and not (self._is_held or self._awaits_turn):
            if self._listener.may_read(len(self._unread), now_us := self._clock.now_us()):
                self._parse_slice(self._listener, now_us)
            else:
                self._awaits_turn = True
                self.transport.pause_reading()
                self._listener.read_later(self._read_on)

    def _read_on(self) -> None:
        self._awaits_turn = False
        if self._listener and not (self._is_held or self.transport.is_closing()):
            self.transport.resume_reading()
            if self._unread:
                self._parse_slice(self._listener, self._clock.now_us())
            self._read()

    def _parse_slice(self, listener: Listener, now_us: int) -> None:
        data, self._unread = self._unread[:_SLICE_BYTES], self._unread[_SLICE_BYTES:]
        with listener.metered():
            self._parse(listener, data, now_us)

    def _parse(self, listener: Listener, data: bytes, now_us: int) -> None:
        conn, was_closing = self.conn, self.close_sent
        conn.receive_data(data)
        self._unparsed_bytes += len(data)
        for frame in cast("list[Frame]", conn.events_received()):
            self._unparsed_bytes -= least_bytes(frame)
            self._take(listener, frame, now_us)
        if conn.state is not State.OPEN and (conn.close_rcvd or conn.parser_exc):
            self._unread = b""
            self._finish(listener)
        elif was_closing:
            self._unread = b""
            self.transport.pause_reading()

    def _take(self, listener: Listener, frame: Frame, now_us: int) -> None:
        if self.close_sent:
            return
        opcode = frame.opcode
        if opcode in CTRL_OPCODES or not frame.fin:
            listener.on_frame(now_us)
        if self.close_sent or opcode is Opcode.CLOSE:
            return
        if opcode is Opcode.PONG:
            listener.on_pong(bytes(frame.data), now_us)
        elif opcode is Opcode.PING:
            self.handle_ping()
        else:
            self._is_mid_message = not frame.fin
            if opcode is not Opcode.CONT:
                self.curr_msg_data_type = "text" if opcode is Opcode.TEXT else "bytes"
            if frame.data:
                self.frames.append(bytes(frame.data))
            if frame.fin:
                message, self.frames = b"".join(self.frames), []
                listener.on_message(message, self.curr_msg_data_type == "text", now_us)

    def _finish(self, listener: Listener) -> None:
        """The client closed, or broke the protocol: `websockets` has the answer ready."""
        conn = self.conn
        if conn.parser_exc and conn.close_sent and conn.close_sent.code == 1009:
            listener.on_oversize()
        self.close_sent = True
        self._write(b"".join(conn.data_to_send()))
        if self.close_timer is None:
            self.close_timer = self.loop.call_later(_CLOSE_GRACE_S, self.transport.abort)
        if conn.parser_exc:
            self.transport.pause_reading()
            self.transport.write_eof()
        else:
            self.transport.close()
