"""A guest who has never played is shown how."""

import pytest
from browser.inspector import measure, unreadable
from browser.moves import flip, start
from browser.party import LAPTOP, PHONE, TV, Guest, Party, until
from browser.walk import LOOKS
from playwright.async_api import expect

from buzzroom.engine.games.caper.cards import Face
from buzzroom.engine.games.caper.table import challenge

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Unlike a held clock, this one lets the page's frames and sockets run.
STEPPED_CLOCK = """() => {
    let nowMs = performance.now();
    performance.now = () => nowMs;
    Object.defineProperty(KeyboardEvent.prototype, "timeStamp", { get: () => nowMs });
    window.pass = async (ms) => {
        for (let frames = 0; frames < 4; frames++) await new Promise(requestAnimationFrame);
        nowMs += ms;
        dispatchEvent(new Event("resize"));
    };
}"""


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


async def test_keyboard_seats_see_their_keys_in_the_lesson_and_each_practises_on_them(party: Party) -> None:
    tv = await party.host("caper", lesson=True)
    await tv.press("Keyboard seats")
    for name in ("Ida", "Max"):
        await tv.page.locator("dialog [name=name]").fill(name)
        await tv.press("Take these keys")
        await tv.sees(f"dialog .row-label:text('{name}')")
    await tv.press("Close", "Add a bot", "Start the game")
    await expect(tv.page.locator(".lesson-keys kbd")).to_have_text(list("qweiop"))
    faults = await measure(tv, (LAPTOP, TV), LOOKS)
    await tv.press("Try a practice race")
    await tv.reads("Practice race: Ida")
    faults += await measure(tv, (LAPTOP, TV), LOOKS)
    await expect(tv.page.locator(".buzzer kbd")).to_have_text(["q", "e"])
    await tv.page.evaluate(STEPPED_CLOCK)
    for key in ("", None, "other"):
        await tv.page.evaluate("pass(3700)")
        await tv.sees("[data-shown=true]")
        grabs = await tv.page.locator(".caper-drill text").first.text_content() == "Grab"
        await tv.page.evaluate("pass(2100)" if key == "" else "pass(300)")
        if key != "":
            await tv.page.keyboard.press("q" if grabs == (key is None) else "e")
        await tv.sees(".caper-drill-cards:not([data-shown])")
    await tv.reads("Practice race: Max")
    await expect(tv.page.locator(".buzzer kbd")).to_have_text(["i", "p"])
    assert (len(tv.sent("warm_up")), tv.sent("got_it"), faults) == (1, [], [])


async def test_a_slow_reader_is_warned_before_the_game_starts_without_them(party: Party) -> None:
    tv = await party.host("caper", lesson=True)
    ana = await party.join("Ana")
    await tv.press("Add a bot", "Add a bot", "Start the game")
    await ana.sees(".lesson")
    assert 20_000 < ana.room["lesson"]["waits_ms"] <= 90_000
    await expect(ana.page.locator(".lesson .banner")).to_have_count(0)
    await ana.hear(ana.room | {"lesson": ana.room["lesson"] | {"waits_ms": 19_000}})
    await ana.reads("ready or not")
    await expect(ana.page.locator(".spoken")).to_contain_text("The game starts in a few seconds.")
    assert await measure(ana) == []


async def test_racing_along_keeps_its_instruction_beside_a_fouls_reason_and_marks_the_newest_card(
    party: Party,
) -> None:
    tv = await party.host("caper", TV, pace="instant", waits="long")
    seats = [await party.extra(f"Guest {n}") for n in range(6)]
    gus = await party.join("Gus")
    await until(lambda: tv.room["tv"])
    await start(tv, gus)
    await flip(tv, seats)
    await tv.sees(f"[data-seat={tv.view['flipped']}] .caper-newest")
    await gus.sees(".caper[data-flip='1']")
    await gus.touch(".buzzer")
    await expect(gus.page.locator(".race-along")).to_contain_text(
        "would have been a foul. There was no match."
    )
    await expect(gus.page.locator(".race-along")).to_contain_text("Play the newest card")
    assert await measure(gus, looks=LOOKS) + await unreadable(tv) == []
