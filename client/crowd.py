"""Prepares a process to hold thousands of sockets and still keep time."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import TypeVar

MOST_FILES = 1_048_576
COLLECT_EVERY_S = 0.1

T = TypeVar("T")


def raise_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS calls its hard limit unlimited, yet refuses most values.
        for wanted in (MOST_FILES if hard == resource.RLIM_INFINITY else hard, 10_240):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return


def run_crowd(main: Coroutine[object, object, T]) -> T:
    """Runs on uvloop where there is one, and keeps the collector's pauses, which show as latency, short."""
    raise_file_limit()
    thresholds = gc.get_threshold()
    gc.set_threshold(10_000, 2, 10_000)
    try:
        if sys.platform == "win32":
            return asyncio.run(_collecting_often(main))
        import uvloop

        with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
            return runner.run(_collecting_often(main))
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)


async def _collecting_often(main: Coroutine[object, object, T]) -> T:
    """A steady load replaces objects without growing, so young ones would pile up for one long pause."""

    async def collect() -> None:
        while True:
            await asyncio.sleep(COLLECT_EVERY_S)
            gc.collect(1)

    collecting = asyncio.create_task(collect())
    try:
        return await main
    finally:
        collecting.cancel()
