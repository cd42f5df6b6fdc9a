"""What a cluster's nodes share in Redis apart from rooms: the counts behind limits, and small documents."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Protocol

from buzzroom.engine.durations import SECOND
from buzzroom.server.runtime.allowance import Allowance
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.stores import PrimaryDown
from buzzroom.server.stores.redis import RedisStore
from buzzroom.server.stores.redis_primaries import EVEN_IF_FULL

_ROOMS = "buzzroom:{limits}:rooms"
_SWEEPER = "buzzroom:{limits}:sweeper"
_SOCKETS_TTL_S = _DOCUMENT_TTL_S = 24 * 3600
_LOCK_S = 3
_LOCK_RETRY_S = 0.01

# The same sums as `Allowance`, on Redis's clock.
_SPEND = """
local seconds, micros = unpack(redis.call('TIME'))
local now = seconds * 1000000 + micros
local full_at = math.max(tonumber(redis.call('GET', KEYS[1]) or 0), now) + ARGV[1]
if full_at - now > tonumber(ARGV[2]) then return 0 end
redis.call('DEL', KEYS[1])
if full_at > now then
    redis.call('SET', KEYS[1], string.format('%d', full_at), 'PX', math.ceil((full_at - now) / 1000))
end
return 1
"""
_NOTE_SOCKETS = """
redis.call('HDEL', KEYS[1], ARGV[1])
local others = redis.call('HGETALL', KEYS[1])
if ARGV[2] ~= '0' then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end
redis.call('EXPIRE', KEYS[1], ARGV[3])
return others
"""
_READ_DOCUMENT = "return {redis.call('GET', KEYS[1]) or '', unpack(redis.call('TIME'))}"
_TAKE_TURN = f"{EVEN_IF_FULL} return redis.call('SET', KEYS[1], 1, 'NX', 'PX', ARGV[1])"
_COUNT_ROOMS = f"{EVEN_IF_FULL} redis.call(ARGV[1], KEYS[1], ARGV[2]) return redis.call('GET', KEYS[1])"


class Rate(Protocol):
    @property
    def most(self) -> int: ...

    @property
    def period_us(self) -> int: ...


@dataclass(slots=True)
class Document:
    text: bytes
    now_us: int
    """On a clock that all who edit the document share."""


class Ledger:
    """One node's own counts, which are all there are unless it is in a cluster."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._allowances: dict[str, Allowance] = {}
        self._rooms = 0
        self._documents: dict[str, bytes] = {}
        self._editing = asyncio.Lock()

    async def spend(self, key: str, rate: Rate) -> bool:
        return self.spend_here(key, rate)

    async def refund(self, key: str, rate: Rate) -> None:
        if allowance := self._allowances.get(key):
            allowance.refund()

    def spend_here(self, key: str, rate: Rate, amount: int = 1) -> bool:
        """For a count that each node keeps for itself."""
        allowance = self._allowances.setdefault(key, Allowance(rate.most, rate.period_us))
        return allowance.spend(self._clock.now_us(), amount)

    async def note_sockets(self, address: str, count: int) -> int:
        """Records how many sockets this node holds for the address, and returns how many the others do."""
        return 0

    async def add_rooms(self, count: int) -> int:
        """Returns the new total."""
        self._rooms += count
        return self._rooms

    async def set_rooms(self, count: int) -> None:
        self._rooms = count

    @asynccontextmanager
    async def editing(self, name: str) -> AsyncIterator[Document]:
        """Nobody else has the document meanwhile. Its text is kept if the block ends without an error."""
        async with self._editing:
            yield (document := Document(self._documents.get(name, b""), self._clock.now_us()))
            self._documents[name] = document.text

    def forget_the_idle(self) -> None:
        now_us = self._clock.now_us()
        self._allowances = {key: kept for key, kept in self._allowances.items() if kept.full_at_us > now_us}

    async def take_turn_to_sweep(self, every_s: float) -> bool:
        return True


class RedisLedger(Ledger):
    """While the primary that holds a count is down, each node keeps that count for itself."""

    def __init__(self, clock: Clock, store: RedisStore) -> None:
        super().__init__(clock)
        self._store = store

    async def spend(self, key: str, rate: Rate) -> bool:
        with suppress(PrimaryDown):
            return await self._move(key, rate, rate.period_us // rate.most)
        return await super().spend(key, rate)

    async def refund(self, key: str, rate: Rate) -> None:
        await super().refund(key, rate)
        with suppress(PrimaryDown):
            await self._move(key, rate, -(rate.period_us // rate.most))

    async def note_sockets(self, address: str, count: int) -> int:
        if not self._store.node:
            return 0
        redis, key, elsewhere = self._store.redis, f"buzzroom:limit:sockets:{address}", 0
        with self._store.errors(key):
            others = await redis.eval(_NOTE_SOCKETS, 1, key, self._store.node, count, _SOCKETS_TTL_S)
            for node, sockets in zip(others[::2], others[1::2], strict=True):
                # A dead node's guests are coming back, and must not be counted twice.
                if await self._store.is_alive(node.decode()):
                    elsewhere += int(sockets)
                else:
                    await redis.hdel(key, node)
        return elsewhere

    async def add_rooms(self, count: int) -> int:
        with suppress(PrimaryDown), self._store.errors(_ROOMS):
            self._rooms = int(await self._store.redis.eval(_COUNT_ROOMS, 1, _ROOMS, "INCRBY", count))
            return self._rooms
        return await super().add_rooms(count)

    async def set_rooms(self, count: int) -> None:
        with self._store.errors():
            await self._store.redis.eval(_COUNT_ROOMS, 1, _ROOMS, "SET", count)

    @asynccontextmanager
    async def editing(self, name: str) -> AsyncIterator[Document]:
        redis, key = self._store.redis, f"buzzroom:{{{name}}}:document"
        lock = redis.lock(
            f"{key}:lock", _LOCK_S, _LOCK_RETRY_S, blocking_timeout=2 * _LOCK_S, thread_local=False
        )
        with self._store.errors():
            async with self._editing, lock:
                text, seconds, micros = await redis.eval(_READ_DOCUMENT, 1, key)
                yield (document := Document(text, int(seconds) * SECOND + int(micros)))
                await redis.set(key, document.text, ex=_DOCUMENT_TTL_S)

    async def take_turn_to_sweep(self, every_s: float) -> bool:
        """Counting rooms reads every key, so one node does it for all."""
        with self._store.errors():
            return bool(await self._store.redis.eval(_TAKE_TURN, 1, _SWEEPER, max(round(900 * every_s), 1)))

    async def _move(self, key: str, rate: Rate, by_us: int) -> bool:
        with self._store.errors(key := f"buzzroom:limit:{key}"):
            return bool(await self._store.redis.eval(_SPEND, 1, key, by_us, rate.period_us))
