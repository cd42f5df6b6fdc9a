"""One process's share of the load: opens its rooms, keeps them going, and hands on a tally each second."""

import asyncio
import gc
import math
import random
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from buzzroom.client.load.room import PlayedTable
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.schedule import ScheduledTable
from buzzroom.client.load.table import Table
from buzzroom.client.load.tally import Recorder, Stage, Tally
from buzzroom.client.refused import Refused

OPENING_AT_ONCE = 25
DRAIN_S = 10
STEPS_A_SECOND = 10


class Worker:
    def __init__(self, scenario: Scenario, rooms: int, emit: Callable[[Tally], None]) -> None:
        self._scenario, self._rooms, self._emit = scenario, rooms, emit
        self._recorder = Recorder()
        self._tables: set[Table] = set()
        self._numbers = count()
        self._door = asyncio.Semaphore(OPENING_AT_ONCE)
        self._wanted: list[asyncio.Event] = []
        """One for each room that there should be. Setting it closes that room."""
        self._keepers: set[asyncio.Task[None]] = set()
        self._mark = time.perf_counter(), time.process_time()

    async def run(self) -> None:
        """Raises `Refused` or `ConnectionError` if not even one room can be opened."""
        try:
            tables = [await self._open(), *([] if self._scenario.steps else await self._ramp())]
            for table in tables:
                self._keep(table, is_new=False)
            del tables
            if not (self._scenario.turnover_s or self._scenario.steps):
                gc.freeze()
            self._report("ramp")
            await self._hold()
            await self._stop_keepers()
            await _drain(*self._tables)
        finally:
            await self._stop_keepers()
            # All sockets go first, so that no room plays on unmeasured while others are deleted.
            await asyncio.gather(*(table.close() for table in self._tables))
            await asyncio.gather(*map(self._close, list(self._tables)))
        self._report("drain")

    async def _ramp(self) -> list[Table | None]:
        gap_s = self._scenario.ramp_s / self._rooms
        ramp = asyncio.gather(*(self._try_open(index * gap_s) for index in range(1, self._rooms)))
        try:
            while not (await asyncio.wait([ramp], timeout=1))[0]:
                self._report("ramp")
            return ramp.result()
        finally:
            ramp.cancel()
            with suppress(asyncio.CancelledError):
                await ramp

    async def _hold(self) -> None:
        scenario, start_s = self._scenario, time.perf_counter()
        each_second = STEPS_A_SECOND if scenario.steps else 1
        for tick in range(1, scenario.seconds * each_second + 1):
            step, rooms = scenario.step_at(tick / each_second)
            ours = math.ceil(rooms * self._rooms / scenario.rooms)
            while len(self._wanted) < ours:
                self._keep(None, is_new=True)
            while len(self._wanted) > ours:
                self._wanted.pop().set()
            await asyncio.sleep(start_s + tick / each_second - time.perf_counter())
            if tick % each_second == 0:
                self._report("steady", step)

    def _keep(self, table: Table | None, is_new: bool) -> None:
        self._wanted.append(asyncio.Event())
        self._keepers.add(asyncio.create_task(self._keep_room(table, is_new, self._wanted[-1])))

    async def _keep_room(self, table: Table | None, is_new: bool, unwanted: asyncio.Event) -> None:
        turnover_s = self._scenario.turnover_s
        life_s = turnover_s and random.uniform(0, turnover_s)
        while not unwanted.is_set():
            if is_new:
                table = await self._try_open()
            with suppress(TimeoutError):
                async with asyncio.timeout(life_s):
                    await unwanted.wait()
            if table:
                await _drain(table)
                await self._close(table)
            table, is_new, life_s = None, True, turnover_s
        if table:
            await self._close(table)

    async def _stop_keepers(self) -> None:
        keepers, self._keepers = self._keepers, set()
        for keeper in keepers:
            keeper.cancel()
        for outcome in await asyncio.gather(*keepers, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    async def _open(self) -> Table:
        scenario, has_tv = self._scenario, self._scenario.has_tv(next(self._numbers))
        table = (
            PlayedTable(scenario, self._recorder, scenario.file, has_tv)
            if scenario.file
            else ScheduledTable(scenario, self._recorder, has_tv)
        )
        self._tables.add(table)
        try:
            async with self._door:
                await table.open()
        except (Refused, ConnectionError):
            await self._close(table)
            raise
        self._recorder.tally.counts["rooms"] += 1
        return table

    async def _close(self, table: Table) -> None:
        await table.close()
        async with self._door:
            await table.delete()
        self._tables.discard(table)

    async def _try_open(self, delay_s: float = 0) -> Table | None:
        await asyncio.sleep(delay_s)
        try:
            return await self._open()
        except Refused as refusal:
            self._recorder.tally.error(refusal.code, refusal.message)
        except ConnectionError as error:
            self._recorder.tally.error("unreachable", str(error))
        return None

    def _report(self, stage: Stage, step: int = 0) -> None:
        tally, (then_s, then_cpu_s) = self._recorder.take(), self._mark
        self._mark = now_s, cpu_s = time.perf_counter(), time.process_time()
        tally.stage, tally.step, tally.elapsed_s, tally.cpu_s = (
            stage,
            step,
            now_s - then_s,
            cpu_s - then_cpu_s,
        )
        tally.connections = sum(table.connections for table in self._tables)
        self._emit(tally)


async def _drain(*tables: Table) -> None:
    """Stops play, and gives the actions under way time to land."""
    for table in tables:
        table.rest()
    deadline = time.perf_counter() + DRAIN_S
    while any(table.is_waiting for table in tables) and time.perf_counter() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
