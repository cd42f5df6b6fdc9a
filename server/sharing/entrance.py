"""The listener that a tunnel leads to. Whoever comes in by it can join a room and play, and nothing else.

Only the socket says that a request came this way, so no header can change what it may do.
"""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import error_for
from buzzroom.server.limits import THROUGH_TUNNEL
from buzzroom.server.sharing.share import PROOF_PATH, Share

SCOPE_KEY = "buzzroom.shared_at"
NOT_FROM_AFAR = ("not_from_afar", "This link is only for joining a room. Ask the host to do that.")
_PLAY = re.compile(r"/|/static/(?!admin/).+|/api/(server|schema|share|rooms/.+)|/ws/[^/]+")
_UNTRUSTED = (b"host", b"forwarded", b"x-forwarded-", b"x-real-ip", b"buzzroom-key")


def beside(usual: ASGIApp, app: ASGIApp, share: Share, root_path: str) -> ASGIApp:
    """`usual` serves every other listener. It is `app` behind the trusted proxies."""
    ours = ("127.0.0.1", share.port)

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        if tuple(scope["server"] or ()) != ours:
            await usual(scope, receive, send)
            return
        path = scope["path"]
        if f"{path}/".startswith(f"{root_path}/"):
            path = path.removeprefix(root_path) or "/"
        is_reading = scope.get("method", "GET") in ("GET", "HEAD")
        if share.proof and scope["path"].endswith(PROOF_PATH):
            proof = {"Buzzroom-Proof": share.proof, "Cache-Control": "no-store"}
            await Response(headers=proof)(scope, receive, send)
        elif share.address and is_reading and _PLAY.fullmatch(path):
            await app(_as_guest(scope, share.address, share.address_header), receive, send)
        else:
            refusal = encode(error_for(Refusal(*NOT_FROM_AFAR)))
            await Response(refusal, 403, media_type="application/json")(scope, receive, send)

    return wrapped


def _as_guest(scope: Scope, address: str, address_header: bytes | None) -> Scope:
    headers = [(name, value) for name, value in scope["headers"] if not name.startswith(_UNTRUSTED)]
    named = next((value for name, value in headers if name == address_header), b"")
    scope["headers"] = [*headers, (b"host", urlsplit(address).netloc.encode())]
    scope["client"] = scope["peer"] = (_public(named) or THROUGH_TUNNEL, 0)
    scope[SCOPE_KEY] = address
    return scope


def _public(named: bytes) -> str | None:
    """A private address could be that of a guest at home, whose allowances are their own."""
    try:
        address = ip_address(named.decode())
    except ValueError:
        return None
    return str(address) if (getattr(address, "ipv4_mapped", None) or address).is_global else None
