"""Reads and writes files in a low-priority process of bounded memory, so that none can delay a game."""

import asyncio
import json
import logging
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import Any

from buzzroom.server.files.remarks import FileError, Remark

# The reader gives way to everything else, so on a busy machine a small file can take long by the clock.
CPU_SECONDS = 20.0
CLOCK_SECONDS_PER_CPU_SECOND = 6.0
MAX_MEMORY_BYTES = 2**30
MAX_RUNNING = 2
MAX_PENDING = 16
REFUSED_EXIT_CODE = 65

if sys.platform == "win32":
    _FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    _STEP_BACK = ""
    _OUT_OF_CPU = None
else:
    _FLAGS = 0
    # Before the imports, which are most of the work for an ordinary file.
    _STEP_BACK = (
        "import os, signal, sys; os.nice(10); signal.setitimer(signal.ITIMER_PROF, float(sys.argv[1])); "
    )
    _OUT_OF_CPU = -signal.SIGPROF

# -P keeps the working directory off the import path.
_COMMAND = (sys.executable, "-P", "-c", f"{_STEP_BACK}from buzzroom.server.files.worker import main; main()")

_log = logging.getLogger(__name__)
# Threads, because uvloop's own subprocess support forks on the event loop. Long jobs have their own, so that
# a zip of photos never holds up a deck.
_threads = ThreadPoolExecutor(MAX_RUNNING, thread_name_prefix="file")
_long_thread = ThreadPoolExecutor(1, thread_name_prefix="large-file")
_places = BoundedSemaphore(MAX_PENDING)


async def apart(
    job: Callable[..., bytes], data: bytes, language: str, *, cpu_s: float = 0, **options: Any
) -> bytes:
    """Runs `job(data, language, **options)`. Raises `FileError`, also if it is too slow."""
    if not _places.acquire(blocking=False):
        raise FileError(Remark("busy").words(language))
    order = json.dumps([job.__module__, job.__name__, language, options]).encode()
    threads = _long_thread if cpu_s > CPU_SECONDS else _threads
    running = threads.submit(_run_worker, order + b"\n" + data, language, cpu_s or CPU_SECONDS)
    running.add_done_callback(lambda _: _places.release())
    return await asyncio.wrap_future(running)


def _run_worker(data: bytes, language: str, cpu_s: float) -> bytes:
    command, timeout_s = (*_COMMAND, str(cpu_s)), cpu_s * CLOCK_SECONDS_PER_CPU_SECOND
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=timeout_s, creationflags=_FLAGS
        )
    except subprocess.TimeoutExpired:
        raise FileError(Remark("slow").words(language)) from None
    except OSError as error:
        _log.exception("The file reader did not start")
        raise FileError(Remark("busy").words(language)) from error
    if done.returncode == _OUT_OF_CPU:
        raise FileError(Remark("slow").words(language))
    if done.returncode == REFUSED_EXIT_CODE:
        raise FileError(*json.loads(done.stdout))
    if done.returncode != 0:
        _log.error(
            "The file reader exited with %d: %s", done.returncode, done.stderr.decode(errors="replace")
        )
        raise FileError(Remark("failed").words(language))
    return done.stdout
