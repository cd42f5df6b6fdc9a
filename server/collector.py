"""Keeps the garbage collector's long pauses out of races.

A full collection walks every connection and room, and with thousands of them takes long enough to void
races. Both are built to be freed by reference counts alone, so full collections can wait for a quiet time.
"""

import asyncio
import gc
from collections.abc import Callable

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
        await asyncio.sleep(CHECK_EVERY_S)
        skipped += 1
        if connections() <= QUIET_CONNECTIONS or skipped > MOST_SKIPPED:
            gc.collect()
            skipped = 0
