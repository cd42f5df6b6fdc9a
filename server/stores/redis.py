"""The cluster's store. A room's keys share the hash tag `{CODE}`, and each script touches only one room.

A node holds one lease, and owns the rooms that name it for as long as that lease lives. The lease only says
when a room may be taken. What keeps two owners apart is the epoch, which every commit must match.

A room that nobody runs still names its last node, and is marked `idle` with its epoch and that node's
version. Any node of that version may take it. A node of another version may be unable to read it, and so
relays to the one that is named: that is what lets guests in during a rolling upgrade.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress
from typing import Any

from redis.exceptions import (
    AuthenticationError,
    ClusterCrossSlotError,
    ClusterError,
    NoPermissionError,
    OutOfMemoryError,
    ResponseError,
)

from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room.snapshot import NEWER_ROOM
from buzzroom.process.version import version
from buzzroom.server.redis_address import read_redis_address
from buzzroom.server.runtime.logs import log_event
from buzzroom.server.stores import JOURNAL_PAGE_BYTES, Claim, Commit, Elsewhere, PrimaryDown, StoreError
from buzzroom.server.stores.redis_clients import FAILURES, TIMEOUT_S, Mailbox, Subscription, client_for
from buzzroom.server.stores.redis_primaries import EVEN_IF_FULL, EVICTION_ADVICE, PROBE, Primaries

# Fields are only added under this number. A node that meets another number will not even relay the room's
# guests, which a rolling upgrade needs. It is the snapshot's own number that keeps it from running the room.
FORMAT = 1
_BANS = "buzzroom:{admin}:bans"
_SWEPT = "buzzroom:{admin}:swept"
_SWEEP_AT_ONCE = 200
_FIRST_PAGE = 8
_LARGEST_PAGE = 128
RIGHTS = "~buzzroom:* &buzzroom:* +@all -@dangerous +info +sync +replconf"
_MAILBOX = "-mailbox"
_MAILBOX_TTL_MS = 10_000

_MAIL = f"""
{EVEN_IF_FULL}
redis.call('RPUSH', KEYS[1], ARGV[1])
return redis.call('PEXPIRE', KEYS[1], {_MAILBOX_TTL_MS})
"""
_CREATE = """
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('HSET', KEYS[1], 'format', ARGV[3], 'epoch', 0, 'seq', 0, 'snapshot', ARGV[1])
redis.call('HSET', KEYS[1], 'owner', ARGV[4], 'idle', ARGV[5])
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
local owner, seen = unpack(redis.call('HMGET', KEYS[1], 'owner', 'epoch'))
if owner ~= ARGV[2] or seen ~= ARGV[3] then return nil end
redis.call('HSET', KEYS[1], 'owner', ARGV[1])
local epoch = redis.call('HINCRBY', KEYS[1], 'epoch', 1)
{_WITH_RESULTS}
return {{epoch, results, unpack(redis.call('HMGET', KEYS[1], 'seq', 'snapshot', 'evening'))}}
"""
_RELEASE = f"""
{EVEN_IF_FULL}
if redis.call('HGET', KEYS[1], 'epoch') == ARGV[1] then redis.call('HSET', KEYS[1], ARGV[2], ARGV[3]) end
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
_BAN = f"{EVEN_IF_FULL} return redis.call(ARGV[1], KEYS[1], ARGV[2])"
_DELETE = "return redis.call('UNLINK', unpack(KEYS))"
_PUT_UPLOAD = """
local ttl = redis.call('PTTL', KEYS[1])
if ttl <= 0 then return end
redis.call('HSET', KEYS[3], ARGV[1], ARGV[2])
redis.call('PEXPIRE', KEYS[3], ttl)
"""
_DROP_UPLOAD = f"{EVEN_IF_FULL} return redis.call('HDEL', KEYS[3], ARGV[1])"
_UPLOAD_SIZES = f"""
{EVEN_IF_FULL}
local sizes = {{}}
for _, id in ipairs(redis.call('HKEYS', KEYS[1])) do
    table.insert(sizes, {{id, redis.call('HSTRLEN', KEYS[1], id)}})
end
return sizes
"""


def room_keys(code: str) -> tuple[str, str, str]:
    """The last holds every kind of upload."""
    return f"buzzroom:{{{code}}}:room", f"buzzroom:{{{code}}}:journal", f"buzzroom:{{{code}}}:decks"


def node_key(node: str) -> str:
    """A node's lease, and also the channel that it listens on."""
    return f"buzzroom:node:{node}"


class RedisStore:
    SPACE_ADVICE = "Raise Redis's maxmemory or BUZZROOM_MAX_STORE_BYTES, or wait for rooms to expire."

    def __init__(self, url: str) -> None:
        address = read_redis_address(url)
        self.client, self._place = client_for(address), address.place
        self.redis, self._primaries = self.client.redis, Primaries(self.client)
        self.node = ""
        """This node's name in its cluster, while it has one."""
        self._has_opened = False

    @property
    def warnings(self) -> list[str]:
        return self._primaries.warnings

    @contextmanager
    def errors(self, key: str | None = None) -> Iterator[None]:
        """Goes around every use of Redis. Given the key, it fails at once if that one's primary is down."""
        task = asyncio.current_task()
        cancels = task.cancelling() if task else 0
        try:
            if key:
                self._primaries.check_is_up(key)
            yield
        except FAILURES as error:
            kind = PrimaryDown if self.client.is_partial(error) else StoreError
            raise kind(f"Redis at {self._place} cannot be used ({error}). {_advice(error)}") from error
        # redis-py sends through `wait_for`, which in Python 3.11 can swallow a cancellation. A task that
        # lived on would keep its failed registry from ever ending.
        if task and task.cancelling() > cancels:
            raise asyncio.CancelledError

    async def open(self) -> None:
        with self.errors():
            await self.client.start_afresh()
            await self._primaries.look()
            # Once play has begun, stopping it would be worse than the risk, and health has a warning.
            if self._primaries.evicts and not self._has_opened:
                danger = f"Redis at {self._place} would delete rooms in mid-game when it fills."
                raise StoreError(f"{danger} {EVICTION_ADVICE}")
            # A node tries each kind of thing that it does, so that a missing right stops it from the start.
            name, inbox = await self.new_inbox()
            async with aclosing(inbox):
                await self._write(f"{EVEN_IF_FULL} {PROBE}", [node_key(name)])
                await self.publish(node_key(name), "")
        self._has_opened = True

    async def new_inbox(self) -> tuple[str, Subscription | Mailbox]:
        """A new name for this node, and where it hears what is posted to that name."""
        subscription = self.client.subscription()
        try:
            with self.errors():
                with suppress(OutOfMemoryError):
                    await subscription.subscribe(node_key(name := self._new_name()))
                    if await subscription.next(TIMEOUT_S):
                        return name, subscription
                    await self.redis.eval(PROBE, 1, node_key(name))
                    raise StoreError("Redis did not confirm a subscription.")
                name = self._new_name(_MAILBOX)
        except BaseException:
            await subscription.aclose()
            raise
        await subscription.aclose()
        return name, Mailbox(self.redis, _mailbox_key(name))

    def post(self, pipeline: Any, node: str, data: bytes) -> None:
        """Adds a message for a node to a pipeline. Its answer is 0 if that node is not listening."""
        if node.endswith(_MAILBOX):
            pipeline.eval(_MAIL, 1, _mailbox_key(node), data)
        else:
            pipeline.execute_command(self.client.PUBLISH, node_key(node), data)

    async def is_alive(self, node: str) -> bool:
        """A node whose lease is on a primary that is down cannot renew it."""
        with suppress(PrimaryDown), self.errors(node_key(node)):
            return bool(await self.redis.exists(node_key(node)))
        return False

    async def publish(self, channel: str, data: str) -> int:
        """How many heard it."""
        with self.errors():
            return int(await self.redis.execute_command(self.client.PUBLISH, channel, data))

    async def close(self) -> None:
        await self.client.close()

    async def maintain(self) -> None:
        async def watch(job: Callable[[], Awaitable[None]]) -> None:
            with self.errors():
                await job()

        async with asyncio.TaskGroup() as tasks:
            for job in (self.client.watch, self._primaries.keep_watching):
                tasks.create_task(watch(job))

    async def create(self, code: str, snapshot: bytes, ttl_s: float) -> bool:
        return bool(await self._run(_CREATE, code, snapshot, _ms(ttl_s), FORMAT, self.node, _idle_mark(0)))

    async def read(self, code: str) -> bytes | None:
        snapshot, evening = await self._fields(code, "snapshot", "evening")
        return None if snapshot is None else _joined(snapshot, evening)

    async def results(self, code: str) -> list[bytes]:
        with self.errors(key := room_keys(code)[0]):
            return _in_order(await self.redis.eval(f"{_WITH_RESULTS} return results", 1, key))

    async def result(self, code: str, number: int) -> bytes | None:
        return (await self._fields(code, f"result:{number}"))[0]

    async def claim(self, code: str, node: str) -> Claim | Elsewhere | None:
        while True:
            owner, seen, idle = await self._fields(code, "owner", "epoch", "idle")
            if owner is None or seen is None:
                return None
            is_other = owner.decode() not in ("", node) and idle != _idle_mark(int(seen))
            if is_other and await self.is_alive(owner.decode()):
                return Elsewhere(owner.decode())
            # It fails, and we look again, if another node got there first.
            if claimed := await self._run(_CLAIM, code, node, owner, seen):
                epoch, results, seq, snapshot, evening = claimed
                return Claim(epoch, int(seq), _joined(snapshot, evening), is_other, _in_order(results))

    async def release(self, code: str, epoch: int, is_unreadable: bool = False) -> None:
        field = ("owner", "") if is_unreadable else ("idle", _idle_mark(epoch))
        # If the release is lost, this node is asked for the room again, and loads it.
        with suppress(PrimaryDown), self.errors(room_keys(code)[0]):
            await self.redis.eval(_RELEASE, 3, *room_keys(code), epoch, *field)

    async def commit(self, commits: list[Commit], ttl_s: float) -> list[bool]:
        scripts = []
        for code, epoch, seq, snapshot, _, entries, evening, results in commits:
            keys = room_keys(code)
            parts = snapshot, evening or b"", b"".join(b"%d %b\n" % result for result in results)
            scripts.append((keys[0], ("EVAL", _COMMIT, 3, *keys, epoch, seq, _ms(ttl_s), *parts, *entries)))
        with self.errors():
            answers = await self._primaries.write(scripts)
            for answer in answers:
                if isinstance(answer, Exception) and not self.client.is_partial(answer):
                    raise answer
        return [answer == 1 for answer in answers]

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
            await self._primaries.look()
        with suppress(PrimaryDown), self.errors(key := node_key("probe")):
            try:
                await self.redis.eval(PROBE, 1, key)
            except OutOfMemoryError:
                return 1
        # Some managed services leave `maxmemory` out.
        return max(
            float(memory.get("used_memory", 0) / min(memory.get("maxmemory") or budget_bytes, budget_bytes))
            for memory in self._primaries.memories
        )

    async def put_upload(self, code: str, upload_id: str, content: bytes) -> None:
        await self._run(_PUT_UPLOAD, code, upload_id, content)

    async def get_upload(self, code: str, upload_id: str) -> bytes | None:
        with self.errors(key := room_keys(code)[2]):
            content: bytes | None = await self.redis.hget(key, upload_id)
        return content

    async def upload_sizes(self, code: str) -> dict[str, int]:
        with self.errors(key := room_keys(code)[2]):
            return {name.decode(): size for name, size in await self.redis.eval(_UPLOAD_SIZES, 1, key)}

    async def drop_upload(self, code: str, upload_id: str) -> None:
        await self._run(_DROP_UPLOAD, code, upload_id)

    async def sweep(self) -> int:
        """Redis expires keys itself and tells nobody, so this counts, and logs what has gone since."""
        with self.errors():
            known = {code.decode() async for code in self.redis.sscan_iter(_SWEPT, count=500)}
            codes = set(await self.codes())
            gone = list(known - codes)
            for start in range(0, len(gone), _SWEEP_AT_ONCE):
                await self._log_expired(gone[start : start + _SWEEP_AT_ONCE])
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
        return bool(await self._write(_BAN, [_BANS], "SADD" if is_banned else "SREM", address))

    async def _log_expired(self, codes: list[str]) -> None:
        # A scan can miss a room whose slot is moving.
        pipeline = self.redis.pipeline(transaction=False)
        for code in codes:
            pipeline.exists(room_keys(code)[0])
        codes = [code for code, exists in zip(codes, await pipeline.execute(), strict=True) if not exists]
        pipeline = self.redis.pipeline(transaction=False)
        for code in codes:
            pipeline.srem(_SWEPT, code)
        for code, is_news in zip(codes, await pipeline.execute(), strict=True):
            if is_news:
                log_event("room_closed", room=code, by="expiry")

    async def _fields(self, code: str, *names: str) -> list[bytes | None]:
        with self.errors(key := room_keys(code)[0]):
            layout, *values = await self.redis.hmget(key, "format", *names)
        if layout is not None and layout != b"%d" % FORMAT:
            raise Refusal("unreadable_room", NEWER_ROOM)
        return list(values)

    async def _run(self, script: str, code: str, *arguments: object) -> Any:
        return await self._write(script, room_keys(code), *arguments)

    async def _write(self, script: str, keys: Sequence[str], *arguments: object) -> Any:
        with self.errors():
            command = ("EVAL", script, len(keys), *keys, *arguments)
            (answer,) = await self._primaries.write([(keys[0], command)])
            if isinstance(answer, Exception):
                raise answer
        return answer

    def _new_name(self, ending: str = "") -> str:
        """A node's lease and channel are named after it, and must not be on a primary that is down."""
        for _ in range(100):
            name = secrets.token_hex(8) + ending
            with suppress(*FAILURES):
                self._primaries.check_is_up(node_key(name))
                break
        return name


def _mailbox_key(node: str) -> str:
    """It shares the slot of the node's lease."""
    return f"buzzroom:{{{node_key(node)}}}:mailbox"


def _idle_mark(epoch: int) -> bytes:
    return f"{epoch} {version()}".encode()


def _joined(snapshot: bytes, evening: bytes | None) -> bytes:
    return snapshot if evening is None else snapshot + b"\n" + evening


def _in_order(results: list[list[bytes]]) -> list[bytes]:
    return [result for _, result in sorted(results, key=lambda pair: int(pair[0]))]


def _advice(error: Exception) -> str:
    if isinstance(error, AuthenticationError):
        return "Check the user name and password in its URL."
    if isinstance(error, NoPermissionError):
        return f"Give its user these rights: {RIGHTS}"
    if isinstance(error, OutOfMemoryError):
        return f"It has reached maxmemory. {RedisStore.SPACE_ADVICE}"
    if isinstance(error, ClusterCrossSlotError):
        return "It is part of a Redis Cluster, so begin its address with redis+cluster://"
    if isinstance(error, ClusterError):
        return "Check it with `redis-cli --cluster check`, and set cluster-require-full-coverage to no."
    if isinstance(error, ResponseError):
        return "Check that it is a primary that takes writes, and has memory and disk to spare."
    return "Check that it is running."


def _ms(seconds: float) -> int:
    return max(round(seconds * 1000), 1)
