"""Installs the peers, gives each the flips a second that Buzzroom had, and compares."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.capacity import apart
from benchmarks.rig import SEATS, Figures, Sizes, on_server_core, read
from buzzroom.client.local_server import free_port, listening

SOURCES = Path(__file__).parent / "peers"
HOME = Path(__file__).parent.parent / "build" / "peers"
PYTHON = HOME / "venv" / "bin" / "python"
KEEPING_UP = 0.97
BEHIND_MS = 500
MOST_HALVINGS = 3


class Peer(NamedTuple):
    runtime: str
    script: str
    client: str


PEERS = {
    "ws": Peer("node", "ws.js", "ws"),
    "socket.io": Peer("node", "socketio.js", "socketio"),
    "colyseus": Peer("node", "colyseus.js", "colyseus"),
    "python-socketio": Peer(str(PYTHON), "python_socketio.py", "socketio"),
}


def install() -> None:
    if not shutil.which("npm"):
        raise SystemExit("The peers need Node and npm.")
    shutil.copytree(SOURCES, HOME, dirs_exist_ok=True)
    commands = [
        ["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"],
        *([] if PYTHON.exists() else [[sys.executable, "-m", "venv", "venv"]]),
        [
            str(PYTHON),
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "-r",
            "requirements.txt",
        ],
    ]
    for command in commands:
        subprocess.run(command, cwd=HOME, check=True, stdout=sys.stderr)


def drive(peer: Peer, sizes: Sizes, rate: float) -> dict[str, Any]:
    port = free_port()
    serve = [*on_server_core(), peer.runtime, str(HOME / peer.script), str(port)]
    with listening(serve, port, {"NODE_ENV": "production"}) as server:
        idle = read(server.pid)
        # A longer warm-up than Buzzroom's, whose ramp is play already: Node's compiler needs it.
        figures = (port, sizes.rooms, rate, 2 * sizes.warm_up_s, sizes.seconds)
        limit_s = 180 + 2 * sizes.warm_up_s + sizes.seconds
        command = ["timeout", str(limit_s), "node", "drive.js", peer.client, *map(str, figures)]
        env = {**os.environ, "NODE_ENV": "production"}
        with subprocess.Popen(
            command, cwd=HOME, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as driver:
            assert driver.stdout
            driver.stdout.readline()
            start, line = read(server.pid), driver.stdout.readline()
            end = read(server.pid)
    if not line:
        raise SystemExit(f"The driver of {peer.script} failed.")
    seen = json.loads(line)
    return {
        "actions_per_s": seen["actions"] / sizes.seconds,
        "kept_up": seen["actions"] >= KEEPING_UP * seen["due"] and seen["p99_ms"] < BEHIND_MS,
        "us_per_action": 1e6 * (end.cpu_s - start.cpu_s) / max(seen["actions"], 1),
        "kib_per_player": (end.rss_kib - idle.rss_kib) / (sizes.rooms * SEATS),
        "server_cores": (end.cpu_s - start.cpu_s) / (end.at_s - start.at_s),
        "p50_ms": seen["p50_ms"],
        "p99_ms": seen["p99_ms"],
        "generator_cores": seen["generator_cpu"],
    }


def measure(peer: Peer, sizes: Sizes, rate: float) -> dict[str, Any]:
    """At the given rate, or else at the first half, quarter or eighth of it that the peer can carry."""
    missed: list[int] = []
    while not (figures := drive(peer, sizes, rate))["kept_up"] and len(missed) < MOST_HALVINGS:
        missed.append(round(rate))
        rate /= 2
    return {**figures, "fell_behind_at_per_s": missed}


def medians(rounds: list[dict[str, Any]]) -> dict[str, Any]:
    """The median of each measurement, and each round's own value where that is CPU or is no measurement."""
    figures: dict[str, Any] = {}
    for name, first in rounds[0].items():
        values = [each[name] for each in rounds]
        figures[name] = median(values) if isinstance(first, float) else values
        if "us_per_" in name:
            figures[f"{name}_by_round"] = [round(value) for value in values]
    return figures


def peers(sizes: Sizes) -> Figures:
    """Takes turns, round after round, because a shared machine's speed drifts from minute to minute."""
    install()
    rounds: dict[str, list[dict[str, Any]]] = {name: [] for name in ("buzzroom", *PEERS)}
    for _ in range(sizes.rounds):
        rounds["buzzroom"].append(apart(sizes))
        for name, peer in PEERS.items():
            rounds[name].append(measure(peer, sizes, rounds["buzzroom"][-1]["flips_per_s"]))
    ours = medians(rounds["buzzroom"])
    node = subprocess.run(["node", "--version"], check=True, capture_output=True, text=True).stdout.strip()
    figures: Figures = {"node": node, "buzzroom": ours}
    for name in PEERS:
        theirs = medians(rounds[name])
        figures[name] = {
            **theirs,
            "buzzroom_flip_cpu_ratio": ours["us_per_flip"] / theirs["us_per_action"],
            "buzzroom_stacked_cpu_ratio": ours["stacked_us_per_flip"] / theirs["us_per_action"],
            "buzzroom_all_cpu_ratio": ours["all_cpu_us_per_flip"] / theirs["us_per_action"],
            "buzzroom_memory_ratio": ours["kib_per_player"] / theirs["kib_per_player"],
        }
    return figures
