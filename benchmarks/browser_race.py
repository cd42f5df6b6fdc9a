"""How often the quicker hand wins between two real Chromium pages, one of them on a slow link.

Both play Caper on their own screens, and get real touch events a set time after their own paint. The far
player is always the quicker, so by order of arrival they would lose every race. Every reveal is raced: the
referee ranks taps the same way whether the first of them wins a challenge or is a foul.
"""

import argparse
import asyncio
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from browser.moves import flip, start
from browser.party import SMALL, Guest, open_chromium, open_party, until

from support.proxy import FaultProxy
from support.server import running_server

QUICK_MS = 300
REST_S = 0.6

# The benchmark's own stopwatch, apart from the client's.
NEXT_REVEAL = """() => {
    window.revealed = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            observer.disconnect();
            resolve(performance.timeOrigin + performance.now());
        });
        observer.observe(document.querySelector(".caper"), { attributeFilter: ["data-flip"] });
    });
    window.pressed = new Promise((resolve) => {
        addEventListener("pointerdown", (event) => {
            if (event.target.matches(".buzzer")) resolve(performance.timeOrigin + event.timeStamp);
        });
    });
}"""


async def react(guest: Guest, reaction_ms: float) -> float:
    """Touches a buzzer that long after the next reveal, and returns the reaction that really came out."""
    box = await guest.page.locator(".buzzer").first.bounding_box()
    assert box
    revealed_ms: float = await guest.page.evaluate("revealed")
    await asyncio.sleep((revealed_ms + reaction_ms) / 1000 - time.time())
    await guest.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    pressed_ms: float = await guest.page.evaluate("pressed")
    return pressed_ms - revealed_ms


async def measure(port: int, races: int, round_trip_ms: int, gap_ms: int) -> None:
    async with (
        FaultProxy(port, delay_s=round_trip_ms / 2000) as proxy,
        open_chromium() as browser,
        open_party(browser, port) as party,
    ):
        near = await party.host("caper", SMALL, name="Near", pace="instant", waits="long")
        far = await party.join("Far", port=proxy.port)
        seats = [near, far, await party.extra("Idle")]
        await start(near, far)
        wins = voids = overturned = 0
        gaps_ms: list[float] = []
        while len(gaps_ms) < races:
            await asyncio.sleep(REST_S)
            if near.view["winners"]:
                await start(near, far)
            before = near.count("verdict")
            for guest in (near, far):
                await guest.page.evaluate(NEXT_REVEAL)
            slow_ms, quick_ms, _ = await asyncio.gather(
                react(near, QUICK_MS + gap_ms), react(far, QUICK_MS), flip(near, seats)
            )
            await until(lambda before=before: near.count("verdict") > before)
            verdict = near.last("verdict")
            if verdict["outcome"] == "void":
                voids += 1
                continue
            wins += verdict["by"] == far.id
            overturned += verdict["overturned"]
            gaps_ms.append(slow_ms - quick_ms)
    print(f"The quicker hand, {round_trip_ms} ms of round trip further away, won {wins} of {races} races.")
    print(f"Order of arrival overturned: {overturned}. Void races, run again: {voids}.")
    print(
        f"Touches were aimed {gap_ms} ms apart, and landed {statistics.median(gaps_ms):.1f} ms apart "
        f"(median; from {min(gaps_ms):.1f} to {max(gaps_ms):.1f})."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=50)
    parser.add_argument("--round-trip-ms", type=int, default=150)
    parser.add_argument("--gap-ms", type=int, default=30)
    options = parser.parse_args()
    with running_server("--testing") as server:
        asyncio.run(measure(server.port, options.races, options.round_trip_ms, options.gap_ms))
