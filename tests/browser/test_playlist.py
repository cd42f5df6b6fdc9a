"""An evening with a shape: a playlist, a game that is cut short, and a close to keep."""

import io

import pytest
from browser.inspector import Inspector, measure
from browser.moves import buzz, flip_to_challenge
from browser.party import PHONE, SMALL, TV, Party, until
from browser.walk import LOOKS, NAMES, SIZES
from PIL import Image
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_host_plans_an_evening_cuts_its_games_short_and_a_guest_keeps_its_picture(
    party: Party,
) -> None:
    inspect, host = Inspector(), await party.host("showdown", SMALL, name="Ana", pace="instant")
    guest, tv = await party.join("W" * 24, PHONE), await party.device(TV)
    seats = [host, guest, await party.extra("<b>Cy</b>")]
    await tv.page.goto(party.url(f"?room={party.code}&screen"))
    await tv.reads("About 7 minutes")
    await host.press("Short version")
    await until(lambda: tv.room["settings"]["timers"] == "short")
    await host.press("Playlist", "45 min")
    await expect(host.page.locator("dialog [role=status]").first).to_contain_text("min to go")
    assert tv.room["playlist"]["minutes"] == pytest.approx(45, abs=3)
    await inspect("planned", host)
    await host.send({"type": "playlist", "keep": []})
    await host.press("Trivia", "Caper", "Showdown", "Play Caper sooner", "Remove Showdown", "Set up Trivia")
    await host.press("Short version")
    await tv.reads("Game 2 of 2")
    await inspect("set up", tv)
    await host.press("Next: Caper", "Start the game", "Menu", "End the game")
    await inspect("ending", host)
    await host.press("Finish after this round")
    await tv.reads("Last round")
    await inspect("last round", tv)
    await inspect("last round on a phone", host)
    challenge = await flip_to_challenge(tv, seats)
    racer = next(seat for seat in seats if seat.id in challenge)
    await buzz(tv, racer, challenge[racer.id])
    await host.sees(".results")
    await inspect("onward", host)
    await host.press("Next: Trivia", "Start the game")
    await until(lambda: tv.view.get("total") == 5)
    await seats[2].send({"type": "answer", "flip": tv.view["flip"], "choice": 0, "text": "1"})
    for message in ("wrap_up", "advance", "advance"):
        await host.send({"type": message})
    await host.press("Crown the champion")
    await tv.reads("After 2 games")
    await expect(tv.page.locator(".finale h2")).to_contain_text(
        next(iter(tv.room["finale"]["names"].values()))
    )
    await guest.page.reload()
    await guest.sees(".finale-yours")
    for name, page in (("close", tv), ("close on a phone", host)):
        await inspect(name, page)
    async with guest.page.expect_download() as download:
        await guest.press("Save the picture")
    picture = Image.open(io.BytesIO((await (await download.value).path()).read_bytes())).convert("RGB")
    assert picture.width == 1080 and (0xFF, 0xD2, 0x3F) in [
        colour for _, colour in picture.crop((0, 480, 1080, 590)).getcolors(2**24)
    ]
    await host.press("Play on")
    await tv.sees(".lobby")
    assert inspect.faults == []


async def test_the_fullest_close_fits_every_screen(party: Party) -> None:
    """No short evening earns every award, so the pages are handed the longest that a server can send."""
    tv = await party.host("caper", TV)
    guest = await party.join(NAMES[0])
    ids = [guest.id, *[(await party.extra(name)).id for name in NAMES[3:16]]]
    kinds = ("quickest_hand", "closest_race", "most_wins", "high_score", "most_races", "most_fouls")
    awards = [
        {"kind": kind, "guests": ids[: min(n + 1, 3)], "value": 12345, "game": "showdown"}
        for n, kind in enumerate(kinds)
    ]
    closed = {
        "finale": {
            "games": 12,
            "champions": ids[1:3],
            "awards": awards,
            "names": dict(zip(ids, [NAMES[0], *NAMES[3:]], strict=False)),
        },
        "standings": [
            {"id": id, "place": n, "games": 12, "wins": 10, "points": 1200 - n} for n, id in enumerate(ids, 1)
        ],
    }
    for page in (tv, guest):
        await page.page.evaluate(
            """(closed) => {
                const { parse } = JSON;
                JSON.parse = (text) => {
                    const message = parse(text);
                    if ((message.of ?? message.type) === "room")
                        Object.assign(message.set ?? message, closed);
                    return message;
                };
            }""",
            closed,
        )
    await tv.send({"type": "door", "locked": True})
    for page in (tv, guest):
        await page.sees(".finale-awards li")
        assert await measure(page, SIZES, LOOKS) == []


async def test_a_full_table_is_one_page_and_no_line_is_named_for_a_game_that_does_not_follow(
    party: Party,
) -> None:
    tv = await party.host("caper", pace="instant", seating="rotate")
    seats = [await party.extra(f"Guest {n}") for n in range(8)]
    await tv.press("Playlist", "Caper", "Trivia", "Close")
    await tv.sees(".up-next")
    await expect(tv.page.locator(".roster li:visible")).to_have_count(6)
    await tv.press("Start the game")
    await tv.sees(".caper")
    await tv.send({"type": "wrap_up"})
    challenge = await flip_to_challenge(tv, seats)
    racer = next(seat for seat in seats if seat.id in challenge)
    await buzz(tv, racer, challenge[racer.id])
    await tv.button("Next: Trivia").wait_for()
    await expect(tv.page.locator(".up-next")).to_have_count(0)
