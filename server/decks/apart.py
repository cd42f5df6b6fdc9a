"""Reads and writes decks in a low-priority process, so that no file can delay a game."""

import asyncio
import json
import logging
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore

from buzzroom.server.decks.reading import DeckError, Remark
from buzzroom.server.decks.vocabulary import Kind

# The reader gives way to everything else, so on a busy machine a small deck can take long by the clock.
CPU_SECONDS = 20.0
TIMEOUT_SECONDS = 120.0
MAX_RUNNING = 2
MAX_PENDING = 16
REFUSED_EXIT_CODE = 65

if sys.platform == "win32":
    _FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    _STEP_BACK = ""
    _OUT_OF_CPU = None
else:
    _FLAGS = 0
    # Before the imports, which are most of the work for an ordinary deck.
    _STEP_BACK = f"import os, signal; os.nice(10); signal.setitimer(signal.ITIMER_PROF, {CPU_SECONDS}); "
    _OUT_OF_CPU = -signal.SIGPROF

# -P keeps the working directory off the import path.
_COMMAND = (sys.executable, "-P", "-c", f"{_STEP_BACK}from buzzroom.server.decks.worker import main; main()")

_log = logging.getLogger(__name__)
# Threads, because uvloop's own subprocess support forks on the event loop.
_threads = ThreadPoolExecutor(MAX_RUNNING, thread_name_prefix="deck")
_places = BoundedSemaphore(MAX_PENDING)


async def import_deck_apart(data: bytes, kind: Kind | None, language: str) -> tuple[bytes, list[str]]:
    """The deck as it is stored, and the notes on reading it. Raises `DeckError`, also if it is too slow."""
    notes, _, stored = (await _apart("read", data, kind, language)).partition(b"\n")
    return stored, json.loads(notes)


async def export_deck_apart(stored: bytes, format: str, language: str) -> bytes:
    return await _apart("export", stored, format, language)


async def _apart(task: str, data: bytes, option: str | None, language: str) -> bytes:
    if not _places.acquire(blocking=False):
        raise DeckError(Remark("busy").words(language))
    job = _threads.submit(_run_worker, task, data, option, language)
    job.add_done_callback(lambda _: _places.release())
    return await asyncio.wrap_future(job)


def _run_worker(task: str, data: bytes, option: str | None, language: str) -> bytes:
    command = (*_COMMAND, json.dumps([task, option, language]))
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=TIMEOUT_SECONDS, creationflags=_FLAGS
        )
    except subprocess.TimeoutExpired:
        raise DeckError(Remark("slow").words(language)) from None
    except OSError as error:
        _log.exception("The deck reader did not start")
        raise DeckError(Remark("busy").words(language)) from error
    if done.returncode == _OUT_OF_CPU:
        raise DeckError(Remark("slow").words(language))
    if done.returncode == REFUSED_EXIT_CODE:
        raise DeckError(*json.loads(done.stdout))
    if done.returncode != 0:
        _log.error(
            "The deck reader exited with %d: %s", done.returncode, done.stderr.decode(errors="replace")
        )
        raise DeckError(Remark("failed").words(language))
    return done.stdout
