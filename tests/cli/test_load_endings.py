"""However a run ends, it stops, deletes what it can, reports what it measured and tells why by its code."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import apsw
import psutil
import pytest
from typer.testing import CliRunner

from buzzroom.cli import app
from buzzroom.client.load import switchboard, worker
from buzzroom.client.load.switchboard import Switchboard
from support import steady_server
from support.server import running_server


def stored_rooms(folder):
    return apsw.Connection(str(folder / "rooms.sqlite3")).execute("SELECT count(*) FROM rooms").get


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    data = tmp_path_factory.mktemp("rooms")
    with running_server("--testing", data=data, command=steady_server.COMMAND) as server:
        server.data = data
        yield server


@contextmanager
def day_long_run(url, *flags):
    """Gives the tester, in a process group of its own, once it has timed something."""
    flags = ["--url", url, "--rooms", 4, "--seconds", 86_400, "--json", *flags]
    command = [sys.executable, "-m", "buzzroom.cli", "load", *map(str, flags)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, process_group=0, **pipes) as tester:
        try:
            next(line for line in tester.stderr if "steady" in line and " - ms" not in line)
            yield tester
        finally:
            with suppress(ProcessLookupError):
                os.killpg(tester.pid, signal.SIGKILL)


def ending_of(tester):
    printed, said = tester.communicate()
    report = json.loads(printed)
    assert "Traceback" not in said and "that were measured" in said
    assert report["latency"]["count"] > 0 and report["seconds"] > 0
    return tester.returncode, report


@pytest.mark.parametrize(
    ("stop", "processes", "send", "exit_code", "ending"),
    [
        (signal.SIGINT, 1, os.kill, 130, "interrupted"),
        (signal.SIGTERM, 1, os.kill, 143, "terminated"),
        pytest.param(signal.SIGINT, 2, os.killpg, 130, "interrupted", marks=pytest.mark.slow),
        pytest.param(signal.SIGTERM, 2, os.kill, 143, "terminated", marks=pytest.mark.slow),
        pytest.param(signal.SIGTERM, 2, os.killpg, 143, "terminated", marks=pytest.mark.slow),
    ],
)
def test_a_signal_ends_it_with_a_report_and_no_room_left(
    shared_server, tmp_path, stop, processes, send, exit_code, ending
):
    before = stored_rooms(shared_server.data)
    with day_long_run(shared_server.url, "--processes", processes, "--html", tmp_path / "page") as tester:
        assert stored_rooms(shared_server.data) == before + 4
        send(tester.pid, stop)
        code, report = ending_of(tester)
    assert (code, report["ending"], report["errors"]) == (exit_code, ending, 0)
    assert stored_rooms(shared_server.data) == before
    assert f"The run was {ending}" in (tmp_path / "page").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("fault", "processes"), [(signal.SIGKILL, 1), pytest.param(signal.SIGSTOP, 2, marks=pytest.mark.slow)]
)
def test_a_server_that_dies_or_hangs_ends_it_and_that_is_no_missed_threshold(fault, processes):
    with running_server("--testing") as server, day_long_run(server.url, "--processes", processes) as tester:
        server.process.send_signal(fault)
        code, report = ending_of(tester)
    assert (code, report["ending"]) == (3, "server_gone")
    assert "stay until they expire: 4" in report["warnings"][-1]


@pytest.mark.slow
def test_if_a_worker_dies_the_others_delete_their_rooms(shared_server):
    before = stored_rooms(shared_server.data)
    with day_long_run(shared_server.url, "--processes", 2) as tester:
        children = psutil.Process(tester.pid).children()
        next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
        code, report = ending_of(tester)
    assert (code, report["ending"], stored_rooms(shared_server.data)) == (3, "generator_failed", before + 2)


def load(virtual_time, *flags):
    result = CliRunner().invoke(app, ["load", "--url", virtual_time.url, "--json", *map(str, flags)])
    return result.exit_code, json.loads(result.stdout)


def test_a_signal_during_the_ramp_gives_a_report_of_nothing_measured(virtual_time, tmp_path, monkeypatch):
    ramp = worker.Worker._ramp

    def ramp_until_a_signal(self):
        asyncio.get_running_loop().call_later(3, signal.raise_signal, signal.SIGINT)
        return ramp(self)

    monkeypatch.setattr(worker.Worker, "_ramp", ramp_until_a_signal)
    code, report = load(virtual_time, "--rooms", 30, "--ramp", 30, "--html", tmp_path / "page")
    assert (code, report["seconds"], report["actions"], report["connections"] > 0) == (130, 0, 0, True)
    assert stored_rooms(tmp_path / "rooms") == 0


def test_a_fault_in_the_tester_is_no_missed_threshold_either(virtual_time, tmp_path, monkeypatch):
    monkeypatch.setattr(worker.Worker, "_hold", lambda self: 1 / 0)
    code, report = load(virtual_time, "--rooms", 1)
    assert code == 3 and "ZeroDivisionError" in report["error_examples"]["generator_failed"]
    assert stored_rooms(tmp_path / "rooms") == 0


def test_a_server_with_nothing_to_say_is_not_taken_for_dead(virtual_time):
    code, report = load(virtual_time, "--stage", "15:0", "--stage", "1:1")
    assert (code, report["ending"]) == (0, "finished")


def test_only_a_second_ctrl_c_that_was_meant_abandons_the_rooms(monkeypatch):
    board = Switchboard(1)
    with board.taking_signals():
        for number in (signal.SIGINT, signal.SIGINT):
            monkeypatch.setattr(switchboard, "SAME_PRESS_S", 3600)
            signal.raise_signal(number)
        monkeypatch.setattr(switchboard, "SAME_PRESS_S", -1)
        signal.raise_signal(signal.SIGTERM)
        assert (board.signalled, board.is_stopping, board.is_abandoned) == ("interrupted", True, False)
        signal.raise_signal(signal.SIGINT)
        assert board.is_abandoned
