"""The measure itself finds each kind of fault, and the screens that the walk does not pass keep its rules."""

import pytest
from browser.inspector import Inspector, in_forced_colours, measure, unreadable
from browser.moves import buzz, flip, flip_to_challenge, start
from browser.party import SIDEWAYS, SMALL, TABLET, TV, Guest, Party, Size, until

pytestmark = pytest.mark.asyncio(loop_scope="session")

WIDE = [(None, "wide")]


async def showing(party: Party, size: Size, content: str) -> Guest:
    guest = await party.device(size)
    await guest.page.set_content(f"""<!doctype html><html lang="en" class="{"big-screen" * (size == TV)}">
        <meta name="viewport" content="width=device-width"><style>[data-overleaf] {{ display: none }}</style>
        <div id="page" style="font-size: 30px">{content}</div>""")
    return guest


def bare(faults: list[str]) -> list[str]:
    return [fault.partition("font, ")[2] for fault in faults]


async def test_the_measure_finds_small_cut_overlapped_and_lost_text(party: Party) -> None:
    content = """<p>fine</p> <p style="font-size: 27px">small</p>
        <svg viewBox="0 0 200 200" width="100"><text y="50">shrunk</text></svg>
        <p style="width: 40px; overflow: hidden">truncated</p>
        <p style="position: fixed; top: 1100px">lost</p>
        <p>under</p> <p style="margin-top: -60px">over</p>"""
    assert bare(await measure(await showing(party, TV, content), looks=WIDE)) == [
        '"small" in P is 27.0 px',
        '"shrunk" in text is 15.0 px',
        '"truncated" in P is cut',
        '"lost" in P is off the screen',
        '"over" in P overlaps "under" in P',
    ]


async def test_the_measure_tries_a_wide_font_and_a_narrow_one(party: Party) -> None:
    tv = await showing(party, TV, '<p style="width: 300px; overflow: hidden">Kraftfahrzeughaftpflicht</p>')
    assert await measure(tv, looks=[(None, "narrow")]) == []
    assert {fault.split(" and a ")[1].split()[0] for fault in await unreadable(tv)} == {"wide"}


async def test_the_measure_finds_a_covered_control_a_lost_row_and_a_missing_leader(party: Party) -> None:
    content = """<button style="font: inherit">free</button>
        <div><button style="height: 50px; width: 300px; vertical-align: middle">
        </button><b style="margin-left: -90px">word</b></div>
        <div><button style="height: 40px"></button><svg style="margin: -20px; height: 60px"></svg></div>
        <div class="paged" data-turning>
        <ul><li>Ana</li><li data-overleaf>Ben</li></ul><i data-page="1/2"></i></div>"""
    assert bare(await measure(await showing(party, TV, content), looks=WIDE, leader="Ben")) == [
        'B "word" overlaps the control BUTTON ""',
        'svg "" overlaps the control BUTTON ""',
        "the leader, Ben, is not on the screen",
        'LI "Ben" is on no page',
    ]


async def test_on_a_phone_only_a_name_may_be_shortened_and_little_may_stick(party: Party) -> None:
    content = """<style>
        p { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; width: 99px }</style>
        <p class="name">Maximiliane</p> <p class="name" style="width: 40px">Wolfgang</p> <p>A sentence</p>
        <div style="position: sticky; top: 0; height: 300px; width: 400px"></div>"""
    faults = bare(await measure(await showing(party, SMALL, content), looks=WIDE))
    assert [fault.split(",")[0] for fault in faults] == [
        "DIV always cover 300 px",
        "the page scrolls",
        '"Wolfgang" in name is cut',
        '"A sentence" in P is cut',
    ]


async def test_the_measure_finds_what_only_a_colour_shows(party: Party) -> None:
    content = '<button aria-pressed="true" style="border: 0; background: red">on</button>'
    assert bare(await in_forced_colours(await showing(party, SMALL, content))) == [
        'BUTTON "on" looks like those that are not chosen',
        'BUTTON "on" has no edge',
    ]


@pytest.mark.parametrize("size", [SMALL, SIDEWAYS])
async def test_doubled_german_text_scrolls_one_way_and_keeps_the_buzzers(party: Party, size: Size) -> None:
    tv = await party.host("caper", pace="instant", display="phones")
    guest = await party.join("Wolfgang-Maximilian", size, locale="de", reduced_motion="reduce")
    seats = [guest, await party.extra("Ben"), await party.extra("Cy")]
    await guest.page.evaluate("document.documentElement.style.fontSize = '200%'")
    await guest.sees(".roster li:nth-child(3) .name")
    assert await guest.page.evaluate("document.getAnimations().length") == 0
    faults = await measure(guest)
    await start(tv, guest)
    await flip_to_challenge(tv, seats)
    assert [fault for fault in faults + await measure(guest) if "scrolls" in fault] == []


async def test_six_seats_and_a_foul_fit_the_smallest_phone_on_its_side_and_a_tablet(party: Party) -> None:
    tv = await party.host("caper", TV, waits="long", pace="instant")
    guest = await party.join("Wolfgang-Maximilian", locale="de")
    seats = [guest, *[await party.extra(f"Wolfgang-Maximilian Wo{n:02}") for n in range(5)]]
    look = Inspector()
    for display in ("At the TV: phones are buzzers", "At their own phone"):
        await tv.press(display)
        await until(lambda: bool(tv.room["tv"]) == ("TV" in display))  # noqa: B023
        await start(tv, guest)
        await flip(tv, seats)
        look.faults += await measure(guest, (SIDEWAYS, TABLET))
        await buzz(tv, guest, "grab")
        await guest.sees(".caper-verdict.foul")
        await look("own foul", guest)
        look.faults += await measure(guest, (SIDEWAYS, TABLET))
        await tv.press("Menu", "End the game", "Stop now")
    assert look.faults == []
