"""Redis primaries and replicas on the loopback, each reached through a proxy that can lag or be cut."""

import asyncio
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, Literal

from redis import RedisError
from redis.asyncio import Connection

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

# A killed Redis comes back on its ports, so they must be ones that no outgoing connection can take.
from support.server import free_port

PATIENCE_S = 90
SLOTS = 16384

Caller = Literal["node", "replica", "sentinel"]
EVERYONE: tuple[Caller, ...] = ("node", "replica", "sentinel")


async def until(condition: Callable[[], Awaitable[Any]]) -> None:
    async with asyncio.timeout(PATIENCE_S):
        while True:
            with suppress(OSError, RedisError):
                if await condition():
                    return
            await asyncio.sleep(0.05)


class Wire:
    """The network in front of one Redis. It tells its callers apart by what they first say."""

    def __init__(self, target_port: int) -> None:
        self.port, self.target_port = free_port(), target_port
        self._server: asyncio.Server | None = None
        self.lag_s = 0.0
        """How late a replica gets what the primary sends."""
        self.cut: set[Caller] = set()
        """These callers' packets are held up, with no sign, for as long as they are listed."""
        self._connections: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", self.port)

    async def close(self) -> None:
        """Whatever is still on its way is lost."""
        if self._server:
            self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections.add(task := asyncio.create_task(self._carry(reader, writer)))
        task.add_done_callback(self._connections.discard)

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        caller: Caller = "node"
        writers, loop = [writer], asyncio.get_running_loop()

        async def read(source: asyncio.StreamReader, queue: asyncio.Queue[tuple[float, bytes]]) -> None:
            nonlocal caller
            while data := await source.read(65536):
                if source is reader and caller == "node":
                    caller = (
                        "replica" if b"REPLCONF" in data else "sentinel" if b"sentinel-" in data else caller
                    )
                lag_s = self.lag_s if caller == "replica" and source is not reader else 0
                queue.put_nowait((loop.time() + lag_s, data))
            queue.put_nowait((0, b""))

        async def write(target: asyncio.StreamWriter, queue: asyncio.Queue[tuple[float, bytes]]) -> None:
            while True:
                due_s, data = await queue.get()
                while loop.time() < due_s or caller in self.cut:  # noqa: ASYNC110
                    await asyncio.sleep(0.005)
                if not data:
                    raise ConnectionResetError
                target.write(data)

        try:
            redis_reader, redis_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
            writers.append(redis_writer)
            async with asyncio.TaskGroup() as tasks:
                for source, target in ((reader, redis_writer), (redis_reader, writer)):
                    queue = asyncio.Queue[tuple[float, bytes]]()
                    tasks.create_task(read(source, queue))
                    tasks.create_task(write(target, queue))
        except* OSError:
            pass
        finally:
            for each in writers:
                each.close()


class Redis:
    """It writes nothing to disk, so what its replica lacks when it is killed is gone."""

    def __init__(self, stack: AsyncExitStack, program: str) -> None:
        self._program, self.port = program, free_port()
        self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.wire = Wire(self.port)
        self._process: asyncio.subprocess.Process | None = None
        stack.push_async_callback(self.kill)

    async def start(self, *settings: str, flags: tuple[str, ...] = ()) -> None:
        file = self._folder / "redis.conf"
        file.write_text("\n".join(["bind 127.0.0.1", f"port {self.port}", *settings, ""]))
        (self._folder / "dump.rdb").unlink(missing_ok=True)
        self._process = await asyncio.create_subprocess_exec(
            self._program, file, *flags, cwd=self._folder, stdout=subprocess.DEVNULL
        )
        await until(lambda: self.call("PING"))
        await self.wire.open()

    async def kill(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            await self.wire.close()
            await process.wait()
            self.wire.cut.clear()

    async def call(self, *command: object) -> Any:
        connection = Connection(host="127.0.0.1", port=self.port, decode_responses=True, protocol=2)
        try:
            await connection.send_command(*command)
            return await connection.read_response()
        finally:
            await connection.disconnect()

    async def is_primary(self) -> bool:
        return "role:master" in await self.call("INFO", "replication")

    async def has_copied(self) -> bool:
        return "master_link_status:up" in await self.call("INFO", "replication")


class Group:
    url: str
    pairs: list[tuple[Redis, Redis]]

    def __init__(self, stack: AsyncExitStack, program: str = "redis-server") -> None:
        self._stack, self._program = stack, program

    async def start(self) -> None:
        raise NotImplementedError

    async def bring_back(self, dead: Redis, heir: Redis) -> None:
        """Waits for the failover, and starts the dead primary again as a replica."""
        raise NotImplementedError

    async def roles(self, pair: int) -> tuple[Redis, Redis]:
        """The primary and its replica, once that has a whole copy."""
        one, other = self.pairs[pair]

        async def is_settled() -> bool:
            return await one.has_copied() != await other.has_copied()

        await until(is_settled)
        return (other, one) if await one.has_copied() else (one, other)

    def _new(self) -> Redis:
        return Redis(self._stack, self._program)


def _replicating(redis: Redis) -> list[str]:
    return ['save ""', "repl-diskless-sync-delay 0", f"replica-announce-port {redis.wire.port}"]


class BehindSentinel(Group):
    async def start(self) -> None:
        primary, replica, self.sentinel = self._new(), self._new(), self._new()
        self.pairs = [(primary, replica)]
        await primary.start(*_replicating(primary))
        await self._start_replica(replica, primary)
        watch = [f"monitor party 127.0.0.1 {primary.wire.port} 1", "down-after-milliseconds party 3000"]
        lines = (f"sentinel {line}" for line in [*watch, "failover-timeout party 3000"])
        await self.sentinel.start(*lines, flags=("--sentinel",))
        await self._until_sentinel_sees(replica)
        self.url = f"redis+sentinel://127.0.0.1:{self.sentinel.port}/party"

    async def bring_back(self, dead: Redis, heir: Redis) -> None:
        await until(heir.is_primary)
        await self._start_replica(dead, heir)
        await self._until_sentinel_sees(dead)

    async def _start_replica(self, replica: Redis, primary: Redis) -> None:
        await replica.start(*_replicating(replica), f"replicaof 127.0.0.1 {primary.wire.port}")
        await until(replica.has_copied)

    async def _until_sentinel_sees(self, replica: Redis) -> None:
        async def is_seen() -> bool:
            wanted = {"port": str(replica.wire.port), "flags": "slave", "master-link-status": "ok"}
            listed = await self.sentinel.call("SENTINEL", "REPLICAS", "party")
            return any(wanted.items() <= set(zip(each[::2], each[1::2], strict=True)) for each in listed)

        await until(is_seen)


class InACluster(Group):
    """Three primaries with a replica each. The cluster's own bus does not go through the wires."""

    async def start(self) -> None:
        self.pairs = [(self._new(), self._new()) for _ in range(3)]
        self._buses = {redis: free_port() for pair in self.pairs for redis in pair}
        await asyncio.gather(*map(self._start, self._buses))
        for epoch, redis in enumerate(self._buses, 1):
            await redis.call("CLUSTER", "SET-CONFIG-EPOCH", epoch)
        for place, (primary, _) in enumerate(self.pairs):
            await primary.call("CLUSTER", "ADDSLOTSRANGE", SLOTS * place // 3, SLOTS * (place + 1) // 3 - 1)
        for redis in self._buses:
            for other, bus in self._buses.items():
                if redis.port < other.port:
                    await redis.call("CLUSTER", "MEET", "127.0.0.1", other.wire.port, bus)
        await self._until_settled(replicas=0)
        for primary, replica in self.pairs:
            await replica.call("CLUSTER", "REPLICATE", await primary.call("CLUSTER", "MYID"))
        await self._until_settled(replicas=3)
        for _, replica in self.pairs:
            await until(replica.has_copied)
        seeds = ",".join(f"127.0.0.1:{primary.wire.port}" for primary, _ in self.pairs)
        self.url = f"redis+cluster://{seeds}"

    async def bring_back(self, dead: Redis, heir: Redis) -> None:
        await until(heir.is_primary)
        await self._start(dead)
        await until(dead.has_copied)
        await self._until_settled(replicas=3)

    async def _start(self, redis: Redis) -> None:
        ports = [f"port {self._buses[redis]}", f"announce-port {redis.wire.port}"]
        rules = ["node-timeout 2000", "replica-validity-factor 0", "require-full-coverage no"]
        settings = ["enabled yes", "allow-replica-migration no", f"announce-bus-{ports[0]}", *ports, *rules]
        await redis.start(*_replicating(redis), *(f"cluster-{setting}" for setting in settings))

    async def _until_settled(self, replicas: int) -> None:
        async def is_settled() -> bool:
            for redis in self._buses:
                nodes, info = await redis.call("CLUSTER", "NODES"), await redis.call("CLUSTER", "INFO")
                is_whole = nodes.count(" connected") == len(self._buses) and nodes.count("slave") == replicas
                if not is_whole or "fail" in nodes or "handshake" in nodes or "cluster_state:ok" not in info:
                    return False
            return True

        await until(is_settled)
