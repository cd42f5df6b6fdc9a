import pytest
from browser.moves import start
from browser.party import Guest, Party, until
from playwright.async_api import Locator, expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

ROOM_CHOICES = "Keep seats|Rotate|Cup|English|Español|Deutsch"


async def unfold(host: Guest, name: str) -> Locator:
    entry = host.page.locator("details", has=host.page.locator("summary", has_text=name))
    await entry.locator("summary").click()
    return entry


async def test_the_host_arranges_renames_handicaps_removes_and_hands_over(party: Party) -> None:
    tv = await party.host("caper")
    ana, ben = await party.join("Ana"), await party.join("Ben")
    await expect(ana.button("Settings")).to_have_count(0)
    await tv.press("Players", "Hard bot")
    await expect(tv.page.locator("details")).to_have_count(3)
    entry = await unfold(tv, "Ben")
    # Each change redraws the list, and a click aimed before the redraw would miss.
    await entry.get_by_role("button", name="Move up").click()
    await expect(tv.page.locator("details summary").first).to_contain_text("Ben")
    await entry.get_by_role("button", name="Goes first").click()
    await expect(tv.page.locator(".roster li").first).to_contain_text("starts")
    await entry.get_by_role("button", name="More handicap").click()
    await expect(entry.locator("output")).to_contain_text("25")
    await entry.locator("[name=name]").fill("Benji")
    await entry.get_by_role("button", name="Rename").click()
    await expect(ana.page.locator(".roster li").first).to_have_text("Benji+25 msstarts")
    assert ana.room["players"][2]["bot"] == "hard"

    await expect(entry.locator("summary")).to_contain_text("Benji")
    await (await unfold(tv, "Ana")).get_by_role("button", name="Remove").click()
    await ana.reads("The host removed you")
    await tv.press("Leave it open")
    await expect(tv.page.locator("details")).to_have_count(2)
    await (await unfold(tv, "Benji")).get_by_role("button", name="Make host").click()
    await expect(ben.button("Settings")).to_be_visible()
    await expect(tv.page.locator("dialog")).to_have_count(0)


async def test_the_door_takes_a_password_locks_and_hides_its_code(party: Party) -> None:
    tv = await party.host("caper")
    await tv.press("Settings")
    await tv.page.locator("[name=password]").fill("sesame")
    await tv.press("Set the password")
    await tv.page.get_by_label("Hide the code").click()
    await until(lambda: tv.room["hide_code"])
    await expect(tv.page.locator(".qr")).to_have_count(0)
    await expect(tv.page.locator("body")).not_to_contain_text(party.code)

    guest = await party.at_door()
    await guest.page.locator("[name=name]").fill("Ana")
    await guest.page.locator("[name=password]").fill("barley")
    await guest.press("Join")
    await guest.reads("That is not the password.")
    await guest.page.locator("[name=password]").fill("sesame")
    await guest.press("Join")
    await guest.sees(".lobby")

    await tv.press("Remove the password")
    await tv.page.get_by_label("Lock the room").click()
    await until(lambda: tv.room["locked"])
    late = await party.at_door()
    await late.page.locator("[name=name]").fill("Ben")
    await late.press("Join")
    await late.reads("This room is locked.")


async def test_the_host_pauses_ends_and_switches_games_with_nobody_rejoining(party: Party) -> None:
    host = await party.host("caper", name="Ana")
    ben = await party.join("Ben")
    await host.press("Add a bot")
    await start(host, ben)
    await host.press("Menu", "Pause")
    await ben.reads("The host has paused the game.")
    await host.press("Resume", "Menu", "End the game", "Stop now")
    await host.press("Settings", "Showdown", "Typed", "Close")
    await start(host, ben)
    await ben.sees(".hand")
    assert (ben.sockets, ben.room["settings"]["cases"]) == (1, "typed")

    await host.press("Menu", "Leave the room", "Leave the room")
    await host.sees(".home")
    await until(lambda: ben.room["host"] == ben.id)


async def test_a_namesake_gets_no_absent_players_hand_until_the_host_gives_the_seat(party: Party) -> None:
    tv = await party.host("caper", waits="long")
    for name in ("Ana", "Ben"):
        await party.extra(name)
    sam = await party.join("Sam")
    await start(tv, sam)
    await sam.page.close()
    newcomer = await party.join("Sam")
    await newcomer.sees("[data-role=spectator] .caper")
    await newcomer.sees(".race-along")

    await tv.press("Is Sam back?", "Yes, give them their seat")
    await newcomer.sees("[data-role=player] .buzzer")
    assert newcomer.id == sam.id


@pytest.mark.parametrize(
    ("game", "choices", "switches"),
    [
        ("caper", f"Normal|Twice as long|No cap|8|12|{ROOM_CHOICES}|Friendly|Strict|First to arrive", 1),
        ("showdown", f"Spoken|Typed|Short|Normal|Long|Off|1|2|3|No cap|3|5|8|12|{ROOM_CHOICES}", 2),
    ],
    ids=["caper", "showdown"],
)
async def test_the_settings_offer_each_house_rule(
    party: Party, game: str, choices: str, switches: int
) -> None:
    tv = await party.host(game)
    await tv.press("Settings")
    await expect(tv.page.locator("dialog .choice button")).to_have_text(
        ["Caper", "Showdown", "Buzzer", "Trivia", *choices.split("|")]
    )
    room_switches = 7
    await expect(tv.page.get_by_role("switch")).to_have_count(switches + room_switches)
