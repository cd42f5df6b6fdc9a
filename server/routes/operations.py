"""What an operator's tools ask."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from buzzroom.engine.messages.base import Refusal
from buzzroom.server.limits import matches
from buzzroom.server.routes.access import is_forwarded, node_of

router = APIRouter()


@router.get("/livez")
async def liveness() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/healthz")
async def readiness(request: Request) -> dict[str, str]:
    if node_of(request).registry is None:
        raise Refusal("store_unavailable", "This server cannot take players just now.")
    return {"status": "ready"}


@router.get("/metrics")
async def metrics(request: Request) -> Response:
    has_key = matches(request.headers.get("buzzroom-key"), node_of(request).settings.operator_key)
    if is_forwarded(request) and not has_key:
        raise Refusal("not_found", "Metrics are not served through a proxy.")
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
