"""Making a room, finding one, and the ways in to it."""

import io
from typing import Any

import segno
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, JsonValue, ValidationError

from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.parsing import explain
from buzzroom.server.routes.access import (
    check_origin,
    host_of,
    is_forwarded,
    node_of,
    read_body,
    stored_room,
    visitor_of,
)
from buzzroom.server.routes.addresses import is_on_home_network, is_this_machine, listening_addresses

router = APIRouter()


class NewRoom(BaseModel):
    game: str
    settings: dict[str, JsonValue] | None = None


@router.get("/api/server")
async def describe_server(request: Request) -> dict[str, Any]:
    node, addresses = node_of(request), _addresses(request)
    return {
        "games": [
            {
                "name": game.name,
                "title": game.title,
                "min_players": game.min_players,
                "max_players": game.max_players,
                "races": bool(game.actions),
                "decks": game.uses_deck,
            }
            for game in node.house.games.values()
        ],
        "addresses": addresses,
        "key_required": node.settings.create_key is not None,
        "local": is_on_home_network(addresses[0]),
    }


@router.post("/api/rooms", status_code=201)
async def create_room(request: Request) -> dict[str, str]:
    node = node_of(request)
    check_origin(request)
    try:
        wanted = NewRoom.model_validate_json(
            await read_body(request, node.settings.max_message_bytes, "A request")
        )
    except ValidationError as error:
        raise Refusal("malformed", f"That request was not understood: {explain(error)}") from None
    node.limits.create_room(visitor_of(request), node.stored_rooms)
    code, host_token = await node.create_room(wanted.game, wanted.settings or {})
    return {"code": code, "host_token": host_token, "join_url": _join_url(_addresses(request)[0], code)}


@router.get("/api/rooms/{code}")
async def find_room(request: Request, code: str) -> dict[str, Any]:
    state = await stored_room(request, code)
    return {
        "code": state.code,
        "game": state.game,
        "phase": state.phase,
        "locked": state.locked,
        "has_password": state.password_digest is not None,
    }


@router.get("/api/rooms/{code}/qr.svg")
async def join_qr(request: Request, code: str, address: int = 0) -> Response:
    state, addresses = await stored_room(request, code), _addresses(request)
    node_of(request).limits.transfer_file(visitor_of(request))
    if not 0 <= address < len(addresses):
        raise Refusal("not_found", f"This server has {len(addresses)} addresses, numbered from 0.")
    picture = io.BytesIO()
    # A fixed mask: choosing the best of eight takes milliseconds that a race could miss.
    qr = segno.make(_join_url(addresses[address], state.code), error="m", micro=False, mask=2)
    qr.save(picture, kind="svg", light="#fff", border=3, omitsize=True, xmldecl=False)
    return Response(picture.getvalue(), media_type="image/svg+xml")


def _addresses(request: Request) -> list[str]:
    """A page that was reached from elsewhere has a good address already. `localhost` is no use to a phone."""
    settings, (host, name) = node_of(request).settings, host_of(request)
    is_local = is_this_machine(name) and request.client is not None and is_this_machine(request.client.host)
    if settings.public_url or (is_local and not is_forwarded(request)):
        return listening_addresses(settings, request.scope["server"][1])
    return [f"{request.scope['scheme']}://{host}{settings.root_path}"]


def _join_url(address: str, code: str) -> str:
    return f"{address}/?room={code}"
