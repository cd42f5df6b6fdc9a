"""What is announced is on a replica, and a node that loses part of Redis keeps the rest."""

import asyncio
import json
import subprocess
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import pytest
from failover_rig import EVERYONE, BehindSentinel, InACluster, Redis, Wire, until
from websockets.exceptions import InvalidStatus

from buzzroom.server.stores import Commit, StoreError
from buzzroom.server.stores.redis import RedisStore, room_keys
from support.server import free_port, program
from support.sockets import Phone, eventually, metric, new_room, play_all, request, table

pytestmark = pytest.mark.slow
HOUR = 3600


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


async def started(kind, stack):
    await (group := kind(stack, program("redis-server"))).start()
    return group


async def opened(url, stack):
    stack.push_async_callback((store := RedisStore(url)).close)
    await store.open()
    return store


async def warning(node):
    return (await request("GET", f"{node.url}/healthz")).json().get("warning", "")


@pytest.mark.parametrize("group", ["sentinel", "cluster"])
def test_primaries_are_killed_under_load_and_every_view_is_in_the_journal(group):
    script = Path(__file__).parents[2] / "scripts/failovers.py"
    command = [sys.executable, script, group, "--kills=2", "--rooms=3", "--redis", program("redis-server")]
    report = json.loads(subprocess.check_output(command))
    assert report["messages_compared"] > 0 and report["disagreements"] == 0


async def test_every_kind_of_write_is_on_a_lagging_replica_when_it_returns_and_a_batch_waits_once(stack):
    async def waits():
        stats = await primary.call("INFO", "commandstats")
        return int(stats.partition("cmdstat_wait:calls=")[2].partition(",")[0])

    group = await started(BehindSentinel, stack)
    (primary, replica), store = await group.roles(0), await opened(group.url, stack)
    codes = [f"ZZ{number}" for number in range(20)]
    await asyncio.gather(*(store.create(code, b"zero", HOUR) for code in codes))
    await asyncio.gather(*(store.claim(code, "one") for code in codes))
    primary.wire.lag_s, before = 0.1, await waits()
    assert all(await store.commit([Commit(code, 1, 1, b"one", 0, [b"a"]) for code in codes], HOUR))
    assert await replica.call("HGET", room_keys(codes[-1])[0], "snapshot") == "one"
    # It is one wait, in two halves.
    assert await waits() == before + 2
    await store.create("BCDF", b"zero", HOUR)
    assert await replica.call("EXISTS", room_keys("BCDF")[0])
    await store.put_upload("BCDF", "deck", b"cards")
    assert await replica.call("EXISTS", room_keys("BCDF")[2])
    await store.delete("BCDF")
    assert not await replica.call("EXISTS", room_keys("BCDF")[0])
    await store.set_ban("203.0.113.7", True)
    assert await replica.call("SMEMBERS", "buzzroom:{admin}:bans") == ["203.0.113.7"]


async def test_when_no_replica_answers_play_goes_on_and_health_says_so_until_one_does(stack, serving):
    async def is_mended():
        return not await warning(node)

    group = await started(BehindSentinel, stack)
    async with serving(redis=group.url) as node, table(node.url) as phones:
        assert await is_mended()
        group.pairs[0][0].wire.cut.add("replica")
        await play_all(phones, until=lambda view: view["flip"] >= 6)
        assert "no spare copy" in await warning(node)
        assert await metric(node.url, "buzzroom_no_spare_copy") == 1
        group.pairs[0][0].wire.cut.clear()
        await eventually(is_mended)


async def test_a_primary_that_only_its_nodes_can_reach_takes_no_write_that_the_failover_would_lose(stack):
    group = await started(BehindSentinel, stack)
    (primary, replica), store = await group.roles(0), await opened(group.url, stack)
    primary.wire.cut |= {"replica", "sentinel"}
    for code in ("BCDF", "GHJK"):
        with suppress(StoreError):
            await store.create(code, b"zero", HOUR)
            assert await replica.call("EXISTS", room_keys(code)[0])
    await until(replica.is_primary)


async def test_while_one_primary_of_a_cluster_is_down_only_its_rooms_pause(stack, serving):
    async def is_told():
        return "is down" in await warning(node)

    def is_on_it(code):
        return node.store.client.primary_of(room_keys(code)[0]).name.endswith(f":{primary.wire.port}")

    group = await started(InACluster, stack)
    primary, _ = await group.roles(0)
    async with serving(redis=group.url) as node, AsyncExitStack() as guests:
        tables = {}
        while len(tables) < 2:
            phones = await guests.enter_async_context(table(node.url))
            tables[is_on_it(phones[0].code)] = phones
        # The other primaries still hear from it, so no replica takes its place.
        primary.wire.cut |= {"node"}
        paused = asyncio.ensure_future(play_all(tables[True]))
        await eventually(is_told)
        assert await play_all(tables[False])
        async with table(node.url) as newcomers:
            assert not is_on_it(newcomers[0].code)
        await eventually(lambda: all("waiting" in phone.latest for phone in tables[True]))
        assert not paused.done()
        primary.wire.cut.clear()
        assert await paused


async def test_a_cluster_is_found_again_by_its_seed_once_every_address_has_changed(stack):
    async def cluster_of_one():
        redis = Redis(stack, program("redis-server"))
        await redis.start(
            "cluster-enabled yes", f"cluster-port {free_port()}", "cluster-announce-ip 127.0.0.1"
        )
        await redis.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        return redis

    async def works():
        with suppress(StoreError):
            await store.open()
            return await store.create("BCDF", b"zero", HOUR)

    first, second = await cluster_of_one(), await cluster_of_one()
    seed = Wire(first.port)
    await seed.open()
    stack.push_async_callback(seed.close)
    stack.push_async_callback((store := RedisStore(f"redis+cluster://127.0.0.1:{seed.port}")).close)
    await eventually(works)
    await first.kill()
    await seed.close()
    seed.target_port = second.port
    await seed.open()
    await eventually(works)


async def test_a_node_that_stays_cut_off_from_redis_sends_its_guests_to_the_others(stack, serving):
    redis = Redis(stack, program("redis-server"))
    await redis.start()
    async with (
        serving(redis=f"redis://127.0.0.1:{redis.wire.port}") as cut_off,
        serving(redis=f"redis://127.0.0.1:{redis.port}") as healthy,
        table(cut_off.url) as phones,
    ):
        assert not await warning(cut_off)
        redis.wire.cut |= set(EVERYONE)
        await phones[0].hear("waiting")
        cut_off.clock.advance(4)
        assert not cut_off.is_cut_off and phones[0].socket.close_code is None
        cut_off.clock.advance(2)
        await phones[0].socket.wait_closed()
        assert phones[0].socket.close_code == 1012
        with pytest.raises(InvalidStatus, match="503"):
            await Phone(cut_off.url, phones[0].code).__aenter__()
        assert await play_all(phones, resume_at=healthy.url)
        redis.wire.cut.clear()
        await eventually(lambda: cut_off.registry)
        async with Phone(cut_off.url, (await new_room(cut_off.url))["code"]) as guest:
            await guest.join()
