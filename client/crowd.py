"""Prepares a process to hold thousands of sockets and still keep time."""

from collections.abc import Coroutine
from typing import TypeVar

from buzzroom.process import event_loop
from buzzroom.process.collector import tamed_collector
from buzzroom.process.file_limit import raise_file_limit

T = TypeVar("T")


def run_crowd(main: Coroutine[object, object, T]) -> T:
    async def tamed() -> T:
        # A pause here would be measured as the server's latency, so pauses are kept shorter than a server's.
        async with tamed_collector(young_every_s=0.1, full_within_s=1200):
            return await main

    raise_file_limit()
    return event_loop.run(tamed())
