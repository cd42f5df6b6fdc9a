"""redis-py's three clients, and the little that a node does differently on each.

None of them retries. The node starts over after any failure, and a retried publish could arrive twice.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.cluster import ClusterNode, PipelineCommand, RedisCluster
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.asyncio.sentinel import Sentinel, SentinelConnectionPool
from redis.backoff import NoBackoff
from redis.exceptions import (
    AskError,
    AuthenticationError,
    ClusterError,
    ConnectionError,
    MovedError,
    RedisClusterException,
    RedisError,
    TimeoutError,
    TryAgainError,
)

from buzzroom.server.redis_address import RedisAddress

TIMEOUT_S = 1.5
MOST_AT_ONCE = 64
ASK_SENTINELS_EVERY_S = 0.25
_TIMEOUTS: dict[str, Any] = {"socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
_QUEUE: dict[str, Any] = {"max_connections": MOST_AT_ONCE, "timeout": 4 * TIMEOUT_S}
FAILURES = (RedisError, RedisClusterException, OSError)
_MOST_REDIRECTS = 16
_SLOT_MOVING_S = 0.05
_SPARE_KEYS = 5000
# Sentinels and primaries ping once a second, and a replica is given up after two.
_HEARD_WITHIN_MS = 1900

Command = tuple[Any, ...]


class Primary(NamedTuple):
    name: str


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


class Mailbox:
    """A list that stands in for a subscription, which a full Redis refuses. Others push, and this pops."""

    def __init__(self, redis: Any, key: str) -> None:
        self._redis, self._key = redis, key

    async def next(self, within_s: float) -> Heard | None:
        popped = await self._redis.blpop([self._key], within_s)
        return Heard(self._key, popped[1]) if popped else None

    async def aclose(self) -> None:
        pass


class SingleClient:
    PUBLISH = "PUBLISH"
    FAILS_OVER = False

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

    def primaries(self) -> list[Primary]:
        return [Primary("")]

    def primary_of(self, key: str) -> Primary:
        return self.primaries()[0]

    def key_on(self, primary: Primary) -> str:
        """A spare key that this primary holds."""
        return "buzzroom:probe"

    def is_partial(self, failure: BaseException) -> bool:
        """Whether other primaries may be well despite it."""
        return False

    async def info(self, primary: Primary, *sections: str) -> list[dict[str, Any]]:
        return [await self.redis.info(section) for section in sections]

    async def send(self, primary: Primary, commands: list[Command]) -> list[Any]:
        """In one round trip, on one connection. An error is returned as its command's answer."""
        pipeline = self.redis.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        return list(await pipeline.execute(raise_on_error=False))

    async def check_will_stay(self, primary: Primary) -> None:
        """Raises if its replicas may be silent because it is cut off, and one of them is to replace it."""

    async def follow(
        self,
        error: Exception,
        script: tuple[str, Command],
        write: Callable[[Primary, list[Command]], Awaitable[list[Any]]],
    ) -> Any:
        """If the error only says that the key has moved, writes it there. Returns the last answer."""
        return error

    async def close(self) -> None:
        await self.redis.aclose()


class _QueueingSentinelPool(SentinelConnectionPool, BlockingConnectionPool):  # type: ignore[misc]
    """Past its limit it waits for a connection, and does not fail."""


class SentinelClient(SingleClient):
    FAILS_OVER = True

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
        self._service = address.service
        self._primary: object = None

    async def start_afresh(self) -> None:
        self._primary = await self.redis.connection_pool.get_master_address()
        await super().start_afresh()

    def primaries(self) -> list[Primary]:
        return [Primary(str(self._primary))]

    async def check_will_stay(self, primary: Primary) -> None:
        for sentinel in self._sentinel.sentinels:
            with suppress(RedisError):
                state = (await sentinel.sentinel_masters()).get(self._service)
                if state is None:
                    continue
                is_ours = str((state["ip"], state["port"])) == primary.name
                is_heard = state["last-ok-ping-reply"] < _HEARD_WITHIN_MS
                if is_ours and is_heard and "failover_in_progress" not in state["flags"]:
                    return
        raise ConnectionError("neither a replica nor a Sentinel vouches for the primary")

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
        self.turns = asyncio.Semaphore(MOST_AT_ONCE)

    async def execute_command(self, *arguments: Any, **options: Any) -> Any:
        async with self.turns:
            return await super().execute_command(*arguments, **options)


class ClusterClient(SingleClient):
    PUBLISH = "SPUBLISH"
    FAILS_OVER = True

    def __init__(self, address: RedisAddress) -> None:
        seeds = [ClusterNode(host, port) for host, port in address.hosts]
        # By default redis-py forgets its seeds, and is lost for good once every address has changed.
        cluster = _QueueingCluster(startup_nodes=seeds, dynamic_startup_nodes=False, **_options(address))
        super().__init__(cluster, database=0)

    def subscription(self) -> Subscription:
        return Subscription(self.redis.pubsub(), is_sharded=True)

    async def start_afresh(self) -> None:
        await self.redis.initialize()
        for node in self.redis.get_nodes():
            await node.disconnect_free_connections()

    def primaries(self) -> list[Primary]:
        return [Primary(node.name) for node in self.redis.get_primaries()]

    def primary_of(self, key: str) -> Primary:
        return Primary(self.redis.get_node_from_key(key).name)

    def key_on(self, primary: Primary) -> str:
        keys = (f"buzzroom:probe:{number}" for number in range(_SPARE_KEYS))
        # A primary whose last slot has just moved away refuses any key.
        return next((key for key in keys if self.primary_of(key) == primary), "buzzroom:probe")

    def is_partial(self, failure: BaseException) -> bool:
        is_away = isinstance(failure, ConnectionError | TimeoutError | ClusterError | OSError)
        return is_away and not isinstance(failure, AuthenticationError)

    async def info(self, primary: Primary, *sections: str) -> list[dict[str, Any]]:
        return [await self.redis.info(section, target_nodes=self._node(primary)) for section in sections]

    async def send(self, primary: Primary, commands: list[Command]) -> list[Any]:
        # redis-py's own pipeline would resend a redirected write on another connection, with no `WAIT`.
        queued = [PipelineCommand(place, *command) for place, command in enumerate(commands)]
        async with self.redis.turns:
            await self._node(primary).execute_pipeline(queued)
        return [command.result for command in queued]

    async def follow(
        self,
        error: Exception,
        script: tuple[str, Command],
        write: Callable[[Primary, list[Command]], Awaitable[list[Any]]],
    ) -> Any:
        answer: Any = error
        key, command = script
        for _ in range(_MOST_REDIRECTS):
            if isinstance(answer, MovedError):
                await self.redis.nodes_manager.move_slot(answer)
                (answer,) = await write(self.primary_of(key), [command])
            elif isinstance(answer, AskError):
                _, answer = await write(self._importer(answer), [("ASKING",), command])
            elif isinstance(answer, TryAgainError):
                await asyncio.sleep(_SLOT_MOVING_S)
                (answer,) = await write(self.primary_of(key), [command])
            else:
                break
        return answer

    async def check_will_stay(self, primary: Primary) -> None:
        node = self._node(primary)
        seconds, micros = await self.redis.time(target_nodes=node)
        known = (await self.redis.execute_command("CLUSTER NODES", target_nodes=node)).values()
        voters = [each for each in known if "master" in each["flags"] and "myself" not in each["flags"]]
        since_ms = seconds * 1000 + micros // 1000 - _HEARD_WITHIN_MS
        if voters and not any(int(voter["last_pong_rcvd"]) > since_ms for voter in voters):
            raise ConnectionError(f"{primary.name} hears neither its replicas nor the other primaries")

    def _importer(self, redirect: AskError) -> Primary:
        """A primary that is importing its first slot is not on the map of slots yet."""
        nodes = self.redis.nodes_manager
        node = ClusterNode(redirect.host, redirect.port, **nodes.connection_kwargs)
        return Primary(nodes.nodes_cache.setdefault(node.name, node).name)

    def _node(self, primary: Primary) -> Any:
        if node := self.redis.get_node(node_name=primary.name):
            return node
        raise ConnectionError(f"{primary.name} has left the cluster")


def client_for(address: RedisAddress) -> SingleClient:
    if address.kind != "single":
        return ClusterClient(address) if address.kind == "cluster" else SentinelClient(address)
    pool = BlockingConnectionPool.from_url(address.url, retry=Retry(NoBackoff(), 0), **_TIMEOUTS | _QUEUE)
    return SingleClient(Redis.from_pool(pool), int(pool.connection_kwargs.get("db", 0)))


def _options(address: RedisAddress) -> dict[str, Any]:
    options: dict[str, Any] = {**_TIMEOUTS, "retry": Retry(NoBackoff(), 0), **parse_url(address.url)}
    options["ssl"] = options.pop("connection_class", None) is not None
    return options
