"""One server process: its sockets, its store, and a registry of rooms that starts over if the store fails."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room.room import Room, RoomConfig
from buzzroom.server.cluster.relay import Relay
from buzzroom.server.limits import Limits, over_limit
from buzzroom.server.proxies import Proxies
from buzzroom.server.rooms import codes
from buzzroom.server.rooms.quick_play import QuickPlay
from buzzroom.server.rooms.registry import RoomRegistry
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.logs import log_event
from buzzroom.server.runtime.work import WorkBudget
from buzzroom.server.settings import ServerSettings
from buzzroom.server.sockets.link import CHECK_US, SocketLink
from buzzroom.server.stores import PrimaryDown, Store, StoreError
from buzzroom.server.stores.ledger import Ledger, RedisLedger
from buzzroom.server.stores.redis import RedisStore
from buzzroom.server.stores.watch import StoreWatch

log = logging.getLogger(__name__)

UNUSED_ROOM_TTL_S = 3600
RETRY_S = 0.25
SWEEP_EVERY_S = 30
HAND_OVER_S = 2
# Most restarts and failovers of Redis are over by then, and cost no guest their socket.
CUT_OFF_US = 5 * SECOND
# Links are checked a few at a time, so that heartbeats never come in one burst.
CHECK_SLICES = 10
NO_STORE = ("store_unavailable", "This server cannot take players just now.")
BUSY = ("server_full", "This server is too busy for a new room. Try again soon.")
STORE_FULL = ("server_full", "This server has no space left for a new room. Try again later.")


class Node:
    def __init__(self, settings: ServerSettings, store: Store, config: RoomConfig, clock: Clock) -> None:
        self.settings, self.store, self.config, self.clock = settings, store, config, clock
        self.ledger = RedisLedger(clock, store) if isinstance(store, RedisStore) else Ledger(clock)
        self.limits, self.work = Limits(settings, self.ledger), WorkBudget(clock)
        self.proxies = Proxies(settings)
        self.store_watch = StoreWatch(store, settings, clock)
        self.quick_play = QuickPlay(self.ledger, store, config)
        self.links: set[SocketLink] = set()
        self.stored_rooms = 0
        self.registry: RoomRegistry | None = None
        self._relay_name: str | None = None
        self._lost_store_us = clock.now_us()
        self._began = asyncio.Event()
        self._keeper: asyncio.Task[None] | None = None
        self._is_leaving = False
        metrics.ROOMS.set_function(lambda: len(self.registry.runners) if self.registry else 0)
        metrics.STORED_ROOMS.set_function(lambda: self.stored_rooms)
        metrics.CONNECTIONS.set_function(lambda: len(self.links))

    @property
    def is_cut_off(self) -> bool:
        """Whether it has been without Redis for so long that its guests had better try another node."""
        is_lost = self.registry is None and self.settings.redis is not None
        return is_lost and self.clock.now_us() - self._lost_store_us > CUT_OFF_US

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Raises `StoreError` if the store cannot be used from the start."""
        try:
            await self.store.open()
            async with asyncio.TaskGroup() as tasks:
                self._keeper = tasks.create_task(self._keep_registry())
                jobs = [
                    self._keeper,
                    tasks.create_task(self.clock.watch()),
                    tasks.create_task(self._keep_checking()),
                    tasks.create_task(self.work.run()),
                    tasks.create_task(self.quick_play.keep_reporting()),
                    tasks.create_task(self.limits.keep_reporting()),
                ]
                await self._began.wait()
                yield
                await self.hand_over()
                for job in jobs:
                    job.cancel()
        finally:
            await self.store.close()

    async def hand_over(self) -> None:
        """Stores what is unsaved and gives up every room. The closes that follow are no disconnects."""
        if self.registry:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.registry.save_all(), HAND_OVER_S)
        self._is_leaving = True
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])

    def route(self, link: SocketLink) -> None:
        if self.registry:
            self.registry.route(link)
        elif not self._is_leaving:
            link.wait()

    def check_takes_rooms(self) -> None:
        if self.registry is None:
            raise Refusal(*NO_STORE)
        if self.store_watch.is_full:
            raise over_limit(*STORE_FULL)
        if self.clock.overloaded and not self.settings.testing:
            raise over_limit(*BUSY)

    async def count_rooms(self, change: int) -> int:
        self.stored_rooms = await self.ledger.add_rooms(change)
        return self.stored_rooms

    async def create_room(
        self, game: str, settings: Mapping[str, Any], public: bool = False
    ) -> tuple[str, str]:
        """The new room's code and host token."""
        chosen = dict(settings)
        seed = chosen.pop("seed", None)
        if seed is not None and not self.settings.testing:
            raise Refusal("bad_settings", "A seed is only taken by a server that runs with --testing.")
        if seed is not None and type(seed) is not int:
            raise Refusal("bad_settings", "A seed is a whole number.")
        host_token, secret_seed = (
            secrets.token_urlsafe(18),
            secrets.token_hex(16) if seed is None else str(seed),
        )
        room = Room.create(self.config, "", game, chosen, host_token, secret_seed, public)
        # It is counted first, so that simultaneous requests cannot all find the last place free.
        rooms = await self.count_rooms(1)
        try:
            if rooms > self.settings.max_rooms and not self.settings.testing:
                raise over_limit(*BUSY)
            await self._store_new(room, codes.SHORTEST if self.settings.testing else codes.length_for(rooms))
        except Refusal:
            await self.count_rooms(-1)
            raise
        log_event("room_opened", room=room.code, game=game)
        return room.code, host_token

    async def _store_new(self, room: Room, shortest: int) -> None:
        ttl_s = min(self.settings.room_ttl_s, UNUSED_ROOM_TTL_S)
        for length in range(shortest, codes.LONGEST + 1):
            for _ in range(3):
                room.code = codes.new_code(length)
                # Another code may fall on a primary that is up.
                with suppress(PrimaryDown):
                    if await self.store.create(room.code, room.whole(), ttl_s):
                        return
        raise Refusal("server_full", "This server found no room code that it could use. Try again.")

    async def _keep_registry(self) -> None:
        trouble = ""
        while True:
            try:
                await self._run_registry()
            except* Exception as failures:
                failure = _first(failures)
                metrics.STORE_FAILURES.inc()
                if str(failure) != trouble:
                    trouble = str(failure)
                    unforeseen = None if isinstance(failure, StoreError) else failure
                    log.error("Rooms are paused. %s", trouble, exc_info=unforeseen)
            await asyncio.sleep(RETRY_S)

    async def _run_registry(self) -> None:
        await self.store.open()
        await self.store_watch.look()
        tasks = asyncio.TaskGroup()
        registry = RoomRegistry(self, tasks)
        try:
            if isinstance(self.store, RedisStore):
                registry.relay = Relay(self.store, self.clock, *await self.store.new_inbox(), registry.load)
                await registry.relay.open(self._relay_name)
                self._relay_name = self.store.node = registry.relay.name
            async with tasks:
                for job in (
                    registry.keep_committing(),
                    registry.keep_tidy(),
                    self.store.maintain(),
                    self.store_watch.keep_looking(),
                    self._sweep(),
                ):
                    tasks.create_task(job)
                if registry.relay:
                    tasks.create_task(registry.relay.run())
                self.registry = registry
                self._began.set()
                log.info("Taking rooms")
                self._route_the_roomless()
        finally:
            if self.registry:
                self.registry, self._lost_store_us = None, self.clock.now_us()
            if isinstance(self.store, RedisStore):
                self.store.node = ""
            registry.end()
            self._route_the_roomless()
            if registry.relay:
                await registry.relay.close()

    def _route_the_roomless(self) -> None:
        for link in [link for link in self.links if link.needs_room]:
            self.route(link)

    async def _sweep(self) -> None:
        every_s = min(SWEEP_EVERY_S, self.settings.room_ttl_s)
        while True:
            with suppress(PrimaryDown):
                if await self.ledger.take_turn_to_sweep(every_s):
                    await self.ledger.set_rooms(await self.store.sweep())
            await self.count_rooms(0)
            self.ledger.forget_the_idle()
            self.work.forget_the_idle()
            await asyncio.sleep(every_s)

    async def _keep_checking(self) -> None:
        while True:
            await _check(list(self.links))


async def _check(links: list[SocketLink]) -> None:
    loop = asyncio.get_running_loop()
    began_s = loop.time()
    for part in range(CHECK_SLICES):
        await asyncio.sleep(began_s + (part + 1) * CHECK_US / SECOND / CHECK_SLICES - loop.time())
        for link in links[part::CHECK_SLICES]:
            link.check()


def _first(failure: BaseException) -> BaseException:
    return _first(failure.exceptions[0]) if isinstance(failure, BaseExceptionGroup) else failure
