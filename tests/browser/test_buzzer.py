"""Buzzer as its host, its players and the room see it."""

import asyncio
import csv
import io

import pytest
from browser.inspector import Inspector, unreadable
from browser.moves import line_up, start
from browser.party import PHONE, SIDEWAYS, SMALL, TV, Party, until
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

NOTES_HEARD = """
    window.notes = [];
    window.OscillatorNode = class extends OscillatorNode {
        constructor(audio, voice) { super(audio, voice); notes.push(`${voice.type} ${voice.frequency}`); }
    };
    null;
"""


@pytest.mark.everyday
async def test_a_quiz_run_from_a_phone(party: Party) -> None:
    host = await party.host("buzzer", SMALL, "Quizmaster", answer_s=30)
    ana = await party.join("=Ana, Ñ", SMALL, locale="de")
    ben = await party.join("Ben", SIDEWAYS, locale="es")
    look = Inspector()
    await look("lobby", host)
    await start(host, ana, ben)

    await ana.touch(".buzzer")
    await until(lambda: ana.sent("tap"))
    assert host.view["order"] == []
    await host.press("Open the buzzers")
    await ben.sees("[data-state=open]")
    await ben.touch(".buzzer")
    await ben.sees("[data-state=answering]")
    await ana.page.reload()
    await ana.sees("[data-state=open]")
    while not host.view["line"]:
        await ana.touch(".buzzer")
    await ana.reads("Nr. 2 in der Reihe")
    for guest in (host, ana, ben):
        await guest.sees(".buzzer-margin:has-text('+')")
        await look("answering", guest)
        assert await guest.page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    await host.press("Wrong", "Worth more")
    await ben.sees("[data-state=out]")
    await host.press("Right", "Undo “Right”", "Right", "Scores")
    await host.page.get_by_role("spinbutton", name="Ben").fill("-3")
    await host.page.keyboard.press("Enter")
    await until(lambda: host.view["scores"] == {ana.id: 2, ben.id: -3})
    await look("scores", host)
    await host.press("End the quiz", "End the quiz")
    await host.reads("=Ana, Ñ wins!")
    await look("results", host)
    async with host.page.expect_download() as download:
        await host.press("Results as CSV")
    text = (await (await download.value).path()).read_text(encoding="utf-8-sig")
    assert [row[:4] for row in csv.reader(io.StringIO(text))] == [
        ["Name", "Team", "Place", "Score"],
        ["'=Ana, Ñ", "", "1", "2"],
        ["Ben", "", "2", "-3"],
    ]
    await host.press("Watch the replay", "Next photo finish")
    await host.sees(".replay [data-step=answering]")
    assert look.faults == []


async def test_teams_have_their_own_sounds_and_the_laptop_runs_it_by_keys(party: Party) -> None:
    tv = await party.host("buzzer", TV)
    await tv.page.evaluate(NOTES_HEARD)
    phone = await party.join("Ana", PHONE)
    await phone.press("Team 1")
    hands = [await party.extra(name) for name in ("Ben", "Cy")]
    for team, hand in enumerate(hands, 1):
        await hand.send({"type": "team", "team": team})
    await until(lambda: [player.get("team") for player in tv.room["players"]] == [1, 1, 2])
    await start(tv, phone)
    tunes = []
    for hand, ruling in zip(hands, ("ArrowUp", "ArrowRight"), strict=True):
        await tv.sees(".buzzer-main .primary:enabled")
        await tv.page.keyboard.press("Space")
        await tv.sees("[data-step=open]")
        await tv.page.evaluate("notes.length = 0")
        await line_up(tv, hand)
        await tv.sees("[data-step=answering]")
        tunes.append(await tv.page.evaluate("notes"))
        await tv.page.keyboard.press(ruling)
    assert all(tunes) and tunes[0] != tunes[1]
    await tv.reads("Nobody got that one")
    await phone.reads("Team 1 · 1 point · place 1 of 2")
    await tv.page.keyboard.press("f")
    await tv.reads("End the quiz now?")
    await tv.page.keyboard.press("f")
    await tv.reads("Team 1 wins!")
    first = tv.page.locator(".scoreboard tr[data-heading]").last
    await expect(first.locator("td")).to_have_text(["1", "1 point"])
    await expect(first.locator("th")).to_have_text("Team 1AnaBen")
    await tv.press("Watch the replay", "Play")
    await expect(tv.page.locator(".replay .waiting-note")).to_have_text("Ana and Ben win!")


async def test_the_tv_is_readable_with_a_hundred_players(party: Party) -> None:
    tv = await party.host("buzzer", TV, answer_s=30, lesson=True)
    names = ["W" * 24, *(f"Wolfgang-Maximilian Wo{n:02}" for n in range(99))]
    hands = [await party.extra(name) for name in names]
    await tv.reads("100/500")
    faults = await unreadable(tv)
    await tv.press("Start the game")
    await tv.sees(".lesson")
    faults += await unreadable(tv)
    await tv.press("Start now", "Open the buzzers")
    await until(lambda: tv.view["live"])
    await line_up(tv, *hands[:2])
    for hand in hands[2:]:
        await hand.tap("buzz")
    await tv.reads("and 96 more")
    screen = await party.device(TV)
    await screen.page.goto(party.url(f"?room={party.code}&screen"))
    await screen.reads("and 93 more")
    faults += await unreadable(tv) + await unreadable(screen)
    await tv.press("Wrong", "Right")
    await tv.sees("[data-step=right]")
    faults += await unreadable(tv)
    await tv.press("End the quiz", "End the quiz")
    await tv.sees(".results")
    faults += await unreadable(tv)
    await tv.press("Watch the replay", "Next photo finish")
    faults += await unreadable(tv)
    await asyncio.gather(*(hand.close() for hand in hands))
    assert faults == []


async def test_those_who_are_out_are_not_counted_in_the_line_and_the_time_is_spoken(party: Party) -> None:
    tv = await party.host("buzzer", TV, answer_s=60)
    hands = [await party.extra(name) for name in ("Ben", "Cy", "Di")]
    ana = await party.join("Ana")
    await start(tv, ana)
    await tv.press("Open the buzzers")
    await ana.sees("[data-state=open]")
    await line_up(tv, *hands)
    await ana.touch(".buzzer")
    await ana.reads("No. 4 in line")
    for place in (3, 2):
        await tv.press("Wrong")
        await ana.reads(f"No. {place} in line")
    await expect(ana.page.locator(".spoken")).to_contain_text("Wrong. Score of Cy: 0.")
    await tv.hear(tv.view | {"left_ms": 0})
    await expect(tv.page.locator(".spoken")).to_contain_text("The time to answer is over.")
