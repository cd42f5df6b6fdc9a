import pytest
from browser.moves import play_step, start, upload
from browser.party import SMALL, Party, until
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

KINDS = ("challenger", "twist", "contest")
DECK = "\n".join(["type;text", *(f"{kind};<i>Größe</i> {kind} {n}" for kind in KINDS for n in range(20))])


async def test_four_phones_and_a_tv_play_a_whole_game_on_an_uploaded_deck(party: Party) -> None:
    tv = await party.host("showdown", cases="typed", timers="off", pace="instant")
    phones = [await party.join(name) for name in ("Ana", "Ben", "Cy", "Di")]
    await upload(tv, DECK.encode("cp1252"))
    await tv.reads("20 challengers")
    await tv.press("Play only these")
    await until(lambda: tv.room["deck"])
    await start(tv, *phones)
    for number in range(1, 5):
        await tv.reads(f"Round {number} of 4")
        await tv.reads("<i>Größe</i> contest")
        await expect(tv.page.locator(".slip")).to_have_count(0)
        await play_step(tv, phones)
        await play_step(tv, phones)
        await until(lambda: tv.view["step"] == "case")
        await play_step(tv, phones, "<b>Obviously</b>")
        await expect(tv.page.locator(".pairs").get_by_text("<b>Obviously</b>")).to_have_count(3)
        await play_step(tv, phones)
    for guest in (tv, *phones):
        await guest.sees(".podium")
    assert sum(tv.view["trophies"].values()) == 20
    await tv.press("Watch the replay", "Step forward")
    await tv.reads("Round 1 of 4")


async def test_a_pasted_deck_is_explained_exported_and_said_at_once_to_be_too_small(party: Party) -> None:
    party.expected_errors.append("status of 4")
    host = await party.host("showdown", SMALL, name="Ana")
    await host.press("Add a bot", "Add a bot", "Deck")
    await host.page.locator("textarea").fill("type,text\nsandwich,Cheese")
    await host.press("Read the pasted cards")
    await host.reads("sandwich")
    await host.page.locator("textarea").fill("type,text\nchallenger,A yak\ntwist,on ice\ncontest,Best hat")
    await host.press("Read the pasted cards")
    await host.reads("add 11 challengers, 11 twists, and 2 contests.")
    await expect(host.button("Play only these")).to_have_count(0)
    async with host.page.expect_download() as saving:
        await host.press("csv")
    assert b"A yak" in (await (await saving.value).path()).read_bytes()


async def test_house_rules_a_changed_pick_and_the_audience_all_work_by_keyboard(party: Party) -> None:
    judge = await party.host("showdown", name="Ana", timers="off", redraw=True, blank_card=True)
    ben, cy = await party.join("Ben"), await party.extra("Cy")
    fan = await party.at_door()
    await fan.page.locator("[name=name]").fill("Fan")
    await fan.press("Just watch")
    await start(judge, ben, fan)

    await expect(ben.page.locator(".contest h2")).to_be_focused()
    dealt = ben.view["hand"]
    await ben.press("Swap my hand (once a game)")
    await until(lambda: ben.view["hand"] != dealt)
    await ben.reads(ben.view["hand"]["challengers"][0]["text"])
    await ben.page.locator(".contest h2").focus()
    await ben.page.keyboard.press("Tab")
    await ben.page.keyboard.press("Enter")
    await expect(ben.page.locator(".slip[aria-pressed=true]")).to_be_focused()

    await ben.page.locator("[name=text]").fill("My own")
    await party.extra("Latecomer")
    await until(lambda: len(ben.room["players"] + ben.room["spectators"]) == 5)
    await ben.page.keyboard.type(" llama\n")
    await expect(ben.page.locator(".slip[aria-pressed=true]")).to_have_text("My own llama")

    seats = [judge, ben, cy]
    await until(lambda: ben.id not in judge.view["waiting"])
    await play_step(judge, seats)
    await play_step(judge, seats)
    await judge.press("Show them all")
    await fan.page.locator("button.pair").last.click()
    await fan.sees(".pair[aria-pressed=true]")
    await judge.press("On to judging")
    await until(lambda: judge.view["step"] == "judge")
    await play_step(judge, seats)
    await ben.reads("Audience favourite: 1 vote")
    await expect(ben.page.locator(".winner .credit")).to_have_count(2)
    await judge.press("Move on")
    await ben.reads("Round 2 of")


async def test_a_blank_card_a_typed_case_and_a_marked_pair_survive_a_reload(party: Party) -> None:
    judge = await party.host(
        "showdown", name="Ana", timers="off", cases="typed", blank_card=True, pace="instant"
    )
    ben = await party.join("Ben")
    seats = [judge, ben, await party.extra("Cy")]
    text = ben.page.locator("[name=text]")
    await start(judge, ben)
    await text.press_sequentially("A <llama>")
    await ben.page.reload()
    await expect(text).to_have_value("A <llama>")
    await ben.press("Play it")
    await until(lambda: ben.view["picked"] and ben.id not in judge.view["waiting"])
    assert ben.view["picked"]["text"] == "A <llama>"
    await play_step(judge, seats)
    await play_step(judge, seats)

    await ben.page.locator("button.pair").last.click()
    await expect(text).to_have_value("")
    await text.fill("Obviously")
    await ben.page.reload()
    await expect(text).to_have_value("Obviously")
    await text.press("Enter")
    await until(lambda: judge.view["cases"])
    last_pair = judge.view["pairs"][-1]["id"]
    assert judge.view["cases"] == [{"by": ben.id, "text": "Obviously", "pair": last_pair}]

    await play_step(judge, seats)
    await judge.page.locator("[data-step=judge] button.pair").last.click()
    await judge.page.reload()
    await judge.page.locator(".decision button:enabled").click()
    await until(lambda: [pick["pair"] for pick in judge.sent("pick")] == [last_pair])


async def test_what_is_typed_or_marked_counts_when_the_step_ends_though_the_phone_is_gone(
    party: Party,
) -> None:
    tv = await party.host(
        "showdown", timers="off", cases="typed", blank_card=True, pace="instant", max_rounds=1
    )
    judge, ben = await party.join("Ana"), await party.join("Ben")
    await party.extra("Cy")

    async def end_step(label: str, then: str) -> None:
        await tv.press(label)
        await tv.sees(then)

    await start(tv, judge, ben)
    await ben.page.locator("[name=text]").fill("A llama")
    await until(lambda: any(mark["text"] == "A llama" for mark in ben.sent("mark")))
    await end_step("Stop waiting", "[data-step=twist]")
    await end_step("Stop waiting", "[data-step=case]")
    assert "A llama" in [pair["challenger"]["text"] for pair in tv.view["pairs"]]

    await tv.press("Menu", "Pause")
    await ben.sees(".curtain")
    await ben.page.locator("[name=text]").fill("Typed in a pause")
    await tv.press("Resume")
    await until(lambda: ben.sent("mark")[-1]["text"] == "Typed in a pause")
    for guest, place in ((ben, 0), (judge, 1)):
        await guest.page.locator("button.pair").nth(place).click()
        await until(lambda guest=guest: any(mark.get("pair") for mark in guest.sent("mark")))
        await guest.page.close()
    await end_step("On to judging", "[data-step=judge]")
    assert tv.view["cases"] == [{"by": ben.id, "text": "Typed in a pause", "pair": "pair1"}]
    await end_step("Stop waiting", ".results")
    assert (tv.view["winner"], tv.view["judged"]) == ("pair2", True)
