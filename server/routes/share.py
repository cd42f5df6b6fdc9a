"""The tunnel for guests from afar: how it stands, and the laptop's own switch for it."""

from ipaddress import ip_address
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from starlette.requests import HTTPConnection

from buzzroom.engine.messages.base import Refusal
from buzzroom.server import proxies
from buzzroom.server.addresses import is_on_home_network, is_this_machine
from buzzroom.server.routes.answers import ShareInfo
from buzzroom.server.routes.dependencies import check_origin, host_of
from buzzroom.server.sharing.share import Share

router = APIRouter()


async def _share(connection: HTTPConnection) -> Share:
    share: Share = connection.app.state.share
    return share


ThisShare = Annotated[Share, Depends(_share)]


def _is_own_page(request: Request) -> bool:
    """The name must be one of this machine's too, or any site could point its own name here."""
    own, peer, (_, name) = request.scope["server"][0], request.scope["peer"][0], host_of(request)
    if proxies.is_forwarded(request.scope):
        return False
    return all(is_this_machine(host) or _plain(host) == _plain(own) for host in (peer, name))


def _plain(host: str) -> str:
    try:
        return str(getattr(ip_address(host), "ipv4_mapped", None) or host)
    except ValueError:
        return host


async def _check_may_switch(request: Request, share: ThisShare) -> None:
    if share.port is None or not _is_own_page(request):
        raise Refusal("not_the_laptop", "Only a page on the computer that runs Buzzroom can do that.")


_SWITCHING = [Depends(check_origin), Depends(_check_may_switch)]


@router.get("/api/share")
async def describe_share(request: Request, share: ThisShare) -> ShareInfo | None:
    """Null on a server that does not share."""
    if share.port is None:
        return None
    is_own = _is_own_page(request)
    return ShareInfo(
        status=share.status,
        address=share.link,
        local=bool(share.link and is_on_home_network(share.link)),
        may_switch=is_own,
        program=share.program if is_own else None,
        detail=share.detail if is_own else "",
    )


@router.post("/api/share", dependencies=_SWITCHING)
async def start_sharing(request: Request, share: ThisShare) -> ShareInfo | None:
    """Starts the tunnel program, unless it runs already."""
    share.start()
    return await describe_share(request, share)


@router.delete("/api/share", dependencies=_SWITCHING)
async def stop_sharing(request: Request, share: ThisShare) -> ShareInfo | None:
    await share.stop()
    return await describe_share(request, share)
