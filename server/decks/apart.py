"""Reads a deck in a low-priority process, so that no upload can delay a game."""

import asyncio
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore

from buzzroom.server.decks.limits import check_size
from buzzroom.server.decks.reading import DeckError, Reading

TIMEOUT_SECONDS = 20.0
MAX_RUNNING = 2
MAX_PENDING = 16
REFUSED_EXIT_CODE = 65

if sys.platform == "win32":
    _FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    _STEP_BACK = ""
else:
    _FLAGS = 0
    # Before the imports, which are most of the work for an ordinary deck.
    _STEP_BACK = "import os; os.nice(10); "

# -P keeps the working directory off the import path.
_COMMAND = (sys.executable, "-P", "-c", f"{_STEP_BACK}from buzzroom.server.decks.worker import main; main()")

_log = logging.getLogger(__name__)
# Threads, because uvloop's own subprocess support forks on the event loop.
_threads = ThreadPoolExecutor(MAX_RUNNING, thread_name_prefix="deck")
_places = BoundedSemaphore(MAX_PENDING)


async def read_deck_apart(data: bytes) -> Reading:
    """Like read_deck, and also raises DeckError if reading takes too long or too many decks are waiting."""
    check_size(data)
    if not _places.acquire(blocking=False):
        raise DeckError("The server is busy reading other decks. Try again in a moment.")
    job = _threads.submit(_run_worker, data)
    job.add_done_callback(lambda _: _places.release())
    return await asyncio.wrap_future(job)


def _run_worker(data: bytes) -> Reading:
    try:
        done = subprocess.run(
            _COMMAND, input=data, capture_output=True, timeout=TIMEOUT_SECONDS, creationflags=_FLAGS
        )
    except subprocess.TimeoutExpired:
        raise DeckError("Reading the deck took too long. Try again, or save it as CSV.") from None
    except OSError as error:
        _log.exception("The deck reader did not start")
        raise DeckError("The server cannot read decks just now. Try again in a moment.") from error
    if done.returncode == REFUSED_EXIT_CODE:
        raise DeckError(done.stdout.decode())
    if done.returncode != 0:
        _log.error(
            "The deck reader exited with %d: %s", done.returncode, done.stderr.decode(errors="replace")
        )
        raise DeckError("The deck could not be read. Save it as CSV and try again.")
    return Reading.model_validate_json(done.stdout)
