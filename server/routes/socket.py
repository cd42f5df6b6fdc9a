"""The WebSocket handshake. Once it is accepted, the socket leaves FastAPI for a link."""

from fastapi import APIRouter, Response, WebSocket

from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import CloseCode, error_for
from buzzroom.server.admin.agent import BANNED
from buzzroom.server.limits import over_limit
from buzzroom.server.rooms.codes import read_code
from buzzroom.server.routes.dependencies import ThisConsole, ThisNode, ThisVisitor, check_origin
from buzzroom.server.sockets.link import SocketLink
from buzzroom.server.sockets.protocol import SCOPE_KEY, DirectSocket

router = APIRouter()


@router.websocket("/ws/{code}")
async def connect(
    websocket: WebSocket, node: ThisNode, console: ThisConsole, visitor: ThisVisitor, code: str
) -> None:
    if console.agent.turns_sockets_away:
        await websocket.send_denial_response(Response(status_code=503))
        return
    try:
        await check_origin(websocket, node)
    except Refusal:
        await websocket.close()
        return
    try:
        if visitor.address in console.agent.banned:
            raise over_limit(*BANNED)
        await node.limits.connect(visitor)
    except Refusal as refusal:
        # A browser is told nothing of a refused handshake, so limits are explained on an accepted socket.
        await websocket.accept()
        await websocket.send_text(error_for(refusal).model_dump_json())
        await websocket.close(CloseCode.REMOVED if refusal.code == "banned" else CloseCode.LIMIT)
        return
    # Nothing may be awaited between accepting and handing over, or the `join` would go to FastAPI.
    try:
        await websocket.accept()
    except BaseException:
        node.limits.disconnect(visitor)
        raise
    socket: DirectSocket = websocket.scope[SCOPE_KEY]
    link = SocketLink(node, socket, read_code(code) or "", visitor)
    node.links.add(link)
    socket.hand_to(link, node.clock, node.settings.max_backlog_bytes)
