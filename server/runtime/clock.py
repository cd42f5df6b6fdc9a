"""The server's one source of time, which also notices when the server stood still or is too busy."""

import asyncio
import math
import time
from collections.abc import Callable

from buzzroom.engine.durations import MS, SECOND
from buzzroom.server.runtime import metrics

# Rooms whose timers fall in one slot run back to back and share a commit. Slots of 1 ms take a fifth more
# CPU, and slots of 16 ms save only 7% while they add 5 ms to every reveal.
SLOT_US = 8 * MS
BEAT_US = 50 * MS
STALL_US = 200 * MS
OVERLOAD_LAG_US = 25 * MS
OVERLOAD_CPU_SHARE = 0.85
# Overload is smoothed by time and not by the beat, since an overloaded loop has few beats.
_SMOOTHING_US = 2 * SECOND


class Clock:
    """Tests put a subclass here whose time moves only when they say so."""

    def __init__(self) -> None:
        self._slots: dict[int, dict[Callable[[], None], None]] = {}
        self.gathered: list[tuple[Callable[..., None], tuple[object, ...]]] = []
        """Calls that wait for the end of the slot, where they run before its timers."""
        self._beat_us: int | None = None
        self._stall_ended_us = -1
        self._lag_us = 0.0
        self.cpu_share = self._yielding_share = 0.0
        self.yielding_us = 0
        """Work since the last beat that was over budget. It gives way to others, so it is no overload."""

    def now_us(self) -> int:
        # On Windows, only this clock is fine enough for stamps.
        return time.perf_counter_ns() // 1000

    def call_at(self, at_us: int, callback: Callable[[], None]) -> None:
        """Calls back at the end of the slot that holds this time."""
        slot = at_us // SLOT_US + 1
        if slot not in self._slots:
            self._slots[slot] = {}
            self._ring_at(slot)
        self._slots[slot][callback] = None

    def gather(self, callback: Callable[..., None], *arguments: object) -> None:
        if not self.gathered:
            self.call_at(self.now_us(), self.run_gathered)
        self.gathered.append((callback, arguments))

    def run_gathered(self) -> None:
        calls, self.gathered = self.gathered, []
        for callback, arguments in calls:
            callback(*arguments)

    def forget(self, at_us: int, callback: Callable[[], None]) -> None:
        self._slots.get(at_us // SLOT_US + 1, {}).pop(callback, None)

    def _ring_at(self, slot: int) -> None:
        delay_s = (slot * SLOT_US - self.now_us() + MS // 2) / SECOND
        asyncio.get_running_loop().call_later(max(delay_s, 0), self._ring, slot)

    def _ring(self, slot: int) -> None:
        # uvloop counts whole milliseconds, and can fire early.
        if self.now_us() < slot * SLOT_US:
            self._ring_at(slot)
            return
        if self.gathered:
            self.run_gathered()
        for callback in self._slots.pop(slot):
            callback()

    def stalled_since(self, then_us: int, now_us: int) -> bool:
        # Sockets may be read before the watch gets its turn, so any caller can be the first to notice.
        if self._beat_us is not None and now_us - self._beat_us > BEAT_US + STALL_US:
            self._beat_us = self._stall_ended_us = now_us
            metrics.STALLS.inc()
        return self._stall_ended_us > then_us

    @property
    def overloaded(self) -> bool:
        return self._lag_us > OVERLOAD_LAG_US or self.cpu_share - self._yielding_share > OVERLOAD_CPU_SHARE

    async def watch(self) -> None:
        while True:
            self._beat_us = began_us = self.now_us()
            cpu_began_s = time.thread_time()
            await asyncio.sleep(BEAT_US / SECOND)
            now_us = self.now_us()
            self.stalled_since(began_us, now_us)
            lag_us = max(now_us - began_us - BEAT_US, 0)
            metrics.LOOP_LAG.observe(lag_us / SECOND)
            weight = 1 - math.exp((began_us - now_us) / _SMOOTHING_US)
            self._lag_us += weight * (min(lag_us, 2 * BEAT_US) - self._lag_us)
            cpu_share = (time.thread_time() - cpu_began_s) * SECOND / (now_us - began_us)
            self.cpu_share += weight * (cpu_share - self.cpu_share)
            yielding_share, self.yielding_us = min(self.yielding_us / (now_us - began_us), cpu_share), 0
            self._yielding_share += weight * (yielding_share - self._yielding_share)
