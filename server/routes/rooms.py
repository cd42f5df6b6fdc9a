"""Making a room, finding one, and the ways in to it."""

import io
from typing import Annotated, Any

import segno
from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from buzzroom.engine.match.bots import has_bots
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.plugin import setting_choices
from buzzroom.engine.room import auto_host
from buzzroom.server.addresses import (
    address_by_name,
    is_on_home_network,
    is_this_machine,
    listening_addresses,
)
from buzzroom.server.rooms import quick_play
from buzzroom.server.routes.answers import FoundRoom, MadeRoom, RoomCode, ServerInfo, file_of
from buzzroom.server.routes.dependencies import (
    Bearer,
    MembersRoom,
    StoredRoom,
    ThisConsole,
    ThisNode,
    ThisVisitor,
    check_origin,
    host_of,
    is_forwarded,
    json_body,
    read_json,
)
from buzzroom.server.routes.share import ThisShare, describe_share
from buzzroom.server.sharing import entrance

router = APIRouter()


class NewRoom(BaseModel):
    game: str
    settings: dict[str, Any] | None = None


class QuickGame(BaseModel):
    game: str


async def _addresses(request: Request, node: ThisNode) -> list[str]:
    """A page that was reached from elsewhere has a good address already. `localhost` is no use to a phone."""
    settings, (host, name) = node.settings, host_of(request)
    if shared_at := request.scope.get(entrance.SCOPE_KEY):
        return [shared_at]
    is_local = is_this_machine(name) and request.client is not None and is_this_machine(request.client.host)
    if settings.public_url or (is_local and not is_forwarded(request)):
        return listening_addresses(settings, request.scope["server"][1])
    return [f"{request.scope['scheme']}://{host}{settings.root_path}"]


Addresses = Annotated[list[str], Depends(_addresses)]


@router.get("/api/server", response_model=ServerInfo)
async def describe_server(
    request: Request, node: ThisNode, share: ThisShare, addresses: Addresses
) -> dict[str, Any]:
    is_local, is_afar = is_on_home_network(addresses[0]), entrance.SCOPE_KEY in request.scope
    is_near = (
        is_local
        and not is_afar
        and not is_forwarded(request)
        and is_on_home_network(f"http://{request.client and request.client.host}")
    )
    return {
        "games": [
            {
                "name": game.name,
                "title": game.title,
                "min_players": game.min_players,
                "max_players": game.max_players,
                "races": bool(game.actions),
                "reflex": game.reflex,
                "decks": game.uses_deck,
                "packs": game.uses_pack,
                "bots": game.host_plays or has_bots(game),
                "teams": game.max_teams,
                "settings": setting_choices(game),
                "when_apart": dict(game.when_apart),
                "when_short": dict(game.when_short),
                "when_full": {
                    name: game.settings_model.model_fields[name].get_default() for name in game.when_short
                },
                "quick_play": node.settings.quick_play and game.name in quick_play.GAMES,
            }
            for game in node.config.games.values()
        ],
        "addresses": addresses,
        "key_required": node.settings.create_key is not None,
        "site_name": node.settings.site_name,
        "terms_url": node.settings.terms_url,
        "privacy_url": node.settings.privacy_url,
        "local": is_local,
        "by_name": address_by_name(node.settings, request.scope["server"][1]) if is_near else None,
        "share": await describe_share(request, share),
        "afar": is_afar,
    }


@router.post(
    "/api/rooms",
    status_code=201,
    response_model=MadeRoom,
    dependencies=[Depends(check_origin)],
    openapi_extra=json_body(NewRoom),
)
async def create_room(
    request: Request, node: ThisNode, console: ThisConsole, visitor: ThisVisitor, addresses: Addresses
) -> dict[str, str]:
    wanted = await read_json(request, node, NewRoom)
    console.agent.check_takes_rooms()
    await node.limits.check_create_key(visitor)
    node.check_takes_rooms()
    await node.limits.create_room(visitor)
    code, host_token = await node.create_room(wanted.game, wanted.settings or {})
    return {"code": code, "host_token": host_token, "join_url": _join_url(addresses[0], code)}


@router.post(
    "/api/quick-play",
    response_model=RoomCode,
    dependencies=[Depends(check_origin)],
    openapi_extra=json_body(QuickGame),
)
async def find_table(
    request: Request, node: ThisNode, console: ThisConsole, visitor: ThisVisitor
) -> dict[str, str]:
    """A public room that keeps a seat for the caller for 15 s."""
    if not node.settings.quick_play:
        raise Refusal("not_found", "This server has no quick play.")
    game = (await read_json(request, node, QuickGame)).game
    if game not in quick_play.GAMES:
        raise Refusal("no_such_game", f"Quick play offers: {', '.join(quick_play.GAMES)}.")

    async def open_table() -> str:
        node.check_takes_rooms()
        await node.limits.create_room(visitor)
        return (await node.create_room(game, auto_host.SETTINGS, public=True))[0]

    console.agent.check_takes_rooms()
    await node.limits.quick_play(visitor)
    return {"code": await node.quick_play.seat(game, visitor.address, open_table)}


@router.get("/api/rooms/{code}", response_model=FoundRoom, response_model_exclude_unset=True)
async def find_room(stored: StoredRoom) -> dict[str, Any]:
    evening = stored.evening
    return {
        "code": stored.code,
        "game": evening.game,
        "phase": stored.match.phase,
        "locked": evening.door.locked,
        **({"public": True} if evening.public else {}),
        **({"generated_names": True} if evening.settings.generated_names else {}),
        "has_password": evening.door.password is not None,
    }


@router.delete("/api/rooms/{code}", status_code=204)
async def delete_room(console: ThisConsole, room: MembersRoom, bearer: Bearer) -> None:
    """Closes the room, and deletes all that is stored of it. It takes the `host_token`."""
    if not (bearer and room.evening.hosting.is_token(bearer.credentials.strip())):
        raise Refusal("not_host", "Only the `host_token` that came with the room can delete it.")
    await console.close_room(room.code, "host")


@router.get("/api/rooms/{code}/qr.svg", response_class=Response, responses={200: file_of("image/svg+xml")})
async def join_qr(
    node: ThisNode,
    visitor: ThisVisitor,
    stored: StoredRoom,
    share: ThisShare,
    addresses: Addresses,
    address: int = 0,
    afar: bool = False,
) -> Response:
    await node.limits.transfer_file(visitor)
    if afar:
        addresses = [share.link] if share.link else []
    if not 0 <= address < len(addresses):
        raise Refusal("not_found", f"This server has {len(addresses)} addresses, numbered from 0.")
    picture = io.BytesIO()
    # A fixed mask: choosing the best of eight takes milliseconds that a race could miss.
    qr = segno.make(_join_url(addresses[address], stored.code), error="m", micro=False, mask=2)
    qr.save(picture, kind="svg", light="#fff", border=3, omitsize=True, xmldecl=False)
    return Response(picture.getvalue(), media_type="image/svg+xml")


def _join_url(address: str, code: str) -> str:
    return f"{address}/?room={code}"
