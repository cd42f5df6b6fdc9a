"""The web client, and the protocol's schema."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from buzzroom.engine.messages.base import Refusal
from buzzroom.server.routes.assets import Asset, asset_of
from buzzroom.server.routes.dependencies import ThisNode, host_of, stored_room, visitor_of
from buzzroom.server.routes.preview import preview_tags
from buzzroom.server.routes.rooms import Addresses
from buzzroom.server.stores import StoreError

router = APIRouter()


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
async def home(request: Request, node: ThisNode, addresses: Addresses, room: str = "") -> Response:
    state = None
    # The page must load whatever the look-up comes to, so that it can explain.
    with suppress(Refusal, StoreError):
        if room and node.registry:
            visitor = visitor_of(request, node, request.headers.get("buzzroom-key"))
            state = (await stored_room(node, visitor, room)).evening
    tags = preview_tags(node, addresses[0], state)
    index: Asset = request.app.state.assets["index.html"]
    body = index.body.replace(b"</head>", tags + b"</head>")
    return _with_policy(request, _answer_with(request, asset_of(index.media_type, body)))


@router.get("/workbench", include_in_schema=False)
async def workbench(request: Request, node: ThisNode) -> Response:
    if not node.settings.workbench:
        raise Refusal("not_found", "The workbench is served by `buzzroom serve --reload`.")
    return await page(request, "workbench/index.html")


async def page(request: Request, path: str) -> Response:
    return _with_policy(request, await static(request, path))


def _with_policy(request: Request, response: Response) -> Response:
    host, _ = host_of(request)
    # Older Safari does not count a WebSocket as 'self'. A policy cannot name an IPv6 address.
    sockets = "" if host.startswith("[") or "_" in host else f" ws://{host} wss://{host}"
    framers = "'self'" if request.app.state.node.settings.workbench else "'none'"
    response.headers["Content-Security-Policy"] = (
        f"default-src 'self'; connect-src 'self'{sockets}; img-src 'self' data: blob:; "
        "media-src 'self' data: blob:; object-src 'none'; "
        f"base-uri 'none'; form-action 'self'; frame-ancestors {framers}"
    )
    return response


@router.api_route("/static/{path:path}", methods=["GET", "HEAD"], include_in_schema=False)
async def static(request: Request, path: str) -> Response:
    asset: Asset | None = request.app.state.assets.get(path)
    if asset is None:
        raise Refusal("not_found", "There is no such file.")
    return _answer_with(request, asset)


def _answer_with(request: Request, asset: Asset) -> Response:
    headers = {"ETag": asset.etag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if asset.etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", "") and len(asset.gzipped) < len(asset.body):
        return Response(
            asset.gzipped, media_type=asset.media_type, headers=headers | {"Content-Encoding": "gzip"}
        )
    return Response(asset.body, media_type=asset.media_type, headers=headers)


@router.get("/api/schema")
async def schema(request: Request) -> Response:
    return Response(request.app.state.schema, media_type="application/schema+json")
