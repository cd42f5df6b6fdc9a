"""One address cannot spoil quick play, and a server that drains does not keep it going."""

from contextlib import AsyncExitStack

import pytest

from support.sockets import Phone, eventually, request

SPOILER = "203.0.113.66"


@pytest.fixture
async def node(serving):
    settings = {"quick_play": True, "trusted_proxies": "127.0.0.1", "admin_key": "admin"}
    async with serving(**settings) as node, AsyncExitStack() as node.guests:
        yield node


async def ask(node, address):
    headers = {"X-Forwarded-For": address}
    return await request("POST", f"{node.url}/api/quick-play", json={"game": "caper"}, headers=headers)


async def enter(node, code, address, **join):
    phone = Phone(node.url, code, additional_headers={"X-Forwarded-For": address})
    return await (await node.guests.enter_async_context(phone)).join(**join)


async def visit(node, number):
    address = f"198.51.100.{number}"
    return await enter(node, (await ask(node, address)).json()["code"], address)


async def start_game(node, player):
    node.clock.advance(15.1)
    await player.hear("game")


async def test_an_address_that_asks_and_never_comes_does_not_part_the_visitors(node):
    visitors = []
    for number in range(6):
        visitors.append(await visit(node, number))
        for _ in range(5):
            assert (await ask(node, SPOILER)).is_success
    assert len({visitor.code for visitor in visitors}) == 1
    assert {visitor.latest["welcome"]["role"] for visitor in visitors} == {"player"}


async def test_a_table_whose_audience_is_full_is_not_offered(node):
    first = await visit(node, 0)
    await start_game(node, first)
    for _ in range(node.settings.max_spectators):
        phone = Phone(node.url, first.code, additional_headers={"X-Forwarded-For": SPOILER})
        await (await node.guests.enter_async_context(phone)).say("join", role="spectator")
    await first.hear("room", lambda room: len(room["spectators"]) == node.settings.max_spectators)
    assert (await visit(node, 1)).latest["welcome"]["role"] == "player"


async def test_a_lone_server_that_drains_seats_nobody_and_starts_no_public_game(node):
    async def drain():
        key, nodes = {"Buzzroom-Key": "admin"}, f"{node.url}/api/admin/nodes"
        name = (await request("GET", nodes, headers=key)).json()["nodes"][0]["name"]
        assert (await request("PUT", f"{nodes}/{name}/drain", headers=key)).is_success

    playing = [await visit(node, number) for number in range(6)]
    await start_game(node, playing[0])
    waiting = await visit(node, 6)
    await drain()
    assert (await ask(node, "198.51.100.7")).json()["code"] == "draining"
    assert await waiting.refusal() == ("draining", 4003)
    await eventually(lambda: len(node.links) == len(playing))
    await playing[0].say("sync")
    await playing[0].hear("synced")
