"""The test rig: the sizes of a run, the server's core and the generator's, and readings of a process."""

import os
import time
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import psutil

SEATS = 6
Figures = dict[str, object]


@dataclass(frozen=True, slots=True)
class Sizes:
    rooms: int
    seconds: int
    warm_up_s: int
    races: int
    soak_s: int
    rounds: int
    baseline: str | None = None
    """The interpreter of another Buzzroom to compare with."""


class Reading(NamedTuple):
    at_s: float
    cpu_s: float
    """User and system time, of all threads."""
    rss_kib: float


def read(pid: int) -> Reading:
    process = psutil.Process(pid)
    times = process.cpu_times()
    return Reading(time.perf_counter(), times.user + times.system, process.memory_info().rss / 1024)


@cache
def cores() -> tuple[int, int]:
    """The server's and the generator's. Far apart, so that they are seldom two threads of one core."""
    allowed = sorted(os.sched_getaffinity(0))
    if len(allowed) < 2:
        raise SystemExit("The benchmarks need two cores.")
    return allowed[0], allowed[-1]


def pin_generator() -> None:
    os.sched_setaffinity(0, {cores()[1]})


def on_server_core() -> list[str]:
    return ["taskset", "--cpu-list", str(cores()[0])]
