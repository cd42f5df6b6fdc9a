"""Nodes on a real Redis Cluster and behind a real Sentinel, while parts of them die or move."""

import asyncio
import json
from contextlib import asynccontextmanager, contextmanager

import pytest
import redis
from pydantic import ValidationError

from buzzroom.server.redis_address import read_redis_address
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.settings import ServerSettings
from buzzroom.server.stores import StoreError
from buzzroom.server.stores.ledger import RedisLedger
from buzzroom.server.stores.redis import RedisStore, room_keys
from support.redis_groups import RedisCluster, Watched, call, running_group
from support.server import running_redis, running_server
from support.sockets import assert_one_history, eventually, metric, play_all, replay_of, request, table

ADMIN = {"Buzzroom-Key": "admin"}


@contextmanager
def nodes_on(group):
    flags, env = ("--redis", group.url, "--testing", "--json-logs"), {"BUZZROOM_ADMIN_KEY": "admin"}
    with running_server(*flags, env=env) as owner, running_server(*flags, env=env) as other:
        yield owner, other
        for line in (owner.log + other.log).splitlines():
            assert line.startswith("{") and "exception" not in json.loads(line), owner.log + other.log


@asynccontextmanager
async def mid_game(owner, other):
    """A fault goes in the block, with the table at rest. Afterwards the game must end, with one history."""
    async with table(owner.url, other.url, players=4, seed=1) as phones:
        await play_all(phones, until=lambda view: view["flip"] >= 6)
        yield phones
        await play_all(phones, resume_at=other.url)
        assert_one_history(phones, (await replay_of(other.url, phones[0])).json())

    async def lists_the_room():
        return phones[0].code in (await request("GET", f"{other.url}/api/admin/rooms", headers=ADMIN)).text

    await eventually(lists_the_room)


async def copied_to(replica, phones, database=0):
    """Replication is asynchronous, and these tests are about what has reached the replica."""
    journal, last = room_keys(phones[0].code)[1], f'"seq":{phones[0].game["seq"]},'.encode()
    with redis.Redis(
        "127.0.0.1", replica.port, database, replica.password, single_connection_client=True
    ) as client:
        if not replica.password:
            client.readonly()
        await eventually(lambda: any(last in entry for entry in client.lrange(journal, 0, -1)))


def channels(cluster, kind):
    return [name for each in cluster.primaries for name in call(each, "PUBSUB", kind)]


@pytest.fixture(scope="module")
def cluster():
    with running_group(RedisCluster) as group:
        yield group


async def test_on_redis_cluster_nodes_talk_through_sharded_channels_and_one_may_be_killed(cluster):
    with nodes_on(cluster) as (owner, other):
        async with mid_game(owner, other) as phones:
            assert [await metric(node.url, "buzzroom_relayed_connections") for node in (owner, other)] == [
                0,
                2,
            ]
            assert sum(name.startswith("buzzroom:node:") for name in channels(cluster, "SHARDCHANNELS")) == 2
            assert channels(cluster, "CHANNELS") == []
            told = await request(
                "POST", f"{other.url}/api/admin/announcements", json={"message": "Hi"}, headers=ADMIN
            )
            assert told.json() == {"sockets": 4, "silent": 0}
            kept = phones[1].socket
            owner.kill()
        assert phones[1].socket is kept


async def test_on_redis_cluster_limits_and_quick_play_are_shared_by_the_nodes(cluster):
    flags, env = ("--redis", cluster.url), {"BUZZROOM_QUICK_PLAY": "1", "BUZZROOM_GUESSES_PER_MINUTE": "3"}
    with running_server(*flags, env=env) as one, running_server(*flags, env=env) as other:
        async with table(one.url, other.url):
            pass
        asked = [request("POST", f"{n.url}/api/quick-play", json={"game": "caper"}) for n in (one, other)]
        assert len({answer.json()["code"] for answer in await asyncio.gather(*asked)}) == 1
        guesses = [request("GET", f"{node.url}/api/rooms/ZZZZZZZZ") for node in (one, other) * 4]
        assert {answer.status_code for answer in await asyncio.gather(*guesses)} == {404, 429}


async def test_one_node_counts_the_rooms_for_all(cluster):
    stores = [RedisStore(cluster.url) for _ in range(3)]
    await stores[0].redis.delete("buzzroom:{limits}:sweeper")
    turns = [await RedisLedger(Clock(), store).take_turn_to_sweep(600) for store in stores]
    assert turns == [True, False, False]
    for store in stores:
        await store.close()


async def test_the_slots_of_a_room_the_nodes_and_the_console_move_during_play(cluster):
    with nodes_on(cluster) as (owner, other):
        async with mid_game(owner, other) as phones:
            sockets, room = [phone.socket for phone in phones], room_keys(phones[0].code)[0]
            leases = [name for name in channels(cluster, "SHARDCHANNELS") if "{admin}" not in name]
            for step, key in enumerate([room, *leases, "{admin}", room], 2):
                playing = play_all(
                    phones, until=lambda view, n=5 * step: view["flip"] >= n or view["winners"]
                )
                await asyncio.gather(asyncio.to_thread(cluster.move_slot, key), playing)
        assert [phone.socket for phone in phones] == sockets

        async def both_answer():
            answer = await request("GET", f"{owner.url}/api/admin/nodes", headers=ADMIN)
            return len(answer.json().get("nodes", ())) == 2

        await eventually(both_answer)


async def test_a_crowd_of_commands_waits_for_connections_and_every_primary_counts(cluster):
    store, codes = RedisStore(cluster.url), [f"ZZ{number}" for number in range(900)]
    await store.open()
    before = await store.sweep()
    assert all(await asyncio.gather(*(store.create(code, b"x" * 500, 600) for code in codes)))
    assert await store.sweep() == before + 900
    for primary in cluster.primaries:
        assert await store.fullness(2**40) < 0.5
        call(primary, "CONFIG SET", "maxmemory", 1000)
        assert await store.fullness(2**40) >= 1
        call(primary, "CONFIG SET", "maxmemory", 0)
    assert all(await asyncio.gather(*map(store.delete, codes)))
    await store.close()


async def test_the_primary_of_a_rooms_slot_is_killed():
    with running_group(RedisCluster) as cluster, nodes_on(cluster) as (owner, other):
        async with mid_game(owner, other) as phones:
            primary = cluster.holder(room_keys(phones[0].code)[0])
            replica = await asyncio.to_thread(cluster.add_replica, primary)
            await copied_to(replica, phones)
            primary.kill()
            await phones[0].hear("waiting")
        assert call(replica, "ROLE")[0] == "master"


@pytest.mark.parametrize("how", ["killed", "replaced"])
async def test_behind_sentinel_the_primary_goes(how):
    with running_group(Watched) as group, nodes_on(group) as (owner, other):
        async with mid_game(owner, other) as phones:
            await copied_to(group.replica, phones, database=3)
            if how == "killed":
                group.primary.kill()
            else:
                call(group.sentinel, "SENTINEL FAILOVER", "party")
            await eventually(lambda: all(node.log.count("Taking rooms") > 1 for node in (owner, other)))
        assert call(group.replica, "ROLE")[0] == "master"
        assert "p@ss" not in owner.log and "p%40ss" not in owner.log


async def test_behind_sentinel_a_node_is_killed():
    with running_group(Watched) as group, nodes_on(group) as (owner, other):
        async with mid_game(owner, other):
            owner.kill()


async def test_a_room_whose_last_commits_a_failover_lost_steps_back_and_plays_on():
    with running_group(Watched) as group, nodes_on(group) as (owner, other):
        async with table(owner.url, other.url, players=4, seed=1) as phones:
            await play_all(phones, until=lambda view: view["flip"] >= 3)
            await copied_to(group.replica, phones, database=3)
            call(group.replica, "CONFIG SET", "masterauth", "wrong")
            call(group.primary, "CLIENT KILL", "TYPE", "replica")
            await play_all(phones, until=lambda view: view["flip"] >= 6)
            group.primary.kill()
            for phone in phones:
                await phone.hear("welcome")
                assert 3 <= (await phone.hear("game"))["flip"] < 6
            assert await play_all(phones)


async def test_an_address_of_the_wrong_kind_is_explained(cluster):
    with running_redis() as single:
        wrong = {
            cluster.url.replace("+cluster", ""): "redis\\+cluster://",
            single.url.replace("redis:", "redis+cluster:"): "[Cc]luster mode is not enabled",
            single.url.replace("redis:", "redis+sentinel:") + "/party": "No master found",
        }
        for url, said in wrong.items():
            store = RedisStore(url)
            with pytest.raises(StoreError, match=said):
                await store.open()
            await store.close()


def test_an_address_may_list_several_servers():
    address = read_redis_address(
        "rediss+sentinel://ann:s%2Fcret@a,b:1,[::1]:2/my%20party/4?ssl_ca_certs=ca.pem"
    )
    assert address.hosts == (("a", 26379), ("b", 1), ("::1", 2)) and address.service == "my party"
    assert (address.url, address.place) == ("rediss://ann:s%2Fcret@/4?ssl_ca_certs=ca.pem", "a,b:1,[::1]:2")


@pytest.mark.parametrize(
    "url",
    [
        "redis+sentinel://a:1",
        "redis+sentinel://a/party/x",
        "redis+cluster://a/2",
        "redis+cluster://a:x",
        "redis+cluster://",
        "a:6379",
    ],
)
def test_an_address_that_makes_no_sense_is_refused(url):
    with pytest.raises(ValidationError):
        ServerSettings(redis=url)
