"""The operator's routes, on one server and across a cluster."""

import asyncio
import json
from importlib.metadata import version

import pytest
import redis
from pydantic import ValidationError
from websockets.exceptions import InvalidStatus

from buzzroom.server.settings import ServerSettings
from support.server import running_redis, running_server
from support.sockets import Phone, bearer, eventually, metric, new_room, play_all, request, table

KEY = "the-admin-key"
ENV = {"BUZZROOM_ADMIN_KEY": KEY, "BUZZROOM_TRUSTED_PROXIES": "127.0.0.1"}


async def admin(server, method, path, key=KEY, **options):
    return await request(method, f"{server.url}/api/admin/{path}", headers={"Buzzroom-Key": key}, **options)


def events(*servers):
    lines = [json.loads(line) for server in dict.fromkeys(servers) for line in server.log.splitlines()]
    assert [line for line in lines if "exception" in line] == []
    return [line for line in lines if "event" in line]


def node(*flags):
    return running_server("--testing", "--json-logs", *flags, env=ENV)


@pytest.fixture(scope="module")
def lone():
    with node() as server:
        yield server, server


@pytest.fixture(scope="module")
def pair():
    with running_redis() as store, node("--redis", store.url) as one, node("--redis", store.url) as other:
        one.store = store
        yield one, other


@pytest.fixture(params=["lone", "pair"])
def servers(request):
    """Rooms are made on the first, and the operator talks to the second."""
    return request.getfixturevalue(request.param)


async def test_with_no_key_there_is_no_console(serving):
    async with serving(operator_key="load") as node:
        for path in ("admin", "api/admin/rooms", "static/admin/index.html"):
            answer = await request("GET", f"{node.url}/{path}", headers={"Buzzroom-Key": "load"})
            assert answer.status_code == 404
        assert "/admin" not in (await request("GET", f"{node.url}/openapi.json")).text


async def test_no_other_key_opens_any_admin_route(serving):
    async with serving(admin_key=KEY, operator_key="load", create_key="make") as node:
        paths = (await request("GET", f"{node.url}/openapi.json")).json()["paths"]
        routes = [
            (verb, path[11:]) for path in paths if path.startswith("/api/admin/") for verb in paths[path]
        ]
        assert len(routes) == 10
        for method, path in routes:
            for key in ("", "load", "make", KEY[:-1]):
                assert (await admin(node, method, path, key)).status_code == 401


async def test_guesses_at_the_key_are_limited_even_when_they_come_at_once(serving):
    async with serving(admin_key=KEY, guesses_per_minute=5, testing=True) as node:
        for _ in range(8):
            assert (await admin(node, "GET", "nodes")).status_code == 200
        answers = await asyncio.gather(*(admin(node, "GET", "nodes", f"guess{n}") for n in range(12)))
        assert sorted(answer.status_code for answer in answers) == [401] * 5 + [429] * 7
        assert (await admin(node, "GET", "nodes")).status_code == 429


@pytest.mark.parametrize(
    "settings",
    [
        {"admin_key": "same", "operator_key": "same"},
        {"admin_key": "same", "create_key": "same"},
        {"admin_key": "schlüssel"},
        {"terms_url": "javascript:alert(1)"},
        {"privacy_url": "privacy.html"},
    ],
)
def test_a_shared_key_or_a_link_that_is_no_web_page_stops_the_server_from_starting(settings):
    with pytest.raises(ValidationError):
        ServerSettings(**settings)


async def test_the_version_is_in_the_health_check_and_the_metrics(lone):
    url = lone[0].url
    assert (await request("GET", f"{url}/healthz")).json()["version"] == version("buzzroom")
    assert await metric(url, f'buzzroom_build_info{{version="{version("buzzroom")}"}}') == 1


async def test_a_room_is_listed_looked_into_and_closed(servers):
    first, second = servers
    unused = await new_room(first.url)
    async with table(first.url, second.url, game="showdown") as phones:
        code = phones[0].code
        await phones[0].say("door", password="hunter2")
        await phones[0].hear("room", lambda room: room["has_password"])
        rooms = (await admin(second, "GET", "rooms")).json()["rooms"]
        (listed,) = (await admin(second, "GET", f"rooms?prefix={code.lower()}")).json()["rooms"]
        assert (listed["game"], listed["phase"], listed["players"]) == ("showdown", "playing", 3)
        assert [room["code"] for room in rooms].index(code) < [room["code"] for room in rooms].index(
            unused["code"]
        )
        page = (await admin(second, "GET", "rooms?offset=1&limit=1")).json()
        assert (len(page["rooms"]), page["total"]) == (1, len(rooms))
        nodes = (await admin(second, "GET", "nodes")).json()["nodes"]
        assert {node["pid"] for node in nodes} == {first.process.pid, second.process.pid}
        assert listed["node"] == next(node["name"] for node in nodes if node["pid"] == first.process.pid)

        look = await admin(second, "GET", f"rooms/{code}")
        guests = [(guest["name"], guest["address"], guest["host"]) for guest in look.json()["members"]]
        assert guests == [(f"Guest {place}", "127.0.0.1", place == 0) for place in range(3)]
        cards = [card["text"] for phone in phones[1:] for card in phone.game["hand"]["challengers"]]
        for secret in ("hunter2", "digest", "seed", *cards, *(phone.token for phone in phones)):
            assert secret not in look.text

        closed = await admin(second, "DELETE", f"rooms/{code}", params={"reason": "Closing\ntime."})
        assert closed.json() == {"sockets": 3, "silent": 0}
        for phone in phones:
            assert await phone.refusal() == ("room_closed", 4002)
            assert phone.latest["error"]["message"] == "The operator closed this room. Closing time."
    assert (await request("GET", f"{first.url}/api/rooms/{code}")).status_code == 404
    assert (await admin(second, "DELETE", f"rooms/{code}")).status_code == 404
    async with Phone(first.url, code) as phone:
        await phone.say("join", token=phones[0].token)
        assert await phone.refusal() == ("no_such_room", 4004)
    if first is not second:
        with redis.from_url(first.store.url) as store:
            assert store.keys(f"*{{{code}}}*") == []
    logged = [line["event"] for line in events(*servers) if line.get("room") == code]
    assert logged == ["room_opened", "admin_look", "room_closed", "admin_close"]


async def test_only_its_makers_token_deletes_a_room(servers):
    first, second = servers
    room = await new_room(first.url)
    url = f"{second.url}/api/rooms/{room['code']}"
    async with Phone(first.url, room["code"]) as guest:
        await guest.join(name="Ann")
        assert (await request("DELETE", url)).status_code == 401
        assert (await request("DELETE", url, headers=bearer(guest))).status_code == 403
        answer = await request("DELETE", url, headers={"Authorization": f"Bearer {room['host_token']}"})
        assert answer.status_code == 204
        assert await guest.refusal() == ("room_closed", 4002)
    assert (await request("GET", url)).status_code == 404


async def test_an_announcement_reaches_every_socket_once_and_a_bad_one_reaches_none(servers):
    first, second = servers
    async with table(first.url, second.url, start=False) as phones:
        for body in ({}, {"message": " "}, {"message": "x" * 281}, {"message": 7}, []):
            assert (await admin(second, "POST", "announcements", json=body)).json()["code"] == "malformed"
        assert (await admin(second, "POST", "announcements", content=b" " * 5000)).status_code == 413
        for message in ('<b>Back "soon"</b>', "Now"):
            await admin(second, "POST", "announcements", json={"message": message})
            for phone in phones:
                assert await phone.hear("notice") == {"type": "notice", "message": message}
    assert [line["text"] for line in events(second) if "text" in line] == ['<b>Back "soon"</b>', "Now"]


@pytest.mark.parametrize(
    ("banned", "neighbour", "listed"),
    [("203.0.113.7", "203.0.113.7", "203.0.113.7"), ("2001:DB8::1", "2001:db8::2", "2001:db8::/64")],
)
async def test_a_ban_turns_an_address_out_and_keeps_it_out_until_it_is_lifted(
    servers, banned, neighbour, listed
):
    first, second = servers
    code, there = (await new_room(first.url))["code"], {"X-Forwarded-For": neighbour}
    async with Phone(first.url, code) as other, Phone(first.url, code, additional_headers=there) as pest:
        await other.join(name="Ann")
        await pest.join(name="Pest")
        for bad in ("", "party.example.org", "203.0.113.0/24"):
            assert (await admin(second, "POST", "bans", json={"address": bad})).status_code == 422
        assert (await admin(second, "POST", "bans", json={"address": banned})).json()["sockets"] == 1
        assert await pest.refusal() == ("banned", 4002)
        assert (await admin(second, "GET", "bans")).json() == {"bans": [listed]}
        async with Phone(first.url, code, additional_headers=there) as again:
            assert await again.refusal() == ("banned", 4002)
        made = await request("POST", f"{first.url}/api/rooms", json={"game": "caper"}, headers=there)
        assert (made.status_code, made.json()["code"]) == (403, "banned")
        assert (await admin(second, "DELETE", f"bans/{listed}")).status_code == 200
        assert (await admin(second, "DELETE", f"bans/{listed}")).status_code == 404
        await pest.resume()
        await other.say("sync", sent_us=1)
        await other.hear("synced")


@pytest.mark.parametrize("is_cluster", [False, True])
async def test_a_ban_outlasts_a_restart(serving, pair, is_cluster):
    settings = {"admin_key": KEY, "redis": f"{pair[0].store.url}/1" if is_cluster else None}
    async with serving(**settings) as node:
        await node.store.set_ban("127.0.0.1", True)
    async with serving(**settings) as node:
        assert (await request("GET", f"{node.url}/api/rooms/BCDF")).json()["code"] == "banned"
        assert (await admin(node, "DELETE", "bans/127.0.0.1")).status_code == 200
        assert (await request("GET", f"{node.url}/api/rooms/BCDF")).json()["code"] == "no_such_room"
    assert len((await admin(pair[0], "GET", "nodes")).json()["nodes"]) == 2


async def test_a_lone_server_that_drains_makes_no_rooms_and_lets_its_games_end(lone):
    server, _ = lone
    (status,) = (await admin(server, "GET", "nodes")).json()["nodes"]
    assert (await admin(server, "PUT", "nodes/nobody/drain")).status_code == 404
    async with table(server.url) as phones:
        assert (await admin(server, "PUT", f"nodes/{status['name']}/drain")).json()["state"] == "draining"
        assert (await request("GET", f"{server.url}/healthz")).status_code == 503
        made = await request("POST", f"{server.url}/api/rooms", json={"game": "caper"})
        assert (made.status_code, made.json()["code"]) == (503, "draining")
        await phones[1].resume()
        await play_all(phones)
    await admin(server, "DELETE", f"nodes/{status['name']}/drain")
    await new_room(server.url)


async def test_a_drained_node_hands_its_game_to_another_and_the_last_node_cannot_drain(pair):
    first, second = pair
    names = {node["pid"]: node["name"] for node in (await admin(second, "GET", "nodes")).json()["nodes"]}
    drained, heir = names[first.process.pid], names[second.process.pid]

    async def is_empty():
        return not await metric(first.url, "buzzroom_rooms") + await metric(first.url, "buzzroom_connections")

    async with table(first.url, second.url) as phones:
        await play_all(phones, until=lambda view: view["flip"] >= 4)
        await admin(second, "PUT", f"nodes/{drained}/drain")
        await eventually(is_empty)
        assert (await request("GET", f"{first.url}/healthz")).status_code == 503
        with pytest.raises(InvalidStatus, match="503"):
            await Phone(first.url, phones[0].code).__aenter__()
        assert (await admin(second, "PUT", f"nodes/{heir}/drain")).json()["code"] == "last_node"
        await play_all(phones, resume_at=second.url)
        assert (await admin(first, "GET", f"rooms/{phones[0].code}")).json()["node"] == heir
    await admin(second, "DELETE", f"nodes/{drained}/drain")
    async with table(first.url):
        assert [line["event"] for line in events(second) if "node" in line] == [
            "admin_drain",
            "admin_undrain",
        ]
    assert '"error"' not in first.log
