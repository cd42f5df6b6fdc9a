"""Runs the fairness bench against a server that is carrying the party load."""

import subprocess
import sys
import tempfile
import time

from benchmarks.play import ROOMS_A_SECOND
from benchmarks.rig import SEATS, Figures, Sizes, on_server_core
from buzzroom.client.crowd import run_crowd
from buzzroom.client.fairness.bench import Bench, Programme
from buzzroom.client.fairness.links import PAIRS
from buzzroom.client.load.report import Report
from buzzroom.client.local_server import local_server

RACES_A_SECOND = 70
# Room for races that are run again, and for the slowest rooms to finish.
SLACK = 1.4


def fair_under_load(sizes: Sizes) -> Figures:
    programme = Programme(("friendly",), (5,), sizes.races, RACES_A_SECOND)
    load_s = round(SLACK * sizes.races * len(PAIRS) / RACES_A_SECOND) + 15
    with local_server(launcher=on_server_core()) as server, tempfile.TemporaryFile() as output:
        options = {"url": server.url, "rooms": sizes.rooms, "players": SEATS, "seconds": load_s}
        options["ramp"] = sizes.rooms // ROOMS_A_SECOND
        # The two share a core, and it is the hands' timers that must not wait.
        command = ["nice", sys.executable, "-m", "buzzroom.cli", "load", "--json"]
        command += [f"--{name}={value}" for name, value in options.items()]
        with subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE, text=True) as load:
            assert load.stderr
            if not any("steady" in line for line in load.stderr):
                raise SystemExit("The load did not start.")
            ends_s = time.perf_counter() + load_s - 1
            results = run_crowd(Bench(server.url, programme).run())
            loaded_throughout = time.perf_counter() < ends_s
            load.communicate()
        output.seek(0)
        report = Report.model_validate_json(output.read())
    return {
        **{
            cell.pair: {
                "races": cell.races,
                "quicker_wins_percent": 100 * cell.share,
                "interval": cell.interval,
            }
            for cell in results.cells
        },
        "redone": results.redone,
        "void": results.void,
        "loaded_throughout": loaded_throughout,
        "load": report.model_dump(include={"connections", "actions_per_s", "errors", "p99_ms", "warnings"}),
    }
