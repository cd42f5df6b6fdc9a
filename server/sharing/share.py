"""Starts the tunnel, finds its address, and keeps checking that the address leads to this very server."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import httpx

from buzzroom.server.addresses import is_on_home_network
from buzzroom.server.settings import ServerSettings
from buzzroom.server.sharing.tunnel import Recipe, Tunnel, program_of, recipe_for

log = logging.getLogger(__name__)

Status = Literal["off", "missing", "opening", "open", "broken", "ended"]

PROOF_PATH = "/api/share/proof"
LOOK_S = 0.25
OPEN_WITHIN_S = 90
RETRY_S = 1
CHECK_EVERY_S = 5
ANSWER_WITHIN_S = 5
# One lost request is no reason to take the link away.
MISSES = 2


def can_share(settings: ServerSettings) -> bool:
    """A server that an operator has set up for the internet shares only if they ask."""
    is_operated = settings.redis or settings.public_url or settings.trusted_proxies or settings.create_key
    return bool(settings.share or settings.share_command or not is_operated)


class Share:
    def __init__(self, settings: ServerSettings, port: int | None, told: Callable[["Share"], None]) -> None:
        self.port = port
        """Of the listener that the tunnel leads to, on 127.0.0.1. None if this server does not share."""
        self.program = program_of(settings)
        self.status: Status = "off"
        self.address: str | None = None
        """Set once a request to it has arrived, and until the tunnel ends."""
        self.detail = ""
        """The program's last line, when it has failed."""
        self.proof: str | None = None
        self.address_header: bytes | None = None
        self._settings, self._told = settings, told
        self._task: asyncio.Task[None] | None = None

    @property
    def link(self) -> str | None:
        """The address, only while it is known to work."""
        return self.address if self.status == "open" else None

    def start(self) -> None:
        if self.port is None or (self._task and not self._task.done()):
            return
        if recipe := recipe_for(self._settings, self.port):
            self._become("opening")
            self._task = asyncio.create_task(self._run(recipe))
        else:
            self._become("missing")

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self.status, self.detail = "off", ""

    async def _run(self, recipe: Recipe) -> None:
        try:
            # Loading certificates takes long enough to spoil a race.
            async with await asyncio.to_thread(httpx.AsyncClient, timeout=ANSWER_WITHIN_S) as http:
                detail = await self._keep(http, recipe)
        except Exception as error:
            log.exception("The tunnel failed")
            detail = str(error)
        self._become("ended", detail)

    async def _keep(self, http: httpx.AsyncClient, recipe: Recipe) -> str:
        """Returns the program's last line once it has ended, or has given no address that works."""
        tunnel = Tunnel(recipe)
        self.proof, self.address_header = secrets.token_urlsafe(18), recipe.address_header
        checking = asyncio.create_task(self._keep_checking(http, tunnel, recipe))
        try:
            while not (tunnel.has_ended or checking.done()):
                await asyncio.wait([checking], timeout=LOOK_S)
            if checking.done():
                checking.result()
        finally:
            checking.cancel()
            self.proof = self.address = None
            await asyncio.to_thread(tunnel.end)
        return tunnel.last_line

    async def _keep_checking(self, http: httpx.AsyncClient, tunnel: Tunnel, recipe: Recipe) -> None:
        try:
            async with asyncio.timeout(OPEN_WITHIN_S):
                while not (await _is_ready(recipe) and await self._find(http, tunnel)):  # noqa: ASYNC110
                    await asyncio.sleep(RETRY_S)
        except TimeoutError:
            return
        misses = 0
        while True:
            await asyncio.sleep(RETRY_S if misses == 1 else CHECK_EVERY_S)
            misses = 0 if await self._find(http, tunnel) else misses + 1
            if misses == MISSES:
                self._become("broken")

    async def _find(self, http: httpx.AsyncClient, tunnel: Tunnel) -> bool:
        """Tries the address that worked, and then the newest, since some services change it."""
        given = self._settings.share_url
        printed = [site for site in reversed(tunnel.printed) if not is_on_home_network(site)]
        for site in [given] if given else dict.fromkeys(filter(None, (self.address, *printed))):
            if await self._leads_here(http, site):
                if (self.status, self.address) != ("open", site):
                    self.address = site
                    self._become("open")
                return True
        return False

    async def _leads_here(self, http: httpx.AsyncClient, site: str) -> bool:
        with suppress(httpx.HTTPError, httpx.InvalidURL, TimeoutError):
            async with asyncio.timeout(ANSWER_WITHIN_S), http.stream("GET", site + PROOF_PATH) as answer:
                return self.proof in answer.headers.get_list("buzzroom-proof")
        return False

    def _become(self, status: Status, detail: str = "") -> None:
        self.status, self.detail = status, detail
        self._told(self)


async def _is_ready(recipe: Recipe) -> bool:
    if recipe.ready_url is None:
        return True
    with suppress(httpx.HTTPError):
        async with httpx.AsyncClient(trust_env=False, verify=False) as http:
            return (await http.get(recipe.ready_url)).is_success
    return False
