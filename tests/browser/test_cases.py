"""Showdown's cases: the TV follows the speaker and shows every case in time, and nothing moves on a phone."""

import pytest
from browser.inspector import unreadable
from browser.moves import Seat, longest_deck, play_step, start, upload
from browser.party import PHONE, TV, Guest, Party, until
from browser.routes import CASE
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

PLACES = "pairs => pairs.map((pair) => Math.round(pair.getBoundingClientRect().top))"
ON_THIS_PAGE = """() => {
    const frame = document.querySelector(".pairs .paged");
    const names = [...frame.querySelectorAll("li:not([data-overleaf]) .quote b")];
    return [names.map((name) => name.textContent), frame.firstElementChild.offsetHeight / frame.clientHeight];
}"""


async def twelve_argue(party: Party, tv: Guest, *phones: Guest) -> list[Seat]:
    seats = [*phones, *[await party.extra(f"Guest {n}") for n in range(12 - len(phones))]]
    await start(tv, *phones)
    await play_step(tv, seats)
    await play_step(tv, seats)
    await until(lambda: tv.view["step"] == "case")
    return seats


async def test_the_tv_turns_to_the_pair_of_whoever_speaks_and_space_calls_the_next(party: Party) -> None:
    tv = await party.host("showdown", TV, pace="instant", timers="off")
    await upload(tv, longest_deck())
    await tv.press("Play only these")
    await until(lambda: tv.room["deck"])
    seats = await twelve_argue(party, tv)
    await tv.sees(".pairs [data-turning]")
    for speaker, place in ((1, 10), (2, 0)):
        await until(lambda: tv.view["waiting"] == [seats[speaker].id])  # noqa: B023
        await seats[speaker].send({"type": "mark", "round": 1, "step": "case", "pair": f"pair{place + 1}"})
        argued = tv.page.locator(".argued")
        await expect(argued).to_contain_text(f"Guest {speaker} argues for this one")
        await expect(argued).to_contain_text(tv.view["pairs"][place]["twist"]["text"])
        await expect(argued).to_be_visible()
        await expect(tv.page.locator(".company .awaited")).to_be_visible()
        assert await unreadable(tv) == []
        await tv.page.keyboard.press("Space")


async def test_every_long_case_shows_within_the_judges_minute_on_well_filled_pages(party: Party) -> None:
    tv = await party.host("showdown", TV, pace="instant", cases="typed", timers="off")
    await tv.hold_time()
    await tv.page.clock.resume()
    seats = await twelve_argue(party, tv)
    for n, seat in enumerate(seats[1:]):
        await seat.send({"type": "case", "round": 1, "text": CASE, "pair": f"pair{n % 7 + 1}"})
    await tv.sees("[data-step=judge]")
    await tv.page.clock.pause_at(await tv.page.evaluate("Date.now() / 1000") + 30)
    await tv.hear(tv.view | {"wait_ms": 60_000, "left_ms": 60_000}, and_no_more=True)
    # The page's minute passes in no time, and its socket must not be given up for that.
    await tv.page.evaluate("WebSocket = function () { return { close() {} } }; null")
    seen, fills = set(), []
    for _ in range(30):
        await tv.page.clock.run_for(2000)
        names, fill = await tv.page.evaluate(ON_THIS_PAGE)
        seen |= set(names)
        fills.append(fill)
    assert (len(seen), min(fills) > 0.6) == (11, True), fills


async def test_no_pair_moves_as_cases_arrive_and_the_judge_keeps_their_place(party: Party) -> None:
    tv = await party.host("showdown", pace="instant", cases="typed", timers="off")
    judge = await party.join("Ana", PHONE)
    seats = await twelve_argue(party, tv, judge)
    pairs = judge.page.locator("button.pair")
    await pairs.nth(8).click()
    before = await pairs.evaluate_all(PLACES)
    assert before[0] < 0
    for n, seat in enumerate(seats[1:], 1):
        await seat.send({"type": "case", "round": 1, "text": CASE, "pair": "pair1"})
        await expect(judge.page.locator(".case")).to_have_count(n)
        assert await pairs.evaluate_all(PLACES) == before
    await judge.sees("[data-step=judge]")
    await judge.page.locator("button.case").last.click()
    await judge.press("Crown the winner")
    await until(lambda: judge.sent("pick"))
    assert judge.sent("pick")[0]["pair"] == "pair1"


async def test_no_button_of_the_host_covers_the_news_that_the_server_is_gone(party: Party) -> None:
    tv = await party.host("showdown", TV, timers="off")
    await tv.press("Add a bot", "Add a bot")
    await party.extra("Ana")
    await start(tv)
    await tv.page.evaluate("WebSocket = function () { throw new Error() }; ownSocket.close()")
    await tv.sees(".banner p")
    await expect(tv.button("Stop waiting")).to_be_visible()
    assert await unreadable(tv) == []
