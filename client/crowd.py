"""Prepares a process to hold thousands of sockets and still keep time."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import TypeVar

MOST_FILES = 1_048_576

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
    """Runs on uvloop where there is one, with rare full collections: each would show as latency."""
    raise_file_limit()
    thresholds = gc.get_threshold()
    gc.set_threshold(10_000, 2, 1000)
    try:
        if sys.platform == "win32":
            return asyncio.run(main)
        import uvloop

        with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
            return runner.run(main)
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)
