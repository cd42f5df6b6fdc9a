"""Plays each game in Chromium and writes the pictures in docs/images."""

import asyncio
import base64
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from browser.moves import challenge_in, flip, play_step, start  # noqa: E402
from browser.party import PHONE, TV, Guest, Party, open_chromium, open_party, until  # noqa: E402

from buzzroom.server.packs.builtin import builtin_pack  # noqa: E402
from support.server import running_server  # noqa: E402

IMAGES = ROOT / "docs" / "images"
FRAME = """<style>
  body { display: flex; align-items: center; justify-content: center; gap: 22px; height: 100vh; margin: 0;
         background: linear-gradient(120deg, #ffd23f, #ff6b9d) }
  img { width: 226px; border: 8px solid #0b0720; border-radius: 26px; box-shadow: 0 12px 24px #0006 }
  img:first-child { width: 960px; border-width: 12px; border-radius: 16px }
</style>"""


async def photograph(guest: Guest) -> bytes:
    return bytes(await guest.page.screenshot(animations="disabled"))


async def compose(party: Party, name: str, pictures: list[bytes]) -> None:
    """The TV, and the phones beside it."""
    page = await party.browser.new_page(viewport={"width": 1060 + 264 * (len(pictures) - 1), "height": 640})
    sources = (base64.b64encode(picture).decode() for picture in pictures)
    await page.set_content(FRAME + "".join(f'<img src="data:image/png;base64,{data}">' for data in sources))
    await page.screenshot(path=IMAGES / f"{name}.png")


async def caper(party: Party) -> None:
    tv = await party.host("caper", TV, waits="long")
    phones = [await party.join(name, PHONE) for name in ("Ana", "Grandma")]
    extras = [await party.extra(name) for name in ("Kofi", "Yuki", "Mateo")]
    await until(lambda: tv.room["tv"])
    await tv.sees(".roster li:nth-child(5)")
    await compose(party, "lobby", [await photograph(guest) for guest in (tv, phones[0])])
    await start(tv, *phones)
    seats = {seat.id: seat for seat in (*phones, *extras)}
    while True:
        await flip(tv, list(seats.values()))
        if not (challenge := challenge_in(tv.view)):
            continue
        worth_a_picture = sum(bool(seat["top"]) for seat in tv.view["seats"]) >= 4
        await asyncio.sleep(0.3)
        for racer, action in challenge.items():
            seat = seats[racer]
            await (
                seat.touch(f".buzzer[data-action={action}]") if isinstance(seat, Guest) else seat.tap(action)
            )
            await asyncio.sleep(0.02)
        await until(lambda: not tv.view["live"])
        if worth_a_picture and tv.last("verdict")["outcome"] == "won":
            break
    await tv.sees(".photo-finish li:nth-child(2)")
    pictures = await asyncio.gather(photograph(tv), photograph(phones[0]))
    await phones[1].page.locator(".caper-verdict").wait_for(state="detached")
    await compose(party, "caper", [*pictures, await photograph(phones[1])])


async def showdown(party: Party) -> None:
    tv = await party.host("showdown", TV, cases="typed")
    judge, player = [await party.join(name, PHONE) for name in ("Ana", "Grandma")]
    seats = [judge, player, *[await party.extra(name) for name in ("Kofi", "Yuki", "Mateo")]]
    await start(tv, judge, player)
    await play_step(tv, seats)
    await player.sees(".kept")
    choosing = await photograph(player)
    await play_step(tv, seats)
    await judge.press("Show them all")
    await until(lambda: tv.view["step"] == "case")
    await play_step(tv, seats)
    await judge.page.locator("[data-step=judge] button.pair").first.click()
    await compose(party, "showdown", [await photograph(tv), choosing, await photograph(judge)])


async def buzzer(party: Party) -> None:
    host = await party.host("buzzer", PHONE, "Ana", answer_s=20, worth=5)
    tv = await party.device(TV)
    await tv.page.goto(party.url(f"?room={party.code}&screen"))
    await tv.sees(".lobby")
    await tv.page.keyboard.press("Enter")
    phone = await party.join("Grandma", PHONE)
    names = "Kofi Yuki Mateo Priya Lars Noor Ines Theo Zofia Amir Bea".split()  # noqa: SIM905
    extras = [await party.extra(name) for name in names]
    await start(host, phone)
    for first in (2, 0, 2, 5, 1):
        if host.view["answering"]:
            await host.press("Right")
        await host.press("Open the buzzers")
        await phone.sees("[data-state=open]")
        for extra in extras[first : first + 2]:
            await extra.tap("buzz")
            await asyncio.sleep(0.03)
        await phone.touch(".buzzer")
        for extra in extras[7:]:
            await asyncio.sleep(0.05)
            await extra.tap("buzz")
        await tv.sees(".buzzer-order li:nth-child(7)")
    await compose(party, "buzzer", [await photograph(guest) for guest in (tv, host, phone)])


async def trivia(party: Party) -> None:
    tv = await party.host("trivia", TV, pace="instant", categories=["nature"], difficulty="medium")
    await tv.page.keyboard.press("Shift")
    phones = [await party.join(name, PHONE) for name in ("Ana", "Grandma")]
    extras = [await party.extra(name) for name in ("Kofi", "Yuki", "Mateo", "Priya", "Lars", "Noor")]
    await start(tv, *phones)
    for asked in range(1, 10):
        await until(lambda asked=asked: tv.view["flip"] == asked)
        question = next(
            each for each in builtin_pack("en").questions if each.text == tv.view["question"]["text"]
        )
        right = question.options.index(question.answers[0]) if question.options else 0
        await phones[1].sees(".trivia.question")
        choosing = await photograph(phones[1])
        for place, seat in enumerate([phones[0], *extras, phones[1]]):
            await asyncio.sleep(0.15)
            choice = right if (place + asked) % 3 or not place else (right + place) % 4
            await seat.send({"type": "answer", "flip": asked, "choice": choice, "text": question.answers[0]})
        await phones[0].sees(".trivia-verdict")
        if asked > 2 and question.options:
            break
        await tv.press("Next question")
    await compose(party, "trivia", [await photograph(tv), choosing, await photograph(phones[0])])


async def main(port: int) -> None:
    async with open_chromium() as browser:
        for scene in (caper, showdown, buzzer, trivia):
            async with open_party(browser, port) as party:
                await scene(party)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as data,
        running_server("--testing", "--public-url", "http://192.168.1.20:8000", data=Path(data)) as server,
    ):
        asyncio.run(main(server.port))
