"""A real node of the last release and one of this release, on one Redis."""

import asyncio

import pytest
import redis

from buzzroom.process.version import version
from buzzroom.server.stores.redis import room_keys
from support.old_release import old_release
from support.server import running_redis, running_server
from support.sockets import Phone, eventually, metric, new_room, play_all, replay_of, request, table

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    command, env = old_release(tmp_path_factory.mktemp("old"))
    key = {"BUZZROOM_ADMIN_KEY": "admin"}
    with (
        running_redis() as store,
        running_server("--testing", "--redis", store.url, command=command, env=env | key) as old,
        running_server("--testing", "--redis", store.url, env=key) as new,
    ):
        new.store = store
        yield old, new
        assert "Traceback" not in old.log + new.log


async def test_every_node_is_listed_with_its_own_version(nodes):
    for node in nodes:
        listed = await request("GET", f"{node.url}/api/admin/nodes", headers={"Buzzroom-Key": "admin"})
        assert sorted(each["version"] for each in listed.json()["nodes"]) == ["0.1.0", version()]


@pytest.mark.parametrize("game", ["caper", "showdown"])
async def test_guests_of_a_new_room_get_in_and_play_although_they_all_reach_the_old_node(nodes, game):
    old, new = nodes
    room = await new_room(new.url, game, pace="instant")
    async with Phone(old.url, room["code"]) as host:
        await host.join(name="Ann", host_token=room["host_token"])
        async with Phone(old.url, room["code"]) as second, Phone(old.url, room["code"]) as third:
            phones = [host, await second.join(name="Ben"), await third.join(name="Cy")]
            assert await metric(old.url, "buzzroom_rooms") == 0
            await host.say("start")
            assert len({view["seq"] for view in await play_all(phones)}) == 1


async def test_they_get_back_in_after_the_new_node_has_let_the_room_go(nodes):
    async def is_idle():
        with redis.from_url(new.store.url) as client:
            epoch, idle = client.hmget(room_keys(guest.code)[0], "epoch", "idle")
        return idle.split()[0] == epoch

    old, new = nodes
    key, listing = {"Buzzroom-Key": "admin"}, f"{new.url}/api/admin/nodes"
    listed = (await request("GET", listing, headers=key)).json()["nodes"]
    name = next(each["name"] for each in listed if each["pid"] == new.process.pid)
    async with Phone(new.url, (await new_room(new.url))["code"]) as guest:
        await guest.join(name="Ann")
        await request("PUT", f"{listing}/{name}/drain", headers=key)
        await eventually(is_idle)
        await request("DELETE", f"{listing}/{name}/drain", headers=key)
        await guest.resume(old.url)
        assert await metric(old.url, "buzzroom_rooms") == 0


async def test_an_old_rooms_game_is_played_across_both_and_outlives_the_old_node(nodes):
    old, new = nodes
    async with table(old.url, new.url, players=4) as phones:
        await play_all(phones, until=lambda view: view["flip"] >= 6)
        assert await metric(new.url, "buzzroom_relayed_connections") == 2
        old.process.terminate()
        assert await asyncio.to_thread(old.process.wait) == 0
        assert await play_all(phones, resume_at=new.url)
        assert await replay_of(new.url, phones[0])
