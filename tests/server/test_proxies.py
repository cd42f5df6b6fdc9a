"""Behind a proxy, on IPv6, and from clients that offer other protocols."""

import asyncio
import json
import socket

import pytest

from buzzroom.server.addresses import is_this_machine
from support.server import running_server
from support.sockets import request

ADMIN = {"Buzzroom-Key": "admin"}
FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.7"}


async def join_url(url, headers):
    headers = headers | {"Host": "party.example.org"}
    return (await request("POST", f"{url}/api/rooms", json={"game": "caper"}, headers=headers)).json()[
        "join_url"
    ]


async def ban(node, address):
    return await request("POST", f"{node.url}/api/admin/bans", json={"address": address}, headers=ADMIN)


@pytest.mark.parametrize(
    ("trusted", "headers"),
    [("", FORWARDED), ("10.0.0.1", {"X-Forwarded-Proto": "https"}), ("*", {"X-Forwarded-Proto": "https"})],
    ids=["none is trusted", "another is trusted", "it names no guest"],
)
async def test_a_proxy_that_hides_its_guests_is_named_once_and_cannot_be_banned(
    serving, caplog, trusted, headers
):
    async with serving(admin_key="admin", trusted_proxies=trusted) as node:
        for _ in range(3):
            await join_url(node.url, headers)
        (line,) = (line for line in caplog.messages if "BUZZROOM_TRUSTED_PROXIES" in line)
        refused = await ban(node, "127.0.0.1")
        assert "127.0.0.1" in line and refused.status_code == 422 and "TRUSTED_PROXIES" in refused.text
        assert await node.store.bans() == set() and (await ban(node, "203.0.113.9")).is_success


async def test_behind_a_trusted_proxy_a_ban_bars_one_guest_and_the_log_is_quiet(serving, caplog):
    async with serving(admin_key="admin", trusted_proxies="127.0.0.9/8") as node:
        assert (await join_url(node.url, FORWARDED)).startswith("https://")
        assert (await ban(node, "203.0.113.7")).is_success
        assert (await request("GET", f"{node.url}/api/rooms/BCDF", headers=FORWARDED)).status_code == 403
        assert await join_url(node.url, {"X-Forwarded-For": "203.0.113.8"})
    assert "TRUSTED_PROXIES" not in caplog.text


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6.")
async def test_a_server_on_every_ipv6_address_knows_its_ipv4_proxy():
    with running_server("--host", "::", env={"BUZZROOM_TRUSTED_PROXIES": "127.0.0.1"}) as server:
        assert (await join_url(server.url, FORWARDED)).startswith("https://")
    assert is_this_machine("::ffff:127.0.0.1") and not is_this_machine("::ffff:192.168.1.2")


@pytest.mark.parametrize("is_chunked", [False, True], ids=["with a length", "chunked"])
@pytest.mark.parametrize("is_split", [False, True], ids=["in one packet", "body later"])
async def test_an_offer_of_http_2_is_ignored_and_the_body_is_read(serving, is_chunked, is_split):
    body = b'{"game": "caper"}'
    framing = b"Transfer-Encoding: chunked" if is_chunked else b"Content-Length: %d" % len(body)
    head = b"POST /api/rooms HTTP/1.1\r\nHost: a\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n"
    head += b"HTTP2-Settings: AAEAAEAA\r\n%b%b\r\n\r\n" % (b"Expect: 100-continue\r\n" * is_split, framing)
    body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body) if is_chunked else body
    async with serving() as node:
        reader, writer = await asyncio.open_connection("127.0.0.1", int(node.url.rpartition(":")[2]))
        for _ in range(2):
            writer.write(head if is_split else head + body)
            if is_split:
                assert b" 100 " in await reader.readuntil(b"\r\n\r\n")
                writer.write(body)
            assert b" 201 " in await reader.readuntil(b"\r\n\r\n")
            assert json.loads(await reader.readuntil(b"}"))["code"]
        writer.close()
