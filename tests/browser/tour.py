"""Walks through every screen and state, and shows each to a visitor."""

from collections.abc import Awaitable, Callable

from browser.moves import buzz, flip, flip_to_challenge, play_caper, play_step, start
from browser.party import SIDEWAYS, SMALL, TABLET, TV, Guest, Party, until

Visitor = Callable[[str, Guest], Awaitable[None]]

AWKWARD_NAMES = ["عبد الرحمن", "<b>Sam</b> 🎉", "Wolfgang-Maximilian Wolf"]
CROWD = ["Ana", "Grandma", "Kofi", "Yuki", "Priya", "Björn", "Chloé", "Mateo", "Oluwaseun"]


def longest_deck() -> bytes:
    words = "an extraordinarily overconfident wombat with Donaudampfschifffahrtsgesellschaft papers " * 3
    rows = [
        f"{kind},{f'{n} {words}'[:200]}" for kind in ("challenger", "twist", "contest") for n in range(60)
    ]
    return "\n".join(["type,text", *rows]).encode()


async def upload(host: Guest, deck: bytes) -> None:
    await host.press("Deck")
    file = {"name": "deck.csv", "mimeType": "text/csv", "buffer": deck}
    await host.page.locator("[type=file]").set_input_files(file)
    await host.sees(".deck-preview")


async def dialogs(visit: Visitor, guest: Guest, *labels: str) -> None:
    for label in labels:
        await guest.button(label).first.click()
        await guest.sees("dialog")
        if label == "Players":
            await guest.page.locator("dialog summary").nth(1).click()
        await visit(f"dialog {label}", guest)
        await guest.press("Close")


async def front_pages(party: Party, visit: Visitor) -> None:
    party.expected_errors.append("404")
    for size in (TV, SMALL):
        guest = await party.device(size)
        await guest.page.goto(party.url())
        await guest.sees(".showdown-cover")
        await guest.sees(".caper-cover")
        await visit("home", guest)
    await dialogs(visit, guest, "Host Caper")
    await guest.page.goto(party.url("?room=ZZZZ"))
    await guest.sees(".reason")
    await visit("wrong code", guest)
    host = await party.host("caper", SMALL, name="Ana")
    await host.sees(".caper-cover")
    await visit("lobby of a playing host", host)
    door = await party.at_door()
    await door.sees(".caper-cover")
    await visit("door", door)
    await host.press("Add a bot")
    await dialogs(visit, host, "Players", "Settings", "Menu", "How to play", "Warm up")


async def caper(party: Party, visit: Visitor) -> None:
    tv = await party.host("caper", TV, pace="instant", waits="long")
    await visit("empty lobby", tv)
    await dialogs(visit, tv, "Keyboard seats")
    phones = [await party.join(*who) for who in zip(AWKWARD_NAMES, (SMALL, SIDEWAYS, TABLET), strict=True)]
    seats = [*[await party.extra(name) for name in CROWD[:3]], *phones]

    async def visit_all(state: str, selector: str) -> None:
        for guest in (tv, *phones):
            await guest.sees(selector)
            await visit(state, guest)

    await visit_all("caper lobby", ".roster li:nth-child(6)")
    await until(lambda: tv.room["tv"])
    await start(tv)
    await flip_to_challenge(tv, seats)
    await visit_all("tv play", ".caper")
    await tv.press("Menu", "End the game", "End the game", "At their own phone")
    await start(tv)
    await flip_to_challenge(tv, seats)
    await visit_all("phone play", ".caper")
    challenge = await flip_to_challenge(tv, seats)
    racer = next(seat for seat in seats if seat.id in challenge)
    await buzz(tv, racer, challenge[racer.id])
    await visit("verdict", tv)
    await flip(tv, seats)
    await tv.press("Menu", "Pause")
    await phones[0].sees(".curtain")
    await visit("paused", phones[0])
    await tv.press("Resume")
    await until(lambda: not tv.room["paused"])
    await play_caper(tv, seats)
    await visit_all("caper results", ".results")
    for guest in (tv, phones[0]):
        await guest.press("Watch the replay", "Next photo finish")
        await guest.sees(".photo-finish")
        await visit("replay", guest)


async def showdown(party: Party, visit: Visitor, crowded: bool) -> None:
    """Crowded is the worst case: twelve players, and every card as long as a card may be."""
    rules = {"cases": "typed", "redraw": True, "blank_card": True} if crowded else {}
    tv = await party.host("showdown", TV, timers="long", max_rounds=1, **rules)
    judge = await party.join(AWKWARD_NAMES[0], SIDEWAYS if crowded else TABLET)
    player = await party.join(AWKWARD_NAMES[2])
    extras = [await party.extra(name) for name in [AWKWARD_NAMES[1], *CROWD][: 10 if crowded else 3]]
    seats = [judge, player, *extras]

    async def visit_all(state: str, selector: str) -> None:
        for guest in (tv, player, judge):
            await guest.sees(selector)
            await visit(state, guest)

    if crowded:
        await upload(tv, longest_deck())
        await visit("deck preview", tv)
        await tv.press("Play only these")
    else:
        await dialogs(visit, player, "How to play")
        await dialogs(visit, tv, "Settings")
    await visit_all("showdown lobby", f".roster li:nth-child({len(seats)})")
    await start(tv)
    for step in ("challenger", "twist"):
        await visit_all(step, f"[data-step={step}]")
        await play_step(tv, seats)
    await judge.press("Next pair")
    await tv.sees(".pair")
    for guest in (tv, judge):
        await visit("reveal", guest)
    await judge.press("Show them all")
    await visit_all("case", "[data-step=case]")
    await play_step(tv, seats, "Because it is obviously the best, and you know it." if crowded else "")
    await visit_all("judge", "[data-step=judge]")
    await play_step(tv, seats)
    await tv.sees(".winner")
    await visit("result", tv)
    await visit("result", player)
    await visit_all("showdown results", ".results")
