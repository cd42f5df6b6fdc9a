"""Plays Caper on a cluster of its own while it kills, freezes and restarts the parts at random.

    scripts/python scripts/faults.py --faults 100

Every game must end, and every view and verdict that any client saw must be in the game's journal.
"""

import argparse
import asyncio
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, suppress
from itertools import pairwise
from statistics import median
from typing import Any

import httpx
from redis import RedisError
from redis.asyncio import Redis

from buzzroom import client
from buzzroom.client.local_server import free_port

FAULTS = ("kill a node", "stop a node", "freeze a node", "kill Redis", "cut Redis's connections")
NODES = 3
SEATS = 4
THINK_S = 0.12
STUCK_S = 60
SEEN_FIELDS = {"seq", "flip", "turn", "seats", "winners"}


class Part:
    """A process that keeps its port when it is started again."""

    def __init__(self, port: int, *command: str) -> None:
        self.port, self._command = port, command

    async def start(self) -> None:
        self.process = await asyncio.create_subprocess_exec(
            *self._command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        async with asyncio.timeout(STUCK_S):
            while True:
                with suppress(OSError, RedisError, httpx.TransportError):
                    if await self._is_ready():
                        return
                await asyncio.sleep(0.1)

    async def end(self, how: signal.Signals = signal.SIGKILL) -> None:
        with suppress(ProcessLookupError):
            self.process.send_signal(how)
        await self.process.wait()

    async def _is_ready(self) -> bool:
        if self._command[0] == "redis-server":
            async with Redis(host="127.0.0.1", port=self.port) as redis:
                return bool(await redis.execute_command("PING"))  # type: ignore[no-untyped-call]
        async with httpx.AsyncClient(trust_env=False, verify=False) as http:
            return (await http.get(f"http://127.0.0.1:{self.port}/healthz")).is_success


class Balancer:
    """Plain round robin over the nodes that take a connection."""

    def __init__(self, nodes: list[Part]) -> None:
        self._ports = [node.port for node in nodes]

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        for _ in self._ports:
            self._ports = [*self._ports[1:], self._ports[0]]
            with suppress(OSError):
                node_reader, node_writer = await asyncio.open_connection("127.0.0.1", self._ports[0])
                await asyncio.gather(_pipe(reader, node_writer), _pipe(node_reader, writer))
                break
        writer.close()


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


class Room:
    """Plays one game after another, and holds each against its journal."""

    def __init__(self, url: str, totals: Counter[str]) -> None:
        self._url, self._totals = url, totals
        self.reveals: list[float] = []
        """When each new card first showed to anyone."""
        self._shown = 0

    async def run(self, ready: asyncio.Barrier, done: asyncio.Event) -> None:
        room = await client.create_room(self._url, "caper", {"pace": "instant"})
        async with AsyncExitStack() as stack:
            seats = [
                await stack.enter_async_context(
                    client.connect(self._url, room.code, host_token=None if seat else room.host_token)
                )
                for seat in range(SEATS)
            ]
            await ready.wait()
            number = after = 0
            while not done.is_set():
                number, self._shown = number + 1, 0
                seen = await asyncio.gather(*(self._play(seat, after) for seat in seats))
                after = seen[0][-1]["seq"]
                self._compare(seen, await self._journal(room, number))

    async def _play(self, seat: client.Client, after_seq: int) -> list[dict[str, Any]]:
        """Plays to the end of the game that follows this `seq`, and returns what the seat saw of it."""
        seen: list[dict[str, Any]] = []
        moved_on = time.monotonic()
        while time.monotonic() - moved_on < STUCK_S:
            try:
                event = await asyncio.wait_for(anext(seat), THINK_S)
            except TimeoutError:
                await _act(seat, has_begun=bool(seen))
                continue
            if isinstance(event, client.Verdict):
                seen.append(event.model_dump(mode="json", include={"flip", "outcome", "by", "taps"}))
            elif isinstance(event, client.CaperView) and event.seq > after_seq:
                seen.append(event.model_dump(mode="json", include=SEEN_FIELDS))
                moved_on = time.monotonic()
                if event.flip > self._shown:
                    self._shown = event.flip
                    self.reveals.append(moved_on)
                if event.winners:
                    return seen
        raise TimeoutError(f"Room {seat.room.code} stood still for {STUCK_S} s.")

    async def _journal(self, room: client.NewRoom, number: int) -> list[dict[str, Any]]:
        url, headers = (
            f"{self._url}/api/rooms/{room.code}/replays/{number}",
            {"Authorization": f"Bearer {room.host_token}"},
        )
        async with asyncio.timeout(STUCK_S):
            while True:
                with suppress(httpx.HTTPError):
                    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=1) as http:
                        replay = (await http.get(url, headers=headers)).raise_for_status().json()
                    return [entry["message"] for entry in replay["entries"]]
                await asyncio.sleep(0.1)

    def _compare(self, seen: list[list[dict[str, Any]]], journal: list[dict[str, Any]]) -> None:
        views = [message for message in journal if message["type"] == "game"]
        by_seq = {view["seq"]: [view] for view in views}
        verdicts = [message for message in journal if message["type"] == "verdict"]
        self._totals.update(games=1, disagreements=len(views) - len(by_seq))
        for messages in seen:
            order = [message["seq"] for message in messages if "seq" in message]
            self._totals["disagreements"] += order != sorted(order)
            for message in messages:
                recorded = by_seq.get(message["seq"], []) if "seq" in message else verdicts
                agrees = any(all(entry[field] == message[field] for field in message) for entry in recorded)
                self._totals.update(messages_compared=1, disagreements=not agrees)


async def _act(seat: client.Client, has_begun: bool) -> None:
    view = seat.game
    if not seat.connected:
        return
    if seat.room.phase != "playing":
        # A seat that was away for the last view must see it before the next game replaces it.
        if (
            not has_begun
            and seat.room.host == seat.id
            and all(player.connected for player in seat.room.players)
        ):
            await seat.send(client.Start())
    elif isinstance(view, client.CaperView):
        if action := client.contestants(view).get(seat.id):
            await seat.tap(action)
        elif view.turn == seat.id:
            await seat.send(client.Flip(flip=view.flip))


async def strike(fault: str, node: Part, store: Part, luck: random.Random) -> None:
    if fault == "freeze a node":
        node.process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(luck.uniform(0.5, 4))
        node.process.send_signal(signal.SIGCONT)
    elif fault == "cut Redis's connections":
        async with Redis(host="127.0.0.1", port=store.port) as redis:
            await redis.client_kill_filter(_type=luck.choice(["normal", "pubsub"]))
    else:
        part = store if fault == "kill Redis" else node
        await part.end(signal.SIGTERM if fault == "stop a node" else signal.SIGKILL)
        await part.start()


def longest_gap_s(rooms: list[Room], since: float) -> float:
    """The longest that any room went without a new card, from a fault until it played again."""
    gaps = []
    for room in rooms:
        times = [since, *(shown for shown in room.reveals if shown > since)]
        gaps += [later - earlier for earlier, later in pairwise(times)]
    return max(gaps)


async def main(faults: int, room_count: int, seed: int) -> dict[str, Any]:
    luck, totals, gaps = random.Random(seed), Counter[str](), defaultdict(list)
    async with AsyncExitStack() as stack:
        folder, port = stack.enter_context(tempfile.TemporaryDirectory()), free_port()
        redis = f"--bind 127.0.0.1 --port {port} --appendonly yes --appendfsync always --dir".split()
        store, nodes = Part(port, "redis-server", *redis, folder), []
        for node_port in [free_port() for _ in range(NODES)]:
            serve = f"serve --testing --host 127.0.0.1 --port {node_port} --redis redis://127.0.0.1:{port}"
            nodes.append(Part(node_port, sys.executable, "-m", "buzzroom.cli", *serve.split()))
        for part in (store, *nodes):
            stack.push_async_callback(part.end)
            await part.start()
        balancer = await asyncio.start_server(Balancer(nodes).serve, "127.0.0.1", 0)
        stack.callback(balancer.close)
        rooms = [
            Room(f"http://127.0.0.1:{balancer.sockets[0].getsockname()[1]}", totals)
            for _ in range(room_count)
        ]
        ready, done = asyncio.Barrier(room_count + 1), asyncio.Event()
        async with asyncio.TaskGroup() as playing:
            for room in rooms:
                playing.create_task(room.run(ready, done))
            await ready.wait()
            for number in range(1, faults + 1):
                await asyncio.sleep(0.5)
                fault, began = luck.choice(FAULTS), time.monotonic()
                await strike(fault, luck.choice(nodes), store, luck)
                mended = time.monotonic() + 0.5
                while not all(room.reveals and room.reveals[-1] > mended for room in rooms):  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                gaps[fault].append(round(longest_gap_s(rooms, began), 2))
                print(f"{number}: {fault}; longest wait for a card {gaps[fault][-1]} s", file=sys.stderr)
            done.set()
    waits = {
        fault: {"times": len(s), "median_s": round(median(s), 2), "max_s": max(s)}
        for fault, s in gaps.items()
    }
    return {"faults": faults, "rooms": room_count, **totals, "longest_wait_for_a_card": waits}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for flag, default in (("--faults", 100), ("--rooms", 20), ("--seed", 1)):
        parser.add_argument(flag, type=int, default=default)
    arguments = parser.parse_args()
    report = asyncio.run(main(arguments.faults, arguments.rooms, arguments.seed))
    print(json.dumps(report, indent=2))
    sys.exit(1 if report["disagreements"] else 0)
