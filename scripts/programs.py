"""Installs the programs that the tests drive: browsers, Redis, the proxy and the Node tools."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys

from bootstrap import ROOT, VENV, once

CONDA_BIN = VENV / "conda" / "bin"
DEBIAN_PACKAGES = {
    "chromium": ["chromium", "fonts-noto-core", "fonts-noto-color-emoji"],
    "chromium-headless-shell": ["chromium-headless-shell"],
    "openssl": ["openssl"],
    "firefox": ["firefox-esr"],
    "WebKitWebDriver": ["webkit2gtk-driver"],
    "xvfb-run": ["xvfb", "xauth"],
    "redis-server": ["redis-server"],
    "caddy": ["caddy"],
    "docker-compose": ["docker-compose"],
    "npm": ["npm"],
}


def install_programs() -> None:
    os.environ["PATH"] += os.pathsep + str(CONDA_BIN)
    _install_from_debian([name for name in DEBIAN_PACKAGES if not shutil.which(name)])
    if not shutil.which("geckodriver"):
        _install_geckodriver()
    stamp = once("node", "package-lock.json")
    if stamp or not (ROOT / "node_modules").exists():
        _run("Installing the Node tools failed.", "npm", "ci", "--no-audit", "--no-fund")
    if stamp:
        stamp.touch()


def _install_from_debian(missing: list[str]) -> None:
    if not missing:
        return
    remedy = f"The tests need these on PATH: {', '.join(missing)}. Install them, and run this again."
    if not shutil.which("apt-get"):
        sys.exit(remedy)
    as_root = ["env"] if os.geteuid() == 0 else ["sudo", "env"]
    apt = [*as_root, "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    packages = [package for name in missing for package in DEBIAN_PACKAGES[name]]
    print(f"Installing with apt: {' '.join(packages)}", flush=True)
    _run(remedy, *apt, "update")
    _run(remedy, *apt, "install", "-y", "--no-install-recommends", *packages)


def _install_geckodriver() -> None:
    """Debian does not package it."""
    remedy = (
        "The tests need geckodriver on PATH: install it, or micromamba, with which this script fetches it."
    )
    conda = shutil.which("micromamba") or shutil.which("conda") or sys.exit(remedy)
    _run(remedy, conda, "create", "-q", "-y", "-p", str(CONDA_BIN.parent), "-c", "conda-forge", "geckodriver")


def _run(remedy: str, *command: str) -> None:
    if not shutil.which(command[0]) or subprocess.call(command, cwd=ROOT):
        sys.exit(remedy)
