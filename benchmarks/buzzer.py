"""A hundred hands on mixed links buzz within half a second: how soon is the TV told, and in what order?"""

import argparse
import asyncio
import json
from collections.abc import Mapping
from contextlib import AsyncExitStack
from functools import lru_cache, partial
from itertools import combinations
from math import ceil
from random import Random
from typing import NamedTuple

from buzzroom.client.clock import Alarm, now_us
from buzzroom.client.crowd import run_crowd
from buzzroom.client.decoding import decode
from buzzroom.client.fairness.links import EVEN_MOBILE, FAR, MOBILE, WIFI, WIRED, Link
from buzzroom.client.fairness.proxy import delaying_proxy
from buzzroom.client.local_server import Running, local_server
from buzzroom.client.rooms import create_room
from buzzroom.client.session import Session
from buzzroom.engine import MS, SECOND, Message
from buzzroom.engine.games.buzzer.messages import BuzzerView, Close, Open
from buzzroom.engine.messages.requests import Join, Start

LINKS = (FAR, WIRED, WIFI, MOBILE, EVEN_MOBILE)
SLOWEST_ROUND_TRIP_MS = FAR.down_ms + FAR.up_ms
WINDOW_US = 500 * MS
THINKING_US = 400 * MS
LAST_BUZZ_S = 0.9
SYNC_S = 4
CLOSE_GAPS_US = range(20 * MS, 25 * MS)

# All the phones share one process, so a frame that they all get is decoded once.
shared_decode = lru_cache(maxsize=64)(decode)


class Phone(Session):
    is_silent = False

    def send(self, message: Message | Mapping[str, object]) -> bool:
        return not self.is_silent and super().send(message)


class Question(NamedTuple):
    pressed_us: dict[str, int]
    """When each hand really pressed, however late the bench's timer rang."""
    names: list[tuple[int, str]]
    """When the TV heard each name that it was given as the one to answer."""
    order: list[str]


class Quiz:
    def __init__(self, server: Running, seed: str) -> None:
        self._server, self._seed, self._random = server, seed, Random(seed)
        self._names: list[tuple[int, str]] = []

    async def open(self, stack: AsyncExitStack, players: int) -> None:
        room = await create_room(self._server.url, "buzzer")

        async def join(link: Link, request: Join) -> Phone:
            proxy = delaying_proxy(("127.0.0.1", self._server.port), link, f"{self._seed} {request.name}")
            hear = self._watch_tv if request.role == "screen" else lambda event: None
            via = await stack.enter_async_context(proxy)
            phone = Phone(self._server.url, room.code, request, hear, via=via, decoder=shared_decode)
            stack.push_async_callback(phone.close)
            await phone.open()
            return phone

        self.tv = await join(WIFI, Join(role="screen", host_token=room.host_token))
        self.phones: list[Phone] = []
        for first in range(0, players, len(LINKS)):
            places = range(first, min(first + len(LINKS), players))
            joins = (join(LINKS[place % len(LINKS)], Join(name=f"Hand {place + 1}")) for place in places)
            self.phones += await asyncio.gather(*joins)
        self.tv.send(Start())
        for phone in self.phones:
            phone.keep_room_clock()
        await asyncio.sleep(SYNC_S)

    async def ask(self, silent: int) -> Question:
        """The first phones in `silent` say nothing at all, and the very first is on the slowest link."""
        pressed_us: dict[str, int] = {}

        def press(phone: Phone) -> None:
            pressed_us[phone.id] = now_us()
            phone.tap("buzz", phone.flip)

        self._names = []
        self.tv.send(Open())
        first_us = now_us() + THINKING_US
        for place, phone in enumerate(self.phones):
            phone.is_silent = place < silent
            if not phone.is_silent:
                Alarm(first_us + self._random.randrange(WINDOW_US), partial(press, phone))
        await asyncio.sleep((THINKING_US + WINDOW_US) / SECOND + LAST_BUZZ_S)
        view = self.tv.game
        assert isinstance(view, BuzzerView) and self._names, "The TV was given no name."
        self.tv.send(Close())
        return Question(pressed_us, self._names, [place.id for place in view.order])

    def _watch_tv(self, event: Message) -> None:
        shown = self._names[-1][1] if self._names else None
        if isinstance(event, BuzzerView) and event.answering and event.answering != shown:
            self._names.append((now_us(), event.answering))


def figures(questions: list[Question]) -> dict[str, object]:
    waits_ms = sorted((each.names[0][0] - min(each.pressed_us.values())) / MS for each in questions)
    pairs: list[tuple[int, bool]] = []
    for pressed_us, _, order in questions:
        place = {hand: index for index, hand in enumerate(order)}
        for quick, slow in combinations(sorted(pressed_us, key=pressed_us.__getitem__), 2):
            # A buzz that is missing counts as out of order.
            is_right = quick in place and slow in place and place[quick] < place[slow]
            pairs.append((pressed_us[slow] - pressed_us[quick], is_right))

    def share(results: list[bool]) -> dict[str, float | None]:
        return {
            "pairs": len(results),
            "percent": round(100 * sum(results) / len(results), 2) if results else None,
        }

    return {
        "questions": len(questions),
        "first_name_ms": {
            name: round(waits_ms[ceil(part * len(waits_ms)) - 1])
            for name, part in (("median", 0.5), ("p90", 0.9), ("most", 1))
        },
        "first_name_changed": sum(len(each.names) > 1 for each in questions),
        "buzzes_missing": sum(len(each.pressed_us) - len(each.order) for each in questions),
        "in_order_20_to_25_ms_apart": share([right for gap_us, right in pairs if gap_us in CLOSE_GAPS_US]),
        "in_order_20_ms_or_more_apart": share(
            [right for gap_us, right in pairs if gap_us >= CLOSE_GAPS_US[0]]
        ),
    }


async def measure(server: Running, players: int, questions: int, seed: str) -> dict[str, object]:
    async with AsyncExitStack() as stack:
        quiz = Quiz(server, seed)
        await quiz.open(stack, players)
        asked = [await quiz.ask(silent=number % 2) for number in range(2 * questions)]
    return {
        "players": players,
        "slowest_round_trip_ms": SLOWEST_ROUND_TRIP_MS,
        "everyone_presses": figures(asked[::2]),
        "one_phone_is_silent": figures(asked[1::2]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=100)
    parser.add_argument(
        "--questions", type=int, default=20, help="with every phone, and as many with one silent"
    )
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    with local_server() as server:
        print(
            json.dumps(run_crowd(measure(server, options.players, options.questions, options.seed)), indent=2)
        )


if __name__ == "__main__":
    main()
