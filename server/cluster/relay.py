"""Carries a socket's inputs to the node that owns its room, and the room's frames back, through Redis.

Inputs are stamped before they cross and reveals after, so the hop costs no fairness, and only durations
cross it. Batches are lost only with a connection to Redis, and a node that loses one takes a new name.
So when a peer's lease is gone, all that was shared with it is over, and nothing else needs repair.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from pydantic import ConfigDict, TypeAdapter, with_config

from buzzroom.engine.durations import MS
from buzzroom.engine.room.inputs import (
    Connected,
    Dropped,
    Input,
    LatencyUpdated,
    LinkInput,
    Received,
    Stalled,
)
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.work import Visitor
from buzzroom.server.sockets.ports import Link, RoomPort
from buzzroom.server.stores import PrimaryDown, StoreError
from buzzroom.server.stores.redis import RedisStore, node_key
from buzzroom.server.stores.redis_clients import Mailbox, Subscription
from buzzroom.server.stores.redis_primaries import EVEN_IF_FULL

LEASE_MS = 1800
RENEW_EVERY_S = 0.25
PULSE_EVERY_S = 0.05
SILENT_PULSES = 5
LISTEN_US = 8 * MS
_CUT = "The subscription to Redis was cut, and messages may have been lost."
_TAKE_LEASE = f"{EVEN_IF_FULL} redis.call('SET', KEYS[1], 1, 'PX', ARGV[1])"


@dataclass(slots=True)
class _Input:
    """To a room's owner: one of the four inputs."""

    code: str
    arrived: Connected | None = None
    said: Received | None = None
    measured: LatencyUpdated | None = None
    dropped: Dropped | None = None
    address: str = ""
    """With `arrived`: whose budget the link's inputs come out of. Empty for an unlimited visitor."""

    @classmethod
    def of(cls, code: str, event: LinkInput) -> "_Input":
        match event:
            case Connected():
                return cls(code, arrived=event)
            case Received():
                return cls(code, said=event)
            case LatencyUpdated():
                return cls(code, measured=event)
            case Dropped():
                return cls(code, dropped=event)


@dataclass(slots=True)
class _Output:
    """To the node that holds the sockets: a frame, a close, a hold, or word that the room is not here."""

    links: list[int]
    frame: bytes = b""
    reveal: int = 0
    ping: bool = False
    close: int = 0
    orphan: bool = False
    hold: bool | None = None


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(slots=True)
class _Batch:
    sender: str
    ups: list[_Input] = field(default_factory=list)
    downs: list[_Output] = field(default_factory=list)


_BATCH = TypeAdapter(_Batch)


class LocalRoom(RoomPort, Protocol):
    """A room that this node owns."""

    def notify(self, event: Input) -> None: ...


@dataclass(slots=True)
class _Peer:
    ours: dict[int, Link] = field(default_factory=dict)
    """Our sockets in its rooms."""
    theirs: dict[int, LocalRoom] = field(default_factory=dict)
    """Its sockets in our rooms."""
    silent_pulses: int = 0

    def void_races(self) -> None:
        """Taps may be stuck or lost there, and that is the server's failure, not the players'."""
        for runner in set(self.theirs.values()):
            runner.notify(Stalled())


class Relay:
    """One life of a node in the cluster. It ends at the first failure."""

    def __init__(
        self,
        store: RedisStore,
        clock: Clock,
        name: str,
        inbox: Subscription | Mailbox,
        load: Callable[[str], Awaitable[LocalRoom | None]],
    ) -> None:
        self._store, self._clock, self.name, self._inbox, self._load = store, clock, name, inbox, load
        self._peers: dict[str, _Peer] = {}
        self._batches: dict[str, _Batch] = {}
        self._posted = asyncio.Event()
        metrics.RELAYED.set_function(lambda: sum(len(peer.ours) for peer in self._peers.values()))

    async def open(self, former_name: str | None) -> None:
        if former_name:
            with suppress(PrimaryDown), self._store.errors(node_key(former_name)):
                await self._store.redis.delete(node_key(former_name))
        with self._store.errors():
            await self._store.redis.eval(_TAKE_LEASE, 1, node_key(self.name), LEASE_MS)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for job in (self._listen(), self._post(), self._renew(), self._pulse()):
                tasks.create_task(job)

    async def close(self) -> None:
        """Gives up the lease, so that the other nodes need not wait for it to run out."""
        with suppress(StoreError), self._store.errors():
            try:
                await self._store.redis.delete(node_key(self.name))
            finally:
                await self._inbox.aclose()

    def orphan_all(self) -> None:
        for name in list(self._peers):
            self._lose(name)

    def room(self, node: str, code: str) -> "RemoteRoom":
        return RemoteRoom(self, node, code)

    def peer(self, name: str) -> _Peer:
        return self._peers.get(name) or self._peers.setdefault(name, _Peer())

    def batch_for(self, node: str) -> _Batch:
        self._posted.set()
        return self._batches.get(node) or self._batches.setdefault(node, _Batch(self.name))

    async def _post(self) -> None:
        while True:
            await self._posted.wait()
            self._posted.clear()
            batches, self._batches = self._batches, {}
            pipeline = self._store.redis.pipeline(transaction=False)
            for node, batch in batches.items():
                self._store.post(pipeline, node, _BATCH.dump_json(batch, exclude_defaults=True))
            with self._store.errors():
                await pipeline.execute()

    async def _listen(self) -> None:
        yielded_us = self._clock.now_us()
        while True:
            with self._store.errors():
                heard = await self._inbox.next(1)
            if heard is None or heard.data == b"":
                continue
            if heard.data is None:
                raise StoreError(_CUT)
            batch = _BATCH.validate_json(heard.data)
            self.peer(batch.sender).silent_pulses = 0
            for down in batch.downs:
                self._take_output(batch.sender, down)
            for up in batch.ups:
                await self._take_input(batch.sender, up)
            # A batch that has arrived already is read without a wait, which would shut the sockets out.
            # But with one batch for each turn of the loop, a busy node would fall behind an idle peer.
            if self._clock.now_us() - yielded_us >= LISTEN_US:
                await asyncio.sleep(0)
                yielded_us = self._clock.now_us()

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(RENEW_EVERY_S)
            names = list(self._peers)
            pipeline = self._store.redis.pipeline(transaction=False).pexpire(node_key(self.name), LEASE_MS)
            # After a failover or a move of its slot, a subscription can be deaf with no sign of it.
            self._store.post(pipeline, self.name, b"")
            for name in names:
                pipeline.exists(node_key(name))
            with self._store.errors():
                renewed, listeners, *alive = await pipeline.execute()
            if not renewed:
                raise StoreError("This node's lease ran out, and other nodes may have taken its rooms.")
            if not listeners:
                raise StoreError(_CUT)
            for name, is_alive in zip(names, alive, strict=True):
                if not is_alive:
                    self._lose(name)

    async def _pulse(self) -> None:
        """A node that holds sockets keeps writing to their owners, who thus notice when it stands still."""
        while True:
            await asyncio.sleep(PULSE_EVERY_S)
            for name, peer in list(self._peers.items()):
                if peer.ours:
                    self.batch_for(name)
                peer.silent_pulses += 1
                if peer.silent_pulses >= SILENT_PULSES:
                    peer.void_races()

    async def _take_input(self, sender: str, up: _Input) -> None:
        if up.arrived:
            link = RemoteLink(self, sender, up.arrived.link, Visitor(up.address, unlimited=not up.address))
            if runner := await self._load(up.code):
                self.peer(sender).theirs[up.arrived.link] = runner
                runner.enter(link, up.arrived)
            else:
                link.orphan()
        elif event := up.said or up.measured or up.dropped:
            theirs = self.peer(sender).theirs
            if runner := theirs.pop(event.link, None) if up.dropped else theirs.get(event.link):
                runner.submit(event, self._clock.now_us())

    def _take_output(self, sender: str, down: _Output) -> None:
        ours = self.peer(sender).ours
        for number in down.links:
            link = ours.pop(number, None) if down.close or down.orphan else ours.get(number)
            if link is None:
                continue
            if down.close:
                link.close(down.close)
            elif down.orphan:
                link.orphan()
            elif down.hold is not None:
                link.hold(down.hold)
            else:
                link.send(down.frame, down.reveal, down.ping)

    def _lose(self, name: str) -> None:
        peer = self._peers.pop(name, _Peer())
        peer.void_races()
        for number, runner in list(peer.theirs.items()):
            runner.submit(Dropped(number), self._clock.now_us())
        for link in peer.ours.values():
            link.orphan()


@dataclass(slots=True)
class RemoteRoom:
    relay: Relay
    node: str
    code: str

    def enter(self, link: Link, connected: Connected) -> None:
        self.relay.peer(self.node).ours[connected.link] = link
        address = "" if link.visitor.unlimited else link.visitor.address
        self.relay.batch_for(self.node).ups.append(_Input(self.code, connected, address=address))

    def submit(self, event: LinkInput, read_us: int) -> None:
        if isinstance(event, Dropped):
            self.relay.peer(self.node).ours.pop(event.link, None)
        self.relay.batch_for(self.node).ups.append(_Input.of(self.code, event))


@dataclass(slots=True)
class RemoteLink:
    relay: Relay
    node: str
    number: int
    visitor: Visitor

    def send(self, frame: bytes, reveal: int = 0, ping: bool = False) -> None:
        downs = self.relay.batch_for(self.node).downs
        if downs and downs[-1].frame is frame:
            downs[-1].links.append(self.number)
        else:
            downs.append(_Output([self.number], frame, reveal, ping))

    def close(self, code: int) -> None:
        self._end(_Output([self.number], close=code))

    def hold(self, is_held: bool) -> None:
        self.relay.batch_for(self.node).downs.append(_Output([self.number], hold=is_held))

    def orphan(self) -> None:
        self._end(_Output([self.number], orphan=True))

    def _end(self, down: _Output) -> None:
        self.relay.peer(self.node).theirs.pop(self.number, None)
        self.relay.batch_for(self.node).downs.append(down)
