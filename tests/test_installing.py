import asyncio
import os
import subprocess
import sys
import zipfile

import pytest
from bootstrap import why_pip_failed

from support.installing import copy_of_project, install_apart, run
from support.server import free_port, running_server
from support.sockets import play_all, replay_of, request, table


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_of_project(tmp_path_factory.mktemp("project"))
    # This builds the sdist, and then the wheel from the sdist.
    run(sys.executable, "-m", "build", cwd=folder)
    return folder


def built(project, pattern):
    (file,) = (project / "dist").glob(pattern)
    return file


def test_the_wheel_holds_every_file(project):
    sources = run(
        "git", "ls-files", "cli", "client", "engine", "process", "server", "web", cwd=project
    ).splitlines()
    with zipfile.ZipFile(built(project, "*.whl")) as wheel:
        packed = {name.removeprefix("buzzroom/") for name in wheel.namelist() if name.startswith("buzzroom/")}
    assert packed == set(sources)


@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
async def test_installed_outside_the_checkout_it_plays_both_games(project, tmp_path, source):
    command = install_apart(tmp_path, f"git+file://{project}" if source == "git" else built(project, source))
    with running_server(command=command) as server:
        assert "<html" in (await request("GET", server.url)).text
        for game in ("caper", "showdown"):
            script = await request("GET", f"{server.url}/static/games/{game}/game.js")
            assert script.content == (project / f"web/games/{game}/game.js").read_bytes()
            async with table(server.url, game=game) as phones:
                assert all(view["winners"] for view in await play_all(phones))


async def test_a_game_from_another_package_gets_races_storage_and_replays(project, tmp_path):
    quiz = project / "examples/quiz-buzzer"
    sources = [file for file in quiz.rglob("*") if file.is_file()]
    assert sum(len(file.read_text().splitlines()) for file in sources) < 250
    command = install_apart(tmp_path / "env", built(project, "*.whl"), quiz)
    with running_server(command=command) as server:
        assert (await request("GET", f"{server.url}/static/games/quiz/game.js")).is_success
        async with table(server.url, game="quiz", points=2) as phones:
            host, slow, quick = phones
            for flip in (1, 2):
                await host.say("open")
                for phone in phones:
                    await phone.hear("game", lambda view: view["live"])
                await asyncio.sleep(0.01)
                await slow.say("tap", flip=flip, action="buzz")
                await quick.hear("closing")
                await quick.say("tap", flip=flip, action="buzz", reaction_us=0)
                assert (await host.hear("game"))["answering"] == quick.id
                server.kill()
                await asyncio.to_thread(server.start)
                for phone in phones:
                    await phone.resume()
                await host.say("score", right=True)
            assert await host.hear("game", lambda view: view["winners"] == [quick.id])
            (tmp_path / "quiz.json").write_bytes((await replay_of(server.url, host)).content)
    assert "all 2 verdicts" in run(*command, "replay", tmp_path / "quiz.json")


def test_from_a_clean_clone_scripts_run_sets_up_once_and_serves(first_run):
    command = ["env", f"PATH={first_run.env['PATH']}", first_run.clone / "scripts/run"]
    with running_server(command=command) as server:
        assert [f"is at {run.url}" in run.log for run in (first_run, server)] == [True, True]
        assert ["Installing" in run.log for run in (first_run, server)] == [True, False]
        server.process.terminate()
        assert server.process.wait() == 0


def test_with_no_way_to_the_package_index_the_install_says_so(tmp_path):
    env = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": f"http://127.0.0.1:{free_port()}",
        "PIP_RETRIES": "1",
    }
    command = [sys.executable, copy_of_project(tmp_path) / "scripts/run", "--help"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs the internet" in done.stderr.splitlines()[-1]


def test_a_package_that_cannot_be_compiled_is_not_blamed_on_the_internet(tmp_path):
    build = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    (tmp_path / "pyproject.toml").write_text(build)
    (tmp_path / "backend.py").write_text("def build_wheel(*_, **__): raise SystemExit('gcc: not found')")
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-index", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "no ready-made build for Python 3." in why_pip_failed(done.stderr), done.stderr


def test_a_failure_of_no_known_kind_is_not_guessed_at():
    assert "pip's own account" in why_pip_failed("ERROR: something new")
