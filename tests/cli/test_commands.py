import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from buzzroom.cli import app
from support.server import Process, answers_health_check, free_port

BUZZROOM = [sys.executable, "-m", "buzzroom.cli"]
REPLAY = Path(__file__).parent.parent / "fixtures/format-1/caper-replay.json"


def test_simulate_prints_the_same_figures_for_the_same_seed():
    command = ["simulate", "caper", "--players", "5", "--games", "20", "--json", "--seed"]
    first, again, other = (json.loads(CliRunner().invoke(app, [*command, seed]).stdout) for seed in "112")
    assert first == again != other
    assert first["games"] == 20
    assert first["flips_mean"] > first["challenges_mean"] > 1


def test_a_bare_buzzroom_serves_by_its_environment_and_prints_an_address_and_a_qr_code(tmp_path):
    port = free_port()
    env = {"BUZZROOM_HOST": "127.0.0.1", "BUZZROOM_PORT": str(port), "BUZZROOM_DATA": str(tmp_path / "new")}
    env |= {"BUZZROOM_PUBLIC_URL": "https://party.example.org/", "PYTHONUTF8": "1"}
    with Process(BUZZROOM, port, tmp_path, answers_health_check, env).running() as server:
        assert "Buzzroom is at https://party.example.org\n" in server.log
        assert "█" in server.log
    assert (tmp_path / "new/rooms.sqlite3").exists()


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--port", "TAKEN"], "is in use by another program. Stop it, or add --port"),
        (["--redis", "redis://:secret@127.0.0.1:FREE"], "Check that it is running"),
        (["--public-url", "party.example.org"], "give a whole address"),
        (["--data", __file__], "choose another folder with --data"),
    ],
)
def test_a_server_that_cannot_start_says_what_to_do_in_one_line(tmp_path, flags, remedy):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = {"TAKEN": taken.getsockname()[1], "FREE": free_port()}
        for name, port in ports.items():
            flags = [flag.replace(name, str(port)) for flag in flags]
        command = [*BUZZROOM, "serve", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, remedy in line, "secret" in line) == (1, True, False)


def check(tmp_path, change):
    replay = json.loads(REPLAY.read_text())
    verdicts = [entry["message"] for entry in replay["entries"] if entry["message"]["type"] == "verdict"]
    place, contested = next(
        (n, v) for n, v in enumerate(verdicts, 1) if len(v["taps"]) > 1 and v["outcome"] == "won"
    )
    change(replay, contested)
    (tmp_path / "replay.json").write_text(json.dumps(replay))
    return place, CliRunner().invoke(app, ["replay", str(tmp_path / "replay.json")])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda _, verdict: verdict.update(by=verdict["taps"][1]["id"]), "the best tap was"),
        (lambda _, verdict: verdict.update(outcome="foul"), "the table says won"),
        (lambda _, verdict: verdict["taps"][1].update(handicap_us=5), "scores"),
        (lambda _, verdict: verdict["taps"][1].update(allowance_us=900_000), "never gives"),
        (lambda _, verdict: verdict["taps"][1].update(false_start=True), "no false start"),
        (lambda _, verdict: verdict.update(taps=[]), "no evidence"),
    ],
)
def test_replay_names_the_first_verdict_that_differs(tmp_path, change, said):
    place, result = check(tmp_path, change)
    assert result.exit_code == 1
    assert result.stderr.startswith(f"Verdict {place}, on flip")
    assert said in result.stderr


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"version": 3}, "newer"),
        ({"game": "chess"}, "not installed"),
        ({"entries": 7}, "not a Buzzroom replay"),
    ],
)
def test_replay_refuses_what_it_cannot_check(tmp_path, change, said):
    _, result = check(tmp_path, lambda replay, _: replay.update(change))
    assert (result.exit_code, said in result.stderr) == (1, True)


def test_the_qr_code_has_its_own_colours_and_a_border_of_four(tmp_path):
    leader, terminal = os.openpty()
    port = free_port()
    flags = ["serve", "--host", "127.0.0.1", "--port", str(port), "--data", str(tmp_path), "--testing"]
    with subprocess.Popen(
        [*BUZZROOM, *flags], stdout=terminal, env=os.environ | {"PYTHONUTF8": "1"}
    ) as server:
        shown = b""
        while b"Ctrl-C" not in shown:
            shown += os.read(leader, 65536)
        server.kill()
    for end in (leader, terminal):
        os.close(end)
    rows = re.findall(r"\x1b\[97m\x1b\[40m(.*?)\x1b\[0m", shown.decode())
    assert set(rows[0] + rows[1]) == {"█"} and all(row[:4] == row[-4:] == "████" for row in rows[:-1])
