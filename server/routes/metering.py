"""Middleware that puts every request and handshake on its address's budget, whatever its route."""

import types
from collections import Counter
from collections.abc import Callable, Generator
from typing import Any

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from buzzroom.engine.messages.base import encode
from buzzroom.engine.messages.events import error_for
from buzzroom.server.limits import Visitor, over_limit
from buzzroom.server.node import Node
from buzzroom.server.routes.dependencies import visitor_of

# Accepting and parsing come before any middleware.
REQUEST_FEE_US = 300
PIECE_BYTES = 64 * 1024
# A request counts by the memory that it can hold while it waits, which includes the start of its body.
BYTES_PER_REQUEST = 2048
BODY_WEIGHT = 3
MOST_BUFFERED_BYTES = 256 * 1024


class Metering:
    def __init__(self, app: ASGIApp, node: Node) -> None:
        self._app, self._node = app, node
        self._under_way: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        node, headers = self._node, Headers(scope=scope)
        visitor = visitor_of(HTTPConnection(scope), node, headers.get("buzzroom-key"))
        if visitor.unlimited:
            await self._app(scope, receive, send)
            return
        weight, most = _weight(headers), node.settings.max_requests_per_address
        if self._under_way[visitor.address] >= most:
            await self._refuse(scope, receive, send)
            return
        self._under_way[visitor.address] += weight
        try:
            await node.work.turn(visitor)
            node.work.charge(visitor, REQUEST_FEE_US, node.clock.now_us())
            await self._metered(visitor, self._app(scope, receive, self._in_pieces(visitor, send)))
        finally:
            self._under_way[visitor.address] -= weight
            if not self._under_way[visitor.address]:
                del self._under_way[visitor.address]

    @types.coroutine
    def _metered(self, visitor: Visitor, answering: Any) -> Generator[Any, Any, None]:
        """Runs a coroutine, and charges for each stretch between two of its waits."""
        resume: Callable[[Any], Any] = answering.send
        value: Any = None
        while True:
            try:
                with self._node.work.metered(visitor):
                    awaited = resume(value)
            except StopIteration:
                return
            try:
                resume, value = answering.send, (yield awaited)
            except BaseException as error:
                resume, value = answering.throw, error

    def _in_pieces(self, visitor: Visitor, send: Send) -> Send:
        """The server waits for a client to read one piece before it takes the next."""
        work = self._node.work

        async def send_in_pieces(message: Message) -> None:
            body, more = message.get("body", b""), message.get("more_body", False)
            if len(body) <= PIECE_BYTES and not (body and more):
                await send(message)
                return
            for start in range(0, len(body), PIECE_BYTES):
                piece = body[start : start + PIECE_BYTES]
                work.charge_for_bytes(visitor, len(piece))
                await work.turn(visitor)
                await send(
                    {**message} | {"body": piece, "more_body": more or start + PIECE_BYTES < len(body)}
                )

        return send_in_pieces

    async def _refuse(self, scope: Scope, receive: Receive, send: Send) -> None:
        most = self._node.settings.max_requests_per_address
        refusal = over_limit(
            "rate_limited", f"One address may have {most} requests under way. Wait for them."
        )
        answer = Response(encode(error_for(refusal)), 429, {"Connection": "close"}, "application/json")
        await answer(scope, receive, send)


def _weight(headers: Headers) -> int:
    body_bytes = (
        MOST_BUFFERED_BYTES if "transfer-encoding" in headers else int(headers.get("content-length", 0))
    )
    held_bytes = sum(len(name) + len(value) for name, value in headers.raw) + min(
        body_bytes, MOST_BUFFERED_BYTES
    )
    return 1 + BODY_WEIGHT * bool(body_bytes) + held_bytes // BYTES_PER_REQUEST
