"""Trivia for a hall behind one address, and for two equal hands on unequal links, with default settings."""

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

sys.path.insert(0, str(Path(__file__).parent.parent))

import httpx

from benchmarks.crowds_rig.phone import Json, Phone, now_us
from benchmarks.rig import on_server_core, pin_generator, read
from buzzroom.client import create_room
from buzzroom.client.crowd import run_crowd
from buzzroom.client.fairness.links import FAR, WIRED
from buzzroom.client.fairness.proxy import delaying_proxy
from buzzroom.client.local_server import Running, free_port, listening
from buzzroom.process.file_limit import raise_file_limit

THINKING_S, ANSWERS_WITHIN_S, SYNC_S = 1, 2, 3
QUESTION = "Which of these four rivers, counted from its source to the sea, flows through the most countries?"
EXPLANATION = "It crosses or borders ten, and passes through four capital cities on its way to the Black Sea."


class Player:
    """Answers each question rightly, a time after it showed that is given for that question."""

    def __init__(self, url: str, code: str, name: str, delay_s: Callable[[int], float]) -> None:
        self.phone, self._delay_s = Phone(url, code, {"name": name, "brief": True}), delay_s
        self.sent_us: dict[int, int] = {}
        self.confirmed_us: dict[int, int] = {}
        self.solved_us: dict[int, int] = {}
        self._asked = 0
        self.phone.on_message = self._hear

    def _hear(self, message: Json) -> None:
        flip = message.get("flip", 0)
        if message.get("yours"):
            self.confirmed_us[flip] = now_us()
        elif message.get("solution"):
            self.solved_us.setdefault(flip, now_us())
        elif message.get("live") and flip > self._asked:
            self._asked, choice = flip, message["question"]["options"].index("The Danube")
            asyncio.get_running_loop().call_later(self._delay_s(flip), self._answer, flip, choice, now_us())

    def _answer(self, flip: int, choice: int, shown_us: int) -> None:
        self.sent_us[flip] = now_us()
        self.phone.say("answer", flip=flip, choice=choice, reaction_us=self.sent_us[flip] - shown_us)


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(120):
        while not condition():  # noqa: ASYNC110 - it spans hundreds of phones
            await asyncio.sleep(0.05)


@asynccontextmanager
async def quiz(
    url: str, questions: int, seat: Callable[[str], list[Player]]
) -> AsyncIterator[tuple[Phone, list[Player]]]:
    """A game that has started, and runs by itself."""
    room = await create_room(url, "trivia")
    rows = [
        f"{n}. {QUESTION};The Danube;The Rhine;The Volga;The Loire;{EXPLANATION}" for n in range(questions)
    ]
    async with httpx.AsyncClient(trust_env=False, timeout=60) as http:
        sheet = "\n".join(["Question;Answer;Wrong;Wrong;Wrong;Explanation", *rows])
        headers = {"Authorization": f"Bearer {room.host_token}"}
        pack = (await http.post(f"{url}/api/rooms/{room.code}/packs", content=sheet, headers=headers)).json()
    tv, players = Phone(url, room.code, {"role": "screen", "host_token": room.host_token}), seat(room.code)
    phones = [tv, *(player.phone for player in players)]
    running = [asyncio.create_task(phone.run()) for phone in phones]
    try:
        await until(lambda: all(phone.is_in.is_set() for phone in phones))
        await asyncio.sleep(SYNC_S)
        tv.say("use_pack", pack=pack["id"])
        tv.say("start")
        await until(lambda: all(phone.views["game"] for phone in phones))
        yield tv, players
    finally:
        for task in running:
            task.cancel()


async def hall(server: Running, size: int, questions: int) -> Json:
    def seat(code: str) -> list[Player]:
        def delay_s(flip: int) -> float:
            return THINKING_S + random.random() * ANSWERS_WITHIN_S

        return [Player(server.url, code, f"Guest {number}", delay_s) for number in range(size)]

    lost, solution_ms, sent_bytes = 0, [], []
    async with quiz(server.url, questions, seat) as (tv, players):
        before, heard = read(server.pid), [player.phone.heard_bytes for player in players]
        for flip in range(1, questions + 1):
            await until(lambda flip=flip: all(flip in each.solved_us for each in players))  # type: ignore[misc]
            await until(lambda: tv.views["game"]["solution"])
            lost += size - len(tv.views["game"]["marks"])
            last_us = max(each.sent_us.get(flip, 0) for each in players)
            solution_ms.append((max(each.solved_us[flip] for each in players) - last_us) / 1000)
            heard, earlier = [player.phone.heard_bytes for player in players], heard
            sent_bytes.append(max(now - then for now, then in zip(heard, earlier, strict=True)))
        after = read(server.pid)
    confirm_ms = [
        (us - each.sent_us[flip]) / 1000 for each in players for flip, us in each.confirmed_us.items()
    ]
    return {
        "answers": size * questions,
        "lost": lost,
        "confirmed": len(confirm_ms),
        "confirmation_ms_median": round(median(confirm_ms)),
        "confirmation_ms_most": round(max(confirm_ms)),
        "solution_on_every_phone_ms_median": round(median(solution_ms)),
        "solution_on_every_phone_ms_most": round(max(solution_ms)),
        "most_bytes_to_a_phone": max(sent_bytes),
        "server_cores": round((after.cpu_s - before.cpu_s) / (after.at_s - before.at_s), 2),
        "errors": Counter(code for player in players for code in player.phone.errors),
    }


async def links(server: Running, questions: int) -> Json:
    delays_s = [random.uniform(1, 4) for _ in range(questions + 1)]
    async with AsyncExitStack() as stack:
        address = ("127.0.0.1", int(server.url.rpartition(":")[2]))
        ports = {
            link.name: (await stack.enter_async_context(delaying_proxy(address, link, link.name)))[1]
            for link in (WIRED, FAR)
        }

        def seat(code: str) -> list[Player]:
            return [
                Player(f"http://127.0.0.1:{ports[name]}", code, name, delays_s.__getitem__) for name in ports
            ]

        tv, players = await stack.enter_async_context(quiz(server.url, questions, seat))
        for flip in range(1, questions + 1):
            await until(lambda flip=flip: flip in players[1].solved_us)  # type: ignore[misc]
            scores = tv.views["game"]["scores"]
            tv.say("advance", number=flip, step="solution")
    wired, far = (scores[player.phone.id] for player in players)
    return {"wired": wired, "far": far, "apart_percent": round(100 * abs(wired - far) / wired, 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hall", type=int, default=500, help="phones in one room")
    parser.add_argument("--questions", type=int, default=8)
    options = parser.parse_args()
    raise_file_limit()
    with tempfile.TemporaryDirectory() as folder:
        port = free_port()
        serve = [sys.executable, "-m", "buzzroom.cli", "serve", "--host", "127.0.0.1", "--data", folder]
        with listening([*on_server_core(), *serve, "--port", str(port)], port) as server:
            pin_generator()
            print(json.dumps({"hall": run_crowd(hall(server, options.hall, options.questions))}), flush=True)
            print(json.dumps({"links": run_crowd(links(server, options.questions))}))


if __name__ == "__main__":
    main()
