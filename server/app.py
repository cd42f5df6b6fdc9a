"""The FastAPI app: the routes, the headers on every answer, and refusals as HTTP."""

import json
import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import error_for
from buzzroom.engine.parsing import explain
from buzzroom.process.version import version
from buzzroom.server.admin.console import Console
from buzzroom.server.node import Node
from buzzroom.server.routes import (
    admin,
    decks,
    operations,
    packs,
    pages,
    reports,
    results,
    rooms,
    share,
    socket,
)
from buzzroom.server.routes.answers import REFUSALS
from buzzroom.server.routes.assets import load_assets
from buzzroom.server.routes.metering import Metering
from buzzroom.server.routes.schema import protocol_schema
from buzzroom.server.sharing.share import Share
from buzzroom.server.stores import StoreError

log = logging.getLogger(__name__)

_STATUSES = {
    **dict.fromkeys(("bad_token", "key_required"), 401),
    **dict.fromkeys(("not_host", "bad_origin", "banned", "not_the_laptop"), 403),
    **dict.fromkeys(("no_such_room", "no_such_replay", "no_such_result", "not_found"), 404),
    **dict.fromkeys(("unreadable_room", "last_node"), 409),
    "request_timeout": 408,
    "too_large": 413,
    "rate_limited": 429,
    **dict.fromkeys(("server_full", "store_unavailable", "draining"), 503),
}
_DEFAULT_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(node: Node, console: Console, sharing: Share) -> FastAPI:
    # FastAPI's own documentation pages load scripts from another origin.
    app = FastAPI(
        title="Buzzroom",
        version=version(),
        description="Play itself is on the WebSocket `/ws/{code}`, whose messages `/api/schema` describes.",
        docs_url=None,
        redoc_url=None,
        responses=REFUSALS,
    )
    app.state.node, app.state.console, app.state.share = node, console, sharing
    app.state.assets = load_assets(node.config.games)
    app.state.schema = json.dumps(protocol_schema(node.config.games)).encode()
    for routes in (socket, rooms, decks, packs, results, reports, share, pages, operations):
        app.include_router(routes.router)
    if node.settings.admin_key:
        app.include_router(admin.router)
        app.include_router(admin.pages)
    else:
        app.state.assets = {k: v for k, v in app.state.assets.items() if not k.startswith("admin/")}
    for failure in (Refusal, StoreError, RequestValidationError, HTTPException):
        app.add_exception_handler(failure, _answer_failure)
    app.add_middleware(Metering, node)
    app.add_middleware(_with_default_headers)
    app.add_middleware(_under, node.settings.root_path)
    return app


async def _answer_failure(request: Request, failure: Exception) -> Response:
    status = None
    if isinstance(failure, Refusal):
        refusal = failure
    elif isinstance(failure, HTTPException):
        refusal, status = Refusal("not_found", f"{failure.detail}."), failure.status_code
    elif isinstance(failure, StoreError):
        log.error("%s", failure)
        refusal = Refusal("store_unavailable", "The server cannot reach its store. Try again soon.")
    else:
        refusal = Refusal("malformed", f"That request was not understood: {explain(failure)}")
    status = status or _STATUSES.get(refusal.code, 422)
    return Response(encode(error_for(refusal)), status, media_type="application/json")


def _with_default_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped


def _under(app: ASGIApp, root_path: str) -> ASGIApp:
    """Unlike uvicorn's own `root_path`, this works whether or not the proxy strips the prefix."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        scope["root_path"] = root_path
        if not f"{scope['path']}/".startswith(f"{root_path}/"):
            scope["path"] = root_path + scope["path"]
        await app(scope, receive, send)

    return wrapped
