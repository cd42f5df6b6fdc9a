"""Makes the project's virtual environment, with the standard library alone and on any system."""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from ast import literal_eval
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)
# Each extra holds those before it.
EXTRAS = ("", "charts", "dev")

# What pip prints, and what that means. The first match counts: most failures end in the same words.
PIP_FAILURES = {
    r"No space left|not enough space": "The disk is full. Free some space, and run this again.",
    r"Long Path support": "The folder's path is too long for Windows. Move it nearer the top of the drive.",
    r"Permission denied|Access is denied|Read-only file": (
        "Files in .venv cannot be written. Stop Buzzroom if it is running, or move this folder to your own."
    ),
    r"CERTIFICATE_VERIFY_FAILED": (
        "The package index's certificate was refused. Check this computer's date, or try another network."
    ),
    r"Retrying|connection broken by|ConnectionError|ProxyError|timed out": (
        "The package index cannot be reached. The first run needs the internet: connect, and run this again."
    ),
    r"No matching distribution|ResolutionImpossible": (
        "The package index has no version of the package named above for {python}."
    ),
    r"Failed building wheel|Failed to build|subprocess-exited-with-error": (
        "A package named above has no ready-made build for {python}, and compiling it failed. "
        "Use a 64-bit Python, from 3.11 to 3.15."
    ),
}


def once(name: str, *inputs: str) -> Path | None:
    """The stamp to touch after a set-up step, or None if it has been done for these files as they are."""
    content = b"".join((ROOT / file).read_bytes() for file in inputs) + bytes(ROOT)
    stamp = VENV / f".{name}-{hashlib.sha256(content).hexdigest()[:12]}"
    return None if stamp.exists() else stamp


def install(extra: str = "") -> None:
    with _one_at_a_time():
        if not (PYTHON.exists() and shutil.which("pip", path=str(BIN))):
            _make_environment()
        stamps = [
            once(e or "run", "pyproject.toml", "constraints.txt") for e in EXTRAS[EXTRAS.index(extra) :]
        ]
        if stamps[0] and all(stamps):
            _pip_install(f".[{extra}]" if extra else ".")
            stamps[0].touch()
        _mend_import_path()


def become_python(*arguments: str) -> NoReturn:
    """Hands over to the environment's Python."""
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        # Windows cannot replace a process. Ctrl-C reaches the child itself, so this one only waits.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def why_pip_failed(output: str) -> str:
    causes = (cause for sign, cause in PIP_FAILURES.items() if re.search(sign, output))
    python = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
    return next(causes, "The lines above are pip's own account.").format(python=python)


def _pip_install(project: str) -> None:
    # Standard output is the command's own, and may be JSON.
    print("Installing Buzzroom into .venv. This takes a minute, once.", file=sys.stderr, flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    done = _capture(*pip, "-c", "constraints.txt", "-e", project)
    if done.returncode:
        last_lines = "\n".join(done.stdout.splitlines()[-20:])
        sys.exit(f"{last_lines}\n\nInstalling failed. {why_pip_failed(done.stdout)}")


def _mend_import_path() -> None:
    """pip links this folder with a .pth file. In iCloud macOS hides that file, and Python then skips it."""
    if _capture(str(PYTHON), "-P", "-c", "import buzzroom.process").returncode:
        where = _capture(str(PYTHON), "-c", "import sysconfig; print(ascii(sysconfig.get_path('purelib')))")
        package = Path(literal_eval(where.stdout.splitlines()[-1])) / "buzzroom"
        package.mkdir(exist_ok=True)
        (package / "__init__.py").write_text(f"__path__ = [{str(ROOT)!a}]\n")


def _make_environment() -> None:
    python = _new_enough_python()
    done = _capture(python, "-m", "venv", "--clear", str(VENV))
    if done.returncode:
        shutil.rmtree(VENV, ignore_errors=True)
        cause = done.stdout.strip()
        if "ensurepip is not" in cause:
            # `python3-venv` serves only the system's default Python.
            minor = _capture(python, "-c", "import sys; print(sys.version_info[1])").stdout.strip()
            cause = f"On Debian or Ubuntu: sudo apt install python3.{minor}-venv"
        sys.exit(f"Python cannot make a virtual environment in {VENV}. {cause}")


def _capture(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """A second double click waits for the first one's install. Closing the file gives up the lock."""
    with Path(__file__).open("rb") as file:
        if not _lock(file.fileno()):
            print("Waiting for another window to finish installing.", file=sys.stderr, flush=True)
            while not _lock(file.fileno()):
                time.sleep(0.2)
        yield


def _lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            # Nobody can read a locked byte on Windows, so this one is past the end.
            os.lseek(descriptor, 2**20, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        # Some network drives have no locks.
        pass
    return True


def _new_enough_python() -> str:
    if sys.version_info >= OLDEST_PYTHON:
        return sys.executable
    for minor in range(20, OLDEST_PYTHON[1] - 1, -1):
        found = shutil.which(f"python3.{minor}")
        if found:
            return found
    sys.exit("Buzzroom needs Python 3.11 or newer: get it from https://www.python.org/downloads/")
