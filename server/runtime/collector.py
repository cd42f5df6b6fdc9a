"""Keeps the garbage collector's long pauses out of races.

A full collection walks every connection and room, and with thousands of them takes long enough to void
races. Both are built to be freed by reference counts alone, so full collections can wait for a quiet time.
Young collections are set off by growth, and a steady load replaces objects without growing. Left alone, they
would come seldom and each find thousands of rooms' worth, so they are run by the clock.
"""

import asyncio
import gc
from collections.abc import Callable

YOUNG_EVERY_S = 0.25
CHECK_EVERY_S = 60
QUIET_CONNECTIONS = 200
# A node that is never quiet still collects every six hours.
MOST_SKIPPED = 360
_NEVER = 2**31 - 1


async def tame_collector(connections: Callable[[], int]) -> None:
    gc.collect()
    gc.freeze()
    gc.set_threshold(2000, 4, _NEVER)
    skipped = 0
    while True:
        for _ in range(round(CHECK_EVERY_S / YOUNG_EVERY_S)):
            await asyncio.sleep(YOUNG_EVERY_S)
            gc.collect(1)
        skipped += 1
        if connections() <= QUIET_CONNECTIONS or skipped > MOST_SKIPPED:
            gc.collect()
            skipped = 0
