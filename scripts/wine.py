"""Runs the real Windows CPython on Linux, under Wine, for the tests and a benchmark."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from programs import WINDOWS, WINDOWS_PYTHON

# Rust extensions import this function, which Wine 8 has only under its older name.
_RANDOM_DLL = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Under Wine 8, Python cannot use a Linux file as its output, but can use a pipe.
PIPED_WINE = ("sh", "-c", 'wine "$@" 2>&1 | cat', "wine")


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    """A throwaway Windows 10 with Python on its PATH."""

    def __init__(self, prefix: Path) -> None:
        home = WINDOWS_PYTHON.parent
        self.environment = {
            "WINEPREFIX": str(prefix),
            "WINEPATH": ";".join(map(windows_path, (home, home / "Library" / "bin"))),
            "WINEDEBUG": "-all",
            # Wine would offer to download .NET and a browser, and add itself to the desktop's menus.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "DISPLAY": "",
            # The locale sets the code page and how file names are read.
            "LC_ALL": "C.UTF-8",
        }

    def run(self, *command: object, cwd: Path | None = None) -> subprocess.CompletedProcess[bytes]:
        """Runs a Windows program with its output piped."""
        return subprocess.run(
            ["wine", *map(str, command)],
            cwd=cwd,
            env=os.environ | self.environment,
            input=b"",
            capture_output=True,
        )

    def boot(self) -> None:
        """Starts Wine's own services, which would otherwise hold the first program's pipes open."""
        self._call("wineserver", "--persistent")
        self._call("wine", "wineboot")

    def power_off(self) -> None:
        """Kills every program of this Windows, and of no other."""
        self._call("wineserver", "--kill")
        self._call("wineserver", "--wait")

    def _call(self, *command: str) -> None:
        nowhere = subprocess.DEVNULL
        subprocess.call(
            command, env=os.environ | self.environment, stdin=nowhere, stdout=nowhere, stderr=nowhere
        )


@contextmanager
def windows() -> Iterator[Windows]:
    if WINDOWS.missing:
        raise SystemExit(f"Run scripts/test once to set up {WINDOWS.excuse}")
    _avoid_what_wine_lacks(WINDOWS_PYTHON.parent)
    with tempfile.TemporaryDirectory(prefix="buzzroom-wine-") as folder:
        machine = Windows(Path(folder))
        try:
            machine.boot()
            machine.run("winecfg", "-v", "win10").check_returncode()
            _add_random_dll(Path(folder) / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll")
            yield machine
        finally:
            machine.power_off()


def _avoid_what_wine_lacks(home: Path) -> None:
    """Python calls two things that Wine 8 lacks, WMI and CopyFile2, and has a way of its own without each."""
    (home / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    module, check = home / "Lib" / "shutil.py", b'hasattr(_winapi, "CopyFile2")'
    if check in (source := module.read_bytes()):
        # It may be a hard link into conda's cache.
        module.unlink()
        module.write_bytes(source.replace(check, b"False"))


def _add_random_dll(dll: Path) -> None:
    if not dll.exists():
        definition = dll.with_suffix(".def")
        definition.write_text(_RANDOM_DLL)
        subprocess.check_call(["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", dll, definition])
