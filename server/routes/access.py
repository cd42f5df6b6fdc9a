"""What every route asks first: who is this, may they, and which room do they mean."""

import re
from urllib.parse import urlsplit

from starlette.requests import ClientDisconnect, HTTPConnection, Request

from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room import snapshot
from buzzroom.engine.room.state import RoomState
from buzzroom.server.limits import Visitor, over_limit
from buzzroom.server.node import Node
from buzzroom.server.rooms.codes import read_code
from buzzroom.server.settings import comma_list
from buzzroom.server.sockets.link import NO_SUCH_ROOM

_HOST = re.compile(r"([\w.-]{1,253}|\[[0-9a-fA-F:]{2,39}\])(:\d{1,5})?", re.ASCII)


def node_of(connection: HTTPConnection) -> Node:
    node: Node = connection.app.state.node
    return node


def visitor_of(connection: HTTPConnection) -> Visitor:
    host = connection.client.host if connection.client else ""
    return node_of(connection).limits.visitor(host, connection.headers.get("buzzroom-key"))


def host_of(connection: HTTPConnection) -> tuple[str, str]:
    """The `Host` header, and the name in it. One that is no plain host counts as `localhost`."""
    found = _HOST.fullmatch(connection.headers.get("host", ""))
    return (found[0], found[1].strip("[]")) if found else ("localhost", "localhost")


def is_forwarded(connection: HTTPConnection) -> bool:
    return "x-forwarded-for" in connection.headers or "forwarded" in connection.headers


def check_origin(connection: HTTPConnection) -> None:
    """Keeps other sites' pages out. Scripts send no origin, and pass."""
    origin, settings = connection.headers.get("origin"), node_of(connection).settings
    if origin is None or origin in comma_list(settings.allowed_origins):
        return
    ours = (connection.headers.get("host", "").lower(), urlsplit(settings.public_url or "").netloc.lower())
    site = origin.lower().partition("://")[2]
    if not site or site not in ours:
        raise over_limit("bad_origin", "Pages of other sites may not use this server.")


async def read_body(request: Request, most_bytes: int, what: str) -> bytes:
    too_large = f"{what} may have at most {most_bytes:,} bytes."
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > most_bytes:
        raise over_limit("too_large", too_large)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most_bytes:
                raise over_limit("too_large", too_large)
    except ClientDisconnect:
        raise Refusal("malformed", "The request was cut short.") from None
    return bytes(body)


async def stored_room(connection: HTTPConnection, typed_code: str) -> RoomState:
    """The room as last stored, which any node can read."""
    node, visitor, code = node_of(connection), visitor_of(connection), read_code(typed_code)
    node.limits.check_guesses(visitor)
    stored = await node.store.read(code) if code else None
    if stored is None:
        node.limits.note_wrong_guess(visitor)
        raise Refusal(*NO_SUCH_ROOM)
    return snapshot.load(stored, node.house.games)[0]


async def room_of_bearer(request: Request, typed_code: str, host_only: bool) -> RoomState:
    """The room, for one of its members who wants to send or fetch a file."""
    state, limits = await stored_room(request, typed_code), node_of(request).limits
    token = request.headers.get("authorization", "").partition(" ")[2].strip()
    if not state.is_host_token(token):
        member = state.bearer(token)
        if member is None:
            limits.note_wrong_guess(visitor_of(request))
            raise Refusal("bad_token", "Send your token for this room as `Authorization: Bearer TOKEN`.")
        if host_only and member.id != state.host:
            raise Refusal("not_host", "Only the host can do that.")
    limits.transfer_file(visitor_of(request))
    return state
