import json
import subprocess
import sys

import pytest

from support.server import free_port, running_server


def fairness(*flags):
    command = [sys.executable, "-m", "buzzroom.cli", "fairness", "--races", "2", "--rate", "40"]
    return subprocess.run([*command, *map(str, flags)], capture_output=True, text=True)


def test_it_measures_every_method_on_a_server_of_its_own(tmp_path):
    run = fairness("--gap", 100, "--json", "--chart", tmp_path / "chart.svg")
    assert run.returncode == 0, run.stderr
    results = json.loads(run.stdout)
    cells = {(cell["method"], cell["pair"]): cell for cell in results["cells"]}
    assert len(cells) == 25 and all(cell["races"] == 2 for cell in cells.values())
    assert all(cell["true_gap_ms"] == pytest.approx(100, abs=2) for cell in cells.values())
    # A far hand that is 100 ms quicker still arrives second, and only the referee sets that right.
    assert cells["arrival", "wifi/far"]["right"] == 1
    assert cells["friendly", "wifi/far"]["right"] == cells["tv", "wifi/far"]["right"] == 2
    assert results["liar_gain"]["count"] == results["verdict_wait"]["count"] == 2
    assert "<svg" in (tmp_path / "chart.svg").read_text(encoding="utf-8")


def test_it_prints_a_table_for_a_given_server():
    with running_server(env={"BUZZROOM_OPERATOR_KEY": "key"}) as server:
        run = fairness("--url", server.url, "--key", "key", "--method", "friendly", "--gap", 20)
    assert run.returncode == 0, run.stderr
    assert "Hands 20 ms apart" in run.stdout and "friendly" in run.stdout and "strict" not in run.stdout


@pytest.mark.parametrize(
    "flags",
    [("--method", "luck"), ("--chart", "chart.doc"), ("--url", f"http://127.0.0.1:{free_port()}")],
    ids=["method", "chart", "url"],
)
def test_what_cannot_run_ends_with_a_message(flags):
    run = fairness(*flags)
    assert run.returncode == 2 and run.stderr and "Traceback" not in run.stderr
