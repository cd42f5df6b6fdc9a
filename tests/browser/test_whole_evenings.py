"""Evenings that do not go to plan, played through the pages."""

import pytest
from browser.inspector import Inspector, unreadable
from browser.moves import play_caper, start
from browser.party import PHONE, SMALL, TV, Party, until
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_cup_of_fourteen_with_a_sleeper_and_a_latecomer(party: Party) -> None:
    tv = await party.host("caper", TV, pace="instant", waits="long", seating="cup")
    sam = await party.join("Sam", PHONE)
    guests = [sam, *[await party.extra(f"Guest {n}") for n in range(13)]]
    await tv.reads("Heat 3")

    async def play(heat: str) -> None:
        games = tv.room["games"]
        await tv.press(f"Start: {heat}")
        await until(lambda: tv.room["games"] > games and tv.view.get("winners") == [])
        await play_caper(tv, guests)
        await tv.sees(".results .bracket")

    await play("Heat 1")
    assert tv.room["result"]["winners"] == [sam.id]
    await sam.page.goto("about:blank")
    await until(lambda: not next(p for p in tv.room["players"] if p["id"] == sam.id)["connected"])
    lee = await party.join("Lee", SMALL)
    guests.append(lee)
    for heat in ("Heat 2", "Heat 3"):
        await play(heat)
    heats = tv.room["bracket"]
    assert sam.id in heats[-1]["players"] and heats[-1]["final"]
    assert sum(lee.id in heat["players"] for heat in heats[:-1]) == 1
    faults = await unreadable(tv)

    await sam.page.go_back()
    await sam.sees(".results .bracket")
    await play("Final")
    await sam.reads("You are the champion!")
    await tv.reads("Sam is the champion!")
    assert tv.room["standings"][0]["id"] == sam.id
    await lee.press("Menu", "Results and replays")
    await expect(lee.page.locator("dialog").get_by_role("button", name="Game ")).to_have_count(4)
    look = Inspector()
    await look("the list of results", lee)
    await lee.page.get_by_role("button", name="Game 1").click()
    await lee.reads("Sam wins!")
    await look("an earlier result", lee)
    assert faults + await unreadable(tv) + look.faults == []


async def test_a_team_quiz_whose_hosts_phone_dies(party: Party) -> None:
    host = await party.host("buzzer", PHONE, "Quinn")
    ana, ben = await party.join("Ana"), await party.join("Ben")
    await ana.press("Team 1")
    await ben.press("Team 2")
    await until(lambda: [player.get("team") for player in host.room["players"]] == [1, 2])
    await start(host, ana, ben)
    await host.press("Open the buzzers")
    await ana.sees("[data-state=open]")
    await ana.touch(".buzzer")
    await ana.sees("[data-state=answering]")
    await host.page.close()
    await ben.reads("Waiting for Quinn")
    for contestant in (ana, ben):
        await expect(contestant.button("Right")).to_have_count(0)

    again = await party.join("Quinn", PHONE)
    await again.press("Yes, ask them")
    look = Inspector()
    for contestant in (ana, ben):
        await contestant.sees("dialog")
        await look("asked to vouch", contestant)
        await contestant.press("Yes, that is the host")
    await again.press("Right", "Scores", "End the quiz", "End the quiz")
    await ben.reads("Team 1 wins!")
    assert again.id == host.id == ben.room["host"]
    assert [(row["name"], row["score"]) for row in ben.room["result"]["players"]] == [("Ana", 1), ("Ben", 0)]
    assert look.faults == []
