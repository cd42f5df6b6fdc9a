"""A guest who has never played is shown how."""

import pytest
from browser.party import PHONE, TV, Guest, Party, until
from playwright.async_api import expect

from buzzroom.engine.games.caper.cards import Face
from buzzroom.engine.games.caper.table import challenge

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def practise(guest: Guest, *, after_ms: int, key: str | None) -> None:
    """Waits on the held clock for the other card to turn. None is the own card's key, and "" no key."""
    clock, faces = guest.page.clock, guest.page.locator(".caper-drill text")
    await clock.run_for(50)
    while not await guest.page.locator("[data-shown=true]").count():
        await clock.run_for(100)
    await clock.run_for(after_ms)
    if key != "":
        grabs = await faces.first.text_content() == "Grab"
        await guest.page.keyboard.press("a" if grabs == (key is None) else "l")
    await clock.run_for(50)


async def test_the_first_game_opens_with_pictures_a_practice_race_and_a_countdown(party: Party) -> None:
    tv = await party.host("caper", TV, lesson=True)
    ana = await party.join("Ana", PHONE)
    await ana.hold_time()
    await tv.press("Add a bot", "Add a bot", "Start the game")
    await expect(tv.page.locator(".lesson .help-picture")).to_have_count(4)
    await until(lambda: ana.room.get("lesson"))
    await ana.page.clock.run_for(50)
    await ana.press("Try a practice race")
    await practise(ana, after_ms=200, key=None)
    await ana.reads("Twins don't race")
    await practise(ana, after_ms=2000, key="")
    await ana.reads("Well done for waiting")
    await ana.reads("A hand and a shield of one colour?")
    await practise(ana, after_ms=200, key=None)
    await ana.reads("A Switcheroo is up!")
    await practise(ana, after_ms=200, key=None)
    await ana.reads("With a Switcheroo, it had to be")
    assert not ana.sent("got_it")
    await practise(ana, after_ms=200, key="other")
    await ana.sees(".toast:has-text('Well done')")
    await until(lambda: tv.room["phase"] == "playing")
    assert 3000 in [m["lesson"]["starts_in_ms"] for m in tv.heard if m.get("lesson")]
    assert len(ana.sent("warm_up")) == 1


async def test_every_practice_table_wants_what_the_rules_want(party: Party) -> None:
    guest = await party.device()
    await guest.page.goto(party.url())
    drills = await guest.page.evaluate("""async () => {
        const { drillTable } = await import("./static/games/caper/drill.js");
        return [0, 1, 2, 3].flatMap((step) => [...Array(64).keys()].map((n) => drillTable(n / 64, step)));
    }""")
    assert {drill["lesson"] for drill in drills} == {"twins", "colours", "match", "swapped"}
    for drill in drills:
        tops = {f"p{n}": Face(card["kind"], card["colour"]) for n, card in enumerate(drill["cards"])}
        assert challenge(tops).get("p0", "") == drill["action"], drill


async def test_against_bots_the_lesson_comes_once_to_a_browser_and_help_makes_them_wait(party: Party) -> None:
    guest = await party.device()
    for is_first_visit in (True, False):
        await guest.page.goto(party.url())
        await guest.page.locator("[data-game=caper]").get_by_text("Try it against bots").tap()
        if is_first_visit:
            await guest.reads("How to play Caper")
            await guest.press("Skip")
        await guest.sees(".caper .buzzer")
    await guest.press("How to play")
    await until(lambda: guest.room["paused"] == "host")
    await guest.page.go_back()
    await until(lambda: guest.room["paused"] is None)
    await expect(guest.page.locator("dialog")).to_have_count(0)


async def test_the_warm_up_measures_a_reaction_for_evening_out(party: Party) -> None:
    host = await party.host("caper", name="Ana")
    slow = await party.extra("Grandma")
    await slow.send({"type": "warm_up", "reaction_us": 3_000_000})
    await host.hold_time()
    await host.press("Warm up")
    await host.page.clock.run_for(50)
    await host.sees(".caper-drill")
    await host.page.keyboard.press("a")
    await host.page.clock.run_for(50)
    await host.reads("Too soon!")
    await practise(host, after_ms=2000, key="")
    await practise(host, after_ms=200, key=None)
    await until(lambda: host.sent("warm_up"))
    assert 150_000 <= host.sent("warm_up")[0]["reaction_us"] <= 300_000
    await host.page.clock.resume()
    await host.press("Close", "Players", "Even it out")
    await until(lambda: host.room["players"][0]["handicap_ms"] > 0)
    await host.reads(f"+{host.room['players'][0]['handicap_ms']} ms")


async def test_keyboard_seats_say_what_each_key_does_and_why_the_cards_stay_on_the_tv(party: Party) -> None:
    tv = await party.host("caper")
    await tv.press("Keyboard seats")
    await tv.page.locator("dialog [name=name]").fill("Ida")
    await tv.press("Take these keys", "Close")
    await expect(tv.page.locator(".roster .key")).to_have_text(["qGrab", "wFlip", "eGuard"])
    await expect(tv.button("At their own phone")).to_be_disabled()
    await tv.reads("Keyboard players need the cards on the TV.")
