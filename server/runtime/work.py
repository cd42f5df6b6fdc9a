"""Shares the event loop out by the time that work takes.

Work within its budget runs at once. The rest waits in the slow lane, which serves each address in turn, one
job for each turn of the loop. The lane may take the whole core for a moment, so that a school behind one
address is served at once. Then it rests, and all who are in it together use only a part of the core.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from buzzroom.engine.durations import MS, SECOND
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.allowance import Allowance
from buzzroom.server.runtime.clock import Clock

log = logging.getLogger(__name__)

# A whole burst can run in one turn of the loop, so it is as short as the delay that others may notice.
BURST_US = 8 * MS
ADDRESS_SHARE = 0.1
LANE_SHARE, LANE_BURST_US = 0.5, 1000 * MS
# On a node that is this busy, the lane's work counts so many times, which leaves the others their share.
BUSY_CPU_SHARE, BUSY_WEIGHT = 0.75, 3
BYTES_PER_US = 100
LONG_JOB_US, REST_AFTER_LONG_JOB_US = 6 * MS, 10 * MS
SHORTEST_REST_US = 3 * MS
LONGEST_REST_US = 100 * MS


class Visitor(NamedTuple):
    address: str
    key: str | None = None
    unlimited: bool = False


def work_allowance(share: float, burst_us: int = BURST_US) -> Allowance:
    """So large a share of the core, in microseconds of work."""
    return Allowance(burst_us, round(burst_us / share))


class WorkBudget:
    def __init__(self, clock: Clock) -> None:
        self.charged_us = 0
        """All that has been charged, so that work inside other work is not paid for twice."""
        self._clock = clock
        self._allowances: dict[str, Allowance] = {}
        self._lane: dict[tuple[str, bool], deque[Callable[[], None]]] = {}
        self._has_jobs = asyncio.Event()
        self._lane_allowance = work_allowance(LANE_SHARE, LANE_BURST_US)

    def is_over(self, visitor: Visitor, now_us: int) -> bool:
        address, _, is_unlimited = visitor
        return not is_unlimited and address in self._allowances and self._allowances[address].is_spent(now_us)

    def charge(self, visitor: Visitor, cost_us: int, now_us: int) -> None:
        self.charged_us += cost_us
        if visitor.unlimited:
            return
        allowance = self._allowances.get(visitor.address)
        if allowance is None:
            allowance = self._allowances[visitor.address] = work_allowance(ADDRESS_SHARE)
        if allowance.charge(now_us, cost_us):
            self._clock.yielding_us += cost_us
            weight = BUSY_WEIGHT if self._clock.cpu_share > BUSY_CPU_SHARE else 1
            self._lane_allowance.charge(now_us, cost_us * weight)

    @contextmanager
    def metered(self, visitor: Visitor) -> Iterator[None]:
        """Charges for a stretch of work that awaits nothing."""
        began_us, charged_us = self._clock.now_us(), self.charged_us
        try:
            yield
        finally:
            now_us = self._clock.now_us()
            self.charge(visitor, max(now_us - began_us - (self.charged_us - charged_us), 0), now_us)

    def charge_for_bytes(self, visitor: Visitor, count: int) -> None:
        """For bytes that are moved by the kernel, a thread or a driver, where no stopwatch sees them."""
        self.charge(visitor, count // BYTES_PER_US, self._clock.now_us())

    def put_off(self, visitor: Visitor, job: Callable[[], None], is_room: bool = False) -> None:
        """A socket, a request or a room has one job here at most, and so the lane is bounded.

        An address's rooms take their turns apart from its other jobs, so those at the door hold up no game.
        """
        metrics.SLOWED.inc()
        self._lane.setdefault((visitor.address, is_room), deque()).append(job)
        self._has_jobs.set()

    async def turn(self, visitor: Visitor) -> None:
        """Returns at once, unless the visitor is over budget."""
        if self.is_over(visitor, self._clock.now_us()):
            has_come = asyncio.Event()
            self.put_off(visitor, has_come.set)
            await has_come.wait()

    async def run(self) -> None:
        while True:
            await self._has_jobs.wait()
            await self._rest()
            whose = next(iter(self._lane))
            jobs = self._lane.pop(whose)
            job = jobs.popleft()
            if jobs:
                self._lane[whose] = jobs
            if not self._lane:
                self._has_jobs.clear()
            began_us = self._clock.now_us()
            try:
                job()
            except Exception:
                log.exception("A job that had been put off failed")
            # It would otherwise keep its room or socket alive until the next job comes.
            del job
            # A move takes several turns of the loop, and must not meet a long job in each of them.
            is_long = self._clock.now_us() - began_us > LONG_JOB_US
            await asyncio.sleep(REST_AFTER_LONG_JOB_US / SECOND if is_long else 0)

    def forget_the_idle(self) -> None:
        now_us = self._clock.now_us()
        self._allowances = {key: kept for key, kept in self._allowances.items() if kept.full_at_us > now_us}

    async def _rest(self) -> None:
        if (rest_us := self._lane_allowance.debt_us(self._clock.now_us())) >= SHORTEST_REST_US:
            await asyncio.sleep(min(rest_us, LONGEST_REST_US) / SECOND)
