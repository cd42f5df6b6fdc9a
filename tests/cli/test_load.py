import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from buzzroom.cli import app
from support import steady_server
from support.server import free_port, running_server

KEY = "an operator's key"


@pytest.fixture(scope="module")
def server():
    """With its limits on, and room for one room an hour."""
    with running_server(
        env={"BUZZROOM_OPERATOR_KEY": KEY, "BUZZROOM_ROOMS_PER_ADDRESS_PER_HOUR": "1"},
        command=steady_server.COMMAND,
    ) as server:
        yield server


def load(url, *flags):
    command = [sys.executable, "-m", "buzzroom.cli", "load", "--url", url, "--rooms", "2", "--players", "3"]
    return subprocess.run([*command, "--seconds", "1", *map(str, flags)], capture_output=True, text=True)


def report_of(virtual_time, *flags):
    command = [
        "load",
        "--url",
        virtual_time.url,
        "--rooms",
        "2",
        "--players",
        "3",
        "--json",
        *map(str, flags),
    ]
    run = CliRunner().invoke(app, command, catch_exceptions=False)
    assert run.exit_code == 0, run.output
    return json.loads(run.stdout)


@pytest.mark.parametrize("game", ["caper", "showdown"])
def test_it_plays_whole_games_cleanly(virtual_time, game):
    virtual_time.slow_down(4)
    report = report_of(virtual_time, "--game", game, "--pace", "instant", "--seconds", 1, "--rooms", 1)
    assert report["errors"] == 0 and report["counts"]["games"] > 0
    assert report["actions"] > 0 and 0 < report["p50_ms"] <= report["p99_ms"]


@pytest.mark.slow
def test_two_processes_share_the_rooms(server):
    run = load(server.url, "--key", KEY, "--json", "--pace", "instant", "--processes", 2)
    report = json.loads(run.stdout)
    assert (run.returncode, report["errors"], report["connections"]) == (0, 0, 6), report["error_examples"]


def test_players_drop_and_return_without_errors(virtual_time):
    report = report_of(virtual_time, "--drop", 1, "--seconds", 20)
    assert report["counts"]["resumes"] > 0 and report["errors"] == 0


def test_rooms_come_and_go(virtual_time):
    report = report_of(virtual_time, "--turnover", 1, "--seconds", 3)
    assert report["counts"]["rooms"] > 0 and report["errors"] == 0


@pytest.mark.slow
def test_a_missed_threshold_sets_the_exit_code_and_the_page_is_still_written(server, tmp_path):
    run = load(
        server.url, "--key", KEY, "--pace", "instant", "--max-p99-ms", 0, "--html", tmp_path / "load.html"
    )
    assert run.returncode == 1 and "Failed" in run.stdout
    assert "<svg" in (tmp_path / "load.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_without_the_key_it_says_what_refused_it(server):
    partly, wholly = load(server.url, "--json"), load(server.url, "--json")
    assert (partly.returncode, json.loads(partly.stdout)["error_counts"]) == (1, {"rate_limited": 1})
    assert (wholly.returncode, wholly.stdout) == (2, "")
    assert "--key" in partly.stderr and "--key" in wholly.stderr


@pytest.mark.parametrize("flags", [(), ("--processes", 2), ("--players", 7)])
@pytest.mark.slow
def test_what_cannot_run_ends_with_a_message(flags):
    run = load(f"http://127.0.0.1:{free_port()}", *flags)
    assert run.returncode == 2 and run.stderr and "Traceback" not in run.stderr
