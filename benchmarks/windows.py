"""Measures a server on Windows CPython, under Wine, beside one on Linux. README.md gives the method."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
sys.path.insert(0, str(ROOT / "scripts"))

from programs import WINDOWS_VERSION, install_from_conda  # noqa: E402
from wine import PIPED_WINE, Windows, windows, windows_path  # noqa: E402

from benchmarks.rig import Figures, cores, on_server_core, pin_generator  # noqa: E402
from benchmarks.run import positive, show  # noqa: E402
from buzzroom.client.crowd import run_crowd  # noqa: E402
from buzzroom.client.fairness.bench import Bench, Programme  # noqa: E402
from buzzroom.client.load.run import run_load  # noqa: E402
from buzzroom.client.load.scenario import Scenario  # noqa: E402
from buzzroom.client.local_server import free_port, listening  # noqa: E402

METHODS = ("friendly", "strict")
RACES_A_SECOND = 50


class System(NamedTuple):
    python: Sequence[str]
    environment: Mapping[str, str]


def install(site_packages: Path, *flags: str) -> None:
    """pip under Wine is slow, so uv fetches the same wheels from outside."""
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--reinstall-package", "buzzroom"]
    subprocess.check_call([*uv, *flags, "--target", site_packages, "-c", "constraints.txt", "."], cwd=ROOT)


def set_up_linux(folder: Path) -> System:
    """The same version and builder as on Windows, since the interpreter matters as much as the system."""
    install_from_conda(folder, f"python={WINDOWS_VERSION}")
    python = str(folder / "bin" / "python")
    install(folder / "lib" / f"python{WINDOWS_VERSION}" / "site-packages", "--python", python)
    return System([*on_server_core(), python], {})


def set_up_windows(machine: Windows, folder: Path) -> System:
    machine.run("python", "-m", "venv", "--without-pip", windows_path(folder)).check_returncode()
    wheels = ["--python-platform", "windows", "--python-version", WINDOWS_VERSION, "--python", sys.executable]
    install(folder / "Lib" / "site-packages", *wheels)
    python = windows_path(folder / "Scripts" / "python.exe")
    return System([*on_server_core(), *PIPED_WINE, python], machine.environment)


@contextmanager
def server_on(system: System, data: Path) -> Iterator[str]:
    port = free_port()
    flags = ["--host", "127.0.0.1", "--port", str(port), "--data", str(data), "--testing"]
    with listening(
        [*system.python, "-m", "buzzroom.cli", "serve", *flags], port, system.environment
    ) as server:
        yield server.url


def timers_of(system: System, count: int) -> Figures:
    command = [*system.python, str(ROOT / "benchmarks" / "timers.py"), str(count)]
    environment = {**os.environ, **system.environment}
    figures: Figures = json.loads(subprocess.check_output(command, env=environment, input=b""))
    return figures


def one_round(url: str, seconds: int, races: int, seed: int) -> dict[str, float]:
    with httpx.Client(trust_env=False) as http:
        replies_ms = []
        for _ in range(200):
            began_s = time.perf_counter()
            http.get(f"{url}/api/server").raise_for_status()
            replies_ms.append(1000 * (time.perf_counter() - began_s))
    load = run_load(Scenario((url,), rooms=100, players=6, seconds=seconds, ramp_s=2))
    cells = run_crowd(Bench(url, Programme(METHODS, (5,), races, RACES_A_SECOND, seed)).run()).cells
    return {
        "http_reply_p50_ms": median(replies_ms),
        "flip_p50_ms": load.p50_ms or float("nan"),
        "flip_p99_ms": load.p99_ms or float("nan"),
        "load_errors": load.errors,
        "races_for_each_method": sum(cell.races for cell in cells) // len(METHODS),
        **{f"{name}_quicker_won": sum(c.right for c in cells if c.method == name) for name in METHODS},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=positive, default=3, help="each measures one system, then the other")
    parser.add_argument("--seconds", type=positive, default=8, help="of load in a round")
    parser.add_argument("--races", type=positive, default=40, help="in a round, for each method and links")
    parser.add_argument("--timers", type=positive, default=400)
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # Wine's own server does the work of Windows' kernel, so it shares the server's core.
        os.sched_setaffinity(0, {cores()[0]})
        machine = stack.enter_context(windows())
        pin_generator()
        systems = {
            "linux": set_up_linux(folder / "conda"),
            "windows": set_up_windows(machine, folder / "venv"),
        }
        timers = {name: timers_of(system, options.timers) for name, system in systems.items()}
        urls = {
            name: stack.enter_context(server_on(system, folder / name)) for name, system in systems.items()
        }
        rounds: dict[str, list[dict[str, float]]] = {name: [] for name in systems}
        for seed in range(options.rounds):
            for name in sorted(systems, reverse=seed % 2 == 1):
                rounds[name].append(one_round(urls[name], options.seconds, options.races, seed))
    for name, measured in rounds.items():
        by_round = {key: ", ".join(f"{one[key]:.4g}" for one in measured) for key in measured[0]}
        show({name: {**timers[name], **by_round}}, indent="")


if __name__ == "__main__":
    main()
