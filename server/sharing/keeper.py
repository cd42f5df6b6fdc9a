"""Runs a program until its own standard input closes, which also happens if the server is killed.

It is started as a script, and imports nothing of Buzzroom.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_S = 2


def keep(command: list[str]) -> int:
    # The program's input stays open, since `ssh` would take its end for a goodbye.
    program = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)

    def end_with_the_server() -> None:
        os.read(0, 1)
        _end(program)

    threading.Thread(target=end_with_the_server, daemon=True).start()
    status = program.wait()
    _end(program)
    return status


def _end(program: "subprocess.Popen[bytes]") -> None:
    """Its children go too, since it may be a script around the real tunnel."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(program.pid)], capture_output=True)
        return
    with suppress(OSError):
        os.killpg(program.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            program.wait(GRACE_S)
        os.killpg(program.pid, signal.SIGKILL)


if __name__ == "__main__":
    try:
        sys.exit(keep(sys.argv[1:]))
    except OSError as error:
        sys.exit(f"{sys.argv[1]}: {error.strerror}")
