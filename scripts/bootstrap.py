"""Makes the project's virtual environment, with the standard library alone and on any system."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)


def once(name: str, *inputs: str) -> Path | None:
    """The stamp to touch after a set-up step, or None if it has been done for these files as they are."""
    content = b"".join((ROOT / file).read_bytes() for file in inputs) + bytes(ROOT)
    stamp = VENV / f".{name}-{hashlib.sha256(content).hexdigest()[:12]}"
    return None if stamp.exists() else stamp


def install(dev: bool) -> None:
    if not PYTHON.exists() and subprocess.call([_new_enough_python(), "-m", "venv", str(VENV)]):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit(
            "Python cannot make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv"
        )
    inputs = ("pyproject.toml", "constraints.txt")
    stamp = once("dev", *inputs)
    if stamp and not dev:
        stamp = once("run", *inputs)
    if stamp:
        print("Installing Buzzroom into .venv. This takes a minute, once.", flush=True)
        command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*command, "-c", "constraints.txt", "-e", ".[dev]" if dev else "."], cwd=ROOT):
            sys.exit("Installing failed. The first run needs the internet: connect, and run this again.")
        stamp.touch()


def _new_enough_python() -> str:
    if sys.version_info >= OLDEST_PYTHON:
        return sys.executable
    for minor in range(20, OLDEST_PYTHON[1] - 1, -1):
        found = shutil.which(f"python3.{minor}")
        if found:
            return found
    sys.exit("Buzzroom needs Python 3.11 or newer. Get it from https://www.python.org/downloads/")
