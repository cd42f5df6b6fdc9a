"""A page that promises to answer heartbeats is present only while its script does."""

import pytest

from buzzroom.server.sockets.link import DEAD_AFTER_CHECKS, HEARTBEAT_AFTER_CHECKS, SocketLink
from support.sockets import Phone, new_room


@pytest.fixture
def check(monkeypatch):
    """The node's own checks are off, so that a link's time passes only by this."""
    real = SocketLink.check
    monkeypatch.setattr(SocketLink, "check", lambda link: None)

    async def check_while_the_browser_is_alive(link, phone, times):
        for _ in range(times):
            await (await phone.socket.ping())
            real(link)

    return check_while_the_browser_is_alive


async def test_a_frozen_page_is_away_although_its_browser_keeps_the_socket_alive(serving, check):
    async with serving() as node:
        code = (await new_room(node.url))["code"]
        async with Phone(node.url, code) as page:
            await page.join(name="Ana", heartbeat=True)
            (link,) = node.links
            async with Phone(node.url, code) as other:
                await other.join(name="Ben")
                await check(link, page, DEAD_AFTER_CHECKS)
                await other.hear("room", lambda room: not room["players"][0]["connected"])


async def test_a_page_that_only_answers_heartbeats_stays_and_is_asked_once_for_each_silence(serving, check):
    async with serving() as node, Phone(node.url, (await new_room(node.url))["code"]) as page:
        await page.join(name="Ana", heartbeat=True)
        (link,) = node.links
        for _ in range(3):
            await check(link, page, HEARTBEAT_AFTER_CHECKS)
            await page.hear("heartbeat")
            await check(link, page, DEAD_AFTER_CHECKS - HEARTBEAT_AFTER_CHECKS - 1)
            await page.say("sync")
            await page.hear("synced")
        assert [message["type"] for message in page.heard].count("heartbeat") == 3


async def test_a_script_that_promised_nothing_gets_no_heartbeat_and_stays(serving, check):
    async with serving() as node, Phone(node.url, (await new_room(node.url))["code"]) as script:
        await script.join(name="Ana")
        (link,) = node.links
        await check(link, script, 2 * DEAD_AFTER_CHECKS)
        await script.say("sync")
        await script.hear("synced")
        assert "heartbeat" not in script.latest
