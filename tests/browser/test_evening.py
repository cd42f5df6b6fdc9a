"""More guests than seats, and guests with no phone."""

import pytest
from browser.inspector import Inspector, unreadable
from browser.moves import buzz, flip_to_challenge, play_caper, start
from browser.party import TV, Party, until
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Headless Chromium has no gamepads, so the page is shown what a browser would show it.
GAMEPADS = """
    const pad = (index, mapping, count) =>
        ({ index, mapping, id: mapping, timestamp: 0, buttons: Array(count).fill({ pressed: false }) });
    const pads = [pad(0, "standard", 17), null, pad(2, "", 20)];
    navigator.getGamepads = () => pads;
    window.pressPad = async (index, button) => {
        dispatchEvent(new Event("gamepadconnected"));
        for (const pressed of [true, false]) {
            pads[index].buttons[button] = { pressed };
            pads[index].timestamp = performance.now();
            await new Promise((polled) => {
                navigator.getGamepads = () => (polled(), pads);
            });
        }
    };
"""


async def test_a_crowded_room_rotates_and_those_who_wait_race_along(party: Party) -> None:
    tv = await party.host("caper", TV, pace="instant", display="phones", waits="long", seating="auto")
    seats = [await party.extra(f"Guest {n}") for n in range(6)]
    guest = await party.join("Gus")
    await until(lambda: tv.room["settings"]["seating"] == "rotate")
    await start(tv, guest)
    await guest.reads("You're in the next game!")
    await tv.reads("Up next: Gus")
    challenge = await flip_to_challenge(tv, seats)
    flipper = next(seat for seat in seats if seat.id == tv.view["flipped"])
    await guest.sees(f".caper[data-flip='{tv.view['flip']}']")
    await guest.touch(f".buzzer[data-action={challenge[flipper.id]}]")
    await until(lambda: guest.sent("race_along"))
    await buzz(tv, flipper, challenge[flipper.id])
    await guest.reads("1. Gus")
    assert guest.last("placed")["foul"] is None
    look = Inspector()
    await look("racing along", guest)
    await play_caper(tv, seats)
    await guest.reads("Racing along")
    await look("results", guest)
    await tv.press("Taking turns")
    await tv.page.locator("dialog .row:has-text('Gus')").get_by_role("button", name="Bench").click()
    await until(lambda: guest.id not in tv.room["up_next"])
    await tv.press("Keep seats", "Close", "Back to the lobby")
    await guest.reads("You are no. 1 in line")
    assert (tv.room["settings"]["seating"], look.faults) == ("stay", [])


async def test_the_tv_shows_a_cups_bracket_and_crowns_its_champion(party: Party) -> None:
    tv = await party.host("caper", TV, pace="instant", waits="long", seating="cup")
    guests = [await party.extra(f"Wolfgang-Maximilian Wo{n:02}") for n in range(7)]
    await tv.reads("Heat 2")
    faults = await unreadable(tv)
    for heat in ("Heat 1", "Heat 2", "Final"):
        games = tv.room["games"]
        await tv.press(f"Start: {heat}")
        await until(lambda: tv.room["games"] > games and tv.view.get("winners") == [])  # noqa: B023
        await play_caper(tv, guests)
        await tv.sees(".results .bracket")
        faults += await unreadable(tv)
    await tv.reads("is the champion!")
    await tv.press("Back to the lobby")
    await tv.sees(".lobby .champions")
    faults += await unreadable(tv)
    assert not faults, faults


async def test_keys_gamepads_and_usb_buzzers_play_both_games(party: Party) -> None:
    tv = await party.host("buzzer", TV, pace="instant")
    await tv.page.add_init_script(GAMEPADS)
    await tv.page.reload()
    await tv.press("Keyboard seats")
    for name, press in (("Kim", None), ("Pat", "0, 0"), ("Uma", "2, 5")):
        if press:
            await tv.page.evaluate(f"pressPad({press})")
        await tv.page.locator("dialog [name=name]").fill(name)
        await tv.press("Take this gamepad" if press else "Take these keys")
        await tv.sees(f"dialog .row-label:text('{name}')")
    kim, pat, uma = (player["id"] for player in tv.room["players"])
    welcomes = tv.count("welcome")
    await tv.page.reload()
    await until(lambda: tv.count("welcome") == welcomes + 4)
    await start(tv)
    await tv.press("Open the buzzers")
    await tv.sees("[data-step=open]")
    for press in ("2, 6", "2, 5", "0, 3"):
        await tv.page.evaluate(f"pressPad({press})")
    await tv.page.keyboard.press("q")
    await until(lambda: len(tv.view["order"]) == 3)
    assert {place["id"] for place in tv.view["order"]} == {kim, pat, uma}

    await tv.press("Menu", "End the game", "Stop now", "Settings", "Caper", "Close")
    await start(tv)
    await tv.page.keyboard.press("w")
    await tv.sees(".caper[data-flip='1']")
    await tv.page.evaluate("pressPad(0, 0)")
    await tv.sees(".caper[data-flip='2']")
    await tv.page.evaluate("pressPad(2, 7)")
    await until(lambda: tv.last("verdict").get("game") == "caper")
    assert (tv.last("verdict")["by"], tv.last("verdict")["action"]) == (uma, "guard")
    rows = [{"id": each["id"], "name": each["name"], "place": 1, "score": 0} for each in tv.room["players"]]
    await tv.hear(tv.room | {"phase": "over", "result": {"game": "caper", "winners": [kim], "players": rows}})
    await tv.sees(".results .name")
    for name in await tv.page.locator(".results .name").all():
        box = await name.bounding_box()
        assert box["width"] > box["height"]


async def test_two_buttons_of_one_pad_in_one_poll_are_a_dead_heat(party: Party) -> None:
    tv = await party.host("buzzer", TV, pace="instant")
    await tv.page.evaluate(f"() => {{ {GAMEPADS} }}")
    await tv.press("Keyboard seats")
    for button, name in enumerate(("Kim", "Pat")):
        await tv.page.evaluate(f"pressPad(2, {button})")
        await tv.page.locator("dialog [name=name]").fill(name)
        await tv.press("Take this gamepad")
        await tv.sees(f"dialog .row-label:text('{name}')")
    await tv.press("Close")
    await start(tv)
    await tv.press("Open the buzzers")
    await tv.sees("[data-step=open]")
    await tv.page.evaluate("Promise.race([pressPad(2, 0), pressPad(2, 1)])")
    await until(lambda: len(tv.sent("tap")) == 2)
    assert len({tap["at_us"] for tap in tv.sent("tap")}) == 1


async def test_the_tv_names_everyone_who_is_up_next(party: Party) -> None:
    tv = await party.host("caper", TV, seating="rotate")
    for n in range(12):
        await party.extra(f"Wolfgang-Maximilian Wo{n:02}")
    await expect(tv.page.locator(".up-next bdi")).to_have_count(6)
    assert await unreadable(tv) == []
