"""The client's own clock, in microseconds, and an alarm on it that never rings early."""

import asyncio
import time
from collections.abc import Callable

from buzzroom.engine.durations import MS, SECOND


def now_us() -> int:
    return time.perf_counter_ns() // 1000


class Alarm:
    """Event loops count in whole milliseconds and may wake too soon, so it checks the time again."""

    __slots__ = ("_at_us", "_handle", "_ring")

    def __init__(self, at_us: int, ring: Callable[[], object]) -> None:
        self._at_us, self._ring = at_us, ring
        self._handle = asyncio.get_running_loop().call_later(max(at_us - now_us(), 0) / SECOND, self._wake)

    def cancel(self) -> None:
        self._handle.cancel()

    def _wake(self) -> None:
        left_us = self._at_us - now_us()
        if left_us > 0:
            self._handle = asyncio.get_running_loop().call_later(max(left_us, MS) / SECOND, self._wake)
        else:
            self._ring()
