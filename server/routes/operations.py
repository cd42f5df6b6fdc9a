"""What an operator's tools ask."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from buzzroom.engine.messages.base import Refusal
from buzzroom.process.version import version
from buzzroom.server.limits import matches
from buzzroom.server.routes.dependencies import Key, ThisConsole, ThisNode, is_forwarded

router = APIRouter()


@router.get("/livez")
async def liveness() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/healthz")
async def readiness(node: ThisNode, console: ThisConsole) -> dict[str, str]:
    if console.agent.is_draining:
        raise Refusal("draining", "The operator is draining this node.")
    if node.registry is None:
        raise Refusal("store_unavailable", "This server cannot take players just now.")
    return {"status": "ready", "version": version()}


@router.get("/metrics")
async def metrics(request: Request, node: ThisNode, key: Key = None) -> Response:
    if is_forwarded(request) and not matches(key, node.settings.operator_key):
        raise Refusal("not_found", "Metrics are not served through a proxy.")
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
