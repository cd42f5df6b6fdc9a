import asyncio
import threading
import time
from contextlib import closing, nullcontext

import apsw
import pytest
import redis

from buzzroom.server.stores import Commit, Elsewhere, StoreError
from buzzroom.server.stores.redis import RedisStore, node_key
from buzzroom.server.stores.sqlite import SqliteStore
from support.server import running_redis
from support.sockets import Phone, bearer, eventually, new_room, play_all, replay_of, request, table

HOUR = 3600


@pytest.fixture(scope="module")
def redis_server():
    with running_redis() as server:
        yield server


@pytest.fixture(params=["sqlite", "redis"])
async def store(request, tmp_path):
    if request.param == "sqlite":
        store = SqliteStore(tmp_path)
    else:
        store = RedisStore(request.getfixturevalue("redis_server").url)
        await store.redis.flushall()
    await store.open()
    yield store
    await store.close()


async def journal_of(store, code, start, stop):
    return [entry async for page in store.journal(code, start, stop) for entry in page]


async def leftovers(store):
    if isinstance(store, RedisStore):
        return len(await store.redis.keys("buzzroom:{[A-Z]*"))
    with closing(apsw.Connection(str(store.path))) as db:
        return sum(
            db.execute(f"SELECT count(*) FROM {name}").fetchone()[0]
            for name in ("rooms", "journal", "decks", "evenings", "results")
        )


async def an_hour_passes_in(store):
    if isinstance(store, RedisStore):
        hasten = """for _, key in ipairs(redis.call('KEYS', 'buzzroom:{*')) do
            local ttl = redis.call('TTL', key)
            if ttl >= 0 and ttl <= tonumber(ARGV[1]) then redis.call('PEXPIRE', key, 1) end
        end"""
        await store.redis.eval(hasten, 0, HOUR)
    else:
        store._wall_s = lambda: time.time() + HOUR


async def claimed(store, code="BCDF"):
    assert await store.create(code, b"zero", HOUR)
    return await store.claim(code, "one")


async def test_a_code_is_given_out_once(store):
    assert [await store.create("BCDF", snapshot, HOUR) for snapshot in (b"first", b"second")] == [True, False]
    assert (await store.read("BCDF"), await store.read("GHJK")) == (b"first", None)
    assert await store.claim("GHJK", "one") is None


async def test_a_commit_stores_the_snapshot_and_extends_the_journal(store):
    epoch, other = (await claimed(store)).epoch, (await claimed(store, "GHJK")).epoch
    batch = [Commit("BCDF", epoch, 1, b"one", 0, [b"a", b"b"]), Commit("GHJK", other, 1, b"else", 0, [b"z"])]
    assert await store.commit(batch, HOUR) == [True, True]
    await store.commit([Commit("BCDF", epoch, 2, b"two", 2, [b"c"])], HOUR)
    await store.commit([Commit("BCDF", epoch, 3, b"three", 3, [b"d", b"e"])], HOUR)
    spans = [await journal_of(store, "BCDF", *span) for span in ((0, 5), (1, 4), (2, 2), (0, 0), (4, 9))]
    assert [b"".join(span) for span in spans] == [b"abcde", b"bcd", b"", b"", b"e"]
    assert (await store.claim("BCDF", "one"))[1:3] == (3, b"three")


async def test_the_evening_stays_until_it_is_replaced_and_a_result_stays_for_good(store):
    epoch = (await claimed(store)).epoch
    results = [(10, b'{"ten": 10}'), (-1, b"minus"), (2, "zwölf".encode())]
    await store.commit([Commit("BCDF", epoch, 1, b"one", 0, [], b"early", results)], HOUR)
    await store.commit([Commit("BCDF", epoch, 2, b"two", 0, [b"a"], results=[(2, b"again")])], HOUR)
    assert await store.read("BCDF") == b"two\nearly"
    await store.commit([Commit("BCDF", epoch, 3, b"three", 1, [], b"late")], HOUR)
    stale = Commit("BCDF", epoch - 1, 4, b"stale", 1, [], b"stale", [(3, b"stale")])
    assert await store.commit([stale], HOUR) == [False]
    claim, in_order = await store.claim("BCDF", "one"), [result for _, result in sorted(results)]
    assert (claim.snapshot, claim.results, await store.results("BCDF")) == (
        b"three\nlate",
        in_order,
        in_order,
    )
    assert [await store.result("BCDF", number) for number in (-1, 3, 2**70)] == [b"minus", None, None]
    assert await journal_of(store, "BCDF", 0, 9) == [b"a"]
    await store.delete("BCDF")
    assert (await store.results("BCDF"), await leftovers(store)) == ([], 0)


async def test_a_retried_commit_does_not_apply_twice_and_a_gap_is_refused(store):
    epoch = (await claimed(store)).epoch
    commit = Commit("BCDF", epoch, 1, b"one", 0, [b"a"])
    assert await store.commit([commit, commit, commit._replace(seq=3, snapshot=b"gap")], HOUR) == [
        True,
        True,
        False,
    ]
    assert (await store.read("BCDF"), await journal_of(store, "BCDF", 0, 9)) == (b"one", [b"a"])


async def test_a_former_owner_can_neither_write_nor_release(store):
    old, new = await claimed(store), await store.claim("BCDF", "two")
    assert (old.taken_over, new.taken_over) == (False, True)
    assert await store.commit([Commit("BCDF", old.epoch, 1, b"stale", 0, [b"x"])], HOUR) == [False]
    await store.release("BCDF", old.epoch)
    newest = await store.claim("BCDF", "three")
    assert (newest.snapshot, newest.taken_over, await journal_of(store, "BCDF", 0, 9)) == (b"zero", True, [])
    await store.release("BCDF", newest.epoch)
    assert not (await store.claim("BCDF", "four")).taken_over


async def test_a_room_keeps_each_upload_until_it_is_dropped(store):
    await claimed(store)
    for name in ("used", "tried", "latest"):
        await store.put_upload("BCDF", name, name.encode())
    await store.drop_upload("BCDF", "tried")
    assert [await store.get_upload("BCDF", name) for name in ("used", "tried")] == [b"used", None]
    assert await store.upload_sizes("BCDF") == {"used": 4, "latest": 6}


async def test_an_expiry_is_logged_once_and_a_deletion_is_not_taken_for_one(store, caplog):
    caplog.set_level("INFO", "buzzroom.events")
    for code, ttl_s in (("BCDF", HOUR - 1), ("GHJK", HOUR - 1), ("MNPR", 3 * HOUR)):
        await store.create(code, b"zero", ttl_s)
    assert await store.sweep() == 3
    await store.delete("GHJK")
    await an_hour_passes_in(store)

    async def one_is_left():
        return await store.sweep() == 1

    await eventually(one_is_left)
    await store.sweep()
    assert [record.fields for record in caplog.records] == [
        {"event": "room_closed", "room": "BCDF", "by": "expiry"}
    ]


async def test_an_expired_room_leaves_nothing(store):
    epoch = (await claimed(store)).epoch
    await claimed(store, "GHJK")
    await store.put_upload("BCDF", "deck", b"cards")
    for seq in range(1, 450):
        await store.commit(
            [Commit("BCDF", epoch, seq, b"one", seq - 1, [b"a"])], HOUR if seq < 449 else 0.001
        )

    async def swept():
        return await store.sweep() == 1

    await eventually(swept)
    assert await store.commit([Commit("BCDF", epoch, 450, b"late", 449, [b"b"])], HOUR) == [False]
    assert (await store.read("BCDF"), await leftovers(store)) == (None, 1)


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_ten_thousand_abandoned_rooms_leave_no_timer_task_or_key(serving, request, kind, monkeypatch):
    monkeypatch.setattr("buzzroom.server.node.SWEEP_EVERY_S", 1)
    url = request.getfixturevalue("redis_server").url + "/1" if kind == "redis" else None
    async with serving(testing=True, room_ttl_s=HOUR, redis=url) as node:
        await new_room(node.url)
        tasks = len(asyncio.all_tasks())
        for _ in range(5):
            async with table(node.url):
                pass
        for _ in range(500):
            await asyncio.gather(*(node.create_room("caper", {}) for _ in range(20)))
        node.clock.advance(21)
        await eventually(lambda: not node.registry.runners)
        await an_hour_passes_in(node.store)

        async def all_gone():
            return not node.stored_rooms and not node.registry.runners and not await leftovers(node.store)

        await eventually(all_gone)
        assert (node.clock.timers, node.links) == ([], set())
        assert len(asyncio.all_tasks()) <= tasks


async def test_guests_of_a_room_that_expires_under_them_are_told(serving):
    async with serving() as node, table(node.url, start=False) as phones:
        node.store._wall_s = lambda: 10**12
        node.clock.advance(25 * HOUR)
        assert await phones[0].refusal() == ("no_such_room", 4004)


async def test_guests_are_warned_once_before_a_room_expires_and_any_can_keep_it_open(serving):
    async with serving() as node, table(node.url, start=False) as phones:
        for _ in range(2):
            node.clock.advance(24 * HOUR - 300)
            assert 0 < (await phones[1].hear("notice"))["expires_in_s"] <= 300
            await phones[1].say("keep_open")
            await phones[1].say("sync", sent_us=7)
            await phones[1].hear("synced")


async def test_a_living_nodes_room_is_not_taken_and_its_keys_share_a_hash_tag(redis_server):
    store = RedisStore(redis_server.url + "/2")
    await store.redis.set(node_key("one"), 1)
    await store.commit([Commit("BCDF", (await claimed(store)).epoch, 1, b"one", 0, [b"a"])], HOUR)
    await store.put_upload("BCDF", "deck", b"cards")
    assert await store.claim("BCDF", "two") == Elsewhere("one")
    assert [b"{BCDF}" in key for key in await store.redis.keys("*BCDF*")] == [True] * 3
    await store.close()


async def test_a_commit_with_no_entries_stores_only_its_snapshot(store):
    epoch = (await claimed(store)).epoch
    await store.commit([Commit("BCDF", epoch, 1, b"one", 0, [b"a"])], HOUR)
    before = await leftovers(store)
    commits = [Commit("BCDF", epoch, 2, b"two", 1, []), Commit("BCDF", epoch - 1, 3, b"fenced", 2, [])]
    assert await store.commit(commits, HOUR) == [True, False]
    assert (await store.read("BCDF"), await journal_of(store, "BCDF", 0, 9)) == (b"two", [b"a"])
    assert await leftovers(store) == before


async def test_a_room_with_a_full_journal_plays_on_and_keeps_its_earlier_replays(serving):
    async with serving(testing=True, max_journal_bytes=200_000) as node, table(node.url, seed=1) as phones:
        host = phones[0]
        await play_all(phones)
        first = await replay_of(node.url, host)
        await host.say("start")
        await host.hear("room", lambda room: room["games"] == 2)
        for ms in range(1, 300):
            await host.say("handicap", id=host.id, ms=ms % 2)
            await host.hear("room")
        await host.say("end_game")
        await host.hear("room", lambda room: room["phase"] == "lobby")
        second = await request("GET", f"{node.url}/api/rooms/{host.code}/replays/2", headers=bearer(host))
        assert "was not recorded" in second.json()["message"]
        assert (await replay_of(node.url, host)).content == first.content
        assert sum(map(len, await journal_of(node.store, host.code, 0, 10_000))) <= 200_000


async def test_the_write_ahead_log_stays_bounded_under_constant_writes(tmp_path):
    store = SqliteStore(tmp_path)
    await store.open()
    epoch, checkpoint = (await claimed(store)).epoch, None
    for seq in range(1, 3000):
        await store.commit([Commit("BCDF", epoch, seq, bytes([seq % 256]) * 9000, seq - 1, [b"a"])], HOUR)
        if seq % 100 == 0:
            await (checkpoint or asyncio.sleep(0))
            checkpoint = asyncio.create_task(store.checkpoint(restart_pages=500))
        await asyncio.sleep(0)
    await checkpoint
    assert (tmp_path / "rooms.sqlite3-wal").stat().st_size < 3000 * 9000 / 4
    await store.close()


async def test_commits_do_not_wait_for_a_slow_flush(tmp_path):
    store, disk = SqliteStore(tmp_path), threading.Event()
    await store.open()
    epoch = (await claimed(store)).epoch
    store._thread.submit(disk.wait, 20)
    restart = asyncio.create_task(store._restart_log(patience_s=0))
    await asyncio.sleep(0)
    assert not store._writable.is_set()
    assert await store.commit([Commit("BCDF", epoch, 1, b"one", 0, [b"a"])], HOUR) == [True]
    assert not restart.done()
    disk.set()
    assert await restart is False
    await store.close()


@pytest.mark.parametrize(
    ("harm", "said"), [("newer", "newer Buzzroom"), ("garbage", "damaged"), ("torn", "damaged")]
)
async def test_a_damaged_or_newer_file_is_refused_and_left_alone(tmp_path, harm, said):
    store = SqliteStore(tmp_path)
    await store.open()
    await claimed(store)
    await store.close()
    if harm == "newer":
        with closing(apsw.Connection(str(store.path))) as db:
            db.execute("PRAGMA user_version = 99")
    else:
        whole = store.path.read_bytes()
        store.path.write_bytes(
            b"my shopping list" * 99 if harm == "garbage" else whole[:4096].ljust(len(whole), b"?")
        )
    before, store = store.path.read_bytes(), SqliteStore(tmp_path)
    with pytest.raises(StoreError, match=said):
        await store.open()
    await store.close()
    assert store.path.read_bytes() == before


@pytest.mark.parametrize(
    ("snapshot", "said"), [(b'{"format":99}', "newer"), (b'{"format":1,"room":7', "damaged")]
)
async def test_a_damaged_or_newer_room_is_refused_and_left_alone(serving, snapshot, said):
    async with serving() as node, Phone(node.url, "BCDF") as phone:
        await node.store.create("BCDF", snapshot, HOUR)
        await phone.say("join")
        assert await phone.refusal() == ("unreadable_room", 4003)
        assert said in phone.latest["error"]["message"]
        assert await node.store.read("BCDF") == snapshot


def test_the_stores_sqlite_is_free_of_the_wal_reset_bug():
    assert apsw.SQLITE_VERSION_NUMBER >= 3_051_003


async def test_a_write_waits_out_a_short_outside_lock_without_holding_up_the_loop(tmp_path):
    store = SqliteStore(tmp_path)
    await store.open()
    with closing(apsw.Connection(str(store.path))) as outsider:
        outsider.execute("BEGIN IMMEDIATE")
        creating = asyncio.create_task(store.create("BCDF", b"zero", HOUR))
        await asyncio.sleep(0)
        assert not creating.done()
    assert await creating
    await store.close()


async def test_under_a_long_outside_lock_the_log_names_it_and_rooms_carry_on_after(serving, caplog):
    async with serving() as node, table(node.url) as phones:
        with closing(apsw.Connection(str(node.store.path))) as outsider:
            outsider.set_busy_timeout(60_000)
            outsider.execute("BEGIN IMMEDIATE")
            playing = asyncio.gather(*(phone.play() for phone in phones))
            await eventually(lambda: "waiting" in phones[0].latest and caplog.text)
            assert "Another program has locked" in caplog.text and "disk space" not in caplog.text
        assert len({view["seq"] for view in await playing}) == 1


@pytest.mark.parametrize(
    ("rights", "password", "said"),
    [
        ("~buzzroom:* &buzzroom:* +@all -@dangerous +info", "secret", None),
        ("~buzzroom:* &buzzroom:* +@all -@dangerous", "secret", "Give its user"),
        ("~* resetchannels +@all", "secret", "Give its user"),
        ("~other:* &* +@all", "secret", "Give its user"),
        ("~* &* +@all -subscribe", "secret", "Give its user"),
        ("~* &* +@all -@scripting", "secret", "Give its user"),
        ("~* &* +@all", "wrong", "user name and password"),
    ],
)
async def test_a_redis_user_that_lacks_a_right_is_told_which_rights_to_give(
    redis_server, rights, password, said
):
    with redis.Redis(port=redis_server.port, host="127.0.0.1") as admin:
        admin.execute_command("ACL", "SETUSER", "party", "reset", "on", ">secret", *rights.split())
    store = RedisStore(redis_server.url.replace("//", f"//party:{password}@"))
    with pytest.raises(StoreError, match=said) if said else nullcontext():
        await store.open()
    await store.close()


async def test_on_a_full_disk_rooms_wait_and_then_carry_on(serving, caplog):
    async with serving() as node, table(node.url, players=6) as phones:
        db = node.store._pair[0]
        db.pragma("max_page_count", 1)
        playing = asyncio.gather(*(phone.play() for phone in phones))
        await eventually(lambda: "waiting" in phones[0].latest)
        assert "Free some disk space" in caplog.text
        db.pragma("max_page_count", 100_000)
        assert len({view["seq"] for view in await playing}) == 1
        assert (await request("GET", f"{node.url}/healthz")).is_success


async def test_a_cancellation_is_never_lost_inside_a_redis_call(redis_server):
    async def ping_for_ever():
        while True:
            await store.read("BCDF")

    store = RedisStore(redis_server.url)
    await store.open()
    for turns in range(60):
        task = asyncio.create_task(ping_for_ever())
        for _ in range(turns):
            await asyncio.sleep(0)
        task.cancel()
        await eventually(task.done)
    assert task.cancelled()
    await store.close()
