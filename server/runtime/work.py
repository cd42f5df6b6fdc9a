"""Shares the event loop out by the time that work takes.

Work within its budget runs at once. The rest waits in the slow lane, which serves each address in turn, one
job for each turn of the loop, and rests so that all who are in it together use only a part of the core.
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
LANE_SHARE = 0.25
BUSY_LANE_SHARE = 0.1
BUSY_CPU_SHARE = 0.7
BYTES_PER_US = 100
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
        self._lane: dict[str, deque[Callable[[], None]]] = {}
        self._has_jobs = asyncio.Event()
        self._rest_until_us = 0

    def is_over(self, visitor: Visitor, now_us: int) -> bool:
        allowance = None if visitor.unlimited else self._allowances.get(visitor.address)
        return allowance is not None and allowance.is_spent(now_us)

    def charge(self, visitor: Visitor, cost_us: int, now_us: int, is_over: bool = False) -> None:
        """`is_over` says that the work was over some other budget, such as its room's."""
        self.charged_us += cost_us
        if visitor.unlimited:
            return
        allowance = self._allowances.get(visitor.address)
        if allowance is None:
            allowance = self._allowances[visitor.address] = work_allowance(ADDRESS_SHARE)
        if is_over or allowance.is_spent(now_us):
            share = BUSY_LANE_SHARE if self._clock.cpu_share > BUSY_CPU_SHARE else LANE_SHARE
            until_us = max(self._rest_until_us, now_us - cost_us) + round(cost_us / share)
            self._rest_until_us = min(until_us, now_us + LONGEST_REST_US)
        allowance.charge(now_us, cost_us)

    @contextmanager
    def metered(self, visitor: Visitor) -> Iterator[None]:
        """Charges for a stretch of work that awaits nothing."""
        began_us, charged_us = self._clock.now_us(), self.charged_us
        try:
            yield
        finally:
            self.charge_since(visitor, began_us, charged_us)

    def charge_since(self, visitor: Visitor, began_us: int, charged_us: int) -> None:
        """Charges for the time since `began_us`, less what was charged since `self.charged_us` was read."""
        now_us = self._clock.now_us()
        self.charge(visitor, max(now_us - began_us - (self.charged_us - charged_us), 0), now_us)

    def charge_for_bytes(self, visitor: Visitor, count: int) -> None:
        """For bytes that are moved by the kernel, a thread or a driver, where no stopwatch sees them."""
        self.charge(visitor, count // BYTES_PER_US, self._clock.now_us())

    def put_off(self, visitor: Visitor, job: Callable[[], None]) -> None:
        """A socket, a request or a room's timer has one job here at most, and so the lane is bounded."""
        metrics.SLOWED.inc()
        self._lane.setdefault(visitor.address, deque()).append(job)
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
            address = next(iter(self._lane))
            jobs = self._lane.pop(address)
            job = jobs.popleft()
            if jobs:
                self._lane[address] = jobs
            if not self._lane:
                self._has_jobs.clear()
            try:
                job()
            except Exception:
                log.exception("A job that had been put off failed")
            await asyncio.sleep(0)

    def forget_the_idle(self) -> None:
        now_us = self._clock.now_us()
        self._allowances = {key: kept for key, kept in self._allowances.items() if kept.full_at_us > now_us}

    async def _rest(self) -> None:
        until_us = self._rest_until_us
        if (rest_us := until_us - self._clock.now_us()) >= SHORTEST_REST_US:
            await asyncio.sleep(rest_us / SECOND)
            # What was charged meanwhile is rested for after the next job, so the lane never stands still.
            self._rest_until_us += self._clock.now_us() - until_us
