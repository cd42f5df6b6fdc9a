import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

from buzzroom.client import RoomView, Start, connect, create_room
from support.server import program, running_server

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="module")
def server():
    with running_server("--testing") as server:
        yield server


@pytest.mark.parametrize("script", [pytest.param("caper_bot.py", marks=pytest.mark.slow), "caper_bot.js"])
async def test_three_caper_bots_play_to_the_end(server, script):
    # Node 20 has WebSocket only behind this flag, which later ones still take.
    runner = [sys.executable] if script.endswith(".py") else [program("node"), "--experimental-websocket"]
    room = await create_room(server.url, "caper", {"pace": "instant", "seed": 1})
    command = (*runner, EXAMPLES / script, server.url, room.code)
    async with connect(server.url, room.code, role="screen", host_token=room.host_token) as host:
        bots = [await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE) for _ in range(3)]
        await host.wait_for(RoomView, lambda view: len(view.players) == 3)
        await host.send(Start())
        said = [(await bot.communicate())[0].strip() for bot in bots]
        await host.wait_for(RoomView, lambda view: view.phase == "over")
        assert [bot.returncode for bot in bots] == [0, 0, 0]
        assert said.count(b"I won!") == len(host.game.winners) > 0


def test_the_caper_bot_is_twenty_lines_and_the_docs_show_it():
    source = (EXAMPLES / "caper_bot.py").read_text()
    assert len(source.splitlines()) <= 20
    assert source in (EXAMPLES.parent / "docs" / "client.md").read_text(encoding="utf-8")


def test_the_showdown_party_names_a_winner(server):
    run = subprocess.run([sys.executable, EXAMPLES / "showdown_party.py", server.url], capture_output=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines()[-1].startswith(b"Won by ")


@pytest.mark.slow
def test_the_k6_script_plays_whole_games_and_deletes_its_rooms(server, tmp_path):
    flags = ["--vus", "2", "--iterations", "2", "--no-thresholds", "--summary-export", tmp_path / "k6.json"]
    offline = ["--no-usage-report", "--address", "127.0.0.1:0"]
    settings = ["-e", f"URL={server.url}", "-e", "PACE=instant"]
    command = [program("k6"), "run", *flags, *offline, *settings, EXAMPLES / "k6_caper.js"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    metrics = json.loads((tmp_path / "k6.json").read_text())["metrics"]
    assert (metrics["games"]["count"], metrics["checks"]["passes"], metrics["checks"]["fails"]) == (2, 6, 0)
    assert "errors" not in metrics and metrics["flip_latency"]["max"] > 0
