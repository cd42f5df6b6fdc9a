import pytest
from browser.moves import flip, start
from browser.party import LAPTOP, Party, until
from playwright.async_api import expect

from support.proxy import FaultProxy

pytestmark = pytest.mark.asyncio(loop_scope="session")

PROBES_ON_JOINING = 8
FAILED_SOCKET = "WebSocket connection to"


@pytest.mark.everyday
async def test_a_phone_that_slept_on_a_dead_socket_is_back_with_its_hand(party: Party) -> None:
    tv = await party.host("showdown", timers="off")
    await party.extra("Judge")
    await party.extra("Cy")
    async with FaultProxy(party.port) as proxy:
        ana = await party.join("Ana", port=proxy.port)
        await start(tv, ana)
        seat, hand = ana.id, await ana.page.locator(".slip").all_text_contents()
        await ana.set_hidden(True)
        proxy.freeze()
        ana.heard.clear()
        await ana.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 120_000 }")
        await ana.set_hidden(False)
        await until(lambda: ana.view)
        await ana.sees("[data-link=online]")
        assert (ana.id, await ana.page.locator(".slip").all_text_contents()) == (seat, hand)
        assert [player["name"] for player in ana.room["players"]] == ["Judge", "Cy", "Ana"]
        await ana.page.close()


@pytest.mark.parametrize("host_name", ["", "Ben"], ids=["big screen", "phones only"])
async def test_an_idle_page_keeps_probing_and_finds_a_dead_link(party: Party, host_name: str) -> None:
    await party.host("caper", name=host_name)
    async with FaultProxy(party.port) as proxy:
        ana = await party.join("Ana", port=proxy.port)
        # With no big screen there is no clock to learn, so joining sets off one probe at most.
        await until(lambda: ana.count("synced") > (1 if host_name else PROBES_ON_JOINING))
        assert ana.sockets == 1
        proxy.freeze()
        await until(lambda: ana.count("welcome") == 2)
        assert len(ana.room["players"]) == 1 + bool(host_name)
        await ana.page.close()


async def test_a_banner_shows_while_offline_and_a_tap_made_then_is_never_sent(party: Party) -> None:
    party.expected_errors += [FAILED_SOCKET, "net::ERR_"]
    tv = await party.host("caper", pace="instant", display="phones", waits="long")
    seats = [await party.extra("Ben"), await party.extra("Cy")]
    async with FaultProxy(party.port) as proxy:
        ana = await party.join("Ana", port=proxy.port)
        await start(tv, ana)
        await flip(tv, seats)
        await ana.sees("[data-flip='1']")
        proxy.accepting = False
        proxy.cut()
        await ana.reads("Reconnecting")
        await tv.sees(".away")
        await ana.touch(".buzzer")
        await flip(tv, seats)
        proxy.accepting = True
        await ana.page.evaluate("dispatchEvent(new Event('online'))")
        await ana.sees("[data-link=online] [data-flip='2']")
        await expect(ana.page.locator(".banner")).to_be_empty()
        assert ana.sent("tap") == []
        await ana.page.close()


async def test_a_second_tab_takes_the_seat_and_the_first_does_not_fight_back(party: Party) -> None:
    await party.host("caper")
    first = await party.join("Ana")
    second = await party.tab(first.page.context)
    await second.page.goto(first.page.url)
    await second.sees(".roster .mine")
    await first.reads("open in another tab")
    await first.set_hidden(False)
    await until(lambda: len(second.sent("sync")) > 8)
    assert (first.sockets, second.sockets, second.id) == (1, 1, first.id)

    await first.press("Play here instead")
    await first.sees(".roster .mine")
    await second.reads("open in another tab")


async def test_a_tab_that_was_offline_when_it_lost_its_seat_does_not_take_it_back(party: Party) -> None:
    await party.host("caper")
    async with FaultProxy(party.port) as proxy:
        first = await party.join("Ana", port=proxy.port)
        await first.page.evaluate(
            "localStorage.setItem(`buzzroom:tab:${location.search.slice(6)}:phone`, 'new')"
        )
        proxy.cut()
        await first.reads("open in another tab")
        assert first.sockets == 1


async def test_one_browser_can_be_the_screen_and_a_player_and_reload_both(party: Party) -> None:
    tv = await party.host("caper", LAPTOP)
    player = await party.tab(tv.page.context)
    await player.page.goto(party.url(f"?room={party.code}"))
    await player.page.locator("[name=name]").fill("Ana")
    await player.press("Join")
    await player.sees(".roster .mine")
    for tab in (tv, player):
        before = tab.id
        await tab.page.reload()
        await tab.sees("[data-link=online]")
        assert tab.id == before
        assert tab.last("welcome")["token"] not in tab.page.url
    assert tv.room["host"] == tv.id != player.id


async def test_a_link_too_poor_for_the_timing_is_marked_and_warned_of(party: Party) -> None:
    tv = await party.host("caper", timing="arrival")
    async with FaultProxy(party.port, delay_s=0.05) as proxy:
        far = await party.join("Far", port=proxy.port)
        await far.reads("Weak connection")
        near = await party.extra("Near")
        await tv.sees(".roster li:nth-child(2) .mark.good")
        await expect(tv.page.locator(".roster li:nth-child(1) .mark.good")).to_have_count(0)
        await near.close()
        await until(lambda: tv.last("links").get("grades") == {far.id: "poor"})
        await tv.sees(".mark.poor")
        await tv.reads("too poor for fair races: Far")
        await far.page.close()


async def test_a_room_that_is_about_to_expire_says_so_and_can_be_kept_open(party: Party) -> None:
    tv = await party.host("caper")
    warning = {"type": "notice", "message": "", "expires_in_s": 600}
    await tv.hear(warning)
    await tv.press("Keep it open")
    await until(lambda: tv.sent("keep_open"))
    await expect(tv.button("Still there?")).to_have_count(0)
    await tv.hear(warning)
    await tv.hear({"type": "error", "code": "no_such_room", "message": ""})
    await tv.page.evaluate("ownSocket.onclose({ code: 4004 })")
    await tv.reads("This room has expired")


async def test_on_an_iphone_the_video_that_keeps_it_awake_has_sound_after_a_touch(party: Party) -> None:
    await party.host("caper")
    state = """() => {
        const { muted, loop, paused, srcObject } = document.querySelector("video");
        return [muted, loop, paused, srcObject.getTracks().map(({ kind }) => kind).sort()];
    }"""
    ana = await party.join("Ana")
    await ana.press("Menu")
    assert await ana.page.evaluate(state) == [True, False, False, ["video"]]
    await ana.page.evaluate("() => { Object.defineProperty(navigator, 'vendor', { value: 'Apple' }) }")
    await ana.press("Close")
    assert await ana.page.evaluate(state) == [False, False, False, ["audio", "video"]]
