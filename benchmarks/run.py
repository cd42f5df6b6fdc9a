"""Runs the benchmarks and prints their figures. README.md gives each one's method."""

import argparse
import json
import os
import platform
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

# Run as a script, it sees only its own folder.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.capacity import cpu, party, party_with_tvs, scale
from benchmarks.cluster import redis
from benchmarks.comparison import peers
from benchmarks.fair_under_load import fair_under_load
from benchmarks.rig import Figures, Sizes, pin_generator
from benchmarks.soak import soak
from buzzroom.process.file_limit import raise_file_limit

PARTS: dict[str, Callable[[Sizes], Figures]] = {
    "peers": peers,
    "party": party,
    "scale": scale,
    "fair-under-load": fair_under_load,
    "redis": redis,
    "party-with-tvs": party_with_tvs,
    "soak": soak,
    "cpu": cpu,
}
DEFAULT_PARTS = ("peers", "party", "scale", "fair-under-load", "redis")


def show(figures: Figures, indent: str = "  ") -> None:
    for name, value in figures.items():
        if isinstance(value, dict) and value:
            print(f"{indent}{name}")
            show(value, indent + "  ")
        else:
            text = f"{value:,.2f}" if isinstance(value, float) else value
            print(f"{indent + name:<34} {text}", flush=True)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default the first five")
    parser.add_argument("--rooms", type=positive, default=1000, help="rooms of six")
    parser.add_argument("--seconds", type=positive, default=20, help="the measured window")
    parser.add_argument("--warm-up", type=positive, default=5, help="seconds between the ramp and the window")
    parser.add_argument("--races", type=positive, default=1000, help="for each pair of links, under load")
    parser.add_argument("--soak-seconds", type=positive, default=1200)
    parser.add_argument("--rounds", type=positive, default=3, help="of the comparison with the peers")
    parser.add_argument("--baseline", metavar="PYTHON", help="has another Buzzroom, to join the peers")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures here too")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {min(unknown)}")
    sizes = Sizes(
        options.rooms,
        options.seconds,
        options.warm_up,
        options.races,
        options.soak_seconds,
        options.rounds,
        options.baseline,
    )
    machine = {"system": platform.platform(), "cores": os.cpu_count(), "python": platform.python_version()}
    results: Figures = {"machine": machine, "sizes": asdict(sizes)}
    # Being terminated must stop the servers too, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    pin_generator()
    raise_file_limit()
    for name in options.parts or DEFAULT_PARTS:
        print(name, flush=True)
        started_s = time.perf_counter()
        results[name] = figures = {**PARTS[name](sizes), "took_s": round(time.perf_counter() - started_s)}
        show(figures)
        if options.json:
            options.json.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
