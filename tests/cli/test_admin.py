"""`buzzroom admin`, `buzzroom backup` and `--version`."""

import asyncio
import json
import re
import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import redis
from typer.testing import CliRunner

from buzzroom.cli import app
from support.server import free_port, program, running_redis, running_server
from support.sockets import assert_one_history, eventually, new_room, play_all, replay_of, table

KEY = "the-admin-key"
MANUAL = (Path(__file__).parents[2] / "docs/operating.md").read_text()


@pytest.fixture(scope="module")
def server():
    with running_server("--testing", env={"BUZZROOM_ADMIN_KEY": KEY}) as running:
        yield running


def admin(url, *arguments, key=KEY):
    return CliRunner().invoke(
        app, ["admin", *arguments], env={"BUZZROOM_URL": url, "BUZZROOM_ADMIN_KEY": key}
    )


def backup(*arguments):
    return CliRunner().invoke(app, ["backup", *map(str, arguments)])


def test_version_prints_the_version_and_starts_no_server():
    said = subprocess.check_output([sys.executable, "-m", "buzzroom.cli", "--version"], text=True)
    assert said == f"buzzroom {version('buzzroom')}\n"


async def test_the_manuals_commands_do_what_it_says(server):
    said = {}
    async with table(server.url) as phones:
        code = phones[0].code
        await phones[0].say("rename", id=phones[1].id, name="[bold]Ann")
        await phones[0].hear("room")
        assert code in [
            room["code"] for room in json.loads(admin(server.url, "rooms", "--json").stdout)["rooms"]
        ]
        for command in re.findall(r"^scripts/run admin (.*)", MANUAL, re.MULTILINE):
            arguments = shlex.split(command.replace("BCDF", code), comments=True)
            result = admin(server.url, *arguments)
            assert result.exit_code == 0, (command, result.output)
            said[arguments[0]] = result.stdout
        await phones[0].hear("notice")
        assert await phones[0].refusal() == ("room_closed", 4002)
    assert re.search(rf"{code} +caper +playing +3 +0 +0 +\S+", said["rooms"])
    assert re.search(r"player +- +- +127.0.0.1 +\[bold\]Ann\n", said["room"])
    assert f" {server.process.pid} " in said["nodes"]
    assert said["bans"] == "203.0.113.7\n" and admin(server.url, "bans").stdout == ""
    assert said["drain"].endswith("is draining.\n") and said["undrain"].endswith("is ready.\n")
    assert f'INFO admin_close operator="127.0.0.1" room="{code}"' in server.log
    assert KEY not in server.log


@pytest.mark.parametrize(
    ("arguments", "key", "said"),
    [
        (["rooms"], "", "BUZZROOM_ADMIN_KEY"),
        (["rooms"], "wrong", "admin key"),
        (["rooms"], "schlüssel", "cannot be sent"),
        (["close", "ZZZZZZZZ"], KEY, "No room has that code"),
        (["ban", "everyone"], KEY, "Give one address"),
        (["unban", "203.0.113.9"], KEY, "is not banned"),
        (["announce", " "], KEY, "visible character"),
        (["drain", "nobody"], KEY, "No node has that name"),
        (["rooms", "--url", "http://127.0.0.1:FREE"], KEY, "Could not reach"),
        (["rooms", "--url", "SERVER/elsewhere"], KEY, "has no console"),
    ],
)
def test_a_command_that_fails_says_why_in_one_line(server, arguments, key, said):
    arguments = [each.replace("FREE", str(free_port())).replace("SERVER", server.url) for each in arguments]
    result = admin(server.url, *arguments, key=key)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, said in line) == (1, True)


async def test_a_backup_taken_during_play_restores_the_game(tmp_path):
    live, restored = tmp_path / "live", tmp_path / "restored"
    restored.mkdir()
    with running_server("--testing", data=live) as server:
        async with table(server.url) as phones, table(server.url, game="showdown") as busy:
            await play_all(phones, until=lambda view: view["flip"] >= 6)
            result, _ = await asyncio.gather(
                asyncio.to_thread(backup, restored / "rooms.sqlite3", "--data", live), play_all(busy)
            )
            assert result.stdout.endswith("Rooms in it: 2.\n"), result.output
            assert [file.name for file in restored.iterdir()] == ["rooms.sqlite3"]
            await new_room(server.url)
            assert "Rooms are paused" not in server.log
            server.kill()
            with running_server("--testing", data=restored) as again:
                await play_all(phones, resume_at=again.url)
                assert_one_history(phones, (await replay_of(again.url, phones[0])).json())
    assert backup(tmp_path / "after-a-crash", "--data", live).stdout.endswith("Rooms in it: 3.\n")


async def test_the_manuals_way_restores_a_copy_of_redis(tmp_path):
    with running_redis() as store, running_server("--testing", "--redis", store.url) as server:
        async with table(server.url) as phones:
            await play_all(phones, until=lambda view: view["flip"] >= 6)
            with redis.from_url(store.url) as client:
                client.config_set("repl-diskless-sync-delay", 0)
            copy = [program("redis-cli"), "-u", store.url, "--rdb", tmp_path / "dump.rdb"]
            await asyncio.to_thread(subprocess.run, copy, check=True, capture_output=True)
            server.kill()
            store.kill()
            usual = [*store.command, "--dir", tmp_path]
            store.command = [*usual, "--appendonly", "no"]
            store.start()
            with redis.from_url(store.url) as client:
                client.config_set("appendonly", "yes")
                busy = ("aof_rewrite_in_progress", "aof_rewrite_scheduled")
                await eventually(lambda: not any(map(client.info("persistence").get, busy)))
            store.kill()
            store.command = usual
            store.start()
            server.start()
            await play_all(phones, resume_at=server.url)
            assert_one_history(phones, (await replay_of(server.url, phones[0])).json())


def test_a_backup_that_cannot_be_made_changes_nothing(tmp_path):
    store, older = tmp_path / "rooms.sqlite3", tmp_path / "older"
    older.write_text("older")
    assert "There is no store" in backup(tmp_path / "copy", "--data", tmp_path).stderr
    store.write_text("not a database" * 100)
    assert "add --force" in backup(older, "--data", tmp_path).stderr
    assert "could not be copied" in backup(older, "--data", tmp_path, "--force").stderr
    assert "could not be copied" in backup(tmp_path / "no/folder", "--data", tmp_path).stderr
    assert "part of the store" in backup(store, "--data", tmp_path, "--force").stderr
    assert (sorted(tmp_path.iterdir()), older.read_text()) == ([older, store], "older")
