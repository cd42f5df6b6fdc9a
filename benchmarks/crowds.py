"""Buzzer for a school and for a hall, all behind one address and with default settings."""

import argparse
import asyncio
import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.crowds_rig.phone import Json, Phone, now_us
from benchmarks.rig import on_server_core, pin_generator, read
from buzzroom.client import create_room
from buzzroom.client.crowd import run_crowd
from buzzroom.client.local_server import Running, free_port, listening
from buzzroom.process.file_limit import raise_file_limit

THINKING_S, PRESSES_WITHIN_S, LAST_BUZZ_S = 0.5, 1, 1
SYNC_S, DROP_S = 3, 3
# Two presses that are closer than this are a tie to the phones' clocks.
TIE_US = 2000


class Question(NamedTuple):
    first_name_ms: float
    lost: int
    pairs: int
    out_of_order: int
    widest_swap_ms: float
    most_bytes: int


class Quiz:
    def __init__(self, tv: Phone, phones: list[Phone]) -> None:
        self.tv, self.phones = tv, phones

    def take_bytes(self) -> list[int]:
        """What each phone has been sent since this was last asked, clock probes included."""
        counts = [phone.heard_bytes for phone in self.phones]
        for phone in self.phones:
            phone.heard_bytes = 0
        return counts

    async def start(self) -> None:
        self.tv.say("start")
        await self._until(lambda: all(phone.views["game"] for phone in (self.tv, *self.phones)))

    async def _until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(60):
            while not condition():  # noqa: ASYNC110 - it spans hundreds of phones
                await asyncio.sleep(0.05)

    async def ask(self) -> Question:
        pressed_us: dict[str, int] = {}
        self.take_bytes()
        self.tv.named_us = None
        self.tv.say("open")
        for phone in self.phones:
            asyncio.get_running_loop().call_later(
                THINKING_S + random.random() * PRESSES_WITHIN_S,
                lambda phone=phone: pressed_us.setdefault(phone.id, phone.press()),  # type: ignore[misc]
            )
        await asyncio.sleep(THINKING_S + PRESSES_WITHIN_S + LAST_BUZZ_S)
        await self._until(lambda: len(pressed_us) == len(self.phones) and self.tv.views["game"]["order"])
        order = [pressed_us[place["id"]] for place in self.tv.views["game"]["order"]]
        named_us = self.tv.named_us or now_us()
        self.tv.say("rule", right=True)
        await asyncio.sleep(0.5)
        swaps_us = [early - late for at, early in enumerate(order) for late in order[at:] if early > late]
        return Question(
            first_name_ms=(named_us - min(pressed_us.values())) / 1000,
            lost=len(self.phones) - len(order),
            pairs=len(order) * (len(order) - 1) // 2,
            out_of_order=sum(gap_us >= TIE_US for gap_us in swaps_us),
            widest_swap_ms=max(swaps_us, default=0) / 1000,
            most_bytes=max(self.take_bytes()),
        )


@asynccontextmanager
async def quiz_of(url: str, size: int) -> AsyncIterator[Quiz]:
    """All its phones join at once."""
    room = await create_room(url, "buzzer")
    tv = Phone(url, room.code, {"role": "screen", "host_token": room.host_token})
    phones = [Phone(url, room.code, {"name": f"Guest {number}", "brief": True}) for number in range(size)]
    running = [asyncio.create_task(phone.run()) for phone in (tv, *phones)]
    try:
        async with asyncio.timeout(120):
            for phone in (tv, *phones):
                await phone.is_in.wait()
        yield Quiz(tv, phones)
    finally:
        for task in running:
            task.cancel()


def figures(questions: list[Question]) -> Json:
    return {
        "questions": len(questions),
        "presses_lost": sum(each.lost for each in questions),
        "pairs": sum(each.pairs for each in questions),
        "out_of_order_by_2_ms_or_more": sum(each.out_of_order for each in questions),
        "widest_swap_ms": round(max(each.widest_swap_ms for each in questions), 1),
        "first_name_ms_median": round(median(each.first_name_ms for each in questions)),
        "first_name_ms_most": round(max(each.first_name_ms for each in questions)),
        "most_bytes_to_a_phone": max(each.most_bytes for each in questions),
    }


async def play(server: Running, rooms: int, size: int, questions: int, drops: bool) -> Json:
    async def ask_all(count: int) -> Json:
        asked = [await asyncio.gather(*(quiz.ask() for quiz in quizzes)) for _ in range(count)]
        return figures([question for each in asked for question in each])

    async with AsyncExitStack() as stack:
        began_us = now_us()
        quizzes = await asyncio.gather(
            *(stack.enter_async_context(quiz_of(server.url, size)) for _ in range(rooms))
        )
        phones = [phone for quiz in quizzes for phone in quiz.phones]
        result: Json = {"phones": len(phones), "all_in_s": round((now_us() - began_us) / 1e6, 1)}
        await asyncio.sleep(SYNC_S)
        result["bytes_a_phone_to_join"] = sum(sum(quiz.take_bytes()) for quiz in quizzes) // len(phones)
        await asyncio.gather(*(quiz.start() for quiz in quizzes))
        await asyncio.sleep(1)
        before = read(server.pid)
        result |= await ask_all(questions)
        after = read(server.pid)
        result["server_cores"] = round((after.cpu_s - before.cpu_s) / (after.at_s - before.at_s), 2)
        if drops:
            for phone in phones:
                phone.lose_network(DROP_S)
            await asyncio.sleep(DROP_S)
            began_us = now_us()
            for phone in phones:
                await phone.is_in.wait()
            result["all_back_s"] = round((now_us() - began_us) / 1e6, 1)
            result["bytes_a_phone_to_resume"] = sum(sum(quiz.take_bytes()) for quiz in quizzes) // len(phones)
            result["next_question"] = await ask_all(1)
        return result | {"errors": Counter(code for phone in phones for code in phone.errors)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=30, help="of 32, that play at once")
    parser.add_argument("--hall", type=int, default=500, help="phones in one room")
    parser.add_argument("--questions", type=int, default=6)
    parser.add_argument("parts", nargs="*", default=["ten", "hall", "school"], help="ten, hall or school")
    options = parser.parse_args()
    raise_file_limit()
    sizes = {"ten": (1, 10), "hall": (1, options.hall), "school": (options.classes, 32)}
    for name in options.parts:
        rooms, size = sizes[name]
        with tempfile.TemporaryDirectory() as folder:
            port = free_port()
            serve = [sys.executable, "-m", "buzzroom.cli", "serve", "--host", "127.0.0.1", "--data", folder]
            with listening([*on_server_core(), *serve, "--port", str(port)], port) as server:
                pin_generator()
                result = run_crowd(play(server, rooms, size, options.questions, drops=name != "school"))
        print(json.dumps({name: result}), flush=True)


if __name__ == "__main__":
    main()
