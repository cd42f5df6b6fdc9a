"""What a healthy room waits while one other address does its worst. The README here gives the method."""

import argparse
import asyncio
import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.neighbours_rig.rows import ROWS, ROWS_APART, WHOLE_ROWS
from benchmarks.neighbours_rig.visitor import KEY, Guest, Json, Visitor
from benchmarks.rig import on_server_core, pin_generator, read
from buzzroom.client import CaperView, contestants
from buzzroom.client.local_server import Running, free_port, listening
from buzzroom.process import event_loop
from buzzroom.process.file_limit import raise_file_limit

ALL_ROWS = {"nothing": None, **ROWS, **WHOLE_ROWS, **ROWS_APART}
MOVE_GAP_S = 0.03
NEW_ROOM_GAP_S = 0.5
THOUSAND = {"MAX_SPECTATORS": "1000"}


@contextmanager
def nodes_on(store: str, settings: dict[str, str]) -> Iterator[list[Running]]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        settings = settings | {"OPERATOR_KEY": KEY, "HOST": "127.0.0.1", "DATA": folder}
        if store == "redis":
            port = free_port()
            command = [
                "redis-server",
                "--bind",
                "127.0.0.1",
                "--port",
                str(port),
                "--dir",
                folder,
                "--save",
                "",
            ]
            stack.enter_context(listening([*on_server_core(), *command], port))
            settings["REDIS"] = f"redis://127.0.0.1:{port}"
        env, nodes = {f"BUZZROOM_{name}": value for name, value in settings.items()}, []
        for _ in range(2 if store == "redis" else 1):
            port = free_port()
            serve = [*on_server_core(), sys.executable, "-m", "buzzroom.cli", "serve", "--port", str(port)]
            nodes.append(stack.enter_context(listening(serve, port, env)))
        yield nodes


def misbehave(row: str, ports: list[int], seconds: float, pipe: Connection) -> None:
    """A process of its own, which gives way to the healthy room's on the core that they share."""

    async def run() -> None:
        visitor, prepare = Visitor("127.0.0.2", ports), ALL_ROWS[row]
        load = await prepare(visitor, Visitor("127.0.0.3", ports, has_key=True)) if prepare else None
        visitor.answers.clear()
        pipe.send("ready")
        await asyncio.to_thread(pipe.recv)
        with suppress(TimeoutError):
            async with asyncio.timeout(None if row in WHOLE_ROWS else seconds):
                await (load() if load else asyncio.Event().wait())
        pipe.send(dict(visitor.answers))
        # Thousands of open sockets have nothing to say in parting.
        os._exit(0)

    os.nice(19)
    event_loop.run(run())


async def play(seats: dict[str, Guest], waits_ms: list[float]) -> None:
    """Times each move of real Caper, from sending it until every seat has the view that follows."""
    host = next(iter(seats.values()))
    while True:
        view = host["game"]
        racers = contestants(CaperView.model_validate(view)) if view and not view["winners"] else {}
        began_s = time.perf_counter()
        if not view or view["winners"]:
            await host.say("start")
        elif racers:
            racer, closing = min(racers), host["closing"]
            await seats[racer].say("tap", flip=view["flip"], action=racers[racer])
            for guest in (guest for seat, guest in seats.items() if seat != racer):
                await guest.until("closing", lambda new, old=closing: new != old)  # type: ignore[misc]
                await guest.say("pass", flip=view["flip"])
        elif view["turn"]:
            await seats[view["turn"]].say("flip", flip=view["flip"])
        for guest in seats.values():
            await guest.until("game", lambda new, old=view: new["seq"] > old.get("seq", 0))  # type: ignore[misc]
        waits_ms.append(1000 * (time.perf_counter() - began_s))
        await asyncio.sleep(MOVE_GAP_S)


async def make_rooms(ports: list[int], made: list[bool]) -> None:
    for number in count():
        visitor = Visitor(f"127.0.1.{number % 250 + 1}", [ports[number % len(ports)]])
        made.append((await visitor.fetch("POST", "/api/rooms", body=b'{"game":"caper"}'))[0] == 201)
        await asyncio.sleep(NEW_ROOM_GAP_S)


async def watch_memory(nodes: list[Running], readings_kib: list[float]) -> None:
    while True:
        readings_kib.append(sum(read(node.pid).rss_kib for node in nodes))
        await asyncio.sleep(0.2)


async def measure(nodes: list[Running], pipe: Connection) -> Json:
    ports, before_kib = [node.port for node in nodes], sum(read(node.pid).rss_kib for node in nodes)
    await asyncio.to_thread(pipe.recv)
    # The operator's preparations may have left the node overloaded.
    await asyncio.sleep(2)
    healthy = Visitor("127.0.0.4", ports)
    room = await healthy.new_room("caper", pace="instant")
    guests = [await healthy.join(room, is_host=not place) for place in range(3)]
    waits_ms: list[float] = []
    made: list[bool] = []
    readings_kib: list[float] = []
    seats = {guest["welcome"]["you"]: guest for guest in guests}
    began = [read(node.pid) for node in nodes]
    async with asyncio.TaskGroup() as tasks:
        jobs = (play(seats, waits_ms), make_rooms(ports, made), watch_memory(nodes, readings_kib))
        running = [tasks.create_task(job) for job in jobs]
        pipe.send("go")
        answers = await asyncio.to_thread(pipe.recv)
        for job in running:
            job.cancel()
    ended = [read(node.pid) for node in nodes]
    waits_ms.sort()
    return {
        "moves": len(waits_ms),
        "median_ms": round(waits_ms[len(waits_ms) // 2], 1),
        "p99_ms": round(waits_ms[int(0.99 * (len(waits_ms) - 1))], 1),
        "worst_ms": round(waits_ms[-1], 1),
        "voids": healthy.answers["void"] // len(guests),
        "rooms_made": f"{sum(made)}/{len(made)}",
        "grew_mib": round((max(readings_kib) - before_kib) / 1024),
        "cpu": round(
            sum((b.cpu_s - a.cpu_s) / (b.at_s - a.at_s) for a, b in zip(began, ended, strict=True)), 2
        ),
        "visitor_got": answers,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"Default: all of {', '.join(ALL_ROWS)}")
    parser.add_argument("--store", choices=["sqlite", "redis"], help="Default: both")
    parser.add_argument("--seconds", type=float, default=5, help="For each row")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ALL_ROWS):
        parser.error(f"There is no row {', '.join(unknown)}.")
    raise_file_limit()
    for store in [arguments.store] if arguments.store else ["sqlite", "redis"]:
        for row in arguments.rows or ALL_ROWS:
            with nodes_on(store, THOUSAND if row == "thousand-votes" else {}) as nodes:
                pin_generator()
                ours, theirs = multiprocessing.Pipe()
                job = (row, [node.port for node in nodes], arguments.seconds, theirs)
                visitor = multiprocessing.get_context("spawn").Process(
                    target=misbehave, args=job, daemon=True
                )
                visitor.start()
                theirs.close()
                figures = event_loop.run(measure(nodes, ours))
                visitor.join()
            print(json.dumps({"store": store, "row": row, **figures}), flush=True)


if __name__ == "__main__":
    main()
