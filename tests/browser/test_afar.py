"""A friend who is somewhere else joins a laptop's party through a tunnel, and races the room."""

import os
import signal
from pathlib import Path

import pytest
from browser.inspector import Inspector, measure
from browser.party import PHONE, SMALL, TV, Party, open_party, until
from browser.walk import LOOKS
from playwright.async_api import Browser, expect

from support import steady_server
from support.server import free_port, running_server
from support.tunnels import SITE, cloudflared, tunnel_of

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_laptop_opens_a_tunnel_and_its_guest_gets_the_cards_on_their_phone(
    chromium: Browser, tmp_path: Path
) -> None:
    public = free_port()
    with running_server(env=cloudflared(tmp_path, public), command=steady_server.COMMAND) as server:
        async with open_party(chromium, server.port) as party:
            inspect, tv = Inspector(), await party.device(TV)
            await tv.page.goto(server.url)
            await tv.page.locator("[data-game=caper] .hot").click()
            await tv.page.locator("dialog [value=screen]").click()
            await tv.press("A friend from afar")
            await tv.reads("only for testing and development")
            await inspect("offer", tv)
            await tv.press("Open a tunnel")
            await expect(tv.page.locator("dialog .address")).to_have_text(f"{SITE}:{public}")
            await inspect("open", tv)
            await tv.press("Close")
            party.code = tv.room["code"]

            far = await party.device(PHONE)
            await far.page.goto(f"http://{SITE}:{public}/")
            await far.page.locator("[name=code]").fill(party.code)
            await expect(far.page.locator(".home-games")).to_have_count(0)
            await far.page.locator("[name=name]").fill("Far")
            await far.page.locator(".primary").click()
            await tv.page.get_by_role("img", name="Plays from afar").wait_for()
            near = await party.join("Near", SMALL)
            await until(lambda: tv.room["tv"])
            await inspect("lobby", tv)
            await tv.press("Add a bot", "Start the game", "Start now")
            await far.sees(".caper.live")
            await near.sees(".caper.blind")
            await until(lambda: far.view.get("live") and near.view.get("live"))
            for guest in (far, near):
                await guest.touch(".buzzer")
            await until(lambda: far.sent("tap") and near.sent("tap"))
            assert "reaction_us" in far.sent("tap")[0] and "at_us" in near.sent("tap")[0]
            assert inspect.faults == []


async def test_a_link_to_a_home_address_says_that_it_works_only_there(party: Party) -> None:
    inspect, host = Inspector(), await party.host("showdown", SMALL, name="Ana", apart=True)
    await host.reads("This link works only on this Wi-Fi.")
    await inspect("apart", host)
    await host.press("A friend from afar")
    await host.reads("Open it on the computer that runs Buzzroom.")
    await inspect("not the laptop", host)
    assert inspect.faults == []


async def test_a_host_is_told_when_the_tunnel_ends_and_its_link_is_withdrawn(
    chromium: Browser, tmp_path: Path
) -> None:
    public = free_port()
    with running_server(
        "--share", env=cloudflared(tmp_path, public), command=steady_server.COMMAND
    ) as server:
        async with open_party(chromium, server.port) as party:
            tv = await party.host("showdown", TV, apart=True)
            await expect(tv.page.locator(".lobby .address")).to_have_text(f"{SITE}:{public}")
            await expect(tv.page.get_by_text("only on this Wi-Fi")).to_have_count(0)
            assert await measure(tv) == []
            os.kill(tunnel_of(server), signal.SIGKILL)
            await tv.reads("has stopped working")
            await tv.reads("only on this Wi-Fi")
            await expect(tv.page.locator(".lobby .address")).not_to_contain_text(SITE)
            assert await measure(tv, looks=LOOKS) == []
