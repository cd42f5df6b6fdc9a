"""The host's own decks from one evening to the next, and an evening in another language."""

import pytest
from browser.party import PHONE, Guest, Party, until
from playwright.async_api import expect

from buzzroom.engine.evening.names import BOT_NAMES
from buzzroom.server.decks import builtin_deck

pytestmark = pytest.mark.asyncio(loop_scope="session")

KINDS = ("challenger", "twist", "contest")
DECK = "\n".join(f"{kind}: Our {kind} {n}" for kind in KINDS for n in range(20))


async def host_showdown(party: Party, host: Guest) -> None:
    await host.page.goto(party.url())
    await host.page.locator("[data-game=showdown] .hot").click()
    await host.page.locator("dialog [value=phone]").click()
    await host.sees(".lobby")
    party.code = host.room["code"]


async def paste(host: Guest, text: str) -> None:
    await host.page.locator("textarea").fill(text)
    await host.page.locator("dialog form button").click()


async def test_a_deck_is_mixed_in_with_one_tap_and_is_there_for_the_next_room(party: Party) -> None:
    host = await party.device(PHONE)
    await host_showdown(party, host)
    await host.press("Deck")
    async with host.page.expect_file_chooser() as choosing:
        await host.press("Upload a file: a spreadsheet, CSV, text or JSON")
    file = {"name": "ours.txt", "mimeType": "text/plain", "buffer": DECK.encode()}
    await (await choosing.value).set_files(file)
    await expect(host.page.locator("[type=file]")).to_be_hidden()
    await host.press("Play only these", "Deck", "Mixed in")
    await until(lambda: (host.room["deck"] or {}).get("mixed"))
    await host_showdown(party, host)
    await host.press("Deck", "ours.txt", "Play only these")
    await until(lambda: (host.room["deck"] or {}).get("twists") == 20)


async def test_a_bare_list_is_asked_for_its_kind_and_notes_come_in_the_hosts_language(party: Party) -> None:
    party.expected_errors.append("status of 422")
    host = await party.device(PHONE, locale="de-DE")
    await host_showdown(party, host)
    await host.press("Karten")
    await paste(host, "Tante Gerda\nUnser Kater\nunser Kater")
    await host.reads("Was für Karten sind das?")
    await host.press("Herausforderer")
    await host.reads("2 Herausforderer")
    await host.reads('Zeile 3: "unser Kater" übersprungen')


@pytest.mark.parametrize(("language", "add_bot"), [("de", "Bot dazu"), ("es", "Añadir un bot")])
async def test_a_room_speaks_the_language_of_the_page_that_made_it(party: Party, language, add_bot) -> None:
    host = await party.device(PHONE, locale=language)
    await host_showdown(party, host)
    await host.press(add_bot)
    cy = await party.extra("Cy")
    await until(lambda: len(host.room["players"]) == 3)
    assert BOT_NAMES[language][0] in [player["name"] for player in host.room["players"]]
    await host.page.locator(".lobby-start button:enabled").click()
    await host.page.locator(".lesson .primary").click()
    await cy.send({"type": "got_it"})
    await host.sees("main.play")
    assert host.view["contest"]["text"] in builtin_deck(language).contests


async def test_the_host_changes_the_rooms_language_and_a_guest_their_own_at_the_door(party: Party) -> None:
    host = await party.host("showdown", PHONE, name="Ana")
    await host.press("Settings", "Español")
    await until(lambda: host.room["settings"].get("language") == "es")
    guest = await party.at_door()
    await guest.press("Deutsch")
    await expect(guest.page.locator("html")).to_have_attribute("lang", "de")
    await guest.page.locator("[name=name]").fill("\u200b")
    await guest.page.locator(".primary").click()
    await guest.reads("Gib einen Namen")


async def test_a_key_that_no_header_can_carry_gets_a_sentence(party: Party) -> None:
    async def with_key(route) -> None:
        server = await (await route.fetch(url=f"http://127.0.0.1:{party.port}/api/server")).json()
        await route.fulfill(json=server | {"key_required": True})

    host = await party.device(PHONE)
    await host.page.route("**/api/server", with_key)
    await host.page.goto(party.url())
    await host.page.locator("[data-game=showdown] .hot").click()
    await host.page.locator("dialog [name=key]").fill("ключ")
    await host.page.locator("dialog [value=phone]").click()
    await host.reads("it has a character that no key can have")


async def test_a_deck_that_was_played_before_can_be_forgotten(party: Party) -> None:
    host = await party.host("showdown")
    edits = [{"challengers": [f"Yak {n}"], "twists": ["on ice"], "contests": ["Best hat"]} for n in (1, 2)]
    decks = [{"id": f"deck{n}", "name": "ours.csv", "deck": cards} for n, cards in enumerate(edits)]
    await host.page.evaluate("decks => { localStorage['buzzroom:decks'] = JSON.stringify(decks) }", decks)
    await host.press("Deck")
    await host.reads("A browser may forget these after a week")
    forget = host.page.get_by_role("button", name="Forget")
    labels = await host.page.locator("dialog .button", has_text="ours.csv").all_text_contents()
    assert len(set(labels)) == 2
    await forget.first.click()
    await expect(forget).to_have_count(1)
