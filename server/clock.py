"""The server's one source of time, which also notices when the server stood still or is too busy."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

from buzzroom.engine.durations import MS, SECOND
from buzzroom.server import metrics

BEAT_US = 50 * MS
STALL_US = 200 * MS
OVERLOAD_LAG_US = 25 * MS
OVERLOAD_CPU_SHARE = 0.85
# About two seconds of beats count towards overload.
_SMOOTHING = 0.025


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """Tests put a subclass here whose time moves only when they say so."""

    def __init__(self) -> None:
        self._beat_us: int | None = None
        self._stall_ended_us = -1
        self._lag_us = 0.0
        self._cpu_share = 0.0

    def now_us(self) -> int:
        # On Windows, only this clock is fine enough for stamps.
        return time.perf_counter_ns() // 1000

    def call_later(self, delay_us: int, callback: Callable[[], None]) -> Timer:
        """uvloop counts whole milliseconds and can fire early, so the callback must check the time."""
        return asyncio.get_running_loop().call_later((delay_us // MS + 1) * MS / SECOND, callback)

    def stalled_since(self, then_us: int, now_us: int) -> bool:
        # Sockets may be read before the watch gets its turn, so any caller can be the first to notice.
        if self._beat_us is not None and now_us - self._beat_us > BEAT_US + STALL_US:
            self._beat_us = self._stall_ended_us = now_us
            metrics.STALLS.inc()
        return self._stall_ended_us > then_us

    @property
    def overloaded(self) -> bool:
        return self._lag_us > OVERLOAD_LAG_US or self._cpu_share > OVERLOAD_CPU_SHARE

    async def watch(self) -> None:
        while True:
            self._beat_us = began_us = self.now_us()
            cpu_began_s = time.thread_time()
            await asyncio.sleep(BEAT_US / SECOND)
            now_us = self.now_us()
            self.stalled_since(began_us, now_us)
            lag_us = max(now_us - began_us - BEAT_US, 0)
            metrics.LOOP_LAG.observe(lag_us / SECOND)
            self._lag_us += _SMOOTHING * (min(lag_us, 2 * BEAT_US) - self._lag_us)
            cpu_share = (time.thread_time() - cpu_began_s) * SECOND / (now_us - began_us)
            self._cpu_share += _SMOOTHING * (cpu_share - self._cpu_share)
