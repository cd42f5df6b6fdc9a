"""What an operator's tools ask."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from buzzroom.engine.messages.base import Refusal
from buzzroom.process.version import version
from buzzroom.server.limits import matches
from buzzroom.server.node import NO_STORE
from buzzroom.server.routes.dependencies import Key, ThisConsole, ThisNode, is_forwarded

router = APIRouter()


@router.get("/livez")
async def liveness() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/healthz")
async def readiness(node: ThisNode, console: ThisConsole) -> dict[str, str]:
    """503 while this node should get no new players. Those that it has may still be playing."""
    if console.agent.is_draining:
        raise Refusal("draining", "The operator is draining this node.")
    if node.registry is None:
        raise Refusal(*NO_STORE)
    watch = node.store_watch
    trouble = " ".join(watch.troubles)
    if watch.is_full or watch.is_slow:
        raise Refusal("server_full" if watch.is_full else "store_unavailable", trouble)
    if node.clock.overloaded:
        raise Refusal("server_full", "This node is overloaded.")
    return {"status": "ready", "version": version()} | ({"warning": trouble} if trouble else {})


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request, node: ThisNode, key: Key = None) -> Response:
    if is_forwarded(request) and not matches(key, node.settings.operator_key):
        raise Refusal("not_found", "Metrics are not served through a proxy.")
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
