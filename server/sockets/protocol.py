"""A WebSocket whose frames skip ASGI. Only this file and `http.py` lean on uvicorn's internals.

FastAPI routes and accepts the handshake, and then calls `hand_to`. From there a frame is stamped as it is
read and goes straight to a listener, and a view is framed once and written to each transport.
"""

from collections.abc import Callable
from typing import Any, Protocol, cast

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State

from buzzroom.server.runtime.clock import Clock
from buzzroom.server.sockets.framing import least_bytes, lone_text

SCOPE_KEY = "buzzroom.socket"
# Input is parsed in slices, so that a flood stops costing anything once its sender has been cut off.
_SLICE_BYTES = 1024
_CLOSE_GRACE_S = 2


class Listener(Protocol):
    def may_read(self, size_bytes: int, now_us: int) -> bool:
        """False if its sender is over budget, and must `read_later`."""

    def read_later(self, read: Callable[[], None]) -> None: ...

    def meter(self, read: Callable[[int], None], now_us: int) -> None:
        """Reads, and charges the sender for it."""

    def on_frame(self, now_us: int) -> None:
        """Any frame at all, before it is looked at."""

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
    _is_mid_message = False

    def hand_to(self, listener: Listener, clock: Clock, max_backlog_bytes: int) -> None:
        self._listener, self._clock = listener, clock
        self.transport.set_write_buffer_limits(high=max_backlog_bytes)
        if self.disconnected:
            listener.on_lost()

    def write(self, frames: bytes) -> None:
        if not self.close_sent:
            self._write(frames)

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
        if self._listener is None:
            super().data_received(data)
        elif self._unread:
            self._unread += data
        else:
            self._unread = data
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
        # The handshake's objects are most of a connection's memory.
        scope.clear()
        del self.scope, self.request, self.response
        if self._listener is None and self.close_timer is None:
            self.send_500_response()
            self.transport.close()

    def _write(self, data: bytes) -> None:
        # A transport closes a turn before `connection_lost` says so, and winloop's raises if written to then.
        if not self.transport.is_closing():
            self.transport.write(data)

    def _read(self) -> None:
        while self._unread and self._listener:
            now_us = self._clock.now_us()
            if not self._listener.may_read(len(self._unread), now_us):
                self.transport.pause_reading()
                self._listener.read_later(self._read_in_turn)
                return
            self._listener.meter(self._parse_slice, now_us)

    def _read_in_turn(self) -> None:
        if self._listener and not self.transport.is_closing():
            self.transport.resume_reading()
            self._listener.meter(self._parse_slice, self._clock.now_us())
            self._read()

    def _parse_slice(self, now_us: int) -> None:
        conn, listener, was_closing = self.conn, self._listener, self.close_sent
        assert listener
        data, self._unread = self._unread[:_SLICE_BYTES], self._unread[_SLICE_BYTES:]
        text = None if self._unparsed_bytes or self._is_mid_message or was_closing else lone_text(data)
        if text is not None and len(text) <= self.config.ws_max_size:
            listener.on_frame(now_us)
            if not self.close_sent:
                listener.on_message(text, True, now_us)
            return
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
        listener.on_frame(now_us)
        opcode = frame.opcode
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
