"""As the store runs low, journals stop first, then new rooms, and play last. It says so, and frees itself."""

import io
import os
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw
import pytest
from openpyxl import Workbook

from buzzroom.engine import MS
from buzzroom.server.stores import JOURNAL_PAGE_BYTES, Commit
from buzzroom.server.stores.redis import RedisStore
from buzzroom.server.stores.sqlite import SqliteStore
from support.server import program, running_server
from support.sockets import bearer, eventually, metric, play_all, replay_of, request, table

HOUR = 3600
CAPER = {"game": "caper"}


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """These tests are about space, so a busy machine must not run a lease or a reader out of time."""
    monkeypatch.setattr("buzzroom.server.cluster.relay.LEASE_MS", 600_000)
    monkeypatch.setattr("buzzroom.server.files.apart.CLOCK_SECONDS_PER_CPU_SECOND", 30)


async def status_of(url, method, path, **options):
    return (await request(method, f"{url}{path}", **options)).status_code


async def play_again(phones):
    await phones[0].say("start")
    for phone in phones:
        await phone.hear("game", lambda view: not view["winners"])
    return await play_all(phones)


async def fill_to(node, share):
    """Sets the store's own limit, or else the budget, so that this share of it is in use."""
    if isinstance(node.store, RedisStore):
        used = (await node.store.redis.info("memory"))["used_memory"]
        await node.store.redis.config_set("maxmemory", int(used / share))
    else:
        node.store_watch._budget_bytes *= await node.store.fullness(node.store_watch._budget_bytes) / share
    await node.store_watch.look()


async def test_journals_stop_first_then_new_rooms_and_play_goes_on(serving, redis_url, caplog):
    async with serving(redis=redis_url) as node, table(node.url) as phones:
        host = phones[0]
        await play_all(phones)
        for code in (ballast := [f"FULL{number}" for number in range(400)]):
            await node.store.create(code, os.urandom(60_000), HOUR)
        await fill_to(node, 0.84)
        assert "low on space" in (await request("GET", f"{node.url}/healthz")).json()["warning"]
        assert await status_of(node.url, "POST", "/api/rooms", json=CAPER) == 201
        decks = f"/api/rooms/{host.code}/decks"
        assert await status_of(node.url, "POST", decks, content="twist: wet", headers=bearer(host)) == 503
        await play_again(phones)
        assert (
            await status_of(node.url, "GET", f"/api/rooms/{host.code}/replays/2", headers=bearer(host)) == 413
        )
        await fill_to(node, 1.2)
        assert await status_of(node.url, "POST", "/api/rooms", json=CAPER) == 503
        health = await request("GET", f"{node.url}/healthz")
        assert health.status_code == 503 and "store is full" in health.text and "store is full" in caplog.text
        await host.resume()
        assert await play_again(phones) and await replay_of(node.url, host, 1)
        assert "Rooms are paused" not in caplog.text
        async with serving(redis=redis_url, data=node.settings.data / "other") as newcomer:
            assert newcomer.store_watch.is_full == bool(redis_url)
        for code in ballast:
            await node.store.delete(code)
        await eventually(lambda: not node.store_watch.is_low)
        assert await status_of(node.url, "POST", "/api/rooms", json=CAPER) == 201


async def test_one_address_can_store_only_its_share(serving):
    async with serving(stored_bytes_per_address_per_day=2000) as node, table(node.url) as (host, *_):
        await host.say("end_game")
        await host.hear("room", lambda room: room["phase"] == "lobby")
        path, cards = f"/api/rooms/{host.code}", "\n".join(f"twist: wet {n}" for n in range(400))
        assert await status_of(node.url, "GET", f"{path}/replays/1", headers=bearer(host)) == 413
        assert await status_of(node.url, "POST", f"{path}/decks", content=cards, headers=bearer(host)) == 429


async def test_a_small_workbook_cannot_store_a_large_deck(serving):
    book, file = Workbook(), io.BytesIO()
    for row in [("type", "text"), *(("twist", f"{n} {'🐙' * 190}") for n in range(4000))]:
        book.active.append(row)
    book.save(file)
    async with serving() as node, table(node.url, game="showdown", start=False) as (host, *_):
        url = f"{node.url}/api/rooms/{host.code}/decks"
        answer = await request("POST", url, content=file.getvalue(), headers=bearer(host))
    assert (answer.status_code, "more than 2.5 MB" in answer.text) == (422, True)


async def test_a_journal_is_read_in_pages(serving, redis_url):
    async with serving(redis=redis_url) as node:
        store, entries = node.store, [b"%04d" % n * 2000 for n in range(200)]
        await store.create("BCDF", b"zero", HOUR)
        epoch = (await store.claim("BCDF", "one")).epoch
        for seq in range(100):
            await store.commit([Commit("BCDF", epoch, seq + 1, b"", 2 * seq, entries[2 * seq :][:2])], HOUR)
        pages = [page async for page in store.journal("BCDF", 3, 199)]
    assert [entry for page in pages for entry in page] == entries[3:199]
    assert max(sum(map(len, page)) for page in pages) <= JOURNAL_PAGE_BYTES + 16_000


async def test_health_and_the_log_tell_of_a_slow_store_and_of_overload(serving, monkeypatch, caplog):
    async def slowly(budget_bytes):
        node.clock.now += 200 * MS
        return 0

    async with serving() as node:
        node.clock.cpu_share = 0.95
        assert "overloaded" in (await request("GET", f"{node.url}/healthz")).json()["message"]
        node.clock.cpu_share = 0
        monkeypatch.setattr(node.store, "fullness", slowly)
        for _ in range(3):
            await node.store_watch.look()
        health = await request("GET", f"{node.url}/healthz")
        assert health.status_code == 503 and "store is slow" in health.text and "store is slow" in caplog.text


async def test_no_room_is_made_while_the_store_is_down(serving):
    async with serving() as node, table(node.url, start=False) as (host, *_):
        with closing(apsw.Connection(str(node.store.path))) as other:
            other.set_busy_timeout(10_000)
            other.execute("BEGIN IMMEDIATE")
            await host.say("start")
            await host.hear("waiting")
            assert await status_of(node.url, "POST", "/api/rooms", json=CAPER) == 503


@pytest.mark.parametrize("is_old", [False, True], ids=["new file", "file of the first release"])
async def test_a_file_that_is_mostly_free_shrinks(tmp_path, is_old):
    if is_old:
        (fixture,) = (Path(__file__).parents[1] / "fixtures/format-1").glob("*.sqlite3")
        (tmp_path / "rooms.sqlite3").write_bytes(fixture.read_bytes())
    store = SqliteStore(tmp_path)
    await store.open()
    await store.create("ZZZZ", os.urandom(20 * 2**20), HOUR)
    await store.checkpoint()
    assert store.path.stat().st_size > 20 * 2**20
    await store.delete("ZZZZ")
    await store.shrink()
    assert sum(path.stat().st_size for path in tmp_path.glob("rooms.*")) < 2**20
    await store.close()


@contextmanager
def small_disk(folder):
    """A disk of 24 MiB at this folder, in a private namespace. Gives a launcher, and our way in to it."""
    script = 'mount -t tmpfs -o size=24m tmpfs "$0" && echo mounted && read line'
    command = [program("unshare"), "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline(), "This test needs user namespaces."
        launcher = [
            program("nsenter"),
            "--user",
            "--mount",
            "--preserve-credentials",
            "--target",
            str(holder.pid),
        ]
        yield launcher, Path(f"/proc/{holder.pid}/root{folder}")


def fill_up(path):
    with suppress(OSError), path.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


async def test_a_server_starts_on_a_full_disk_and_frees_it_of_expired_rooms(tmp_path):
    with small_disk(tmp_path) as (launcher, disk):
        command = [*launcher, sys.executable, "-m", "buzzroom.cli"]
        with running_server("--testing", data=tmp_path, command=command) as server:
            stock = (
                "import apsw, sys; db = apsw.Connection(sys.argv[1]); db.execute('"
                "INSERT INTO rooms (code, expires, snapshot) VALUES (1, 0, randomblob(9000000)); "
                "PRAGMA wal_checkpoint(TRUNCATE)').fetchall()"
            )
            server.kill()
            subprocess.check_call([*launcher, sys.executable, "-c", stock, tmp_path / "rooms.sqlite3"])  # noqa: ASYNC221
            fill_up(disk / "filler")
            server.start()
            await eventually(lambda: (disk / "rooms.sqlite3").stat().st_size < 2**20)
            assert await metric(server.url, "buzzroom_stored_rooms") == 0
            async with table(server.url) as phones:
                assert await play_all(phones)
