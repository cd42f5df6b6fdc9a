"""Times races from outside the browser: from the card's pixels changing to a real press of the pointer."""

import argparse
import asyncio
import json
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median, quantiles

ROOT = Path(__file__).parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "scripts")]

from programs import search_path  # noqa: E402

from benchmarks.glass_rig.devices import DEVICES, TV, Device, chromium  # noqa: E402
from benchmarks.glass_rig.screen import Hand, Reaction, hurry, react, rest_finger_on  # noqa: E402
from buzzroom import client  # noqa: E402
from buzzroom.client.local_server import local_server  # noqa: E402

DUELS = ("friendly", "strict", "tv")
REACTION_S = 0.25
GAP_S = 0.02
GAP_TOLERANCE_S = 0.002
# The table flips no quicker than this, so a page has this long to come to rest.
REST_S = 0.9
CARD = ".caper-seat:nth-child(2) .caper-pile"
SECOND_TO_FLIP = ".caper-seat:nth-child(2).turn"


@dataclass(slots=True)
class Race:
    reactions: list[Reaction]
    taps: list[client.ScoredTap | None]
    """One for each hand."""
    winner: int | None
    flipped_s: float


class Track:
    """A room in which two scripts flip a card each, and the hands react to the second."""

    async def open(
        self, stack: AsyncExitStack, url: str, phones: list[Device], timing: str, tv: Device | None
    ) -> None:
        room = await client.create_room(url, "caper", {"pace": "instant", "waits": "long", "timing": timing})
        self._host = await stack.enter_async_context(
            client.connect(url, room.code, name="Host", host_token=room.host_token)
        )
        self._flipper = await stack.enter_async_context(client.connect(url, room.code, name="Flipper"))
        self._random = Random(1)
        for number, phone in enumerate(phones):
            await phone.join(f"{url}/?room={room.code}", f"Hand {number + 1}")
        if tv:
            await tv.open(f"{url}/?room={room.code}&screen")
            await self._host.wait_for(client.RoomView, lambda view: view.tv)
        self._watched = [tv] if tv else phones
        await self._deal()
        self._ids = [player.id for player in self._host.room.players[2:]]
        self._cards = [await (tv or phone).locate(CARD) for phone in phones]
        self._buzzers = [await phone.locate(".buzzer") for phone in phones]
        for buzzer in self._buzzers:
            rest_finger_on(buzzer)

    async def race(self, rig: ProcessPoolExecutor, reactions_s: list[float]) -> Race:
        await self._deal()
        await self._host.send(client.Flip(flip=0))
        await self._wait_until_drawn(SECOND_TO_FLIP)
        await asyncio.sleep(REST_S - 0.2)
        hands = [Hand(*each) for each in zip(self._cards, self._buzzers, reactions_s, strict=True)]
        watching = asyncio.wrap_future(rig.submit(react, hands))
        # The reveal falls anywhere between two frames.
        await asyncio.sleep(0.2 + self._random.random() / 20)
        flipped_s = time.perf_counter()
        await self._flipper.send(client.Flip(flip=1))
        if (reactions := await watching) is None:
            raise SystemExit("The card never showed.")
        async with asyncio.timeout(60):
            verdict = await self._host.wait_for(client.Verdict, lambda each: each.flip == 2)
        taps = {tap.id: tap for tap in verdict.taps}
        winner = self._ids.index(verdict.by) if verdict.by else None
        return Race(reactions, [taps.get(each) for each in self._ids], winner, flipped_s)

    async def _deal(self) -> None:
        games = self._host.room.games
        await self._host.send(client.EndGame())
        await self._wait_until_drawn(".lobby")
        await self._host.send(client.Start())
        await self._host.wait_for(client.RoomView, lambda view: view.games > games)
        await asyncio.sleep(REST_S)

    async def _wait_until_drawn(self, selector: str) -> None:
        """An eye would take a page that is still catching up for the card."""
        for device in self._watched:
            await device.wait_for(selector)
            await device.run("return new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


async def stamp_error(url: str, rig: ProcessPoolExecutor, name: str, races: int) -> dict[str, object]:
    """The reaction that the device claims less the true one, and how long a card takes to show."""
    errors_ms: list[float] = []
    delays_ms, unclaimed = [], 0
    async with AsyncExitStack() as stack:
        track = Track()
        await track.open(stack, url, [await stack.enter_async_context(DEVICES[name]())], "friendly", None)
        while len(errors_ms) < races and unclaimed <= races:
            race = await track.race(rig, [REACTION_S])
            (seen_s, pressed_s), tap = race.reactions[0], race.taps[0]
            delays_ms.append((seen_s - race.flipped_s) * 1000)
            if tap and tap.claim_us is not None:
                errors_ms.append(tap.claim_us / 1000 - (pressed_s - seen_s) * 1000)
            else:
                unclaimed += 1
    if len(errors_ms) < races:
        raise SystemExit(f"{name} claimed a reaction in only {len(errors_ms)} of {len(delays_ms)} races.")
    low, middle, high = (round(each, 1) for each in quantiles(errors_ms))
    return {
        "error_ms": middle,
        "quartiles_ms": [low, high],
        "message_to_pixel_ms": round(median(delays_ms), 1),
        "unclaimed": unclaimed,
    }


async def duel(url: str, rig: ProcessPoolExecutor, mode: str, races: int) -> dict[str, object]:
    """How often the slow device's hand wins when it is 20 ms quicker than the fast device's."""
    won = clamped = counted = redone = 0
    async with AsyncExitStack() as stack:
        phones = [await stack.enter_async_context(DEVICES[name]()) for name in ("slow-chromium", "chromium")]
        tv = await stack.enter_async_context(chromium(TV)) if mode == "tv" else None
        track = Track()
        await track.open(stack, url, phones, "friendly" if tv else mode, tv)
        while counted < races and redone < races:
            race = await track.race(rig, [REACTION_S, REACTION_S + GAP_S])
            slow_s, fast_s = (pressed_s - seen_s for seen_s, pressed_s in race.reactions)
            if abs(fast_s - slow_s - GAP_S) > GAP_TOLERANCE_S:
                redone += 1
                continue
            counted, won = counted + 1, won + (race.winner == 0)
            clamped += race.taps[0] is None or race.taps[0].clamped
    return {
        "slow_hand_won": won,
        "races": counted,
        "slow_hand_clamped_or_too_late": clamped,
        "redone_for_the_rigs_timing": redone,
    }


async def main(url: str, parts: list[str], samples: int, races: int) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=hurry) as rig:
        rig.submit(react, []).result()
        for part in parts:
            figures = await (
                duel(url, rig, part, races) if part in DUELS else stamp_error(url, rig, part, samples)
            )
            print(json.dumps({part: figures}), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join([*DEVICES, *DUELS])}; by default all")
    parser.add_argument("--samples", type=int, default=24, help="races for each device's error")
    parser.add_argument("--races", type=int, default=50, help="races for each duel")
    parser.add_argument(
        "--url", help="a server of yours, such as an older release; by default it starts its own"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {*DEVICES, *DUELS}:
        parser.error(f"there is no part named {min(unknown)}")
    os.environ["PATH"] = search_path()
    sizes = (arguments.parts or [*DEVICES, *DUELS], max(arguments.samples, 2), arguments.races)
    if arguments.url:
        asyncio.run(main(arguments.url, *sizes))
    else:
        with local_server() as server:
            asyncio.run(main(server.url, *sizes))
