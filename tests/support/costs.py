"""Counts what play costs a real server with default settings, on real sockets and in virtual time.

    scripts/python tests/support/costs.py            the figures that test_ratchet.py holds, as JSON
    scripts/python tests/support/costs.py --calls    a flip's calls, by function

It knows the server only by its protocol. Calls are seen by the profiler, stored bytes by SQLite's tracer, and
sent bytes by the phones. The test runs it as a process, so that no other test has warmed a cache for it.
"""

import asyncio
import gc
import json
import math
import os
import random
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import apsw
import pytest
from websockets.asyncio.client import ClientConnection, connect

TESTS = Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS))

from buzzroom.client import CaperView, contestants  # noqa: E402
from support.seeding import seeds_allowed  # noqa: E402
from support.sockets import new_room  # noqa: E402
from support.virtual_time import VirtualTime  # noqa: E402

THINK_S, REACTION_S, BUZZES_WITHIN_S = 0.5, 0.4, 0.5
# Newer Pythons run these without a call.
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>")
IS_PHONE = ContextVar("is_phone", default=False)


@cache
def origin(file):
    if file.startswith(str(TESTS)):
        return "tests"
    is_pythons = file.startswith((sysconfig.get_path("stdlib"), "<frozen")) and "-packages" not in file
    return "python" if is_pythons else "server"


class Meter:
    def __init__(self):
        self.calls, self.stored_bytes, self.sent_bytes = Counter(), 0, 0

    @contextmanager
    def counting_calls(self):
        self.calls = Counter()
        gc.disable()
        sys.setprofile(self._note_call)
        try:
            yield self.calls
        finally:
            sys.setprofile(None)
            gc.enable()

    def note_statement(self, cursor, statement, values):
        if not cursor.is_readonly:
            values = values.values() if isinstance(values, dict) else values or ()
            self.stored_bytes += sum(len(value) for value in values if isinstance(value, bytes | str))
        return True

    def _note_call(self, frame, event, _):
        """A call into Python's own library counts as one, since its insides differ between versions."""
        code = frame.f_code
        if event != "call" or IS_PHONE.get() or code.co_name in COMPREHENSIONS:
            return
        callee, caller = origin(code.co_filename), origin(frame.f_back.f_code.co_filename)
        if callee == "server" or (callee, caller) == ("python", "server"):
            self.calls[f"{'/'.join(Path(code.co_filename).parts[-2:])}: {code.co_qualname}"] += 1


class Phone:
    """It reads all the time and passes when asked to, so that the script need only make the moves."""

    def __init__(self, socket):
        self.socket, self.latest, self.tapped = socket, {}, None

    async def say(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def tap(self, flip, action, reaction_s):
        self.tapped = flip
        await self.say("tap", flip=flip, action=action, reaction_us=round(reaction_s * 1e6))

    async def read(self):
        async for frame in self.socket:
            message = json.loads(frame)
            assert message["type"] != "error", message
            self.latest[message["type"]] = message
            if message["type"] == "closing" and message["flip"] != self.tapped:
                await self.say("pass", flip=message["flip"])


async def settle():
    """Virtual time moves only once everybody has done all that they can."""
    await asyncio.sleep(0.1)


@asynccontextmanager
async def seated(url, meter, game, players, screen_hosts=False, brief=False):
    class Counted(ClientConnection):
        def data_received(self, data):
            meter.sent_bytes += len(data)
            super().data_received(data)

    room, phones = await new_room(url, game, seed=1), []
    joins = [{"role": "screen"}] * screen_hosts + [
        {"name": f"Guest {n}", "brief": brief} for n in range(players)
    ]
    joins[0]["host_token"] = room["host_token"]
    address = f"ws{url[4:]}/ws/{room['code']}"
    async with asyncio.TaskGroup() as readers, AsyncExitStack() as sockets:
        for join in joins:
            socket = connect(address, proxy=None, ping_interval=None, create_connection=Counted)
            phones.append(Phone(await sockets.enter_async_context(socket)))
            readers.create_task(phones[-1].read())
            await phones[-1].say("join", **join)
            await settle()
        await asyncio.sleep(3)
        await phones[0].say("start")
        await settle()
        yield phones


async def play_caper(phones):
    """A whole game at a party's pace, in which the first seat in each challenge wins it. Gives its flips."""
    seats = {phone.latest["welcome"]["you"]: phone for phone in phones}
    while not (view := phones[0].latest["game"])["winners"]:
        if challenge := contestants(CaperView.model_validate(view)):
            racer = next(seat for seat in seats if seat in challenge)
            await asyncio.sleep(REACTION_S)
            await seats[racer].tap(view["flip"], challenge[racer], REACTION_S)
        elif any(seat["deck"] for seat in view["seats"]):
            await asyncio.sleep(THINK_S)
            await seats[view["turn"]].say("flip", flip=view["flip"])
        while phones[0].latest["game"]["seq"] == view["seq"]:
            await settle()
    return view["flip"]


async def caper_game(url, meter):
    # The first game pays for what is imported or built on first use.
    async with seated(url, meter, "caper", 3) as phones:
        await play_caper(phones)
    async with seated(url, meter, "caper", 6) as phones:
        began_s, meter.stored_bytes, meter.sent_bytes = time.perf_counter(), 0, 0
        with meter.counting_calls() as calls:
            flips = await play_caper(phones)
        played_s, stored_bytes, sent_bytes = (
            time.perf_counter() - began_s,
            meter.stored_bytes,
            meter.sent_bytes,
        )
    return flips, played_s, calls, stored_bytes, sent_bytes


async def buzzer_question(url, meter, players):
    """The bytes that a big screen and the players are sent. All of them buzz, and the first is right."""
    async with seated(url, meter, "buzzer", players, screen_hosts=True, brief=True) as (host, *phones):
        meter.sent_bytes = 0
        await host.say("open")
        await asyncio.sleep(REACTION_S)
        for place, phone in enumerate(phones):
            reaction_s = REACTION_S + place * BUZZES_WITHIN_S / players
            await phone.tap(host.latest["game"]["flip"], "buzz", reaction_s)
            await asyncio.sleep(BUZZES_WITHIN_S / players)
        await asyncio.sleep(1)
        await host.say("rule", right=True)
        await asyncio.sleep(1)
        view = host.latest["game"]
        assert (len(view["order"]), sum(view["scores"].values())) == (players, 1)
        return meter.sent_bytes


async def idle_calls(url, meter, seconds):
    with meter.counting_calls() as calls:
        await asyncio.sleep(seconds)
    return calls


def run_at_once(executor, function, *arguments, **named):
    """On a thread, the work would end at a moment of virtual time that differs from run to run."""
    future = Future()
    try:
        future.set_result(function(*arguments, **named))
    except Exception as error:
        future.set_exception(error)
    return future


def hash_by_age():
    """A set of the server's objects is otherwise ordered by their addresses, which differ between runs."""
    ages = {}

    def age(thing):
        # Keeping the thing keeps its id from being used again.
        return ages.setdefault(id(thing), (len(ages), thing))[0]

    for name, module in list(sys.modules.items()):
        if name.startswith("buzzroom.server"):
            for kind in vars(module).values():
                if isinstance(kind, type) and kind.__module__ == name and kind.__hash__ is object.__hash__:
                    kind.__hash__ = age


def on_a_new_server(script, *arguments):
    meter = Meter()

    async def as_phones(url):
        IS_PHONE.set(True)
        async with asyncio.timeout(3600):
            return await script(url, meter, *arguments)

    with tempfile.TemporaryDirectory() as data, pytest.MonkeyPatch.context() as patch, seeds_allowed():
        patch.setattr(ThreadPoolExecutor, "submit", run_at_once)
        patch.setattr(random, "_urandom", random.Random(1).randbytes)
        patch.setattr(time, "time", lambda: 1_800_000_000 + time.perf_counter())
        apsw.connection_hooks[:] = [lambda db: setattr(db, "exec_trace", meter.note_statement)]
        virtual_time = VirtualTime(patch, Path(data), testing=False, turn_ns=0, settle_s=0)
        return virtual_time.run(as_phones(virtual_time.url))


def main():
    hash_by_age()
    flips, played_s, calls, stored_bytes, sent_bytes = on_a_new_server(caper_game)
    # What a server with no room does in as long is not the flips' doing.
    calls -= on_a_new_server(idle_calls, played_s)
    if "--calls" in sys.argv:
        for function, count in [(f"in all, over {flips} flips", calls.total()), *calls.most_common()]:
            print(f"{count / flips:8.2f}  {function}")
        return
    figures = {
        "calls for a flip": calls.total() / flips,
        "bytes stored for a flip": stored_bytes / flips,
        "bytes sent for a flip": sent_bytes / flips,
        "bytes sent for a question to 10": on_a_new_server(buzzer_question, 10),
        "bytes sent for a question to 100": on_a_new_server(buzzer_question, 100),
    }
    print(json.dumps({name: math.ceil(figure) for name, figure in figures.items()}, indent=4))


if __name__ == "__main__":
    if os.environ.get("PYTHONHASHSEED") != "0":
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | {"PYTHONHASHSEED": "0"})
    main()
