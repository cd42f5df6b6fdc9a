import json

import pytest
from browser.moves import Seat, buzz, flip, flip_to_challenge, play_caper, start
from browser.party import Guest, Party, until
from playwright.async_api import WebSocketRoute, expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

FACES = ".caper-seat .card text"


async def table_of_three(party: Party, **settings: object) -> tuple[Guest, list[Guest]]:
    tv = await party.host("caper", **{"pace": "instant", "waits": "long", **settings})
    phones = [await party.join(name) for name in ("Ana", "Ben", "Cy")]
    if tv.room["settings"]["display"] == "tv":
        await until(lambda: tv.room["tv"] and all(phone.count("synced") >= 8 for phone in phones))
    return tv, phones


async def one_phone(party: Party, **settings: object) -> tuple[Guest, Guest, list[Seat]]:
    tv = await party.host("caper", pace="instant", waits="long", **settings)
    ana = await party.join("Ana")
    return tv, ana, [ana, await party.extra("Ben"), await party.extra("Cy")]


async def test_three_phones_and_a_tv_play_a_game_its_replay_and_a_rematch(party: Party) -> None:
    tv, phones = await table_of_three(party)
    await start(tv, *phones)
    await flip(tv, phones)
    await expect(tv.page.locator(FACES)).to_have_count(1)
    await expect(phones[0].page.locator(FACES)).to_have_count(0)
    await play_caper(tv, phones)

    winner = next(phone for phone in phones if phone.id in tv.view["winners"])
    await winner.reads("You win!")
    await expect(tv.page.locator(".scoreboard tr")).to_have_count(4)
    assert tv.sent("painted")
    assert any("at_us" in tap for tap in winner.sent("tap"))
    assert not any("reaction_us" in tap for tap in winner.sent("tap"))

    async with winner.page.expect_download() as saving:
        await winner.press("Download it")
    assert json.loads((await (await saving.value).path()).read_bytes())["format"] == "buzzroom-replay"
    await winner.press("Watch the replay", "Step forward")
    await expect(winner.page.locator(FACES)).to_have_count(1)
    await winner.press("Next photo finish")
    await winner.sees(".photo-finish li")

    await start(tv, *phones)
    await flip(tv, phones)
    await expect(tv.page.locator(FACES)).to_have_count(1)
    assert tv.room["games"] == 2


async def test_in_phone_play_the_phones_time_themselves_and_the_tv_shows_no_live_card(party: Party) -> None:
    tv, phones = await table_of_three(party, display="phones")
    await start(tv, *phones)
    challenge = await flip_to_challenge(tv, phones)
    racer, _, idler = sorted(phones, key=lambda phone: phone.id not in challenge)
    await tv.sees(f"[data-flip='{tv.view['flip']}']")
    await racer.sees(FACES)
    await expect(tv.page.locator(FACES)).to_have_count(0)
    verdict = await buzz(tv, racer, challenge[racer.id])

    assert verdict["outcome"] == "won"
    assert racer.sent("tap")[-1]["reaction_us"] > 0
    await until(lambda: idler.sent("pass"))
    await tv.sees(FACES)
    await tv.sees(".caper-verdict")


async def test_a_flip_on_a_challenge_looks_like_any_pending_flip(party: Party) -> None:
    tv, phones = await table_of_three(party, display="phones")
    await start(tv, *phones)
    await flip_to_challenge(tv, phones)
    flipper = next(phone for phone in phones if phone.id == tv.view["turn"])
    await flipper.sees(f"[data-flip='{tv.view['flip']}'] .caper-flip.primary")
    await flipper.touch(".caper-flip")
    await flipper.reads("Flipping…")
    await expect(flipper.page.locator(".toast")).to_have_count(0)


async def test_a_foul_says_what_was_wrong_and_a_double_tap_is_one_tap(party: Party) -> None:
    tv, ana, seats = await one_phone(party, display="phones")
    await start(tv, ana)
    await flip(tv, seats)
    await ana.sees("[data-flip='1']")
    await ana.touch(".buzzer")
    await ana.touch(".buzzer")
    await ana.reads("Your foul!")
    await tv.reads("No match yet. Ana takes")
    await tv.sees(".photo-finish li")
    assert len(ana.sent("tap")) == 1
    assert await ana.page.evaluate("[visualViewport.scale, getSelection().toString()]") == [1, ""]
    await expect(ana.page.locator(".buzzer").first).to_have_css("touch-action", "none")
    await expect(ana.page.locator("html")).to_have_css("overscroll-behavior-y", "none")


async def test_a_lost_tv_falls_back_to_the_phones_and_times_nothing_across_the_change(party: Party) -> None:
    tv, ana, seats = await one_phone(party)
    await until(lambda: tv.room["tv"])
    await start(tv, ana)
    await flip(tv, seats)
    await tv.set_hidden(True)
    await ana.sees(FACES)
    await tv.set_hidden(False)
    await expect(ana.page.locator(FACES)).to_have_count(0)
    await tv.page.close()
    await ana.sees(FACES)
    await ana.touch(".buzzer")
    await until(lambda: ana.sent("tap"))
    assert set(ana.sent("tap")[0]) == {"type", "flip", "action"}


async def test_no_time_is_claimed_after_a_hidden_tab_a_slept_clock_or_a_reload(party: Party) -> None:
    tv, phones = await table_of_three(party, display="phones")
    hidden, slept, reloaded = phones
    await start(tv, *phones)
    await slept.page.evaluate("() => { window.wallClock = Date.now }")
    await hidden.set_hidden(True)
    await flip(tv, phones)
    await slept.sees(FACES)
    await hidden.sees(FACES)
    await hidden.set_hidden(False)
    await slept.page.evaluate("() => { Date.now = () => wallClock() + 60_000 }")
    await reloaded.page.reload()
    await reloaded.sees(FACES)
    for phone in phones:
        await phone.touch(".buzzer")
        await until(lambda phone=phone: phone.sent("tap"))
        assert "reaction_us" not in phone.sent("tap")[0]


async def test_a_laptop_player_uses_keys_and_needs_no_big_screen(party: Party) -> None:
    host = await party.host("caper", name="Ana", pace="instant", waits="long")
    await party.extra("Ben")
    await party.extra("Cy")
    await host.page.locator(".lobby-start button:enabled").focus()
    await host.page.keyboard.press("Enter")
    await host.sees(".caper-flip.primary")
    await host.page.keyboard.press("Space")
    await host.sees(FACES)
    await host.page.keyboard.press("l")
    await until(lambda: host.last("verdict"))
    assert host.last("verdict")["by"] == host.id
    assert [(tap["action"], "reaction_us" in tap) for tap in host.sent("tap")] == [("guard", True)]


async def test_children_play_on_the_big_screens_keyboard_even_after_a_reload(party: Party) -> None:
    tv = await party.host("caper", pace="instant", display="phones", waits="long")
    await tv.press("Keyboard seats")
    for seated, name in enumerate(("Ida", "Jo", "Kit")):
        await tv.page.locator("dialog [name=name]").fill(name)
        await tv.press("Take these keys")
        await expect(tv.page.locator("dialog bdi").nth(seated)).to_have_text(name)
    await tv.page.reload()
    await expect(tv.page.locator(".roster kbd")).to_have_count(9)
    await until(lambda: tv.room["tv"])
    await start(tv)
    # The screen and each of its three seats have a socket of their own.
    await until(lambda: tv.count("game") == 4)
    await tv.page.keyboard.press("w")
    await until(lambda: tv.count("game") == 8)
    await tv.sees(FACES)
    await tv.press_key("з", "KeyP")
    await until(lambda: tv.last("verdict"))
    assert [tap["action"] for tap in tv.sent("tap")] == ["guard"]
    assert tv.last("verdict")["by"] == tv.room["players"][1]["id"]


@pytest.mark.everyday
async def test_one_tap_starts_a_game_against_bots(party: Party) -> None:
    guest = await party.device()
    await guest.page.goto(party.url())
    await guest.page.locator("[data-game=caper]").get_by_text("Try it against bots").tap()
    await guest.press("Skip")
    await guest.sees(".caper .buzzer")
    assert [bool(player["bot"]) for player in guest.room["players"]] == [False, True, True]


async def test_a_room_that_paused_for_idleness_goes_on_at_a_press(party: Party) -> None:
    def relay(page_side: WebSocketRoute) -> None:
        server_side = page_side.connect_to_server()
        server_side.on_message(
            lambda frame: page_side.send(str(frame).replace('"paused":null', '"paused":"idle"'))
        )
        page_side.on_message(lambda frame: (said.append(json.loads(frame)["type"]), server_side.send(frame)))

    # Three idle voids take most of a minute, so the page is only told that they happened.
    said: list[str] = []
    tv = await party.host("caper")
    ana = await party.device()
    await ana.page.route_web_socket("**/ws/*", relay)
    await ana.page.goto(party.url(f"?room={party.code}"))
    await ana.page.locator("[name=name]").fill("Ana")
    await ana.press("Join")
    await tv.press("Add a bot", "Add a bot")
    await start(tv, ana)
    await ana.reads("Still there?")
    await ana.touch(".buzzer")
    await ana.touch(".buzzer")
    await until(lambda: said.count("tap") == 2)
