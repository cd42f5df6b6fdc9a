"""Installs the peers, plays the same Caper against each and against Buzzroom, and compares their CPU."""

import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import httpx

from benchmarks.rig import SEATS, Figures, Sizes, on_server_core, read
from buzzroom.client.local_server import free_port, listening

SOURCES = Path(__file__).parent / "peers"
HOME = Path(__file__).parent.parent / "build" / "peers"
ENV = {"NODE_ENV": "production", "PYTHONPATH": str(HOME / "python")}


class Server(NamedTuple):
    command: tuple[str, ...]
    """The port follows it."""
    client: str


def buzzroom(python: str) -> Server:
    serve = ("-P", "-m", "buzzroom.cli", "serve", "--testing", "--host", "127.0.0.1", "--port")
    return Server((python, *serve), "buzzroom")


PEERS = {
    "ws": Server(("node", str(HOME / "ws.js")), "ws"),
    "socket.io": Server(("node", str(HOME / "socketio.js")), "socketio"),
    "colyseus": Server(("node", str(HOME / "colyseus.js")), "colyseus"),
    "python-socketio": Server((sys.executable, str(HOME / "python_socketio.py")), "socketio"),
}


def install() -> None:
    if not shutil.which("npm"):
        raise SystemExit("The peers need Node and npm.")
    shutil.copytree(SOURCES, HOME, dirs_exist_ok=True)
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--upgrade")
    for command in (
        ("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"),
        (*pip, "--target", "python", "-r", "requirements.txt"),
    ):
        subprocess.run(command, cwd=HOME, check=True, stdout=sys.stderr)


def measure(server: Server, sizes: Sizes) -> dict[str, Any]:
    # Node's compiler needs a long warm-up, and the first races come only after a few cards.
    port, warm_up_s = free_port(), 2 * sizes.warm_up_s
    drive = ["node", "drive.js", server.client, *map(str, (port, sizes.rooms, warm_up_s, sizes.seconds))]
    with (
        tempfile.TemporaryDirectory() as data,
        listening(
            [*on_server_core(), *server.command, str(port)], port, ENV | {"BUZZROOM_DATA": data}
        ) as running,
    ):
        if server.client == "buzzroom":
            # It listens before it has loaded, and its idle memory is that of a server that is ready.
            httpx.get(f"{running.url}/healthz", trust_env=False, timeout=60).raise_for_status()
        idle = read(running.pid)
        with subprocess.Popen(
            ["timeout", str(180 + warm_up_s + sizes.seconds), *drive],
            cwd=HOME,
            env=os.environ | ENV,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as driver:
            assert driver.stdout
            driver.stdout.readline()
            start, line = read(running.pid), driver.stdout.readline()
            end = read(running.pid)
    if not line:
        raise SystemExit(f"The driver failed against {' '.join(server.command)}.")
    seen = json.loads(line)
    counts = Counter[str](seen["counts"])
    if not (flips := counts["flips"]):
        raise SystemExit(f"No card was flipped by {' '.join(server.command)}.")

    def per_flip(start: str) -> float:
        return sum(count for name, count in counts.items() if name.startswith(start)) / flips

    return {
        "cpu_us_per_flip": 1e6 * (end.cpu_s - start.cpu_s) / flips,
        "kib_per_player": (end.rss_kib - idle.rss_kib) / (sizes.rooms * SEATS),
        "p50_ms": seen["p50_ms"] and float(seen["p50_ms"]),
        "p99_ms": seen["p99_ms"] and float(seen["p99_ms"]),
        "flips_per_s": flips / sizes.seconds,
        "races_per_flip": per_flip("outcome_"),
        "messages_in_per_flip": per_flip("sent_"),
        "messages_out_per_flip": per_flip("heard_"),
        "void_races": counts["outcome_void"],
        "errors": seen["errors"],
        "server_cores": (end.cpu_s - start.cpu_s) / (end.at_s - start.at_s),
        "generator_cores": seen["generator_cpu"],
    }


def medians(rounds: list[dict[str, Any]]) -> dict[str, Any]:
    """The median of each measurement. Counts of trouble stay as they were in each round."""
    figures: dict[str, Any] = {}
    for name in rounds[0]:
        values = [each[name] for each in rounds]
        figures[name] = median(values) if all(isinstance(value, float) for value in values) else values
    return figures | {"cpu_us_per_flip_by_round": [round(each["cpu_us_per_flip"]) for each in rounds]}


def peers(sizes: Sizes) -> Figures:
    """Takes turns, round after round, because a shared machine's speed drifts from minute to minute."""
    install()
    others = ({"baseline": buzzroom(sizes.baseline)} if sizes.baseline else {}) | PEERS
    servers = {"buzzroom": buzzroom(sys.executable)} | others
    rounds = [{name: measure(each, sizes) for name, each in servers.items()} for _ in range(sizes.rounds)]
    results = {name: medians([each[name] for each in rounds]) for name in servers}
    for name in others:
        for ratio, figure in (("cpu", "cpu_us_per_flip"), ("memory", "kib_per_player")):
            # In a very small run, a peer may use less than can be measured.
            if theirs := results[name][figure]:
                results[name][f"buzzroom_{ratio}_ratio"] = results["buzzroom"][figure] / theirs
    node = subprocess.run(["node", "--version"], check=True, capture_output=True, text=True).stdout.strip()
    is_tuned = "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or "")
    python = (
        f"{platform.python_implementation()} {platform.python_version()}, {'with' if is_tuned else 'no'} PGO"
    )
    return {"node": node, "python": python, **results}
