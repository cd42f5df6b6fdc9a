"""Real processes, killed, frozen and restarted in the middle of games."""

import asyncio
import json
import signal
from contextlib import asynccontextmanager

import pytest
import redis

from buzzroom.server.stores.redis import room_keys
from support.server import running_redis, running_server
from support.sockets import Phone, assert_one_history, metric, new_room, play_all, replay_of, request, table


@pytest.fixture
def cluster():
    with (
        running_redis() as store,
        running_server("--redis", store.url, "--testing", "--json-logs") as owner,
        running_server("--redis", store.url, "--testing", "--json-logs") as other,
    ):
        yield store, owner, other
        for line in (owner.log + other.log).splitlines():
            assert "exception" not in json.loads(line)


@asynccontextmanager
async def mid_game(*urls, end_at):
    """A fault goes in the block. Afterwards the game must end, with one history."""
    async with table(*urls, players=4) as phones:
        await play_all(phones, until=lambda view: view["flip"] >= 6)
        # This flip is in flight when the fault strikes.
        await next(phone for phone in phones if phone.id == phone.game["turn"]).say("flip", flip=6)
        yield phones
        await play_all(phones, resume_at=end_at)
        assert_one_history(phones, (await replay_of(end_at, phones[0])).json())
    assert [len({m["you"] for m in phone.heard if m["type"] == "welcome"}) for phone in phones] == [1] * 4


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
async def test_the_only_server_restarts_and_everyone_is_back(how):
    with running_server("--testing") as server:
        async with mid_game(server.url, end_at=server.url):
            server.process.send_signal(how)
            assert await asyncio.to_thread(server.process.wait) == (-how if how == signal.SIGKILL else 0)
            await asyncio.to_thread(server.start)
        assert "Traceback" not in server.log


async def test_showdown_hands_survive_a_kill():
    with running_server("--testing") as server:
        async with table(server.url, game="showdown") as phones:
            before = await play_all(phones, until=lambda view: (view["round"], view["step"]) == (2, "twist"))
            server.kill()
            await asyncio.to_thread(server.start)
            for phone, view in zip(phones, before, strict=True):
                await phone.resume()
                after = await phone.hear("game")
                assert [after[field] for field in ("hand", "keeper")] == [view["hand"], view["keeper"]]
            assert await play_all(phones)


@pytest.mark.parametrize("game", ["caper", "showdown"])
async def test_a_client_may_land_on_any_node(cluster, game):
    _, owner, other = cluster
    async with table(owner.url, other.url, game=game, players=4, timing="strict") as phones:
        assert [await metric(node.url, "buzzroom_rooms") for node in (owner, other)] == [1, 0]
        assert len({view["seq"] for view in await play_all(phones)}) == 1
        await phones[1].socket.close()
        await phones[0].hear("room", lambda room: not room["players"][1]["connected"])
        await phones[0].say("remove", id=phones[3].id)
        assert await phones[3].refusal() == ("removed", 4002)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_an_owner_goes_and_its_rooms_carry_on_elsewhere(cluster, how):
    _, owner, other = cluster
    async with mid_game(owner.url, other.url, end_at=other.url) as phones:
        kept = phones[1].socket
        owner.process.send_signal(how)
    assert phones[1].socket is kept
    assert await metric(other.url, "buzzroom_takeovers_total") == 1


async def test_a_node_that_held_only_sockets_is_killed(cluster):
    _, owner, other = cluster
    async with mid_game(owner.url, other.url, end_at=owner.url) as phones:
        other.kill()
        await phones[0].hear("room", lambda room: not room["players"][3]["connected"])


async def test_an_owner_frozen_past_its_lease_never_makes_a_second_history(cluster):
    _, owner, other = cluster
    async with mid_game(owner.url, other.url, end_at=other.url) as phones:
        owner.process.send_signal(signal.SIGSTOP)
        await phones[1].hear("welcome")
        # These wait in the frozen owner's sockets, for it to act on when it wakes.
        for phone in phones[::2]:
            await phone.say("tap", flip=phone.game["flip"], action="grab")
        owner.process.send_signal(signal.SIGCONT)
        await phones[0].hear("welcome")
    assert [await metric(node.url, "buzzroom_rooms") for node in (owner, other)] == [0, 1]


async def test_while_redis_is_away_rooms_say_so_and_then_carry_on(cluster):
    store, owner, other = cluster
    async with mid_game(owner.url, other.url, end_at=owner.url) as phones:
        store.kill()
        for phone in phones:
            await phone.hear("waiting")
        answers = [
            await request("GET", f"{owner.url}/{path}") for path in ("livez", "healthz", "api/rooms/BCDF")
        ]
        assert [answer.status_code for answer in answers] == [200, 503, 503]
        await asyncio.to_thread(store.start)


@pytest.mark.parametrize("kind", ["pubsub", "normal"])
async def test_redis_drops_its_connections_and_every_node_hears_its_rooms_again(cluster, kind):
    store, owner, other = cluster
    async with mid_game(owner.url, other.url, end_at=owner.url):
        with redis.Redis(port=store.port, host="127.0.0.1") as admin:
            assert admin.client_kill_filter(_type=kind) >= 2


async def test_a_race_is_void_if_the_node_that_holds_a_players_socket_stands_still(cluster):
    _, owner, other = cluster
    async with table(owner.url, other.url) as phones:
        await phones[0].say("flip", flip=0)
        await phones[0].hear("game", lambda view: view["flip"] == 1)
        other.process.send_signal(signal.SIGSTOP)
        await phones[0].say("tap", flip=1, action="grab")
        assert (await phones[0].hear("verdict"))["reason"] == "interrupted"


@pytest.mark.parametrize("field", ["format", "snapshot"])
async def test_every_node_refuses_a_newer_room_and_none_keeps_it(cluster, field):
    store, *nodes = cluster
    code = (await new_room(nodes[0].url))["code"]
    with redis.Redis(port=store.port, host="127.0.0.1") as admin:
        admin.hset(room_keys(code)[0], field, "99" if field == "format" else '{"format":99}')
        for node in nodes:
            async with Phone(node.url, code) as phone:
                await phone.say("join")
                assert await phone.refusal() == ("unreadable_room", 4003)
        assert field == "format" or admin.hget(room_keys(code)[0], "owner") == b""
