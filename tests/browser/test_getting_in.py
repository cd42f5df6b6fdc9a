import asyncio

import pytest
from browser.party import LAPTOP, Party, open_party, until
from playwright.async_api import Browser, Route, expect

from support import steady_server
from support.server import running_server

pytestmark = pytest.mark.asyncio(loop_scope="session")

FIRST_LOAD_BYTES = 150_000


async def test_the_host_can_pick_another_address_and_gets_help_if_no_phone_comes(party: Party) -> None:
    async def two_networks(route: Route) -> None:
        real = await route.fetch(url=f"http://127.0.0.1:{party.port}/api/server")
        addresses = ["http://192.168.1.20:8000", "http://10.8.0.2:8000"]
        await route.fulfill(json={**await real.json(), "addresses": addresses, "local": True})

    tv = await party.device(LAPTOP)
    await tv.page.clock.install()
    await tv.page.route("**/api/server", two_networks)
    await tv.page.route("**/qr.svg?address=1", lambda route: route.fulfill(body=""))
    await tv.page.goto(party.url())
    await tv.press("Host Caper")
    await tv.page.locator("dialog [value=screen]").click()
    await expect(tv.page.locator(".address")).to_have_text("192.168.1.20:8000")
    await tv.page.wait_for_function("() => document.querySelector('.qr').naturalWidth > 0")
    await tv.page.clock.fast_forward(31_000)
    await tv.press("Phones can't connect?", "10.8.0.2:8000")
    await tv.reads("firewall")
    await expect(tv.page.locator(".address")).to_have_text("10.8.0.2:8000")
    assert "address=1" in (await tv.page.locator(".qr").get_attribute("src") or "")


@pytest.mark.everyday
async def test_a_code_typed_carelessly_gets_in_over_plain_http_and_the_screen_stays_on(party: Party) -> None:
    await party.host("caper")
    guest = await party.device()
    await guest.page.goto(party.url())
    await guest.page.locator("[name=code]").fill(f" {party.code[:2].lower()} {party.code[2:]} ")
    await guest.page.locator("[name=name]").fill("Ana")
    await guest.press("Join")
    await guest.sees(".roster .mine")
    assert guest.page.url == party.url(f"?room={party.code}")
    assert await guest.page.evaluate("[isSecureContext, 'wakeLock' in navigator]") == [False, False]
    await guest.page.wait_for_function("() => document.querySelector('video')?.videoWidth > 0")
    assert await guest.page.evaluate("document.querySelector('video').paused") is False


@pytest.mark.everyday
async def test_a_wrong_code_gets_one_message_and_a_way_back(party: Party) -> None:
    party.expected_errors.append("404")
    guest = await party.device()
    await guest.page.goto(party.url("?room=ZZZZ"))
    await guest.reads("There is no room with that code")
    await guest.page.get_by_role("link", name="Back to the start").click()
    await guest.sees(".home")
    assert guest.sockets == 0


async def test_names_show_as_typed_and_two_sams_can_be_told_apart(party: Party) -> None:
    tv = await party.host("caper")
    await party.extra("Sam")
    for name in ("Sam", "<b>Bo</b> 🎉", "عبد الرحمن"):
        await party.join(name)
    await expect(tv.page.locator(".roster .name")).to_have_count(4)
    first, second, *others = await tv.page.locator(".roster .name").all_text_contents()
    assert first == "Sam" != second
    assert others == ["<b>Bo</b> 🎉", "عبد الرحمن"]


async def test_a_blank_name_is_asked_for_again(party: Party) -> None:
    await party.host("caper")
    guest = await party.at_door()
    await guest.page.locator("[name=name]").fill("\u200b")
    await guest.press("Join")
    await guest.reads("at least one visible character")
    await guest.page.locator("[name=name]").fill("Ana")
    await guest.press("Join")
    await guest.sees(".lobby")


async def test_the_interface_follows_the_browsers_language(party: Party) -> None:
    await party.host("caper")
    for locale, words in (("de-AT", "So geht's"), ("es-MX", "Cómo se juega"), ("fi", "How to play")):
        await (await party.join("Ana", locale=locale)).reads(words)


@pytest.mark.parametrize("game", ["caper", "showdown", "buzzer", "trivia"])
async def test_a_phones_first_load_is_light_and_has_only_its_own_game(party: Party, game: str) -> None:
    await party.host(game)
    guest = await party.join("Ana")
    await guest.sees(f".cover.game-{game} svg")
    sizes = dict(
        await guest.page.evaluate(
            "performance.getEntries().filter(e => 'transferSize' in e).map(e => [e.name, e.transferSize])"
        )
    )
    print(f"{game}: {sum(sizes.values())} bytes in {len(sizes)} requests")
    assert 0 < sum(sizes.values()) <= FIRST_LOAD_BYTES
    assert all(url.startswith(party.url()) for url in sizes)
    assert {url.split("/games/")[1].split("/")[0] for url in sizes if "/games/" in url} == {game}
    assert {url.rpartition("/")[2] for url in sizes if "/locales/" in url} == {"en.json"}


async def test_a_server_with_a_key_asks_the_host_for_it(chromium: Browser) -> None:
    with running_server(env={"BUZZROOM_CREATE_KEY": "sesame"}, command=steady_server.COMMAND) as server:
        async with open_party(chromium, server.port) as party:
            party.expected_errors.append("status of 40")
            host = await party.device(LAPTOP)
            await host.page.goto(party.url())
            await host.press("Host Caper")
            await host.page.locator("[name=key]").fill("barley")
            await host.page.locator("dialog [value=screen]").click()
            await host.reads("key is missing or wrong")
            await host.page.locator("[name=key]").fill("sesame")
            await host.page.locator("dialog [value=screen]").click()
            await until(lambda: host.room)
            party.code = host.room["code"]
            await party.join("Ana")
            alone = await party.device()
            await alone.page.goto(party.url())
            await alone.page.locator("[data-game=caper]").get_by_text("Try it against bots").tap()
            await alone.page.locator("[name=key]").fill("sesame")
            await alone.page.keyboard.press("Enter")
            await alone.sees("[data-role=player] .lesson")


async def test_no_button_of_the_front_page_shows_until_it_has_its_place(party: Party) -> None:
    has_arrived, guest = asyncio.Event(), await party.device()

    async def late(route: Route) -> None:
        await has_arrived.wait()
        await route.continue_()

    await guest.page.route("**/games/caper/game.js", late)
    await guest.page.goto(party.url(), wait_until="commit")
    await guest.sees("[data-game=showdown] .cover svg")
    await expect(guest.page.locator(".game-tile button:visible")).to_have_count(0)
    has_arrived.set()
    await guest.sees("[data-game=showdown] .hot")
