"""Keeps the garbage collector's long pauses out of races and measurements.

A full collection walks every connection and room, and with thousands of them takes long enough to void
races. Both are built to be freed by reference counts alone, so full collections can wait for a quiet time.
Young collections are set off by growth, and a steady load replaces objects without growing. Left alone, they
would come seldom and each find thousands of rooms' worth, so they are run by the clock.
"""

import asyncio
import gc
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

CHECK_EVERY_S = 60
_NEVER = 2**31 - 1


@asynccontextmanager
async def tamed_collector(
    young_every_s: float, full_within_s: float, is_quiet: Callable[[], bool] = lambda: False
) -> AsyncIterator[None]:
    """A full collection runs each minute that `is_quiet`, and otherwise once in `full_within_s`."""

    async def collect() -> None:
        waited_s = 0
        while True:
            for _ in range(round(CHECK_EVERY_S / young_every_s)):
                await asyncio.sleep(young_every_s)
                gc.collect(1)
            waited_s += CHECK_EVERY_S
            if is_quiet() or waited_s >= full_within_s:
                gc.collect()
                waited_s = 0

    thresholds = gc.get_threshold()
    gc.collect()
    gc.freeze()
    gc.set_threshold(2000, 4, _NEVER)
    collecting = asyncio.create_task(collect())
    try:
        yield
    finally:
        collecting.cancel()
        gc.unfreeze()
        gc.set_threshold(*thresholds)
