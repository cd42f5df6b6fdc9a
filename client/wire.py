"""One WebSocket, as callbacks. Knows nothing of the protocol that it carries.

It sits straight on websockets' sans-I/O layer, with no task or queue for each socket, so that one core can
hold thousands.
"""

import asyncio
import ssl
from collections.abc import Callable
from functools import cache
from typing import Self, cast

from websockets.client import ClientProtocol
from websockets.exceptions import InvalidURI
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Response
from websockets.protocol import State
from websockets.uri import parse_uri

from buzzroom.client.credentials import without_credentials
from buzzroom.client.refused import Refused

KEY_HEADER = "Buzzroom-Key"
CLOSE_WAIT_S = 2

Address = tuple[str, int]


@cache
def tls_context() -> ssl.SSLContext:
    """Made once, because loading the certificates takes tens of milliseconds."""
    return ssl.create_default_context()


class Wire(asyncio.Protocol):
    def __init__(self, protocol: ClientProtocol, on_frame: Callable[[bytes], None]) -> None:
        loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[int] = loop.create_future()
        """Gives the close code once the socket is gone."""
        self.reads = 0
        self._opened: asyncio.Future[Exception | None] = loop.create_future()
        self._protocol = protocol
        self._on_frame = on_frame
        self._fragments = b""
        self._transport: asyncio.Transport

    @classmethod
    async def open(
        cls, url: str, key: str | None, on_frame: Callable[[bytes], None], via: Address | None = None
    ) -> Self:
        """`via` is a TCP relay to connect to in place of the URL's own host."""
        try:
            uri = parse_uri(url)
        except (InvalidURI, ValueError):
            raise ConnectionError(f"Not a server's address: {without_credentials(url)}") from None
        wire = cls(ClientProtocol(uri), on_frame)
        host, port = via or (uri.host, uri.port)
        await asyncio.get_running_loop().create_connection(
            lambda: wire,
            host,
            port,
            ssl=tls_context() if uri.secure else None,
            server_hostname=uri.host if uri.secure else None,
        )
        try:
            request = wire._protocol.connect()
            if key:
                request.headers[KEY_HEADER] = key
            wire._protocol.send_request(request)
            wire._flush()
            if failure := await wire._opened:
                raise failure
        except BaseException:
            wire.abort()
            raise
        return wire

    @property
    def is_open(self) -> bool:
        return self._protocol.state is State.OPEN and not self._transport.is_closing()

    def send(self, text: bytes) -> None:
        if self.is_open:
            self._protocol.send_text(text)
            self._flush()

    def ping(self) -> None:
        if self.is_open:
            self._protocol.send_ping(b"")
            self._flush()

    def abort(self) -> None:
        self._transport.abort()

    async def close(self) -> None:
        if self.is_open:
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
            self._flush()
        try:
            await asyncio.wait([self.closed], timeout=CLOSE_WAIT_S)
        finally:
            self.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self.reads += 1
        self._protocol.receive_data(data)
        # Pongs go first: the server times them.
        self._flush()
        for event in self._protocol.events_received():
            if isinstance(event, Response):
                refused = self._protocol.handshake_exc is not None
                self._settle(Refused.from_response(event.status_code, bytes(event.body)) if refused else None)
            elif isinstance(event, Frame) and event.opcode in (Opcode.TEXT, Opcode.CONT):
                self._fragments += event.data
                if event.fin:
                    frame, self._fragments = self._fragments, b""
                    self._on_frame(frame)

    def connection_lost(self, exc: Exception | None) -> None:
        self._settle(ConnectionError("The server closed the connection during the handshake."))
        received = self._protocol.close_rcvd
        self.closed.set_result(received.code if received else CloseCode.ABNORMAL_CLOSURE)

    def _settle(self, failure: Exception | None) -> None:
        if not self._opened.done():
            self._opened.set_result(failure)

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if not data:
                self._transport.close()
            elif not self._transport.is_closing():
                self._transport.write(data)
