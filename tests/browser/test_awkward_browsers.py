"""Old, blocked, frozen, silent or foreign browsers play, or are told what to do."""

import pytest
from browser.moves import buzz, flip, start
from browser.party import LAPTOP, TV, Party, until
from playwright.async_api import Route, WebSocketRoute, expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

TOO_OLD = ("cast its tab", "envía su pestaña", "streame den Tab")


@pytest.mark.parametrize("lacks", ["Promise.any", "window.HTMLDialogElement"])
async def test_a_browser_below_the_floor_is_told_what_to_do(party: Party, lacks: str) -> None:
    await party.host("caper")
    tv = await party.device(TV)
    await tv.page.add_init_script(f"delete {lacks}")
    await tv.page.goto(party.url(f"?room={party.code}&screen"), wait_until="networkidle")
    for advice in (*TOO_OLD, party.code):
        await tv.reads(advice)
    assert tv.sockets == 0


async def test_a_browser_that_cannot_parse_the_client_is_told_the_same(party: Party) -> None:
    party.expected_errors.append("Unexpected token")
    tv = await party.device(TV)
    unparsable = {"body": "a ???= b", "content_type": "text/javascript"}
    await tv.page.route("**/ui/dom.js", lambda route: route.fulfill(**unparsable))
    await tv.page.goto(party.url())
    await tv.reads(TOO_OLD[0])


async def test_a_script_that_does_not_arrive_is_not_blamed_on_the_browser(party: Party) -> None:
    party.expected_errors.append("ERR_FAILED")
    phone = await party.device()
    await phone.page.route("**/ui/dom.js", lambda route: route.abort())
    await phone.page.goto(party.url())
    await phone.reads("Check your Wi-Fi, and reload this page.")


async def test_a_blocked_socket_is_explained_and_the_guest_gets_in_once_it_opens(party: Party) -> None:
    blocked = True

    async def firewall(socket: WebSocketRoute) -> None:
        if blocked:
            await socket.close()
        else:
            socket.connect_to_server()

    async def with_a_name(route: Route) -> None:
        real = await route.fetch(url=f"http://127.0.0.1:{party.port}/api/server")
        await route.fulfill(json={**await real.json(), "addresses": [party.url(), "http://laptop.test:8000"]})

    tv = await party.host("caper")
    ana = await party.device()
    await ana.page.route_web_socket("**/ws/*", firewall)
    await ana.page.route("**/api/server", with_a_name)
    await ana.page.goto(party.url(f"?room={party.code}"))
    await ana.page.locator("[name=name]").fill("Ana")
    await ana.press("Join")
    await ana.reads("can't get a live connection")
    other_address = ana.page.get_by_role("link")
    await expect(other_address).to_have_attribute("href", f"http://laptop.test:8000/?room={party.code}")
    blocked = False
    await ana.sees(".roster .mine")
    await tv.reads("Ana")


async def test_a_page_whose_scripts_are_halted_is_away_until_they_run_again(party: Party) -> None:
    tv = await party.host("caper")
    ana = await party.join("Ana")
    debugger = await ana.page.context.new_cdp_session(ana.page)
    await debugger.send("Debugger.enable")
    await debugger.send("Debugger.pause")
    await tv.sees(".roster .away")
    await debugger.send("Debugger.disable")
    await expect(tv.page.locator(".roster .away")).to_have_count(0)
    assert [player["name"] for player in tv.room["players"]] == ["Ana"]


async def test_a_hidden_tab_whose_timers_never_run_stays_present(party: Party) -> None:
    ana = await party.host("caper", name="Ana")
    await ana.hold_time()
    await ana.set_hidden(True)
    ana.heard.clear()
    # A link that did not answer the first would have been dropped before the second.
    await until(lambda: ana.count("heartbeat") == 2)
    assert ana.count("welcome") == 0


@pytest.mark.parametrize("skew_ms", [-3_600_000, 3_600_000])
async def test_a_tap_counts_although_its_event_is_on_another_clock(party: Party, skew_ms: int) -> None:
    tv = await party.host("caper", pace="instant", display="phones", waits="long")
    ana = await party.join("Ana")
    seats = [ana, await party.extra("Ben"), await party.extra("Cy")]
    await ana.page.evaluate(
        """skew => {
            Object.defineProperty(Event.prototype, "timeStamp", { get: () => performance.now() + skew });
        }""",
        skew_ms,
    )
    await start(tv, ana)
    await flip(tv, seats)
    (tap,) = (await buzz(tv, ana, "grab"))["taps"]
    assert 0 < tap["claim_us"] <= tap["arrived_us"]


async def test_a_tv_opened_by_link_says_that_it_is_silent_and_one_click_mends_it(party: Party) -> None:
    await party.host("caper", name="Ana")
    tv = await party.device(TV)
    await tv.page.goto(party.url(f"?room={party.code}&screen"))
    # Looking at a page counts as a touch, so nothing looks until the page has asked for sound.
    await until(lambda: tv.room)
    await expect(tv.button("Turn the sound on")).to_be_visible()
    await expect(tv.button("Mute")).to_have_count(0)
    await tv.button("Turn the sound on").click(delay=200)
    await expect(tv.button("Mute")).to_have_attribute("aria-pressed", "false")
    await tv.press("Mute")
    await tv.page.reload()
    await expect(tv.button("Mute")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize(
    ("key", "code", "action"),
    [("ф", "KeyA", "grab"), ("λ", "KeyL", "guard"), ("Process", "KeyL", "guard"), ("A", "KeyQ", "grab")],
    ids=["Russian", "Greek", "an input method", "French, with caps lock"],
)
async def test_the_buzzer_keys_work_on_any_layout(party: Party, key: str, code: str, action: str) -> None:
    host = await party.host("caper", LAPTOP, name="Ana", pace="instant", waits="long")
    seats = [host, await party.extra("Ben"), await party.extra("Cy")]
    await start(host)
    await flip(host, seats)
    await host.sees("[data-flip='1']")
    await host.press_key(key, code)
    await until(lambda: host.last("verdict"))
    assert (host.last("verdict")["by"], host.last("verdict")["action"]) == (host.id, action)
