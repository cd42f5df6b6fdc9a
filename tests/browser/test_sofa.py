"""The TV is read from a sofa: every screen of every game, in the fullest room with the longest texts."""

import pytest
from browser.moves import buzz, flip, flip_to_challenge, play_caper, play_step, start
from browser.party import TV, Guest, Party, until
from browser.sofa import unreadable
from browser.tour import longest_deck, upload

from buzzroom.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

# They differ only at the end, and the first is as wide as a name can be.
NAMES = ["W" * 24, *(f"Wolfgang-Maximilian Wo{n:02}" for n in range(11))]
CASE = ("Nobody who has watched this wombat work could doubt the outcome for a moment. " * 4)[:280]


class Sofa:
    def __init__(self, tv: Guest) -> None:
        self.tv = tv
        self.faults: list[str] = []

    async def look(self, state: str, selector: str) -> None:
        await self.tv.sees(selector)
        self.faults += [f"{state}: {fault}" for fault in await unreadable(self.tv)]


async def fill(party: Party, players: int) -> tuple[list[Client], list[Client]]:
    seats = [await party.extra(name) for name in NAMES[:players]]
    return seats, [await party.extra(f"Great-aunt Wilhelmina {n:02}", role="spectator") for n in range(20)]


async def test_the_measure_finds_small_cut_overlapped_and_lost_text(party: Party) -> None:
    tv = await party.device(TV)
    await tv.page.set_content("""<div id="page" style="font-size: 30px">
        <p>fine</p> <p style="font-size: 27px">small</p>
        <svg viewBox="0 0 200 200" width="100"><text y="50">shrunk</text></svg>
        <p style="width: 40px; overflow: hidden">truncated</p>
        <p style="position: fixed; top: 1100px">lost</p>
        <p>under</p> <p style="margin-top: -60px">over</p></div>""")
    where = "at 1920x1080 in a wide font, "
    assert [fault.removeprefix(where) for fault in await unreadable(tv) if where in fault] == [
        '"small" in P is 27.0 px',
        '"shrunk" in text is 15.0 px',
        '"truncated" in P is cut',
        '"lost" in P is off the screen',
        '"over" in P overlaps "under" in P',
    ]


async def test_the_measure_tries_a_wide_font_and_a_narrow_one(party: Party) -> None:
    tv = await party.device(TV)
    await tv.page.set_content("""<div id="page" style="font-size: 30px; width: 300px; overflow: hidden">
        Kraftfahrzeughaftpflicht</div>""")
    assert {fault.split(" in a ")[1].split()[0] for fault in await unreadable(tv)} == {"wide"}


async def test_caper(party: Party) -> None:
    tv = await party.host("caper", TV, pace="instant", waits="long")
    sofa = Sofa(tv)
    await sofa.look("empty lobby", ".caper-cover")
    seats, _ = await fill(party, 6)
    await until(lambda: tv.room["tv"] and len(tv.room["spectators"]) == 20)
    await sofa.look("lobby", ".roster li:nth-child(6)")
    await start(tv)
    await flip(tv, seats)
    await sofa.look("table", ".caper-seat .card text")
    challenge = await flip_to_challenge(tv, seats)
    await buzz(tv, next(seat for seat in seats if seat.id not in challenge), "grab")
    await sofa.look("foul", ".caper-verdict.foul")
    challenge = await flip_to_challenge(tv, seats)
    racer, *others = sorted(seats, key=lambda seat: seat.id not in challenge)
    await buzz(tv, racer, challenge[racer.id])
    for seat in others:
        await seat.send({"type": "tap", "flip": tv.view["flip"], "action": "grab"})
    await sofa.look("photo finish", ".caper-verdict.won")
    await flip(tv, seats)
    await tv.press("Menu", "Pause")
    await sofa.look("pause", ".curtain")
    await tv.press("Resume")
    await until(lambda: not tv.room["paused"])
    await play_caper(tv, seats)
    await sofa.look("last verdict", ".caper-verdict, .results")
    await sofa.look("results", ".results")
    await tv.press("Watch the replay", "Next photo finish")
    await sofa.look("replayed foul", ".caper-verdict.foul")
    await tv.press("Next photo finish")
    await sofa.look("replayed race", ".photo-finish")
    assert sofa.faults == []


async def test_showdown(party: Party) -> None:
    tv = await party.host("showdown", TV, timers="long", cases="typed", max_rounds=1)
    sofa = Sofa(tv)
    seats, fans = await fill(party, 12)
    await upload(tv, longest_deck())
    await tv.press("Play only these")
    await until(lambda: tv.room["deck"])
    await sofa.look("lobby", ".roster li:nth-child(12)")
    await start(tv)
    for step in ("challenger", "twist"):
        await sofa.look(step, f"[data-step={step}]")
        await play_step(tv, seats)
    await sofa.look("reveal", ".pair")
    await tv.press("Show them all")
    await sofa.look("case", "[data-step=case]")
    for n, seat in enumerate(seats[1:]):
        await seat.send({"type": "case", "round": 1, "text": CASE, "pair": "pair1" if n else None})
    for n, fan in enumerate(fans):
        await fan.send({"type": "vote", "round": 1, "pair": f"pair{n % 10 + 1}"})
    await sofa.look("judge", "[data-step=judge]")
    await tv.press("Stop waiting")
    await sofa.look("result", ".winner")
    await seats[0].send({"type": "advance", "round": 1, "wait": tv.view["wait"]})
    await sofa.look("results", ".results")
    await tv.press("Watch the replay")
    await sofa.look("replay", ".replay .showdown")
    for _ in range(tv.count("game")):
        await tv.page.keyboard.press("ArrowRight")
    await sofa.look("replayed result", ".replay .winner")
    assert sofa.faults == []


@pytest.mark.parametrize(("game", "players"), [("caper", 6), ("showdown", 12)])
async def test_the_lesson_in_the_longest_language(party: Party, game: str, players: int) -> None:
    tv = await party.host(game, TV, lesson=True)
    await tv.page.evaluate("localStorage['buzzroom:language'] = 'de'")
    await tv.page.reload()
    sofa = Sofa(tv)
    await fill(party, players)
    await tv.press("Spiel starten")
    await sofa.look("lesson", ".lesson .help li")
    assert sofa.faults == []
