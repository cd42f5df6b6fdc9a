"""The operator's console, and what guests see of the operator."""

import pytest
from browser.inspector import Inspector
from browser.party import LAPTOP, SMALL, open_party
from playwright.async_api import expect

from support import steady_server
from support.server import running_server

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x onerror=a()>"
ENV = {
    "BUZZROOM_ADMIN_KEY": "the-admin-key",
    "BUZZROOM_SITE_NAME": "<b>Ann's</b> games",
    "BUZZROOM_TERMS_URL": "https://party.example.org/terms/",
    "BUZZROOM_PRIVACY_URL": "https://party.example.org/privacy",
}


async def test_the_operator_looks_announces_drains_bans_and_closes(chromium):
    inspect = Inspector()
    with running_server(env=ENV, command=steady_server.COMMAND) as server:
        async with open_party(chromium, server.port) as party:
            party.expected_errors += ["status of 401", "status of 422", "ERR_CONNECTION_REFUSED"]
            operator = await party.device(LAPTOP)
            page = operator.page
            await page.goto(party.url("admin"))
            await page.get_by_label("Admin key").fill("a guess")
            await operator.press("Open")
            await operator.reads("That is not this server's admin key.")
            await page.get_by_label("Admin key").fill(ENV["BUZZROOM_ADMIN_KEY"])
            await operator.press("Open")
            await operator.reads("There are no rooms.")

            guest = await party.device(SMALL)
            loaded = []
            guest.page.on("request", lambda request: loaded.append(request.url))
            await guest.page.goto(party.url())
            await expect(guest.page.locator("h1")).to_have_text(ENV["BUZZROOM_SITE_NAME"])
            await expect(guest.page).to_have_title(ENV["BUZZROOM_SITE_NAME"])
            for label in ("Terms", "Privacy"):
                link = guest.page.get_by_role("link", name=label)
                await expect(link).to_have_attribute("href", ENV[f"BUZZROOM_{label.upper()}_URL"])
            await inspect("front page", guest)
            assert [url for url in loaded if "admin" in url] == []

            host = await party.host("caper", SMALL, name=MARKUP)
            await page.get_by_label("Find a code").fill(party.url(f"?room={party.code})."))
            await operator.press(party.code)
            await expect(page.locator("dialog tbody tr")).to_contain_text([f"{MARKUP}player, host127.0.0.1"])
            await page.set_viewport_size({"width": SMALL[0], "height": SMALL[1]})
            await inspect("a look into a room", operator)
            await operator.press("Dismiss")
            await page.reload()
            await page.get_by_label("Tell everyone").fill(MARKUP)
            await inspect("console", operator)
            await operator.button("Announce").dblclick()
            await expect(host.page.locator(".toast")).to_have_text(f"Announcement: {MARKUP}")

            await operator.press("Drain")
            await page.locator("dialog .hot").click()
            await operator.press("Resume")
            await operator.sees("[data-state=ready]")

            await page.get_by_label("Address").fill("nobody")
            await operator.press("Ban")
            await page.locator("dialog .hot").click()
            await operator.reads("Give one address")
            await operator.press("Dismiss", party.code, f"Ban {MARKUP}", "Ban")
            await host.reads("has banned your address")
            assert host.count("notice") == 1
            await operator.press("Unban 127.0.0.1")
            await operator.reads("may come back")
            await host.page.reload()
            await host.sees(".lobby")

            await operator.press(f"Close room {party.code}")
            await page.get_by_label("What to tell them").fill(MARKUP)
            await operator.press("Delete")
            await expect(host.page.locator("h1")).to_have_text(f"This room has been closed. {MARKUP}")
            await operator.reads("There are no rooms.")

            await party.host("caper")
            await page.get_by_label("Find a code").fill("ZZZZZ")
            await operator.press("Sign out")
            await page.get_by_label("Admin key").fill(ENV["BUZZROOM_ADMIN_KEY"])
            await operator.press("Open", party.code, "Dismiss")

            server.kill()
            await operator.reads("The server does not answer.")
            await expect(page.locator("[data-state=ready]")).to_have_count(0)
            await operator.press("Sign out")
            await operator.sees(".sign-in")
            assert await page.evaluate("sessionStorage.length") == 0
    assert inspect.faults == []
