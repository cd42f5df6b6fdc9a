"""The rooms that a node owns during one unbroken connection to its store.

Any failure of the store ends the registry, and every room with it. That is the only way of recovering: links
then find their rooms again, and rooms are loaded as they were last stored. The exception is one primary of
a Redis Cluster, whose rooms alone are dropped, and whose guests wait.
"""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Protocol

from buzzroom.engine.durations import SECOND
from buzzroom.engine.evening.guests import bearer
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import CloseCode, Notice
from buzzroom.engine.room import snapshot
from buzzroom.engine.room.inputs import Recovered
from buzzroom.engine.room.room import Room, RoomConfig
from buzzroom.engine.room.uploads import Upload
from buzzroom.server.cluster.relay import Relay
from buzzroom.server.limits import Limits
from buzzroom.server.rooms.quick_play import QuickPlay
from buzzroom.server.rooms.runner import Runner
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.work import Visitor, WorkBudget
from buzzroom.server.settings import ServerSettings
from buzzroom.server.sockets.link import NO_SUCH_ROOM, SocketLink
from buzzroom.server.sockets.ports import Link, RoomPort
from buzzroom.server.stores import Claim, PrimaryDown, Store
from buzzroom.server.stores.watch import StoreWatch

log = logging.getLogger(__name__)

TIDY_EVERY_S = 1.0
EXPIRY_WARNING_US = 600 * SECOND
_EXPIRING = "Nothing has happened in this room for a long time, so it is about to expire."
# This keeps a room that fails on every load from taking the node with it.
FAULT_PAUSE_S = 1.0
PRIMARY_RETRY_S = 0.25
MOST_COMMITS_AT_ONCE = 256
# A node with more applies messages at the end of their timer slot, where they run warm and share a commit.
BUSY_ROOMS = 200


class RegistryHost(Protocol):
    """What a registry needs of its node."""

    settings: ServerSettings
    config: RoomConfig
    store: Store
    store_watch: StoreWatch
    clock: Clock
    limits: Limits
    work: WorkBudget
    quick_play: QuickPlay


class RoomRegistry:
    def __init__(self, node: RegistryHost, tasks: asyncio.TaskGroup) -> None:
        self.clock, self.work = node.clock, node.work
        self._quick_play = node.quick_play
        self.runners: dict[str, Runner] = {}
        self.relay: Relay | None = None
        self._store, self._store_watch, self._limits = node.store, node.store_watch, node.limits
        self._config, self._room_ttl_s, self._tasks = node.config, node.settings.room_ttl_s, tasks
        self._finding: dict[str, asyncio.Event] = {}
        self._unsaved: list[Runner] = []
        self._has_unsaved = asyncio.Event()
        self._all_saved = asyncio.Event()
        self._all_saved.set()
        self.is_busy = False

    def route(self, link: SocketLink) -> None:
        if (runner := self.runners.get(link.code)) and link.is_proven:
            link.bind(runner)
        else:
            self._spawn(self._route(link))

    async def load(self, code: str) -> Runner | None:
        """The room's runner, if the room is or can become this node's."""
        with suppress(Refusal, PrimaryDown):
            if isinstance(room := await self._find(code), Runner):
                return room
        return None

    def commit_soon(self, runner: Runner) -> None:
        if not self._unsaved:
            self._has_unsaved.set()
            self._all_saved.clear()
        self._unsaved.append(runner)

    def may_record(self, sponsor: Visitor, size_bytes: int) -> bool:
        return not self._store_watch.is_low and self._limits.store(sponsor, size_bytes)

    def report_public(self, room: Room) -> None:
        self._quick_play.report(room)

    def fetch_upload(self, runner: Runner, upload_id: str, visitor: Visitor) -> None:
        async def fetch() -> None:
            async with self._limits.queue("deals", visitor, at_once=1):
                await self.work.turn(visitor)
                try:
                    stored = await self._store.get_upload(runner.code, upload_id)
                except PrimaryDown:
                    self.drop(runner)
                    return
                await self.work.turn(visitor)
                with self.work.metered(visitor):
                    upload = Upload.of(upload_id, stored)
                await self.work.turn(visitor)
                runner.take_upload(upload)

        self._spawn(fetch())

    def drop(self, runner: Runner, faulty: bool = False) -> None:
        if self.runners.get(runner.code) is runner:
            del self.runners[runner.code]
        links = runner.stop()
        if faulty:
            self._spawn(_orphan_later(links))
        else:
            for link in links:
                link.orphan()

    async def keep_committing(self) -> None:
        """Stores every changed room in one batch, and gathers the next batch meanwhile."""
        while True:
            await self._has_unsaved.wait()
            await self._commit_some()
            self.is_busy = len(self.runners) > BUSY_ROOMS
            if self._unsaved:
                await asyncio.sleep(0)
            else:
                self._has_unsaved.clear()
                self._all_saved.set()

    async def keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(TIDY_EVERY_S)
            await self.tidy()

    async def tidy(self) -> None:
        """Lets go of rooms that nobody is in, and of those that have expired under their guests."""
        expired_us = self.clock.now_us() - (self._room_ttl_s + TIDY_EVERY_S) * SECOND
        for runner in [r for r in self.runners.values() if r.is_idle or r.stored_us < expired_us]:
            if runner.is_idle or runner.stored_us < expired_us:
                self.drop(runner)
                await self._store.release(runner.code, runner.epoch)
        self._warn_of_expiry()

    def _warn_of_expiry(self) -> None:
        now_us, ttl_us = self.clock.now_us(), int(self._room_ttl_s * SECOND)
        due_us = now_us - ttl_us + min(EXPIRY_WARNING_US, ttl_us // 2)
        for runner in self.runners.values():
            if runner.stored_us < due_us and not runner.is_warned:
                runner.is_warned, left_s = True, max((runner.stored_us + ttl_us - now_us) // SECOND, 1)
                runner.announce(Notice(message=_EXPIRING, expires_in_s=left_s))

    async def save_all(self) -> None:
        for runner in self.runners.values():
            runner.save_soon()
        await self._all_saved.wait()

    def end(self) -> None:
        for runner in list(self.runners.values()):
            self.drop(runner)
        if self.relay:
            self.relay.orphan_all()

    async def _commit_some(self) -> None:
        runners, self._unsaved = self._unsaved[:MOST_COMMITS_AT_ONCE], self._unsaved[MOST_COMMITS_AT_ONCE:]
        began_us = self.clock.now_us()
        commits = {runner: commit for runner in runners if (commit := runner.begin_commit())}
        results = await self._store.commit(list(commits.values()), self._room_ttl_s)
        now_us = self.clock.now_us()
        metrics.STORE_LATENCY.observe((now_us - began_us) / SECOND)
        for runner, stored in zip(commits, results, strict=True):
            if stored:
                runner.end_commit(now_us)
            else:
                log.info("Room %s has another owner, has expired, or is out of reach", runner.code)
                self.drop(runner)

    async def _route(self, link: SocketLink) -> None:
        while link.needs_room:
            try:
                await self._try_route(link)
                return
            except PrimaryDown:
                link.wait()
            await asyncio.sleep(PRIMARY_RETRY_S)

    async def _try_route(self, link: SocketLink) -> None:
        if link.is_proven:
            await self._bind(link)
            return
        try:
            async with self._limits.guess(link.visitor) as guess:
                if link.needs_room:
                    guess.is_wrong = await link.guesses_wrong(self._bind(link))
        except Refusal as refusal:
            # A rate-limited address may still resume with a valid token. Any other join from it gets
            # `rate_limited`, so it cannot probe for rooms.
            if await self._is_seated(link):
                await self._bind(link)
            else:
                link.refuse(refusal, CloseCode.LIMIT)

    async def _bind(self, link: SocketLink) -> None:
        try:
            link.bind(await self._find(link.code))
        except Refusal as refusal:
            link.refuse(refusal, CloseCode.NO_ROOM if refusal.code == "no_such_room" else CloseCode.REFUSED)

    async def _is_seated(self, link: SocketLink) -> bool:
        with suppress(Refusal):
            if link.is_resuming and (stored := await self._store.read(link.code)):
                with self.work.metered(link.visitor):
                    return (
                        bearer(snapshot.load(stored, self._config.games).evening.guests, link.token)
                        is not None
                    )
        return False

    async def _find(self, code: str) -> RoomPort:
        # One claim at a time for a room, since a second would fence off the first.
        while finding := self._finding.get(code):
            await finding.wait()
        if runner := self.runners.get(code):
            return runner
        self._finding[code] = asyncio.Event()
        try:
            claim = await self._store.claim(code, self.relay.name if self.relay else "")
        finally:
            self._finding.pop(code).set()
        if isinstance(claim, Claim):
            try:
                return self._run(claim)
            except Refusal:
                # Another node, or a newer release, may be able to open it.
                await self._store.release(code, claim.epoch, is_unreadable=True)
                raise
        if claim and self.relay:
            return self.relay.room(claim.node, code)
        raise Refusal(*NO_SUCH_ROOM)

    def _run(self, claim: Claim) -> Runner:
        runner = Runner(self, Room.load(self._config, claim.snapshot, claim.results), claim)
        if claim.taken_over:
            metrics.TAKEOVERS.inc()
            log.info("Took over room %s", runner.code)
        runner.notify(Recovered())
        if not runner.is_running:
            raise Refusal("game_fault", "This room's game fails when it is loaded. Start a new room.")
        self.runners[runner.code] = runner
        return runner

    def _spawn(self, job: Coroutine[Any, Any, None]) -> None:
        try:
            self._tasks.create_task(job)
        except RuntimeError:
            # The registry is ending, and the next one routes every link afresh.
            job.close()


async def _orphan_later(links: list[Link]) -> None:
    try:
        await asyncio.sleep(FAULT_PAUSE_S)
    finally:
        for link in links:
            link.orphan()
