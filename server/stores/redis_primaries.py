"""Writes that a failover cannot take back, and what a node knows of each Redis primary.

Redis answers a write before its replicas have it. `WAIT` answers once one has, so it follows each batch of
writes on the same connection, and in the same round trip.
"""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Any

from buzzroom.server.runtime import metrics
from buzzroom.server.stores.redis_clients import FAILURES, Command, Primary, SingleClient

WATCH_EVERY_S = 0.5
# At `maxmemory`, Redis lets a script run to its end if its first write takes no memory. Play needs little,
# so its scripts begin with this one, which changes nothing.
EVEN_IF_FULL = "redis.pcall('RENAMENX', KEYS[1], KEYS[1])"
PROBE = "redis.call('SET', KEYS[1], 1) redis.call('DEL', KEYS[1])"
EVICTION_ADVICE = "Set its maxmemory-policy to noeviction."
_WAIT: Command = ("WAIT", 1, 1000)
# Two seconds in all, in halves that each fit a socket's timeout. The second is free if the first succeeds.
_PATIENCE = [_WAIT, _WAIT]


class Primaries:
    def __init__(self, client: SingleClient) -> None:
        self._client = client
        self._memories: dict[str, dict[str, Any]] = {}
        self._has_replica: dict[str, bool] = {}
        """Whether a replica answers, so that writes wait for it."""
        self._had_replica = False
        self._down: dict[str, Exception] = {}
        metrics.NO_SPARE_COPY.set_function(lambda: self.lacks_spare_copy)
        metrics.PRIMARIES_DOWN.set_function(lambda: len(self._down))

    @property
    def memories(self) -> list[dict[str, Any]]:
        """`INFO memory` of each, as it was at the last look."""
        return list(self._memories.values())

    @property
    def evicts(self) -> bool:
        return any(memory.get("maxmemory_policy", "noeviction") != "noeviction" for memory in self.memories)

    @property
    def lacks_spare_copy(self) -> bool:
        """A lone Redis that never had a replica lacks nothing that its operator expects."""
        return (self._had_replica or self._client.FAILS_OVER) and not all(self._has_replica.values())

    @property
    def warnings(self) -> list[str]:
        no_copy = "There is no spare copy: no replica answers, so a failover now could lose moves."
        warnings = {
            f"The Redis primary {', '.join(self._down)} is down, so its rooms are paused.": self._down,
            f"{no_copy} Check the replicas of Redis.": self.lacks_spare_copy,
            f"Redis may evict rooms when it fills. {EVICTION_ADVICE}": self.evicts,
        }
        return [warning for warning, holds in warnings.items() if holds]

    def check_is_up(self, key: str) -> None:
        """Spares everyone a timeout on a primary that is known to be down."""
        if self._down and (error := self._down.get(self._client.primary_of(key).name)):
            raise type(error)(*error.args)

    async def write(self, scripts: list[tuple[str, Command]]) -> list[Any]:
        """Runs each script on the primary of its key. Returns each one's answer, or its error."""
        batches: dict[Primary, list[int]] = defaultdict(list)
        for place, (key, _) in enumerate(scripts):
            batches[self._client.primary_of(key)].append(place)
        answers: list[Any] = [None] * len(scripts)

        async def send(primary: Primary, places: list[int]) -> None:
            batch = await self._write_to(primary, [scripts[place][1] for place in places])
            for place, answer in zip(places, batch, strict=True):
                if isinstance(answer, Exception):
                    answer = await self._client.follow(answer, scripts[place], self._write_to)
                answers[place] = answer

        await asyncio.gather(*(send(*batch) for batch in batches.items()))
        return answers

    async def look(self) -> None:
        """Raises only if no primary answers."""
        primaries = self._client.primaries()
        for known in (self._memories, self._has_replica, self._down):
            for name in known.keys() - {primary.name for primary in primaries}:
                del known[name]
        asked = [each for each in primaries if each.name not in self._down] or primaries
        await asyncio.gather(*map(self._look_at, asked))
        if all(primary.name in self._down for primary in primaries):
            raise self._down[primaries[0].name]

    async def keep_watching(self) -> None:
        """Finds out when a replica stops answering an idle primary, and when anything comes back."""
        while True:
            await asyncio.gather(*map(self._watch, self._client.primaries()))
            await asyncio.sleep(WATCH_EVERY_S)

    async def _write_to(self, primary: Primary, commands: list[Command]) -> list[Any]:
        if primary.name not in self._has_replica:
            await self._look_at(primary)
        if error := self._down.get(primary.name):
            return [error] * len(commands)
        try:
            return await self._send(primary, commands, _PATIENCE if self._has_replica[primary.name] else [])
        except FAILURES as failure:
            return [failure] * len(commands)

    async def _send(self, primary: Primary, commands: list[Command], waits: list[Command]) -> list[Any]:
        answers = await self._client.send(primary, [*commands, *waits])
        if waits:
            if isinstance(replicas := answers[-1], Exception):
                raise replicas
            if not replicas and self._has_replica.get(primary.name):
                await self._client.check_will_stay(primary)
            # `WAIT` has nothing to wait for after a write that failed.
            if not (replicas and isinstance(answers[len(commands) - 1], Exception)):
                self._has_replica[primary.name] = bool(replicas)
                self._had_replica |= bool(replicas)
        return answers[: len(commands)]

    async def _look_at(self, primary: Primary) -> None:
        try:
            memory, replication = await self._client.info(primary, "memory", "replication")
        except FAILURES as failure:
            if not self._client.is_partial(failure):
                raise
            self._down[primary.name] = failure
            return
        self._down.pop(primary.name, None)
        self._memories[primary.name] = memory | {"replicas": replication.get("connected_slaves", 0)}
        # After this, only an answer to `WAIT` counts. A replica can be online and yet far behind.
        replicas = (each for each in replication.values() if isinstance(each, dict))
        is_online = any(replica.get("state") == "online" for replica in replicas)
        self._had_replica |= self._has_replica.setdefault(primary.name, is_online)

    async def _watch(self, primary: Primary) -> None:
        if primary.name in self._down:
            await self._look_at(primary)
        elif self._has_replica.get(primary.name) or self._memories.get(primary.name, {}).get("replicas"):
            probe = ("EVAL", f"{EVEN_IF_FULL} {PROBE}", 1, self._client.key_on(primary))
            # A replica must be quicker to be counted on again than to be given up, or play would stutter.
            waits = _PATIENCE if self._has_replica.get(primary.name) else [_WAIT]
            with suppress(*FAILURES):
                await self._send(primary, [probe], waits)
