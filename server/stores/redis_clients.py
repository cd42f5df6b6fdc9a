"""redis-py's three clients, and the little that a node does differently on each.

None of them retries. The node starts over after any failure, and a retried publish could arrive twice.
"""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.cluster import ClusterNode, RedisCluster
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.asyncio.sentinel import Sentinel, SentinelConnectionPool
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError, RedisError

from buzzroom.server.redis_address import RedisAddress

TIMEOUT_S = 1.5
MOST_AT_ONCE = 64
ASK_SENTINELS_EVERY_S = 0.25
_TIMEOUTS: dict[str, Any] = {"socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
_QUEUE: dict[str, Any] = {"max_connections": MOST_AT_ONCE, "timeout": 4 * TIMEOUT_S}


class Heard(NamedTuple):
    channel: str
    data: bytes | None
    """None if the subscription began or ended here, so that messages before it may be missing."""


class Subscription:
    def __init__(self, pubsub: Any, is_sharded: bool) -> None:
        self._pubsub = pubsub
        self.subscribe = pubsub.ssubscribe if is_sharded else pubsub.subscribe
        self._read = pubsub.get_sharded_message if is_sharded else pubsub.get_message

    async def next(self, within_s: float) -> Heard | None:
        if message := await self._read(timeout=within_s):
            is_data = message["type"] in ("message", "smessage")
            return Heard(message["channel"].decode(), message["data"] if is_data else None)
        return None

    async def aclose(self) -> None:
        await self._pubsub.aclose()


class SingleClient:
    PUBLISH = "PUBLISH"

    def __init__(self, redis: Any, database: int) -> None:
        self.redis, self.database = redis, database

    def subscription(self) -> Subscription:
        return Subscription(self.redis.pubsub(), is_sharded=False)

    async def start_afresh(self) -> None:
        """Drops idle connections, which may have died with whatever failed."""
        await self.redis.connection_pool.disconnect(inuse_connections=False)
        # Any node of a Redis Cluster refuses keys of two slots, so a wrong kind of address fails here.
        await self.redis.exists("buzzroom:{a}", "buzzroom:{b}")

    async def watch(self) -> None:
        """Raises `RedisError` once it learns of a failure that no command would show."""
        await asyncio.Event().wait()

    async def memories(self) -> list[dict[str, Any]]:
        """`INFO memory` of each primary."""
        return [await self.redis.info("memory")]

    async def close(self) -> None:
        await self.redis.aclose()


class _QueueingSentinelPool(SentinelConnectionPool, BlockingConnectionPool):  # type: ignore[misc]
    """Past its limit it waits for a connection, and does not fail."""


class SentinelClient(SingleClient):
    def __init__(self, address: RedisAddress) -> None:
        options = _options(address)
        tls = {name: value for name, value in options.items() if name.startswith("ssl")}
        self._sentinel: Any = Sentinel(
            address.hosts, sentinel_kwargs=_TIMEOUTS | tls | dict(address.sentinel_login)
        )
        redis = self._sentinel.master_for(
            address.service, connection_pool_class=_QueueingSentinelPool, **_QUEUE | options
        )
        super().__init__(redis, options.get("db", 0))
        self._primary: object = None

    async def start_afresh(self) -> None:
        self._primary = await self.redis.connection_pool.get_master_address()
        await super().start_afresh()

    async def watch(self) -> None:
        """A primary that was replaced goes on taking writes for some seconds, and then throws them away."""
        primary = self._primary
        while primary == self._primary:
            await asyncio.sleep(ASK_SENTINELS_EVERY_S)
            # Play needs no Sentinel for as long as its connections to the primary last.
            with suppress(RedisError):
                primary = await self.redis.connection_pool.get_master_address()
        raise ConnectionError("Sentinel has chosen another primary")

    async def close(self) -> None:
        await super().close()
        await self._sentinel.aclose()


class _QueueingCluster(RedisCluster):
    """redis-py fails a command that finds no free connection. A crowd that reconnects must wait instead."""

    def __init__(self, **options: Any) -> None:
        # The spare connections are for pipelines and subscriptions, which do not queue.
        options.setdefault("max_connections", 2 * MOST_AT_ONCE)
        super().__init__(**options)
        self._turns = asyncio.Semaphore(MOST_AT_ONCE)

    async def execute_command(self, *arguments: Any, **options: Any) -> Any:
        async with self._turns:
            return await super().execute_command(*arguments, **options)


class ClusterClient(SingleClient):
    PUBLISH = "SPUBLISH"

    def __init__(self, address: RedisAddress) -> None:
        seeds = [ClusterNode(host, port) for host, port in address.hosts]
        super().__init__(_QueueingCluster(startup_nodes=seeds, **_options(address)), database=0)

    def subscription(self) -> Subscription:
        return Subscription(self.redis.pubsub(), is_sharded=True)

    async def start_afresh(self) -> None:
        await self.redis.initialize()
        for node in self.redis.get_nodes():
            await node.disconnect_free_connections()

    async def memories(self) -> list[dict[str, Any]]:
        asked = (self.redis.info("memory", target_nodes=node) for node in self.redis.get_primaries())
        return list(await asyncio.gather(*asked))


def client_for(address: RedisAddress) -> SingleClient:
    if address.kind != "single":
        return ClusterClient(address) if address.kind == "cluster" else SentinelClient(address)
    pool = BlockingConnectionPool.from_url(address.url, retry=Retry(NoBackoff(), 0), **_TIMEOUTS | _QUEUE)
    return SingleClient(Redis.from_pool(pool), int(pool.connection_kwargs.get("db", 0)))


def _options(address: RedisAddress) -> dict[str, Any]:
    options: dict[str, Any] = {**_TIMEOUTS, "retry": Retry(NoBackoff(), 0), **parse_url(address.url)}
    options["ssl"] = options.pop("connection_class", None) is not None
    return options
