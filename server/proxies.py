"""Believes what a trusted proxy says of its guests, and notices a proxy that is not trusted."""

import logging
from ipaddress import IPv4Network, ip_address, ip_network
from typing import Any, cast

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from buzzroom.server.limits import household
from buzzroom.server.settings import ServerSettings, comma_list

log = logging.getLogger(__name__)

# Anyone can send these headers, so they must not be a way to fill the log or the memory.
MOST_NOTED = 64
_HEADERS = frozenset((b"x-forwarded-for", b"x-forwarded-proto", b"forwarded", b"x-real-ip"))
_ADVICE = "Add it to BUZZROOM_TRUSTED_PROXIES, and have it send X-Forwarded-For."


def ban_of_proxy(address: str) -> str:
    return f"{address} is a proxy, so that ban would bar everyone behind it. {_ADVICE}"


def trusted_networks(settings: ServerSettings) -> list[str]:
    """A socket that listens on `::` sees IPv4 peers as mapped IPv6 addresses, so both forms are listed."""
    if (listed := comma_list(settings.trusted_proxies)) == ["*"]:
        return listed
    networks = []
    for network in (ip_network(each, strict=False) for each in listed):
        networks.append(str(network))
        if isinstance(network, IPv4Network):
            networks.append(f"::ffff:{network.network_address}/{96 + network.prefixlen}")
        elif plain := network.network_address.ipv4_mapped:
            networks.append(f"{plain}/{network.prefixlen - 96}")
    return networks


class Proxies:
    def __init__(self, settings: ServerSettings) -> None:
        self._trusted = trusted_networks(settings)
        self.shared: set[str] = set()
        """Private addresses that forward for others, and under which all those guests are counted."""
        self._named: set[str] = set()

    def around(self, app: ASGIApp) -> ASGIApp:
        async def noting(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["client"] and scope["client"] is scope["peer"] and is_forwarded(scope):
                self._note(scope["client"][0])
            await app(scope, receive, send)

        believing = cast(ASGIApp, ProxyHeadersMiddleware(cast(Any, noting), self._trusted))

        async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
            scope["peer"] = scope["client"]
            await believing(scope, receive, send)

        return wrapped

    def _note(self, host: str) -> None:
        address = household(host)
        # On the internet, such a header would let anyone escape a ban.
        if not ip_address(host).is_global and len(self.shared) < MOST_NOTED:
            self.shared.add(address)
        if address not in self._named and len(self._named) < MOST_NOTED:
            self._named.add(address)
            effect = "so its guests share one address's limits, and join links may be wrong"
            log.warning("%s seems to be a proxy that is not trusted, %s. %s", address, effect, _ADVICE)


def is_forwarded(scope: Scope) -> bool:
    return any(name in _HEADERS for name, _ in scope["headers"])
