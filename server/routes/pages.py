"""The web client, and the protocol's schema."""

from fastapi import APIRouter, Request, Response

from buzzroom.engine.messages.base import Refusal
from buzzroom.server.routes.assets import Asset
from buzzroom.server.routes.dependencies import host_of

router = APIRouter()


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
async def home(request: Request) -> Response:
    return await page(request, "index.html")


async def page(request: Request, path: str) -> Response:
    response, (host, _) = await static(request, path), host_of(request)
    # Older Safari does not count a WebSocket as 'self'. A policy cannot name an IPv6 address.
    sockets = "" if host.startswith("[") or "_" in host else f" ws://{host} wss://{host}"
    response.headers["Content-Security-Policy"] = (
        f"default-src 'self'; connect-src 'self'{sockets}; img-src 'self' data:; "
        "media-src 'self' data: blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
    return response


@router.api_route("/static/{path:path}", methods=["GET", "HEAD"], include_in_schema=False)
async def static(request: Request, path: str) -> Response:
    asset: Asset | None = request.app.state.assets.get(path)
    if asset is None:
        raise Refusal("not_found", "There is no such file.")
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
