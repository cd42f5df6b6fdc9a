"""Friends who are apart, and strangers, on plain HTTP."""

from pathlib import Path

import pytest
from browser.inspector import Inspector
from browser.party import PHONE, SMALL, TV, Party, open_party, until
from playwright.async_api import Browser, expect

from support import steady_server
from support.server import running_server

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_host_sends_a_link_and_a_friend_pastes_it_and_reacts(party: Party) -> None:
    inspect, host = Inspector(), await party.device(SMALL)
    await host.page.goto(party.url())
    await host.page.locator("[data-game=showdown] .hot").click()
    await host.press("Apart")
    await host.page.locator("dialog [name=name]").fill("Ana")
    await inspect("hosting", host)
    await host.page.locator("dialog [value=phone]").click()
    await host.press("Share")
    link = party.url(f"?room={host.room['code']}")
    await expect(host.page.get_by_label("Link to this room")).to_have_value(link)
    await inspect("sharing", host)
    await host.press("Close", "Copy link")
    await host.reads("The link is copied")
    assert host.room["settings"]["cases"] == "typed"

    friend = await party.device(SMALL)
    await friend.page.goto(party.url())
    await friend.page.locator("[name=code]").press("Control+V")
    await expect(friend.page.locator("[name=code]")).to_have_value(host.room["code"])
    await friend.page.locator("[name=code]").fill(f"Come and play! {link}")
    await friend.page.locator("[name=name]").fill("<b>Ben</b>")
    await friend.page.locator(".primary").click()
    await host.sees(".roster li:nth-child(2) .player")
    await host.hold_time()
    await friend.press("React")
    await inspect("reacting", friend)
    await friend.press("Applause")
    await until(lambda: host.count("reaction"))
    await host.page.clock.run_for(100)
    await expect(host.page.locator(".reactions li")).to_have_text("👏<b>Ben</b>")
    await host.page.clock.resume()
    await host.press("Settings")
    await expect(host.button("Spoken")).to_have_count(0)
    await host.page.get_by_role("switch", name="Allow reactions").click()
    await expect(friend.button("React")).to_have_count(0)
    assert inspect.faults == []


async def test_a_big_screen_takes_no_cards_from_friends_who_are_apart(party: Party) -> None:
    host = await party.host("caper", PHONE, name="Ana", apart=True)
    screen = await party.device(TV)
    await screen.page.goto(party.url(f"?room={party.code}&screen"))
    await until(lambda: screen.sent("showing"))
    await host.press("Add a bot", "Add a bot", "Start the game")
    await host.sees(".caper .buzzer")
    assert host.room["screens"] and host.room["tv"] is None


async def test_one_tap_seats_strangers_together_and_the_game_starts_by_itself(
    chromium: Browser, tmp_path: Path
) -> None:
    env = {"BUZZROOM_QUICK_PLAY": "true"}
    with running_server(data=tmp_path, env=env, command=steady_server.COMMAND) as server:
        async with open_party(chromium, server.port) as party:
            inspect, guests = Inspector(), [await party.device(SMALL) for _ in range(2)]
            for guest in guests:
                await guest.page.goto(party.url())
            for guest in guests:
                await guest.button("Quick play with others online").dblclick()
                await guest.sees(".room")
                await guest.sees("dialog .help li")
            first, second = guests
            await until(lambda: any(message.get("starts_in_ms") for message in first.heard))
            await inspect("waiting", first)
            await first.sees(".caper .buzzer")
            you = second.id
            await second.page.reload()
            await second.sees(".caper")
            assert (second.id, second.room["code"]) == (you, first.room["code"])
            rows = [each | {"place": 1, "score": 0} for each in second.room["players"]]
            result = {"game": "caper", "winners": [you], "players": rows}
            await second.hear(second.room | {"phase": "over", "result": result}, and_no_more=True)
            await second.press("Leave the room", "Leave the room")
            await second.sees(".home")
            assert (first.count("welcome"), first.room["host"], inspect.faults) == (1, None, [])
