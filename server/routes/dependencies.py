"""What routes ask of FastAPI: the node, the visitor, and the room that they may use."""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

from fastapi import Depends, Header
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, HTTPConnection, Request

from buzzroom.engine.evening import guests
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.parsing import explain
from buzzroom.engine.room import snapshot
from buzzroom.engine.room.snapshot import Snapshot
from buzzroom.server.admin.agent import BANNED
from buzzroom.server.admin.console import Console
from buzzroom.server.limits import Visitor, over_limit
from buzzroom.server.node import Node
from buzzroom.server.rooms.codes import read_code
from buzzroom.server.settings import comma_list
from buzzroom.server.sockets.link import NO_SUCH_ROOM

M = TypeVar("M", bound=BaseModel)

_HOST = re.compile(r"([\w.-]{1,253}|\[[0-9a-fA-F:]{2,39}\])(:\d{1,5})?", re.ASCII)
SLOWEST_BYTES_PER_S = 16 * 1024

Key = Annotated[str | None, Header(alias="Buzzroom-Key")]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _node(connection: HTTPConnection) -> Node:
    node: Node = connection.app.state.node
    return node


ThisNode = Annotated[Node, Depends(_node)]


async def _console(connection: HTTPConnection) -> Console:
    console: Console = connection.app.state.console
    return console


ThisConsole = Annotated[Console, Depends(_console)]


def visitor_of(connection: HTTPConnection, node: Node, key: str | None) -> Visitor:
    return node.limits.visitor(connection.client.host if connection.client else "", key)


async def _visitor(
    connection: HTTPConnection, node: ThisNode, console: ThisConsole, key: Key = None
) -> Visitor:
    visitor = visitor_of(connection, node, key)
    # A socket is told once it has been accepted.
    if visitor.address in console.agent.banned and connection.scope["type"] == "http":
        raise over_limit(*BANNED)
    return visitor


ThisVisitor = Annotated[Visitor, Depends(_visitor)]


async def stored_room(node: ThisNode, visitor: ThisVisitor, code: str) -> Snapshot:
    """The room as last stored, which any node can read."""
    async with node.limits.guess(visitor) as guess:
        stored = await node.store.read(true_code) if (true_code := read_code(code)) else None
        guess.is_wrong = stored is None
    if stored is None:
        raise Refusal(*NO_SUCH_ROOM)
    return snapshot.load(stored, node.config.games)


StoredRoom = Annotated[Snapshot, Depends(stored_room)]


async def _members_room(node: ThisNode, visitor: ThisVisitor, stored: StoredRoom, bearer: Bearer) -> Snapshot:
    evening, token = stored.evening, bearer.credentials.strip() if bearer else ""
    async with node.limits.guess(visitor) as guess:
        guest = guests.bearer(evening.guests, token)
        guess.is_wrong = not (evening.hosting.is_token(token) or (guest and guest.is_inside))
    if guess.is_wrong:
        raise Refusal("bad_token", "Send your token for this room as `Authorization: Bearer TOKEN`.")
    await node.limits.transfer_file(visitor)
    return stored


MembersRoom = Annotated[Snapshot, Depends(_members_room)]


async def _hosts_room(room: MembersRoom, bearer: Bearer) -> Snapshot:
    guest = guests.bearer(room.evening.guests, bearer.credentials.strip()) if bearer else None
    if guest and guest.id != room.evening.hosting.chief:
        raise Refusal("not_host", "Only the host can do that.")
    return room


HostsRoom = Annotated[Snapshot, Depends(_hosts_room)]


def host_of(connection: HTTPConnection) -> tuple[str, str]:
    """The `Host` header, and the name in it. One that is no plain host counts as `localhost`."""
    found = _HOST.fullmatch(connection.headers.get("host", ""))
    return (found[0], found[1].strip("[]")) if found else ("localhost", "localhost")


def is_forwarded(connection: HTTPConnection) -> bool:
    return "x-forwarded-for" in connection.headers or "forwarded" in connection.headers


async def check_origin(connection: HTTPConnection, node: ThisNode) -> None:
    """Keeps other sites' pages out. Scripts send no origin, and pass."""
    origin, settings = connection.headers.get("origin"), node.settings
    if origin is None or origin in comma_list(settings.allowed_origins):
        return
    ours = (connection.headers.get("host", "").lower(), urlsplit(settings.public_url or "").netloc.lower())
    site = origin.lower().partition("://")[2]
    if not site or site not in ours:
        raise over_limit("bad_origin", "Pages of other sites may not use this server.")


async def body_pieces(request: Request, most_bytes: int, what: str) -> AsyncIterator[bytes]:
    too_large = f"{what} may have at most {most_bytes:,} bytes."
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > most_bytes:
        raise over_limit("too_large", too_large)
    size, stream, node = 0, request.stream(), await _node(request)
    due_s = asyncio.get_running_loop().time() + node.settings.request_timeout_s
    try:
        while True:
            async with asyncio.timeout_at(due_s + size / SLOWEST_BYTES_PER_S):
                if (piece := await anext(stream, None)) is None:
                    return
            if (size := size + len(piece)) > most_bytes:
                raise over_limit("too_large", too_large)
            yield piece
    except TimeoutError:
        raise over_limit("request_timeout", "The request's body came too slowly.") from None
    except ClientDisconnect:
        raise Refusal("malformed", "The request was cut short.") from None


async def read_body(request: Request, most_bytes: int, what: str) -> bytes:
    return b"".join([piece async for piece in body_pieces(request, most_bytes, what)])


async def read_json(request: Request, node: Node, model: type[M]) -> M:
    """FastAPI itself would take a body of any size, and of only one content type."""
    try:
        return model.model_validate_json(
            await read_body(request, node.settings.max_message_bytes, "A request")
        )
    except ValidationError as error:
        raise Refusal("malformed", f"That request was not understood: {explain(error)}") from None


def json_body(model: type[BaseModel]) -> dict[str, Any]:
    """What OpenAPI says of a body that `read_json` reads."""
    content = {"application/json": {"schema": model.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}
