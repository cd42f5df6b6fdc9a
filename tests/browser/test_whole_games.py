"""The shortest way to each podium, with one phone and a TV. Buzzer's is in test_buzzer.py."""

import pytest
from browser.moves import play_caper, play_step, start
from browser.party import Party

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.everyday]


async def test_caper(party: Party) -> None:
    tv = await party.host("caper", pace="instant", waits="long")
    ana = await party.join("Ana")
    seats = [ana, await party.extra("Ben"), await party.extra("Cy")]
    await start(tv, ana)
    await play_caper(tv, seats)
    await ana.reads("You win!")
    await tv.reads("Ana wins!")


async def test_showdown(party: Party) -> None:
    tv = await party.host("showdown", pace="instant", timers="off")
    ana = await party.join("Ana")
    seats = [ana, await party.extra("Ben"), await party.extra("Cy")]
    await start(tv, ana)
    while not tv.view["winners"]:
        await play_step(tv, seats)
    for guest in (tv, ana):
        await guest.sees(".podium")
    assert {"play", "case", "pick"} <= {message["type"] for message in ana.said}
