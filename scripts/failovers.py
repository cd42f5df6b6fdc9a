"""Plays Caper on two nodes while it kills Redis primaries whose replicas lag or are cut off.

    scripts/python scripts/failovers.py sentinel --kills 50

Every game must end, and every view and verdict that any client saw must be in the game's journal.
"""

import argparse
import asyncio
import json
import random
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack
from typing import Any

import httpx
from failover_rig import EVERYONE, BehindSentinel, Group, InACluster, until
from faults import Balancer, Part, Room

from support.server import free_port

GROUPS: dict[str, type[Group]] = {"sentinel": BehindSentinel, "cluster": InACluster}
WAYS = ("with its replica lagging", "after cutting off its replica", "after cutting off everyone")
LAG_S = 0.1
NODES = 2


async def kill_a_primary(group: Group, way: str, luck: random.Random) -> None:
    primary, replica = await group.roles(luck.randrange(len(group.pairs)))
    primary.wire.lag_s = LAG_S
    await asyncio.sleep(luck.uniform(0.5, 1))
    if way != WAYS[0]:
        primary.wire.cut |= {"replica"} if way == WAYS[1] else set(EVERYONE)
        await asyncio.sleep(luck.uniform(0.2, 0.8))
    await primary.kill()
    primary.wire.lag_s = 0
    await group.bring_back(primary, replica)


async def until_all_is_well(nodes: list[Part], rooms: list[Room]) -> None:
    """A kill proves nothing unless rooms are playing, and is no fair test until there is a spare copy."""
    since = time.monotonic()

    async def is_well() -> bool:
        if not all(room.reveals and room.reveals[-1] > since for room in rooms):
            return False
        async with httpx.AsyncClient(trust_env=False, verify=False, timeout=None) as http:
            healths = [(await http.get(f"http://127.0.0.1:{node.port}/healthz")).text for node in nodes]
        return not any("spare copy" in health or "is down" in health for health in healths)

    await until(is_well)


async def main(options: argparse.Namespace) -> dict[str, Any]:
    luck, totals = random.Random(options.seed), Counter[str]()
    async with AsyncExitStack() as stack:
        group, nodes = GROUPS[options.group](stack, options.redis), []
        await group.start()
        for port in [free_port() for _ in range(NODES)]:
            serve = f"-P -m buzzroom.cli serve --testing --host 127.0.0.1 --port {port} --redis {group.url}"
            nodes.append(Part(port, options.python, *serve.split()))
            stack.push_async_callback(nodes[-1].end)
        await asyncio.gather(*(node.start() for node in nodes))
        balancer = await asyncio.start_server(Balancer(nodes).serve, "127.0.0.1", 0)
        stack.callback(balancer.close)
        url = f"http://127.0.0.1:{balancer.sockets[0].getsockname()[1]}"
        rooms = [Room(url, totals) for _ in range(options.rooms)]
        ready, done = asyncio.Barrier(len(rooms) + 1), asyncio.Event()
        async with asyncio.TaskGroup() as playing:
            for room in rooms:
                playing.create_task(room.run(ready, done))
            await ready.wait()
            for number in range(options.kills):
                await until_all_is_well(nodes, rooms)
                await kill_a_primary(group, way := WAYS[number % len(WAYS)], luck)
                print(f"{number + 1}: killed a primary {way}; {dict(totals)}", file=sys.stderr)
            done.set()
    return {"group": options.group, "kills": options.kills, "rooms": options.rooms, **totals}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("group", choices=GROUPS)
    for flag, default in (("--kills", 50), ("--rooms", 6), ("--seed", 1)):
        parser.add_argument(flag, type=int, default=default)
    parser.add_argument("--redis", default="redis-server", help="the program, such as valkey-server")
    parser.add_argument("--python", default=sys.executable, help="one that has another release of Buzzroom")
    report = asyncio.run(main(parser.parse_args()))
    print(json.dumps(report, indent=2))
    sys.exit(1 if report["disagreements"] else 0)
