"""What a run's processes tell each other at once: who is ready, and whether to stop."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.sharedctypes import RawArray, RawValue

from buzzroom.client.load.tally import Ending

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# A launcher may pass on a Ctrl-C that has already reached the whole process group.
SAME_PRESS_S = 1


class Switchboard:
    """It is in shared memory and takes no lock, so a signal handler may use it, and a process may die."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self.signalled: Ending | None = None
        self._ready = RawArray("b", workers)
        self._stopping, self._abandoned = RawValue("b"), RawValue("b")

    @property
    def all_ready(self) -> bool:
        return all(self._ready)

    @property
    def is_stopping(self) -> bool:
        return bool(self._stopping.value)

    @property
    def is_abandoned(self) -> bool:
        """Whether even the deleting of rooms is to stop."""
        return bool(self._abandoned.value)

    def note_ready(self, worker: int) -> None:
        self._ready[worker] = True

    def stop(self) -> None:
        self._stopping.value = True

    def abandon(self) -> None:
        self._stopping.value = self._abandoned.value = True

    @contextmanager
    def taking_signals(self) -> Iterator[None]:
        """Ctrl-C or SIGTERM stops the run, and a second Ctrl-C abandons its rooms."""
        first_s = 0.0

        def take(number: int, frame: object) -> None:
            nonlocal first_s
            if not self.signalled:
                self.signalled = "interrupted" if number == signal.SIGINT else "terminated"
                first_s = time.monotonic()
                self.stop()
            elif number == signal.SIGINT and time.monotonic() - first_s > SAME_PRESS_S:
                self.abandon()

        before = {number: signal.signal(number, take) for number in STOP_SIGNALS}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
