"""`buzzroom restore`."""

import shutil
from contextlib import closing

import apsw
import pytest
from typer.testing import CliRunner

from buzzroom.cli import app
from buzzroom.server.stores.sqlite import SqliteStore
from support.server import running_server
from support.sockets import assert_one_history, new_room, play_all, replay_of, request, table


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.mark.parametrize("how", ["restored", "copied by hand"])
async def test_a_backup_replaces_the_store_of_a_server_that_was_killed(tmp_path, how):
    data, copy = tmp_path / "data", tmp_path / "copy.sqlite3"
    with running_server("--testing", data=data) as server:
        async with table(server.url) as phones:
            await play_all(phones, until=lambda view: view["flip"] >= 6)
            assert run("backup", copy, "--data", data).exit_code == 0
            later = (await new_room(server.url))["code"]
            refused = run("restore", copy, "--data", data)
            assert refused.exit_code == 1 and f"port {server.port} is using" in refused.stderr
            server.kill()
            assert (data / "rooms.sqlite3-wal").stat().st_size
            if how == "restored":
                assert "Rooms in it: 1." in run("restore", copy, "--data", data).stdout
                (kept,) = data.glob("before-restore-*")
                assert "Rooms in it: 2." in run("backup", tmp_path / "former", "--data", kept).stdout
            else:
                shutil.copy(copy, data / "rooms.sqlite3")
            server.start()
            assert (await request("GET", f"{server.url}/api/rooms/{later}")).status_code == 404
            await play_all(phones, resume_at=server.url)
            assert_one_history(phones, (await replay_of(server.url, phones[0])).json())


async def test_what_is_no_backup_is_refused_and_changes_nothing(tmp_path):
    await (store := SqliteStore(data := tmp_path / "data")).open()
    await store.close()
    before, newer, text = store.path.read_bytes(), tmp_path / "newer", tmp_path / "text"
    text.write_text("not a database" * 100)
    run("backup", newer, "--data", data)
    (tmp_path / "cut").write_bytes(newer.read_bytes()[:9000])
    with closing(apsw.Connection(str(newer))) as db:
        db.pragma("user_version", 99)
    said = {"missing": "no file", "text": "could not be", "cut": "could not be", "newer": "A newer Buzzroom"}
    for name, words in said.items():
        result = run("restore", tmp_path / name, "--data", data)
        assert result.exit_code == 1 and words in result.stderr
    assert store.path.read_bytes() == before and not list(data.glob("before-restore-*"))


async def test_a_checkpoint_asks_for_the_flush_that_reaches_a_macs_disk(tmp_path):
    await (store := SqliteStore(tmp_path)).open()
    assert [db.pragma("checkpoint_fullfsync") for db in store._pair] == [1, 1]
    await store.close()
