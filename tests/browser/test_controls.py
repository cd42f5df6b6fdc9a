"""A key or a tap does what its label says, once, and what matters stays on the screen."""

import pytest
from browser.moves import play_step, start
from browser.party import LAPTOP, PHONE, TV, Guest, Party, until
from playwright.async_api import expect

from buzzroom.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

KEY_TWICE = """key => {
    for (const _ of [1, 2]) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}"""
ROWS_ON_EACH_PAGE = """() => {
    const turner = document.querySelector(".buzzer-scores .page-turner");
    const shown = () => [...document.querySelectorAll(".buzzer-scores li:not([data-overleaf]) .name")];
    return Array.from({ length: +turner.dataset.page.split("/")[1] }, () => {
        turner.click();
        return shown().map((name) => name.textContent);
    });
}"""


async def quiz(party: Party, players: int, size=LAPTOP) -> tuple[Guest, list[Client]]:
    tv = await party.host("buzzer", size)
    hands = [await party.extra(f"Guest {n}") for n in range(players)]
    await start(tv)
    return tv, hands


async def test_space_opens_the_buzzers_whatever_was_clicked_last(party: Party) -> None:
    tv, (first, _) = await quiz(party, 2)
    for number, clicked in enumerate(("Give Guest 0 points", "A wrong answer loses points", "Menu"), 1):
        await tv.press("Scores")
        await tv.page.get_by_label(clicked, exact=True).click()
        if clicked == "Menu":
            await tv.press("Close")
        await tv.page.keyboard.press("Space")
        await until(lambda: (tv.view["question"], tv.view["live"]) == (number, True))  # noqa: B023
        await tv.press("Next question")
        await tv.sees(".buzzer-main .primary:enabled")
    assert (tv.view["scores"][first.id], tv.view["penalty"]) == (1, True)


async def test_quick_taps_all_count_and_a_bounced_key_does_not(party: Party) -> None:
    tv, hands = await quiz(party, 2)
    await tv.press("Scores")
    await tv.button("Give Guest 0 points").evaluate("plus => { for (let n = 0; n < 6; n++) plus.click() }")
    await until(lambda: tv.view["scores"][hands[0].id] == 6)
    field = tv.page.get_by_role("spinbutton", name="Guest 0")
    await expect(field).to_have_value("6")
    await field.fill("20")
    await tv.press("Give Guest 0 points")
    await expect(field).to_have_value("21")
    await field.press("ArrowUp")
    await until(lambda: tv.view["scores"][hands[0].id] == 22)
    await expect(field).to_be_focused()

    await tv.press("Open the buzzers")
    await tv.page.keyboard.press("=")
    for hand in hands:
        await until(lambda: hand.game.live)  # noqa: B023
        await hand.tap("buzz")
    await until(lambda: (len(tv.view["order"]), tv.view["worth"]) == (2, 2))
    await tv.sees("[data-step=answering]")
    await tv.page.evaluate(KEY_TWICE, "ArrowDown")
    await tv.reads("Undo “Wrong”")
    assert len(tv.sent("rule")) == 1


async def test_a_new_leader_of_forty_is_on_every_page_and_everyone_else_on_one(party: Party) -> None:
    tv = await party.host("buzzer", PHONE, "Quinn")
    hands = [await party.extra(f"Wolfgang-Maximilian Wo{n:02}") for n in range(40)]
    screen = await party.device(TV)
    await screen.page.goto(party.url(f"?room={party.code}&screen"))
    await start(tv, screen)
    await screen.sees(".buzzer-scores [data-turning]")
    await tv.press("Scores", "Give Wolfgang-Maximilian Wo39 points")
    await screen.sees(".buzzer-scores [data-heading]")
    pages = await screen.page.evaluate(ROWS_ON_EACH_PAGE)
    assert len(pages) > 1 and all(page[0].endswith("39") and len(page) > 2 for page in pages)
    assert len({name for page in pages for name in page}) == len(hands)


async def test_a_quiz_with_no_tv_shows_the_leader_on_a_phone(party: Party) -> None:
    host = await party.host("buzzer", PHONE, "Quinn")
    ana = await party.join("Ana")
    await party.extra("Ben")
    await start(host, ana)
    await host.press("Scores", "Give Ben points")
    await ana.reads("In the lead with 1: Ben")
    await expect(ana.page.locator(".spoken")).to_contain_text("Score of Ben: 1.")


async def test_enter_sends_no_empty_or_half_composed_case_and_a_pair_can_be_unmarked(party: Party) -> None:
    tv = await party.host("showdown", pace="instant", cases="typed", timers="off", language="de")
    seats = [await party.extra("Judge"), ana := await party.join("Ana"), await party.extra("Ben")]
    await start(tv, ana)
    while tv.view["step"] != "case":
        await play_step(tv, seats)
    pair, case = ana.page.locator("button.pair").first, ana.page.locator("[name=text]")
    await expect(pair.locator("[lang=de]")).to_have_count(2)
    for is_marked in ("true", "false"):
        await pair.click()
        await expect(pair).to_have_attribute("aria-pressed", is_marked)
    await case.press("Enter")
    await case.fill("ねこ")
    await case.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    await case.fill("猫")
    await case.press("Enter")
    await until(lambda: tv.view["cases"])
    assert [said["text"] for said in ana.sent("case")] == ["猫"]


async def test_a_click_beside_a_dialog_keeps_what_was_pasted(party: Party) -> None:
    tv = await party.host("showdown")
    await tv.press("Deck")
    await tv.page.locator("dialog textarea").fill("A nervous yak")
    await tv.page.mouse.click(2, 2)
    await expect(tv.page.locator("dialog textarea")).to_have_value("A nervous yak")
    await tv.page.locator("dialog textarea").fill("")
    await tv.page.mouse.click(2, 2)
    await expect(tv.page.locator("dialog")).to_have_count(0)


async def test_a_code_is_found_in_a_sentence_and_a_link_can_make_a_big_screen(party: Party) -> None:
    await party.host("caper", PHONE, "Ana")
    guest = await party.device(LAPTOP)
    await guest.page.goto(party.url())
    await guest.page.locator("[name=code]").fill(f"The code is {party.code}!")
    await guest.press("Join")
    await guest.sees(".door .code")
    await guest.page.goto(party.url(f"?room={party.code})."))
    await guest.page.get_by_role("link", name="Use this as the big screen").click()
    await guest.sees(".big-screen .lobby")


async def test_in_forced_colours_what_is_chosen_looks_different(party: Party) -> None:
    tv = await party.host("caper")
    await tv.page.emulate_media(forced_colors="active")
    await tv.press("Settings")
    await expect(tv.button("Caper")).to_have_css("outline-style", "double")
    await expect(tv.button("Showdown")).to_have_css("outline-style", "none")
    await expect(tv.page.get_by_role("switch").first).to_have_css("appearance", "auto")


async def test_a_row_that_moves_up_keeps_the_focus_and_a_field_shows_its_new_value(party: Party) -> None:
    guest = await party.device()
    await guest.page.goto(party.url())
    assert await guest.page.evaluate("""async () => {
        const { h, patch } = await import("./static/ui/dom.js");
        const list = document.body.appendChild(document.createElement("div"));
        const draw = (keys, value) => patch(list, keys.map((key) => h("input", { key, name: key, value })));
        draw(["a", "b"], "old");
        list.firstChild.value = "edited";
        list.lastChild.focus();
        draw(["b", "a"], "new");
        return [document.activeElement.name, list.lastChild.value];
    }""") == ["b", "new"]


async def test_a_prompt_and_an_announcement_cover_no_card_and_a_dismissed_prompt_is_found_again(
    party: Party,
) -> None:
    tv = await party.host("caper", TV, pace="instant", waits="long")
    seats = [await party.extra(name) for name in ("Ana", "Ben", "Cy")]
    await until(lambda: tv.room["tv"])
    await start(tv)
    await seats[2].close()
    await party.extra("Cy")
    await tv.sees(".bar .prompt")
    await expect(tv.page.locator("dialog")).to_have_count(0)
    await tv.press("Is Cy back?", "Close", "Is Cy back?", "No, it's someone else")
    await tv.hear({"type": "notice", "message": "The hall closes at midnight. " * 9})
    notice, cards = [await tv.page.locator(each).bounding_box() for each in (".toast", ".caper-seats")]
    assert notice["y"] + notice["height"] < cards["y"]
    await tv.hear(tv.room | {"games": 2}, and_no_more=True)
    await tv.press("Menu")
    await tv.sees("dialog")
    await expect(tv.button("Results and replays")).to_have_count(0)
