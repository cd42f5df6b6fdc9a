import asyncio
from contextlib import AsyncExitStack

import pytest
from websockets.exceptions import InvalidStatus

from buzzroom.server.limits import Limits
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.settings import ServerSettings
from buzzroom.server.stores.ledger import Ledger
from support.sockets import Phone, eventually, new_room, request, table

CAPER = {"game": "caper"}


async def create(node, **headers):
    answer = await request("POST", f"{node.url}/api/rooms", json=CAPER, headers=headers)
    return answer.status_code, answer.json()["code"] if answer.is_error else None


async def test_a_classroom_behind_one_address_meets_no_limit(serving):
    async def pupil(stack, code):
        await request("GET", f"{node.url}/api/rooms/XXXX")
        assert (await request("GET", f"{node.url}/api/rooms/{code}")).is_success
        phone = await stack.enter_async_context(Phone(node.url, code))
        return await phone.join(name="Sam"), await create(node)

    async with serving() as node, AsyncExitStack() as stack:
        code = (await new_room(node.url, "showdown"))["code"]
        pupils = await asyncio.gather(*(pupil(stack, code) for _ in range(36)))
    assert len({phone.id for phone, _ in pupils}) == 36
    assert {created for _, created in pupils} == {(201, None)}


@pytest.mark.parametrize("flood", ["messages", "pings"])
async def test_a_flood_cuts_off_its_sender_alone(serving, flood):
    async with serving(messages_per_second=4) as node, table(node.url, start=False) as (host, flooder, _):
        frame = b'\x81\x8f\0\0\0\0{"type":"sync"}' if flood == "messages" else b"\x89\x80\0\0\0\0"
        flooder.socket.transport.write(frame * 5000)
        assert await flooder.refusal() == ("rate_limited", 1008)
        assert sum(message["type"] == "synced" for message in flooder.heard) < 20
        await host.say("start")
        assert await host.hear("game")


async def test_a_socket_that_never_joins_is_closed(serving):
    async with serving() as node, Phone(node.url, "BCDF") as phone:
        (link,) = await eventually(lambda: node.links)
        for _ in range(21):
            link.check()
        assert await phone.refusal() == ("join_timeout", 1008)


@pytest.mark.parametrize(
    ("limit", "code"),
    [("max_connections", "server_full"), ("max_connections_per_address", "too_many_connections")],
)
async def test_connections_are_limited_and_a_closed_one_makes_room(serving, limit, code):
    async with serving(**{limit: 2}) as node, table(node.url, players=2, start=False) as phones:
        async with Phone(node.url, phones[0].code) as third:
            assert await third.refusal() == (code, 1008)
        await phones[1].socket.close()
        await eventually(lambda: len(node.links) == 1)
        async with Phone(node.url, phones[0].code) as third:
            assert await third.join(name="Third")


async def test_rooms_are_limited_by_address_and_in_all_and_a_key_lifts_only_the_first(serving):
    async with serving(rooms_per_address_per_hour=2, max_rooms=4, operator_key="ops") as node:
        assert [await create(node) for _ in range(3)] == [(201, None), (201, None), (429, "rate_limited")]
        assert await create(node, **{"Buzzroom-Key": "wrong"}) == (429, "rate_limited")
        assert await create(node, **{"Buzzroom-Key": "ops"}) == (201, None)
        node.clock.advance(1800)
        assert await create(node) == (201, None)
        assert await create(node, **{"Buzzroom-Key": "ops"}) == (503, "server_full")


async def test_an_overloaded_server_refuses_new_rooms_and_serves_its_old_ones(serving):
    async with serving() as node, table(node.url, start=False) as phones:
        node.clock.cpu_share = 0.95
        assert await create(node) == (503, "server_full")
        await phones[0].say("start")
        assert await phones[0].hear("game")


async def test_an_operator_can_require_a_key_for_new_rooms(serving):
    async with serving(create_key="open sesame") as node:
        assert (await request("GET", f"{node.url}/api/server")).json()["key_required"]
        assert await create(node) == (401, "key_required")
        assert await create(node, **{"Buzzroom-Key": "open sesame"}) == (201, None)


async def test_guesses_at_codes_and_passwords_share_a_limit_that_hides_lucky_ones(serving):
    async with serving(guesses_per_minute=2) as node, table(node.url, players=1, start=False) as (host,):
        await host.say("door", password="pie")
        await host.hear("room", lambda room: room["has_password"])
        assert (await request("GET", f"{node.url}/api/rooms/XXXX")).status_code == 404
        for password, answer in (("cake", ("wrong_password", 4005)), ("pie", ("rate_limited", 1008))):
            async with Phone(node.url, host.code) as phone:
                await phone.say("join", password=password)
                assert await phone.refusal() == answer
        assert (await request("GET", f"{node.url}/api/rooms/{host.code}")).status_code == 429
        await host.resume()
        for code in (host.code, "XXXX"):
            async with Phone(node.url, code) as phone:
                await phone.say("join", token="a guess")
                assert await phone.refusal() == ("rate_limited", 1008)
        node.clock.advance(30)
        async with Phone(node.url, host.code) as phone:
            assert await phone.join(password="pie")


async def test_spectators_and_files_are_limited(serving):
    async with serving(max_spectators=1, files_per_minute=1) as node:
        code = (await new_room(node.url))["code"]
        async with Phone(node.url, code) as first, Phone(node.url, code) as second:
            await first.join(role="spectator")
            await second.say("join", role="spectator")
            assert await second.refusal() == ("room_full", 4003)
        answers = [await request("GET", f"{node.url}/api/deck-template.csv") for _ in range(2)]
    assert [answer.status_code for answer in answers] == [200, 429]


async def test_other_sites_pages_are_kept_out(serving):
    async with serving(allowed_origins="https://friend.test") as node:
        assert await create(node, Origin="https://stranger.test") == (403, "bad_origin")
        assert (
            await create(node, Origin="https://friend.test")
            == await create(node, Origin=node.url)
            == (201, None)
        )
        with pytest.raises(InvalidStatus, match="403"):
            await Phone(node.url, "BCDF", origin="https://stranger.test").__aenter__()


@pytest.mark.parametrize(("trusted", "second"), [("", 429), ("127.0.0.1", 201)])
async def test_forwarded_headers_count_only_from_a_trusted_proxy(serving, trusted, second):
    async with serving(rooms_per_address_per_hour=1, trusted_proxies=trusted) as node:
        answers = [await create(node, **{"X-Forwarded-For": f"203.0.113.{n}"}) for n in (1, 2)]
        metrics = await request("GET", f"{node.url}/metrics", headers={"X-Forwarded-For": "203.0.113.1"})
    assert [status for status, _ in answers] == [201, second]
    assert metrics.status_code == 404


def test_one_ipv6_subscriber_is_one_address():
    limits = Limits(ServerSettings(), ledger=None)
    addresses = [
        limits.visitor(host, None).address for host in ("2001:db8::1", "2001:db8::2:3", "::ffff:192.0.2.1")
    ]
    assert addresses == ["2001:db8::/64", "2001:db8::/64", "192.0.2.1"]


async def test_a_count_of_sockets_that_a_later_one_overtook_is_reported_again():
    class Overtaken(Ledger):
        noted, is_let_through = None, asyncio.Event()

        async def note_sockets(self, address, count):
            if count == 1:
                await self.is_let_through.wait()
            self.noted = count
            self.is_let_through.set()
            return 0

    ledger = Overtaken(Clock())
    limits = Limits(ServerSettings(), ledger)
    visitor = limits.visitor("203.0.113.9", None)
    await asyncio.gather(limits.connect(visitor), limits.connect(visitor))
    reporting = asyncio.create_task(limits.keep_reporting())
    await asyncio.sleep(0)
    reporting.cancel()
    assert ledger.noted == 2
