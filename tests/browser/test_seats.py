"""Double taps, the Back button, and seats as a host expects them."""

import re

import pytest
from browser.moves import play_step, start
from browser.party import LAPTOP, PHONE, Guest, Party, until
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


SPOILS_REQUESTS = """() => {
    const send = ownSocket.send.bind(ownSocket);
    ownSocket.send = (frame) =>
        send(frame.replace(/"id":"\\w+"/, '"id":"p99"').replace(":true", ':"please"'));
}"""


async def double_tap(guest: Guest, name: str, then: str) -> None:
    """The second tap lands on the same spot once `then` is drawn, and is stamped 200 ms after the first."""
    await guest.button(name).scroll_into_view_if_needed()
    box = await guest.button(name).bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    await guest.page.touchscreen.tap(*spot)
    await guest.sees(then)
    await guest.page.evaluate("tapGapMs = 200")
    await guest.page.touchscreen.tap(*spot)
    await guest.page.evaluate("tapGapMs = 1000")


async def test_a_double_tap_is_one_action_whatever_comes_under_the_finger(party: Party) -> None:
    host = await party.host("showdown", PHONE, name="Ana", timers="off")
    await double_tap(host, "Menu", "dialog")
    await host.press("Close", "Add a bot", "Add a bot")
    await start(host)
    await double_tap(host, "Stop waiting", "[data-step=twist]")
    await host.press("Menu")
    assert len(host.sent("advance")) == 1


async def test_a_removed_browser_stays_out_its_neighbour_does_not_and_the_lock_is_offered(
    party: Party,
) -> None:
    host = await party.host("caper", name="Ana")
    pest = await party.join("Pest")
    await host.press("Players")
    await host.page.locator("dialog summary", has_text="Pest").click()
    await host.press("Remove")
    await pest.reads("removed you")
    await pest.page.reload()
    await pest.press("Join")
    await until(lambda: pest.count("error") == 2)
    assert pest.last("error")["code"] == "removed"
    await party.join("Ben")
    await host.press("Lock the room")
    await until(lambda: host.room["locked"])
    await host.press("Let Pest join again")
    await until(lambda: not host.room.get("removed"))


async def test_eleven_quick_taps_add_eleven_bots(party: Party) -> None:
    host = await party.host("showdown", PHONE, name="Ana")
    await host.button("Add a bot").scroll_into_view_if_needed()
    box = await host.button("Add a bot").bounding_box()
    await host.page.evaluate("tapGapMs = 150")
    for bots in range(1, 12):
        await host.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        await expect(host.page.locator(".roster .avatar")).to_have_count(bots + 1)


async def test_what_the_server_refuses_is_not_announced_as_done(party: Party) -> None:
    host = await party.host("caper", name="Ana")
    await party.extra("Pest")
    await host.page.evaluate(SPOILS_REQUESTS)
    await host.press("Players")
    await host.page.locator("dialog summary", has_text="Pest").click()
    for errors, names, title in (
        (1, ["Remove"], "Players"),
        (2, ["Close", "Menu", "Add a big screen"], "Menu"),
    ):
        await host.press(*names)
        await until(lambda: host.count("error") == errors)  # noqa: B023
        answers = host.count("synced")
        await until(lambda: host.count("synced") > answers)  # noqa: B023
        await host.sees(".toast")
        await expect(host.page.locator("dialog h2")).to_have_text(title)


async def test_the_game_is_changed_from_the_lobby(party: Party) -> None:
    host = await party.host("caper", PHONE, name="Ana")
    await host.press("Add a bot", "Change the game")
    await host.page.locator("dialog button", has_text="Buzzer").click()
    await host.press("Switch the game")
    await expect(host.page.locator(".lobby-game h2")).to_have_text("Buzzer")
    await host.press("Settings")
    await host.reads("Seconds to answer")
    assert not re.search("minutes|Rotate|Cup|cards and bots", await host.page.inner_text("body"))


async def test_back_shows_no_hidden_code_and_seats_nobody_who_has_left(party: Party) -> None:
    tv = await party.host("caper")
    await tv.page.evaluate("addEventListener('popstate', () => (window.cameBackTo = location.href), true)")
    await tv.press("Settings")
    await tv.page.get_by_label("Hide the code").click()
    await tv.reads("The code is hidden")
    await tv.page.go_back()
    await expect(tv.page.locator("dialog")).to_have_count(0)
    assert await tv.page.evaluate("cameBackTo") == party.url()
    await tv.press("Menu", "Add a big screen")
    await tv.reads("type the room's code")
    await tv.press("Got it", "Menu", "Leave the room", "Leave the room")
    await tv.sees(".home")
    for step in (tv.page.go_forward, tv.page.go_back, tv.page.go_back):
        await step()
        await tv.sees(".home")
    assert tv.count("welcome") == 1


async def test_a_locked_room_says_so_first_and_the_host_lets_a_tv_in(party: Party) -> None:
    host = await party.host("caper", name="Ana")
    await host.press("Settings")
    await host.page.get_by_label("Lock the room").click()
    await until(lambda: host.room["locked"])
    guest = await party.at_door()
    await guest.reads("Locked")
    await guest.page.locator("[name=name]").fill("Ben")
    await guest.press("Join")
    await guest.reads("This room is locked")
    tv = await party.device(LAPTOP)
    await tv.page.goto(party.url(f"?room={party.code}&screen"))
    await tv.reads("Add a big screen")
    await host.press("Close", "Menu", "Add a big screen")
    await host.reads("For five minutes")
    await until(lambda: len(host.sent("door")) == 2)
    await tv.press("Try again")
    await tv.sees(".lobby")


async def test_the_host_is_asked_whether_a_namesake_is_the_guest_whose_phone_died(party: Party) -> None:
    tv = await party.host("caper")
    first = await party.extra("Sam")
    await first.close()
    second = await party.join("Sam")
    await tv.reads("Is Sam back?")
    await tv.press("Yes, give them their seat")
    await until(lambda: second.id == first.id)
    await expect(second.page.locator(".roster .name")).to_have_text(["Sam"])


async def test_a_phone_takes_the_controls_from_the_laptop_on_the_tv(party: Party) -> None:
    tv = await party.device(LAPTOP)
    await tv.page.goto(party.url())
    await tv.press("Host Caper")
    await tv.page.locator("dialog [value=screen]").click()
    await tv.sees(".lobby")
    party.code = tv.room["code"]
    ana = await party.join("Ana")
    await ana.press("Take the controls")
    await tv.press("Hand them over")
    await ana.press("Add a bot")
    await tv.press("Take the controls back")
    await until(lambda: (ana.room["host"], len(ana.room["players"])) == (tv.id, 2))


async def test_a_hidden_code_is_nowhere_on_screen_even_after_a_reload(party: Party) -> None:
    tv = await party.host("caper")
    await tv.press("Settings")
    await tv.page.get_by_label("Hide the code").click()
    await tv.press("Close")
    for step in (tv.page.bring_to_front, tv.page.reload):
        await step()
        await tv.reads("The code is hidden")
        assert party.code not in tv.page.url + await tv.page.inner_text("body")
    await tv.page.goto(party.url("?"))
    await tv.reads("Back to your room")


async def test_a_hidden_code_stays_hidden_in_the_invitation_and_on_the_way_out(party: Party) -> None:
    tv = await party.host("caper")
    await tv.press("Settings")
    await tv.page.get_by_label("Hide the code").click()
    await expect(tv.page.get_by_label("Password")).to_have_attribute("type", "password")
    await tv.press("Close", "Menu", "Invite")
    await tv.reads("Copy link")
    assert party.code not in await tv.page.inner_text("body")
    await tv.press("Show the code")
    await tv.reads(party.code)
    await tv.press("Close", "Menu", "Leave the room", "Leave the room")
    await tv.sees(".home")
    assert party.code not in tv.page.url + await tv.page.inner_text("body")


async def test_back_to_room_outlasts_a_refusal_elsewhere_and_not_the_room(party: Party) -> None:
    party.expected_errors.append("404")
    ana = await party.host("caper", name="Ana")
    own, other = party.code, await party.host("caper", name="Ben")
    await other.press("Settings")
    await other.page.get_by_label("Password").fill("open sesame ")
    await other.press("Set the password")
    await until(lambda: other.room["has_password"])
    await ana.page.goto(party.url(f"?room={party.code}"))
    await ana.page.get_by_label("Password").fill("wrong")
    await ana.press("Join")
    await ana.sees(".toast")
    await ana.page.goto(party.url())
    await ana.reads(f"Back to room {own}")
    await ana.page.evaluate(
        "localStorage['buzzroom:last-room'] = 'ZZZZ:phone'; localStorage['buzzroom:token:ZZZZ:phone'] = 'old'"
    )
    await ana.page.reload()
    await ana.page.wait_for_function("() => !localStorage['buzzroom:last-room']")
    await expect(ana.page.get_by_text("Back to room")).to_have_count(0)


async def test_a_replay_outlasts_the_hosts_moving_on_stays_in_the_menu_and_closes_on_back(
    party: Party,
) -> None:
    tv = await party.host("showdown", pace="instant", max_rounds=1)
    ana = await party.join("Ana")
    seats = [ana, await party.extra("Ben"), await party.extra("Cy")]
    await start(tv, ana)
    while not tv.view["winners"]:
        await play_step(tv, seats)
    await ana.press("Watch the replay")
    await ana.sees(".replay .showdown")
    await tv.page.locator(".results-actions button").nth(1).click()
    await tv.press("Settings", "Caper")
    await ana.sees("[data-phase=lobby] .replay .showdown")
    await ana.page.go_back()
    await ana.sees(".lobby")
    await ana.press("Menu", "Results and replays")
    await ana.page.get_by_role("button", name="Game 1").click()
    await ana.press("Watch the replay")
    await ana.sees(".replay .showdown")
    assert ana.sockets == 1


async def test_a_guest_who_is_kept_waiting_with_timers_off_is_offered_a_vote(party: Party) -> None:
    host = await party.host("showdown", name="Ana", timers="off")
    ben, cy = await party.join("Ben"), await party.extra("Cy")
    await ben.page.clock.install()
    await ben.page.reload()
    await ben.sees(".lobby")
    await start(host, ben)
    await ben.page.locator("button.slip").first.click()
    await until(lambda: ben.view["waiting"] == [cy.id])
    await ben.page.clock.fast_forward(31_000)
    await ben.press("Vote to stop waiting (0 of 2)")
    await ben.reads("(1 of 2)")
