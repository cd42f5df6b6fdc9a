"""Every screen and state fits its device and passes axe-core."""

import pytest
from browser import tour
from browser.fonts import from_npm, in_each_font
from browser.inspector import AXE, OVERFLOW, Inspector
from browser.moves import buzz, flip, flip_to_challenge, start
from browser.party import SIDEWAYS, SMALL, TV, Party, until

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_front_pages_and_dialogs(party: Party) -> None:
    inspector = Inspector()
    await tour.front_pages(party, inspector)
    assert inspector.faults == []


async def test_caper_with_six_players(party: Party) -> None:
    inspector = Inspector()
    await tour.caper(party, inspector)
    assert inspector.faults == []


async def test_showdown_with_twelve_players_and_the_longest_cards(party: Party) -> None:
    inspector = Inspector()
    await tour.showdown(party, inspector, crowded=True)
    assert inspector.faults == []


@pytest.mark.parametrize("size", [SMALL, SIDEWAYS])
async def test_doubled_german_text_scrolls_one_way_and_keeps_the_buzzers(
    party: Party, size: tuple[int, int]
) -> None:
    tv = await party.host("caper", pace="instant", display="phones")
    guest = await party.join("Wolfgang-Maximilian", size, locale="de", reduced_motion="reduce")
    seats = [guest, await party.extra("Ben"), await party.extra("Cy")]
    await guest.page.evaluate("document.documentElement.style.fontSize = '200%'")
    await guest.sees(".roster li:nth-child(3) .name")
    assert await guest.page.evaluate("document.getAnimations().length") == 0
    async for font in in_each_font(guest.page):
        assert (await guest.page.evaluate(OVERFLOW))[0] <= size[0], font
    await start(tv, guest)
    await flip_to_challenge(tv, seats)
    async for font in in_each_font(guest.page):
        width, height, _ = await guest.page.evaluate(OVERFLOW)
        assert width <= size[0] and height <= size[1], font


async def test_a_foul_on_a_phone_that_is_only_a_buzzer(party: Party) -> None:
    tv = await party.host("caper", TV, waits="long")
    guest = await party.join("Wolfgang-Maximilian", locale="de")
    seats = [guest, await party.extra("Ben"), await party.extra("Cy")]
    await until(lambda: tv.room["tv"])
    await guest.page.evaluate(from_npm(AXE).decode())
    await start(tv, guest)
    await flip(tv, seats)
    await buzz(tv, guest, "grab")
    inspector = Inspector()
    await inspector("foul", guest)
    await inspector("foul", tv)
    assert inspector.faults == []
