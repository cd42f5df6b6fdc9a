"""The operator's console and its routes. Without an admin key, the app leaves them out."""

from ipaddress import ip_address
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from buzzroom.engine.messages.base import Refusal, line_of, one_line
from buzzroom.server.admin.console import Nodes, Outcome, Rooms
from buzzroom.server.admin.orders import NodeStatus
from buzzroom.server.admin.rooms import RoomDetails
from buzzroom.server.limits import matches, over_limit
from buzzroom.server.proxies import ban_of_proxy, is_forwarded
from buzzroom.server.rooms.codes import read_code
from buzzroom.server.routes.dependencies import Key, ThisConsole, ThisNode, json_body, read_json, visitor_of
from buzzroom.server.routes.pages import page
from buzzroom.server.runtime.logs import log_event
from buzzroom.server.sockets.link import NO_SUCH_ROOM

MAX_TEXT_LENGTH = 280
MAX_PAGE = 1000


class Announcement(BaseModel):
    message: Annotated[str, Field(max_length=MAX_TEXT_LENGTH), line_of(MAX_TEXT_LENGTH)]


class NewBan(BaseModel):
    address: str = Field(description="An IPv4 or IPv6 address. An IPv6 address stands for its whole /64.")


class Bans(BaseModel):
    bans: list[str]


class BanOutcome(Outcome):
    address: str


async def _operator(request: Request, node: ThisNode, key: Key = None) -> str:
    """The operator's address, for the log. Nothing lifts the limit on guesses at this key."""
    visitor = visitor_of(request, node, None)
    visitor = visitor._replace(unlimited=False)
    async with node.limits.guess(visitor) as guess:
        guess.is_wrong = not matches(key, node.settings.admin_key)
    if guess.is_wrong:
        log_event("admin_refused", operator=visitor.address)
        raise over_limit("key_required", "Send this server's admin key in the Buzzroom-Key header.")
    return visitor.address


async def _true_code(code: str) -> str:
    if true_code := read_code(code):
        return true_code
    raise Refusal(*NO_SUCH_ROOM)


Operator = Annotated[str, Depends(_operator)]
Code = Annotated[str, Depends(_true_code)]

pages = APIRouter()
router = APIRouter(prefix="/api/admin", tags=["admin"], dependencies=[Depends(_operator)])


@pages.api_route("/admin", methods=["GET", "HEAD"], include_in_schema=False)
async def console_page(request: Request) -> Response:
    return await page(request, "admin/index.html")


@router.get("/nodes")
async def list_nodes(console: ThisConsole) -> Nodes:
    return await console.nodes()


@router.put("/nodes/{name}/drain")
async def drain(console: ThisConsole, operator: Operator, name: str) -> NodeStatus:
    status = await console.set_draining(name, True)
    log_event("admin_drain", operator=operator, node=name)
    return status


@router.delete("/nodes/{name}/drain")
async def undrain(console: ThisConsole, operator: Operator, name: str) -> NodeStatus:
    status = await console.set_draining(name, False)
    log_event("admin_undrain", operator=operator, node=name)
    return status


@router.get("/rooms")
async def list_rooms(
    console: ThisConsole,
    prefix: Annotated[str, Query(max_length=8, description="Only codes that begin so.")] = "",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = MAX_PAGE,
) -> Rooms:
    return await console.rooms(prefix.upper(), offset, limit)


@router.get("/rooms/{code}")
async def look_into_room(console: ThisConsole, operator: Operator, code: Code) -> RoomDetails:
    details = await console.room(code)
    log_event("admin_look", operator=operator, room=code)
    return details


@router.delete("/rooms/{code}")
async def close_room(
    console: ThisConsole,
    operator: Operator,
    code: Code,
    reason: Annotated[str, Query(max_length=MAX_TEXT_LENGTH, description="Its guests are told this.")] = "",
) -> Outcome:
    outcome = await console.close_room(code, "operator", one_line(reason))
    log_event("admin_close", operator=operator, room=code, reason=one_line(reason))
    return outcome


@router.post("/announcements", openapi_extra=json_body(Announcement))
async def announce(request: Request, node: ThisNode, console: ThisConsole, operator: Operator) -> Outcome:
    message = (await read_json(request, node, Announcement)).message
    outcome = await console.announce(message)
    log_event("admin_announce", operator=operator, text=message)
    return outcome


@router.get("/bans")
async def list_bans(console: ThisConsole) -> Bans:
    return Bans(bans=await console.bans())


@router.post("/bans", openapi_extra=json_body(NewBan))
async def ban(request: Request, node: ThisNode, console: ThisConsole, operator: Operator) -> BanOutcome:
    address = _as_counted(node, (await read_json(request, node, NewBan)).address)
    # The operator's own request shows that this is a proxy, even if its address is a public one.
    if (
        address == operator
        and request.scope["client"] is request.scope["peer"]
        and is_forwarded(request.scope)
    ):
        raise Refusal("not_allowed", ban_of_proxy(address))
    outcome = await console.set_ban(address, True)
    log_event("admin_ban", operator=operator, address=address)
    return BanOutcome(address=address, **outcome.model_dump())


@router.delete("/bans/{address:path}")
async def unban(node: ThisNode, console: ThisConsole, operator: Operator, address: str) -> BanOutcome:
    address = _as_counted(node, address)
    outcome = await console.set_ban(address, False)
    log_event("admin_unban", operator=operator, address=address)
    return BanOutcome(address=address, **outcome.model_dump())


def _as_counted(node: ThisNode, typed: str) -> str:
    """The address in the form in which the limits know a visitor."""
    try:
        address = ip_address(typed.strip().removesuffix("/64") if ":" in typed else typed.strip())
    except ValueError:
        raise Refusal("malformed", "Give one address, such as 203.0.113.7 or 2001:db8::1.") from None
    return node.limits.visitor(str(address), None).address
