import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from buzzroom.cli import app
from buzzroom.client.fairness import bench
from support import steady_server
from support.server import PATIENT_BENCH, free_port, running_server


def fairness(*flags):
    command = [sys.executable, "-m", "buzzroom.cli", "fairness", "--races", "2", "--rate", "40"]
    return subprocess.run(
        [*command, *map(str, flags)], env=os.environ | PATIENT_BENCH, capture_output=True, text=True
    )


def test_it_measures_every_method(virtual_time, tmp_path):
    flags = ["--races", "2", "--rate", "40", "--gap", "100", "--json", "--chart", str(tmp_path / "chart.svg")]
    run = CliRunner().invoke(app, ["fairness", "--url", virtual_time.url, *flags], catch_exceptions=False)
    assert run.exit_code == 0, run.stderr
    results = json.loads(run.stdout)
    assert (results["redone"], results["void"]) == (0, 0)
    cells = {(cell["method"], cell["pair"]): cell for cell in results["cells"]}
    assert len(cells) == 30 and all(cell["races"] == 2 for cell in cells.values())
    assert all(cell["true_gap_ms"] == pytest.approx(100, abs=2) for cell in cells.values())
    # A far hand that is 100 ms quicker still arrives second, and only the referee sets that right.
    assert cells["arrival", "wifi/far"]["right"] == 1
    assert cells["friendly", "wifi/far"]["right"] == cells["tv", "wifi/far"]["right"] == 2
    assert cells["remote", "wifi/far"]["right"] == 2
    assert results["liar_gain"]["count"] == results["verdict_wait"]["count"] == 2
    assert "<svg" in (tmp_path / "chart.svg").read_text(encoding="utf-8")


def test_it_prints_a_table_of_the_methods_asked_for(virtual_time):
    flags = ["--races", "2", "--method", "friendly", "--gap", "20"]
    run = CliRunner().invoke(app, ["fairness", "--url", virtual_time.url, *flags], catch_exceptions=False)
    assert "Hands 20 ms apart" in run.stdout and "friendly" in run.stdout and "strict" not in run.stdout


def test_it_gives_no_figures_if_it_cannot_keep_the_hands_as_far_apart_as_asked(virtual_time, monkeypatch):
    monkeypatch.setattr(bench, "GAP_TOLERANCE_US", -1)
    monkeypatch.setattr(bench, "MOST_TRIES", 2)
    run = CliRunner().invoke(
        app, ["fairness", "--url", virtual_time.url, "--races", "2", "--method", "friendly"]
    )
    assert (run.exit_code, run.stdout) == (2, "") and "too busy" in run.stderr


@pytest.mark.slow
def test_it_starts_a_server_of_its_own():
    run = fairness("--method", "friendly", "--gap", 20)
    assert run.returncode == 0 and "2 races a cell" in run.stdout, run.stderr


@pytest.mark.slow
def test_the_key_lifts_a_given_servers_limits():
    env = {"BUZZROOM_OPERATOR_KEY": "key", "BUZZROOM_ROOMS_PER_ADDRESS_PER_HOUR": "1"}
    with running_server(env=env, command=steady_server.COMMAND) as server:
        run = fairness("--url", server.url, "--key", "key", "--method", "friendly", "--gap", 20)
    assert run.returncode == 0 and "2 races a cell" in run.stdout, run.stderr


@pytest.mark.parametrize(
    "flags",
    [("--method", "luck"), ("--chart", "chart.doc"), ("--url", f"http://127.0.0.1:{free_port()}")],
    ids=["method", "chart", "url"],
)
def test_what_cannot_run_ends_with_a_message(flags):
    run = fairness(*flags)
    assert run.returncode == 2 and run.stderr and "Traceback" not in run.stderr
