import subprocess
import sys
from contextlib import suppress

import httpx
import pytest

from support.installing import run
from support.server import running_server
from support.sockets import eventually, table


def new_game(folder, name):
    command = [sys.executable, "-m", "buzzroom.cli", "new-game", name]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "name", ["Hot Potato", *(pytest.param(n, marks=pytest.mark.slow) for n in ("tap", "none"))]
)
def test_a_new_games_tests_pass(tmp_path, name):
    assert new_game(tmp_path, name).returncode == 0
    assert "3 passed" in run(sys.executable, "-m", "pytest", "-q", cwd=tmp_path / name)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("9lives", "Start with a letter"), ("caper", "installed already"), ("mine", "not empty")],
)
def test_a_name_that_will_not_do_is_refused_and_nothing_is_written(tmp_path, name, reason):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/pyproject.toml").write_text("my work")
    done = new_game(tmp_path, name)
    assert (done.returncode, reason in done.stderr) == (1, True)
    assert [file.read_text() for file in tmp_path.rglob("*.*")] == ["my work"]


@pytest.mark.slow
async def test_a_new_game_installs_and_its_edits_are_picked_up_with_its_rooms_kept(tmp_path):
    async def titled(title):
        async with httpx.AsyncClient(trust_env=False) as http:
            with suppress(httpx.TransportError):
                return title in (await http.get(f"{server.url}/api/server")).text

    new_game(tmp_path, "hot-potato")
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, tmp_path / "hot-potato")
    with running_server("--reload", env={"PYTHONPATH": str(site)}) as server:
        try:
            assert await titled("Hot potato")
            assert httpx.get(f"{server.url}/static/games/hot-potato/game.js", trust_env=False).is_success  # noqa: ASYNC210
            async with table(server.url, game="hot-potato", rounds=2) as phones:
                rules = site / "buzzroom_hot_potato/__init__.py"
                rules.write_text(rules.read_text().replace("Hot potato", "Cold turnip"))
                await eventually(lambda: titled("Cold turnip"))
                await phones[0].resume()
                assert (await phones[0].hear("game"))["rounds_left"] == 2
        finally:
            # The child that serves stops only when its parent is asked to stop.
            server.process.terminate()
            server.process.wait()
        assert not await titled("Cold turnip")
