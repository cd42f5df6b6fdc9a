"""The groups of tests that need other programs, and how those programs are installed.

To add a group, add a row to GROUPS. Its tests ask for the program with `support.server.program`, or the row
lists their paths. Either way they are skipped where it is missing, and fail where CI=true.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bootstrap import ROOT, VENV, once

CONDA = VENV / "conda"
NEWEST_REDIS = str(CONDA / "redis-server" / "bin" / "redis-server")
NEWEST_VALKEY = str(CONDA / "valkey-server" / "bin" / "valkey-server")
WINDOWS_VERSION = "3.13"
# One folder higher, it would take the environment's pyvenv.cfg for its own.
WINDOWS_PYTHON = VENV / "windows" / "python" / "python.exe"
NODE_TOOLS = ROOT / "node_modules" / ".package-lock.json"


class Need(NamedTuple):
    program: str
    """A name on PATH, or a whole path."""
    debian: str = ""
    conda: str = ""
    otherwise: str = ""
    """How to get it, if neither has it."""

    @property
    def path(self) -> str | None:
        if Path(self.program).is_absolute():
            return self.program if Path(self.program).exists() else None
        return shutil.which(self.program, path=search_path())

    @property
    def remedy(self) -> str:
        ways = (
            self.debian and f"sudo apt install {self.debian}",
            self.conda and f"with micromamba or conda on PATH, scripts/test --all fetches {self.conda}",
            self.otherwise,
        )
        return ", or ".join(filter(None, ways))


class Group(NamedTuple):
    name: str
    needs: tuple[Need, ...]
    paths: tuple[str, ...] = ()
    """Tests whose ids start so cannot run without all of the needs."""
    is_everyday: bool = True
    """Otherwise only `scripts/test --all` sets it up, and its tests must be marked `slow`."""

    @property
    def missing(self) -> list[Need]:
        return [need for need in self.needs if not need.path]

    @property
    def excuse(self) -> str:
        lines = (f"\n    {Path(need.program).name}: {need.remedy}" for need in self.missing)
        return f"{self.name}. Missing:{''.join(lines)}"


NODE = Group(
    "The web client's lint, types, unit tests and accessibility checks",
    (Need("npm", "npm", "nodejs"), Need(str(NODE_TOOLS), otherwise="npm ci")),
)
WINDOWS = Group(
    "Windows CPython under Wine",
    (
        Need("wine", "wine wine64"),
        Need("x86_64-w64-mingw32-ld", "binutils-mingw-w64-x86-64"),
        Need(
            str(WINDOWS_PYTHON), otherwise="with micromamba or conda on PATH, scripts/test --all fetches it"
        ),
    ),
    ("tests/test_windows.py",),
    is_everyday=False,
)
GROUPS = (
    NODE,
    Group(
        "Play in Chromium",
        (Need("chromium", "chromium chromium-headless-shell fonts-noto-core fonts-noto-color-emoji"),),
        ("tests/browser/",),
    ),
    Group(
        "Play in Firefox",
        (Need("firefox", "firefox-esr"), Need("geckodriver", conda="geckodriver")),
        is_everyday=False,
    ),
    Group(
        "Play in WebKit",
        (Need("WebKitWebDriver", "webkit2gtk-driver"), Need("Xvfb", "xvfb xauth")),
        is_everyday=False,
    ),
    Group("Play behind a TLS proxy", (Need("openssl", "openssl", "openssl"),)),
    Group(
        "The Redis store and the cluster",
        (
            Need("redis-server", "redis-server", "redis-server"),
            Need("redis-cli", "redis-tools", "redis-server"),
        ),
    ),
    Group(
        "The newest Redis and Valkey",
        (Need(NEWEST_REDIS, conda="redis-server"), Need(NEWEST_VALKEY, conda="valkey-server")),
        is_everyday=False,
    ),
    Group(
        "The Compose deployment",
        (Need("caddy", "caddy", "caddy"), Need("docker-compose", "docker-compose")),
        is_everyday=False,
    ),
    Group(
        "Sharing through a tunnel",
        (
            # Debian's package would also start a server of its own.
            Need("sshd", conda="openssh", otherwise="put sshd on PATH"),
            Need("ssh", "openssh-client", "openssh"),
            Need("ssh-keygen", "openssh-client", "openssh"),
            Need("caddy", "caddy", "caddy"),
        ),
        is_everyday=False,
    ),
    Group("The alert rules and the dashboard", (Need("promtool", "prometheus"),)),
    Group("The load tester's CI job", (Need("curl", "curl", "curl"),), is_everyday=False),
    Group("The JavaScript bot", (Need("node", "nodejs", "nodejs"),)),
    Group("The k6 example", (Need("k6", conda="k6"),), is_everyday=False),
    Group(
        "A full disk and a cap on memory",
        (Need("unshare", "util-linux mount"), Need("nsenter", "util-linux"), Need("prlimit", "util-linux")),
        ("tests/server/test_budgets.py",),
    ),
    Group("Installing from a clean clone", (Need("git", "git", "git"),)),
    WINDOWS,
)


def is_ci() -> bool:
    return os.environ.get("CI", "").lower() in ("true", "1")


def search_path() -> str:
    return os.pathsep.join([os.environ.get("PATH", os.defpath), *map(str, sorted(CONDA.glob("*/bin")))])


def install_programs(groups: Sequence[Group]) -> None:
    """Installs what this user can. What is still missing afterwards is the caller's to report."""
    _install_from_debian([package for need in _missing(groups) for package in need.debian.split()])
    for package in dict.fromkeys(need.conda for need in _missing(groups) if need.conda):
        install_from_conda(CONDA / package, package)
    if WINDOWS in groups and [need.program for need in WINDOWS.missing] == [str(WINDOWS_PYTHON)]:
        install_from_conda(WINDOWS_PYTHON.parent, "--platform", "win-64", f"python={WINDOWS_VERSION}")
    os.environ["PATH"] = search_path()
    stamp = once("node", "package-lock.json")
    if (stamp or not NODE_TOOLS.exists()) and _run("npm", "ci", "--no-audit", "--no-fund") and stamp:
        stamp.touch()


def _missing(groups: Sequence[Group]) -> list[Need]:
    return [need for group in groups for need in group.missing]


def _install_from_debian(packages: list[str]) -> None:
    if not (packages and shutil.which("apt-get")):
        return
    # It never asks for a password.
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    apt = [
        *as_root,
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
        "-o",
        "DPkg::Lock::Timeout=300",
    ]
    if not _run(*as_root, "true", quietly=True):
        return
    print(f"Installing with apt: {' '.join(packages)}", flush=True)
    _run(*apt, "update")
    install = [*apt, "install", "-y", "--no-install-recommends"]
    if not _run(*install, *packages):
        # One package that this release lacks must not cost the others.
        for package in packages:
            _run(*install, package)


def install_from_conda(prefix: Path, *what: str) -> None:
    if conda := shutil.which("micromamba") or shutil.which("conda"):
        print(f"Installing from conda-forge: {' '.join(what)}", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        _run(
            conda, "create", "-q", "-y", "-p", str(prefix), "--override-channels", "-c", "conda-forge", *what
        )


def _run(*command: str, quietly: bool = False) -> bool:
    program = shutil.which(command[0])
    if program is None:
        return False
    errors = subprocess.DEVNULL if quietly else sys.stderr
    return not subprocess.call([program, *command[1:]], cwd=ROOT, stdout=subprocess.DEVNULL, stderr=errors)
