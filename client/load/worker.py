"""One process's share of the load: opens its rooms, keeps them going, and hands on a tally each second."""

import asyncio
import gc
import random
import time
from collections.abc import Callable

from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.table import Table
from buzzroom.client.load.tally import Recorder, Stage, Tally
from buzzroom.client.refused import Refused

OPENING_AT_ONCE = 25
DRAIN_S = 10


class Worker:
    def __init__(self, scenario: Scenario, rooms: int, emit: Callable[[Tally], None]) -> None:
        self._scenario, self._rooms, self._emit = scenario, rooms, emit
        self._recorder = Recorder()
        self._tables: set[Table] = set()
        self._door = asyncio.Semaphore(OPENING_AT_ONCE)
        self._mark = time.perf_counter(), time.process_time()

    async def run(self) -> None:
        """Raises `Refused` or `ConnectionError` if not even one room can be opened."""
        scenario, turnovers = self._scenario, []
        try:
            await self._open()
            gap_s = scenario.ramp_s / self._rooms
            ramp = asyncio.gather(*(self._try_open(index * gap_s) for index in range(1, self._rooms)))
            while not (await asyncio.wait([ramp], timeout=1))[0]:
                self._report("ramp")
            ramp.result()
            if scenario.turnover_s:
                turnovers = [
                    asyncio.create_task(self._turn_over(t, scenario.turnover_s)) for t in self._tables
                ]
            else:
                gc.freeze()
            self._report("ramp")
            start = time.perf_counter()
            for second in range(1, scenario.seconds + 1):
                await asyncio.sleep(start + second - time.perf_counter())
                self._report("steady")
            for turnover in turnovers:
                turnover.cancel()
            await _drain(*self._tables)
        finally:
            await asyncio.gather(*(table.close() for table in self._tables))
        self._report("drain")

    async def _open(self) -> Table:
        table = Table(self._scenario, self._recorder)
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

    async def _turn_over(self, table: Table | None, life_s: float) -> None:
        await asyncio.sleep(random.uniform(0, life_s))
        while True:
            if table:
                await _drain(table)
                await self._close(table)
            table = await self._try_open()
            await asyncio.sleep(life_s)

    def _report(self, stage: Stage) -> None:
        tally, (then_s, then_cpu_s) = self._recorder.take(), self._mark
        self._mark = now_s, cpu_s = time.perf_counter(), time.process_time()
        tally.stage, tally.elapsed_s, tally.cpu_s = stage, now_s - then_s, cpu_s - then_cpu_s
        tally.connections = sum(table.connections for table in self._tables)
        self._emit(tally)


async def _drain(*tables: Table) -> None:
    """Stops play, and gives the actions under way time to land."""
    for table in tables:
        table.rest()
    deadline = time.perf_counter() + DRAIN_S
    while any(table.is_waiting for table in tables) and time.perf_counter() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
