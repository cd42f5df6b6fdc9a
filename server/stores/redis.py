"""The cluster's store. A room's keys share the hash tag `{CODE}`, and each script touches only one room.

A node holds one lease, and owns the rooms that name it for as long as that lease lives. The lease only says
when a room may be taken. What keeps two owners apart is the epoch, which every commit must match.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Any

from redis.exceptions import (
    AuthenticationError,
    ClusterCrossSlotError,
    ClusterError,
    NoPermissionError,
    OutOfMemoryError,
    RedisClusterException,
    RedisError,
    ResponseError,
)

from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room.snapshot import NEWER_ROOM
from buzzroom.server.redis_address import read_redis_address
from buzzroom.server.runtime.logs import log_event
from buzzroom.server.stores import JOURNAL_PAGE_BYTES, Claim, Commit, Elsewhere, StoreError
from buzzroom.server.stores.redis_clients import TIMEOUT_S, client_for

# Fields are only added under this number. A node that meets another number will not even relay the room's
# guests, which a rolling upgrade needs. It is the snapshot's own number that keeps it from running the room.
FORMAT = 1
_BANS = "buzzroom:{admin}:bans"
_SWEPT = "buzzroom:{admin}:swept"
_FIRST_PAGE = 8
_LARGEST_PAGE = 128

# At `maxmemory`, Redis lets a script run to its end if its first write takes no memory. Play needs little,
# so its scripts begin with this one, which changes nothing.
EVEN_IF_FULL = "redis.pcall('RENAMENX', KEYS[1], KEYS[1])"
_PROBE = "redis.call('SET', KEYS[1], 1) redis.call('DEL', KEYS[1])"
_CREATE = """
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('HSET', KEYS[1], 'format', ARGV[3], 'owner', '', 'epoch', 0, 'seq', 0, 'snapshot', ARGV[1])
redis.call('DEL', KEYS[2], KEYS[3])
return redis.call('PEXPIRE', KEYS[1], ARGV[2])
"""
# Results are fields of the room's hash, so that they expire with it and cost a commit nothing.
_WITH_RESULTS = """
local results = {}
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
    local number = string.match(field, '^result:(.*)')
    if number then table.insert(results, {number, redis.call('HGET', KEYS[1], field)}) end
end
"""
_CLAIM = f"""
{EVEN_IF_FULL}
local owner = redis.call('HGET', KEYS[1], 'owner')
if owner ~= ARGV[2] then return nil end
redis.call('HSET', KEYS[1], 'owner', ARGV[1])
local epoch = redis.call('HINCRBY', KEYS[1], 'epoch', 1)
{_WITH_RESULTS}
return {{epoch, results, unpack(redis.call('HMGET', KEYS[1], 'seq', 'snapshot', 'evening'))}}
"""
_RELEASE = f"""
{EVEN_IF_FULL}
if redis.call('HGET', KEYS[1], 'epoch') == ARGV[1] then redis.call('HSET', KEYS[1], 'owner', '') end
"""
_COMMIT = f"""
{EVEN_IF_FULL}
local epoch, seq = unpack(redis.call('HMGET', KEYS[1], 'epoch', 'seq'))
if epoch ~= ARGV[1] then return 0 end
if seq == ARGV[2] then return 1 end
if seq + 1 ~= tonumber(ARGV[2]) then return 0 end
redis.call('HSET', KEYS[1], 'seq', ARGV[2], 'snapshot', ARGV[4])
if ARGV[5] ~= '' then redis.call('HSET', KEYS[1], 'evening', ARGV[5]) end
for number, result in string.gmatch(ARGV[6], '(%S+) ([^\\n]*)\\n') do
    redis.call('HSETNX', KEYS[1], 'result:' .. number, result)
end
for i = 7, #ARGV do redis.call('RPUSH', KEYS[2], ARGV[i]) end
for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ARGV[3]) end
return 1
"""
_DELETE = "return redis.call('UNLINK', unpack(KEYS))"
_PUT_DECK = """
local ttl = redis.call('PTTL', KEYS[1])
if ttl <= 0 then return end
for _, id in ipairs(redis.call('HKEYS', KEYS[3])) do
    if id ~= ARGV[3] then redis.call('HDEL', KEYS[3], id) end
end
redis.call('HSET', KEYS[3], ARGV[1], ARGV[2])
redis.call('PEXPIRE', KEYS[3], ttl)
"""


def room_keys(code: str) -> tuple[str, str, str]:
    return f"buzzroom:{{{code}}}:room", f"buzzroom:{{{code}}}:journal", f"buzzroom:{{{code}}}:decks"


def node_key(node: str) -> str:
    """A node's lease, and also the channel that it listens on."""
    return f"buzzroom:node:{node}"


class RedisStore:
    SPACE_ADVICE = "Raise Redis's maxmemory or BUZZROOM_MAX_STORE_BYTES, or wait for rooms to expire."

    def __init__(self, url: str) -> None:
        address = read_redis_address(url)
        self.client, self._place = client_for(address), address.place
        self.redis = self.client.redis

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Goes around every use of Redis."""
        task = asyncio.current_task()
        cancels = task.cancelling() if task else 0
        try:
            yield
        except (RedisError, RedisClusterException, OSError) as error:
            raise StoreError(f"Redis at {self._place} cannot be used ({error}). {_advice(error)}") from error
        # redis-py sends through `wait_for`, which in Python 3.11 can swallow a cancellation. A task that
        # lived on would keep its failed registry from ever ending.
        if task and task.cancelling() > cancels:
            raise asyncio.CancelledError

    async def open(self) -> None:
        with self.errors():
            await self.client.start_afresh()
            # A node tries each kind of thing that it does, so that a missing right stops it from the start.
            probe = node_key("probe")
            await self.redis.eval(f"{EVEN_IF_FULL} {_PROBE}", 1, probe)
            await self.client.memories()
            await self.publish(probe, "")
            async with aclosing(self.client.subscription()) as subscription:
                await subscription.subscribe(probe)
                await subscription.next(TIMEOUT_S)

    async def publish(self, channel: str, data: str) -> int:
        """How many heard it."""
        with self.errors():
            return int(await self.redis.execute_command(self.client.PUBLISH, channel, data))

    async def close(self) -> None:
        await self.client.close()

    async def maintain(self) -> None:
        with self.errors():
            await self.client.watch()

    async def create(self, code: str, snapshot: bytes, ttl_s: float) -> bool:
        return bool(await self._run(_CREATE, code, snapshot, _ms(ttl_s), FORMAT))

    async def read(self, code: str) -> bytes | None:
        snapshot, evening = await self._fields(code, "snapshot", "evening")
        return None if snapshot is None else _joined(snapshot, evening)

    async def results(self, code: str) -> list[bytes]:
        return _in_order(await self._run(f"{_WITH_RESULTS} return results", code))

    async def result(self, code: str, number: int) -> bytes | None:
        return (await self._fields(code, f"result:{number}"))[0]

    async def claim(self, code: str, node: str) -> Claim | Elsewhere | None:
        while True:
            (owner,) = await self._fields(code, "owner")
            if owner is None:
                return None
            with self.errors():
                is_other = owner.decode() not in ("", node)
                if is_other and await self.redis.exists(node_key(owner.decode())):
                    return Elsewhere(owner.decode())
            # It fails, and we look again, if another node got there first.
            if claimed := await self._run(_CLAIM, code, node, owner):
                epoch, results, seq, snapshot, evening = claimed
                return Claim(epoch, int(seq), _joined(snapshot, evening), is_other, _in_order(results))

    async def release(self, code: str, epoch: int) -> None:
        await self._run(_RELEASE, code, epoch)

    async def commit(self, commits: list[Commit], ttl_s: float) -> list[bool]:
        pipeline = self.redis.pipeline(transaction=False)
        for code, epoch, seq, snapshot, _, entries, evening, results in commits:
            parts = snapshot, evening or b"", b"".join(b"%d %b\n" % result for result in results)
            pipeline.eval(_COMMIT, 3, *room_keys(code), epoch, seq, _ms(ttl_s), *parts, *entries)
        with self.errors():
            return [bool(result) for result in await pipeline.execute()]

    async def journal(self, code: str, start: int, stop: int) -> AsyncIterator[list[bytes]]:
        count = _FIRST_PAGE
        while start < stop:
            with self.errors():
                page = await self.redis.lrange(room_keys(code)[1], start, min(start + count, stop) - 1)
            if not page:
                return
            yield page
            start += len(page)
            count = max(min(JOURNAL_PAGE_BYTES * len(page) // sum(map(len, page)), _LARGEST_PAGE), 1)

    async def fullness(self, budget_bytes: int) -> float:
        with self.errors():
            try:
                await self.redis.eval(_PROBE, 1, node_key("probe"))
            except OutOfMemoryError:
                return 1
            return max(
                float(memory["used_memory"] / min(memory["maxmemory"] or budget_bytes, budget_bytes))
                for memory in await self.client.memories()
            )

    async def put_deck(self, code: str, deck_id: str, deck: bytes, keep: str | None) -> None:
        await self._run(_PUT_DECK, code, deck_id, deck, keep or "")

    async def get_deck(self, code: str, deck_id: str) -> bytes | None:
        with self.errors():
            deck: bytes | None = await self.redis.hget(room_keys(code)[2], deck_id)
        return deck

    async def sweep(self) -> int:
        """Redis expires keys itself and tells nobody, so this counts, and logs what has gone since."""
        with self.errors():
            known = {code.decode() async for code in self.redis.sscan_iter(_SWEPT, count=500)}
            codes = set(await self.codes())
            for code in known - codes:
                # A scan can miss a room whose slot is moving.
                if not await self.redis.exists(room_keys(code)[0]) and await self.redis.srem(_SWEPT, code):
                    log_event("room_closed", room=code, by="expiry")
            if new := codes - known:
                with suppress(OutOfMemoryError):
                    await self.redis.sadd(_SWEPT, *new)
        return len(codes)

    async def codes(self) -> list[str]:
        with self.errors():
            keys = {key async for key in self.redis.scan_iter("buzzroom:{*}:room", count=500)}
        return [key.decode().removeprefix("buzzroom:{").removesuffix("}:room") for key in keys]

    async def delete(self, code: str) -> bool:
        with self.errors():
            await self.redis.srem(_SWEPT, code)
        return bool(await self._run(_DELETE, code))

    async def bans(self) -> set[str]:
        with self.errors():
            return {address.decode() for address in await self.redis.smembers(_BANS)}

    async def set_ban(self, address: str, is_banned: bool) -> bool:
        with self.errors():
            return bool(await (self.redis.sadd if is_banned else self.redis.srem)(_BANS, address))

    async def _fields(self, code: str, *names: str) -> list[bytes | None]:
        with self.errors():
            layout, *values = await self.redis.hmget(room_keys(code)[0], "format", *names)
        if layout is not None and layout != b"%d" % FORMAT:
            raise Refusal("unreadable_room", NEWER_ROOM)
        return list(values)

    async def _run(self, script: str, code: str, *arguments: object) -> Any:
        with self.errors():
            return await self.redis.eval(script, 3, *room_keys(code), *arguments)


def _joined(snapshot: bytes, evening: bytes | None) -> bytes:
    return snapshot if evening is None else snapshot + b"\n" + evening


def _in_order(results: list[list[bytes]]) -> list[bytes]:
    return [result for _, result in sorted(results, key=lambda pair: int(pair[0]))]


def _advice(error: Exception) -> str:
    if isinstance(error, AuthenticationError):
        return "Check the user name and password in its URL."
    if isinstance(error, NoPermissionError):
        return "Give its user these rights: ~buzzroom:* &buzzroom:* +@all -@dangerous +info"
    if isinstance(error, OutOfMemoryError):
        return f"It has reached maxmemory. {RedisStore.SPACE_ADVICE}"
    if isinstance(error, ClusterCrossSlotError):
        return "It is part of a Redis Cluster, so begin its address with redis+cluster://"
    if isinstance(error, ClusterError):
        return "Check it with `redis-cli --cluster check`."
    if isinstance(error, ResponseError):
        return "Check that it is a primary that takes writes, and has memory and disk to spare."
    return "Check that it is running."


def _ms(seconds: float) -> int:
    return max(round(seconds * 1000), 1)
