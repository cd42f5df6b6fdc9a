"""An HTTP connection, with limits on what a request may take before any route has seen it."""

import asyncio
import logging
import time
from collections import Counter
from http import HTTPStatus
from typing import Any

import httptools
from uvicorn.middleware.proxy_headers import _TrustedHosts
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from buzzroom.engine.messages.base import encode
from buzzroom.engine.messages.events import error_for
from buzzroom.server.limits import THROUGH_TUNNEL, Limits, over_limit
from buzzroom.server.proxies import trusted_networks
from buzzroom.server.runtime.work import Visitor, WorkBudget
from buzzroom.server.settings import ServerSettings

log = logging.getLogger(__name__)

# It counts all of a request that is not body: the head, the framing of chunks, and trailers.
MOST_HEAD_BYTES = 32 * 1024
MOST_HEADERS = 100
MOST_PIPELINED = 16
MOST_LENGTH_DIGITS = 19
CROWDED_HEAD_S = 2
UNREAD_ANSWER_S = 30
WHOLE_EXCHANGE_S = 300
LOG_EVERY_S = 60
_SLICE_BYTES = 4096
_LINGER_S = 2


class UnfinishedRequests:
    """The connections that owe a request's head, counted for their address."""

    def __init__(self, settings: ServerSettings, limits: Limits, tunnel_port: int | None = None) -> None:
        self._settings, self._limits, self._tunnel = settings, limits, ("127.0.0.1", tunnel_port)
        self._proxies = _TrustedHosts(trusted_networks(settings))
        self._counts: Counter[str] = Counter()
        self._logged_s = -float(LOG_EVERY_S)

    def address_of(self, host: str, listener: object = None) -> str:
        """Empty for a peer that speaks for many, or that has no limits."""
        if listener == self._tunnel:
            return THROUGH_TUNNEL
        visitor = self._limits.visitor(host, None)
        return "" if visitor.unlimited or host in self._proxies else visitor.address

    def add(self, address: str) -> float:
        """Returns how long it may take. An operator's key is not known yet, so a crowd is only hurried."""
        self._counts[address] += 1
        is_crowded = address and self._counts[address] > self._settings.max_connections_per_address
        return min(self._settings.request_timeout_s, CROWDED_HEAD_S if is_crowded else float("inf"))

    def remove(self, address: str) -> None:
        self._counts[address] -= 1
        if not self._counts[address]:
            del self._counts[address]

    def note_timeout(self, address: str) -> None:
        if time.monotonic() - self._logged_s >= LOG_EVERY_S:
            self._logged_s = time.monotonic()
            log.warning("Unfinished requests are timing out. One address has %d.", self._counts[address])


class HttpUntilUpgrade(HttpToolsProtocol):
    _timer: asyncio.TimerHandle | None = None
    _address = ""
    _head_bytes = 0
    _owes_head = _is_in_body = _is_done = False

    def __init__(self, unfinished: UnfinishedRequests, work: WorkBudget, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._unfinished, self._work = unfinished, work

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._address = self._unfinished.address_of(self.client[0] if self.client else "", self.server)
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        is_unwanted = self._is_done or (self.cycle and self.cycle.response_complete and self._is_in_body)
        self._parse(data)
        # What follows a refusal is read only so that its sender hears why, and no route is there to pay.
        if is_unwanted and self._address and not self.transport.is_closing():
            visitor = Visitor(self._address)
            self._work.charge_for_bytes(visitor, len(data))
            self.transport.pause_reading()
            self._work.put_off(visitor, self._read_on)

    def _read_on(self) -> None:
        if not self.transport.is_closing():
            self.transport.resume_reading()

    def _parse(self, data: bytes) -> None:
        for start in range(0, len(data), _SLICE_BYTES):
            if self._is_done or self.transport.is_closing():
                return
            piece = data[start : start + _SLICE_BYTES]
            self._head_bytes += len(piece)
            self._feed(piece)
            if self._is_done:
                return
            if self._head_bytes > MOST_HEAD_BYTES or len(self.headers or ()) > MOST_HEADERS:
                message = f"A request may have {MOST_HEADERS} headers, of {MOST_HEAD_BYTES:,} bytes in all."
                self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "too_large", message)
            elif len(self.pipeline) > MOST_PIPELINED:
                self._refuse(HTTPStatus.TOO_MANY_REQUESTS, "rate_limited", "Wait for each answer.")

    def _feed(self, piece: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self.parser.feed_data(piece)
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        except httptools.HttpParserUpgrade as upgrade:
            if self._get_upgrade() == b"websocket":
                self.handle_websocket_upgrade()
            elif self._should_upgrade():
                self._feed(self._without_upgrade() + piece[upgrade.args[0] :])

    def _should_upgrade(self) -> bool:
        """uvicorn starts no route for such a request."""
        return self._get_upgrade() is not None

    def _without_upgrade(self) -> bytes:
        """The parser skips the body after any offer to upgrade, such as Java's `h2c`, so it starts again."""
        version = self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return b"\r\n".join([*lines, b"", b""])

    def on_message_begin(self) -> None:
        super().on_message_begin()
        # The last request may have left the connection idle, with only the keep-alive timer running.
        if not self._owes_head and (self.cycle is None or self.cycle.response_complete):
            self._await_head()

    def on_header(self, name: bytes, value: bytes) -> None:
        if len(value) > MOST_LENGTH_DIGITS and name.lower() == b"content-length":
            raise ValueError("uvicorn answers 400 to this.")
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        self._abort_in(WHOLE_EXCHANGE_S)
        self._is_in_body = True
        super().on_headers_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        async def send_while_open(message: Any) -> None:
            # A transport closes a turn before `connection_lost`, and winloop's raises if written to then.
            cycle.disconnected |= cycle.transport.is_closing()
            await cycle.send(message)

        super()._start_asgi_task(cycle, lambda scope, receive, _: app(scope, receive, send_while_open))

    def on_body(self, body: bytes) -> None:
        self._head_bytes -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes, self._is_in_body = 0, False
        super().on_message_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        # This also ends a body that goes on after its refusal, and bytes that begin no request.
        if not self._is_done:
            self._abort_in(UNREAD_ANSWER_S)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._abort_in(UNREAD_ANSWER_S)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._abort_in(WHOLE_EXCHANGE_S)

    def handle_websocket_upgrade(self) -> None:
        self._end()
        super().handle_websocket_upgrade()
        # It and its parser refer to each other, and it will hear no `connection_lost` to part them.
        del self.parser

    def _await_head(self) -> None:
        self._stop_waiting()
        self._owes_head = True
        self._timer = self.loop.call_later(self._unfinished.add(self._address), self._time_out)

    def _time_out(self) -> None:
        # A browser opens connections that it may never use.
        if not self._head_bytes:
            self.transport.abort()
            return
        self._unfinished.note_timeout(self._address)
        self._refuse(HTTPStatus.REQUEST_TIMEOUT, "request_timeout", "The request did not come in time.")
        self.transport.abort()

    def _abort_in(self, delay_s: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(delay_s, self.transport.abort)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._owes_head:
            self._unfinished.remove(self._address)
        self._timer, self._owes_head = None, False

    def _end(self) -> None:
        self._stop_waiting()
        self._is_done = True

    def _refuse(self, status: HTTPStatus, code: str, message: str) -> None:
        self._end()
        body = encode(error_for(over_limit(code, message)))
        if self.cycle and not self.cycle.response_complete:
            # A route may be answering, and two answers must not mix.
            self.transport.abort()
            return
        head = f"HTTP/1.1 {status.value} {status.phrase}\r\ncontent-type: application/json\r\n"
        self.transport.write(
            f"{head}content-length: {len(body)}\r\nconnection: close\r\n\r\n".encode() + body
        )
        # Closing with unread input would reset the connection, and the client could lose the reason.
        self.transport.write_eof()
        self._abort_in(_LINGER_S)
        # A flood leaves thousands lingering, and each would keep the head that it was refused for.
        del self.parser
        self.url = b""
        if self.headers:
            self.headers.clear()
