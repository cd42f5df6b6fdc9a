"""Runs a throwaway server on the loopback, as a child process, for a bench to measure."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

START_WAIT_S = 120
STOP_WAIT_S = 10


class Running(NamedTuple):
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def listening(command: Sequence[str], port: int, env: Mapping[str, str] | None = None) -> Iterator[Running]:
    """Runs a command from the moment that it accepts connections on the port."""
    # The operator's own settings must not reach a throwaway server: they may name a live store.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("BUZZROOM_")}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env={**inherited, **(env or {})}
        ) as process,
    ):
        try:
            deadline = time.monotonic() + START_WAIT_S
            while not _accepts(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise ConnectionError(f"The server did not start:\n{log.read().decode(errors='replace')}")
                time.sleep(0.05)
            yield Running(port, process.pid)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_WAIT_S)
            process.kill()


@contextmanager
def local_server(
    *flags: str, launcher: Sequence[str] = (), env: Mapping[str, str] | None = None
) -> Iterator[Running]:
    """`launcher` goes before the command, as `taskset` does."""
    port = free_port()
    # On Windows, the server's files can stay open for a moment after its launcher has ended.
    with tempfile.TemporaryDirectory(prefix="buzzroom-", ignore_cleanup_errors=True) as data:
        serve = ["serve", "--host", "127.0.0.1", "--port", str(port), "--data", data, "--testing", *flags]
        with listening([*launcher, sys.executable, "-m", "buzzroom.cli", *serve], port, env) as running:
            yield running


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
