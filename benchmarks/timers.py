"""Prints the resolution of this Python's clock, and how late the server's timers ring, as JSON."""

import asyncio
import json
import platform
import random
import sys
from itertools import pairwise

from buzzroom.engine.durations import MS
from buzzroom.process import event_loop
from buzzroom.server.runtime.clock import SLOT_US, Clock


async def measure(timers: int) -> dict[str, object]:
    clock, luck, late_us = Clock(), random.Random(1), []
    readings_us = [clock.now_us() for _ in range(200_000)]
    for _ in range(timers):
        rang, at_us = asyncio.Event(), clock.now_us() + luck.randrange(20 * MS)
        clock.call_at(at_us, rang.set)
        await rang.wait()
        late_us.append(clock.now_us() - (at_us // SLOT_US + 1) * SLOT_US)
    late_us.sort()
    return {
        "python": platform.python_version(),
        "clock_step_us": min(after - before for before, after in pairwise(readings_us) if after > before),
        "timer_late_p50_ms": late_us[timers // 2] / MS,
        "timer_late_p99_ms": late_us[timers * 99 // 100] / MS,
    }


if __name__ == "__main__":
    print(json.dumps(event_loop.run(measure(int(sys.argv[1])))))
