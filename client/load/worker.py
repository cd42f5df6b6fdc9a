"""One process's share of the load: opens its rooms, keeps them going, and hands on a tally each second."""

import asyncio
import gc
import random
import time
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from itertools import count
from typing import Any

from buzzroom.client.clock import now_us
from buzzroom.client.load.room import PlayedTable
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.schedule import ScheduledTable
from buzzroom.client.load.switchboard import Switchboard
from buzzroom.client.load.table import Table
from buzzroom.client.load.tally import Ending, Recorder, Stage, Tally
from buzzroom.client.load.watchdog import until_server_is_gone
from buzzroom.client.refused import Refused
from buzzroom.engine.durations import SECOND

OPENING_AT_ONCE = 25
DRAIN_S = 10
STEPS_A_SECOND = 10
POLL_S = 0.05


class Worker:
    def __init__(
        self, scenario: Scenario, index: int, board: Switchboard, emit: Callable[[Tally], None]
    ) -> None:
        self._scenario, self._index, self._board, self._emit = scenario, index, board, emit
        self._recorder = Recorder()
        self._tables: set[Table] = set()
        self._numbers = count(index, board.workers)
        self._door = asyncio.Semaphore(OPENING_AT_ONCE)
        self._wanted: list[asyncio.Event] = []
        """One for each room that there should be. Setting it closes that room."""
        self._keepers: set[asyncio.Task[None]] = set()
        self._mark = time.perf_counter(), time.process_time()
        self._stage: Stage = "ramp"
        self._step = 0
        self._ending: Ending = "finished"

    async def run(self) -> None:
        """The first worker raises `Refused` or `ConnectionError` if it cannot open its first room."""
        watchdog = asyncio.create_task(self._watch_server())
        try:
            if not await _done_before(self._play(), lambda: self._board.is_stopping):
                self._cut_short()
        except BaseException:
            self._board.stop()
            raise
        finally:
            await _done_before(self._clean_up(), lambda: self._board.is_abandoned)
            await _cancel([watchdog])
        await asyncio.gather(*(table.close(at_once=True) for table in self._tables))
        self._recorder.tally.rooms_left += sum(table.is_left_behind for table in self._tables)
        self._recorder.tally.ending, self._stage = self._ending, "drain"
        self._report()

    async def _watch_server(self) -> None:
        await until_server_is_gone(self._scenario, self._recorder)
        self._ending = "server_gone"
        self._board.abandon()

    async def _play(self) -> None:
        ramp = asyncio.create_task(self._ramp())
        try:
            while not (await asyncio.wait([ramp], timeout=1))[0]:
                self._report()
            ramp.result()
        finally:
            await _cancel([ramp])
        self._report()
        self._stage = "steady"
        await self._hold()
        self._stage = "drain"
        await self._stop_keepers()
        await _drain(*self._tables)

    async def _ramp(self) -> None:
        """Opens the rooms that measuring starts with, and waits until the other workers have too."""
        scenario = self._scenario
        numbers = self._share_of(scenario.step_at(1 / STEPS_A_SECOND)[1])
        tables: list[Table | None] = []
        if self._index == 0:
            # One room is tried first, so that a wrong address or key ends the run with one clear message.
            tables.append(first := await self._open())
            if not numbers:
                await self._close(first)
                tables.clear()
        gap_s = 0 if scenario.steps else scenario.ramp_s / scenario.rooms
        tables += await asyncio.gather(*(self._try_open(number * gap_s) for number in numbers if number))
        for table in tables:
            self._keep(table, is_new=False)
        if not (scenario.turnover_s or scenario.steps):
            gc.freeze()
        self._board.note_ready(self._index)
        await _until(lambda: self._board.all_ready)

    async def _hold(self) -> None:
        scenario, start_s = self._scenario, time.perf_counter()
        each_second = STEPS_A_SECOND if scenario.steps else 1
        for tick in range(1, scenario.seconds * each_second + 1):
            self._step, rooms = scenario.step_at(tick / each_second)
            ours = len(self._share_of(rooms))
            while len(self._wanted) < ours:
                self._keep(None, is_new=True)
            while len(self._wanted) > ours:
                self._wanted.pop().set()
            await asyncio.sleep(start_s + tick / each_second - time.perf_counter())
            if tick % each_second == 0:
                self._report()

    def _share_of(self, rooms: int) -> range:
        """The numbers of this worker's rooms. The workers' shares add up to exactly the whole."""
        return range(self._index, rooms, self._board.workers)

    def _cut_short(self) -> None:
        if self._stage != "drain":
            self._report()
        # An action that was only just sent is not the server's fault, unless the server is what has gone.
        patience_us = 0 if self._ending == "server_gone" else DRAIN_S * SECOND
        for table in self._tables:
            table.rest()
            table.give_up(sent_by_us=now_us() - patience_us)

    async def _clean_up(self) -> None:
        await self._stop_keepers()
        # All sockets go first, so that no room plays on unmeasured while others are deleted.
        await asyncio.gather(*(table.close() for table in self._tables))
        await asyncio.gather(*map(self._close, list(self._tables)))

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
        await _cancel(keepers)

    async def _open(self) -> Table:
        async with self._door:
            scenario, has_tv = self._scenario, self._scenario.has_tv(next(self._numbers))
            table = (
                PlayedTable(scenario, self._recorder, scenario.file, has_tv)
                if scenario.file
                else ScheduledTable(scenario, self._recorder, has_tv)
            )
            self._tables.add(table)
            try:
                await table.open()
            except (Refused, ConnectionError):
                await table.close()
                await table.delete()
                self._tables.discard(table)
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

    def _report(self) -> None:
        tally, (then_s, then_cpu_s) = self._recorder.take(), self._mark
        self._mark = now_s, cpu_s = time.perf_counter(), time.process_time()
        tally.stage, tally.step = self._stage, self._step
        tally.elapsed_s, tally.cpu_s = now_s - then_s, cpu_s - then_cpu_s
        tally.connections = sum(table.connections for table in self._tables)
        self._emit(tally)


async def _drain(*tables: Table) -> None:
    """Stops play, and gives the actions under way time to land."""
    for table in tables:
        table.rest()
    deadline = time.perf_counter() + DRAIN_S
    await _until(lambda: not any(table.is_waiting for table in tables) or time.perf_counter() > deadline)


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():  # noqa: ASYNC110 - other processes and signal handlers cannot set an event
        await asyncio.sleep(POLL_S)


async def _done_before(work: Coroutine[Any, Any, None], must_stop: Callable[[], bool]) -> bool:
    task = asyncio.create_task(work)
    try:
        while not (task.done() or must_stop()):
            await asyncio.wait([task], timeout=POLL_S)
        return task.done()
    finally:
        await _cancel([task])


async def _cancel(tasks: Iterable[asyncio.Task[None]]) -> None:
    """Waits for them to end, and raises what any of them failed with."""
    tasks = list(tasks)
    for task in tasks:
        task.cancel()
    for outcome in await asyncio.gather(*tasks, return_exceptions=True):
        if isinstance(outcome, Exception):
            raise outcome
