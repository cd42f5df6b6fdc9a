"""Records rooms at each stage of an evening, as a release stores them, for later releases to keep opening.

    cd tests && ../scripts/python -m support.record_evenings fixtures/evenings-N [the release's Python]

It speaks only the public protocol, so it can drive any release. Never record over a released folder.
"""

import asyncio
import gzip
import hashlib
import json
import sqlite3
import sys
from contextlib import AsyncExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from redis import Redis

from buzzroom.client.local_server import free_port, listening
from support.sockets import Phone, bearer, new_room, play_all, replay_of, request


def digest(replay):
    return hashlib.sha256(json.dumps(replay["entries"], sort_keys=True).encode()).hexdigest()


async def reaches(phone, phase):
    if phone.room["phase"] != phase:
        await phone.hear("room", lambda room: room["phase"] == phase)


async def play_next(phones):
    """Has the first phone start a game, which whoever is seated plays to its end."""
    await phones[0].say("start")
    for phone in phones:
        await phone.hear("game", lambda view: not view["winners"])
    await play_all(phones)
    for phone in phones:
        await reaches(phone, "over")


async def ask(host, hand):
    await host.say("open")
    flip = (await host.hear("game", lambda view: view["live"]))["flip"]
    await hand.hear("game", lambda view: view["live"] and view["flip"] == flip)
    await hand.say("tap", flip=flip, action="buzz")
    await host.hear("game", lambda view: view["answering"])


async def in_the_lobby(phones):
    await play_next(phones)
    await phones[0].say("end_game")
    await reaches(phones[0], "lobby")


async def on_the_results(phones):
    await play_next(phones)
    await play_next(phones)


async def in_mid_cup(phones):
    await play_next(phones)


async def in_mid_quiz(phones):
    host, *hands = phones
    for is_whole in (True, False):
        await host.say("start")
        await host.hear("game", lambda view: not view["winners"])
        for hand in hands[: 2 if is_whole else 1]:
            await ask(host, hand)
            await host.say("rule", right=True)
            await host.hear("game", lambda view: view["scores"].get(hand.id))  # noqa: B023
        if is_whole:
            await host.say("set_score", id=hands[1].id, points=5)
            await host.say("finish")
            await reaches(host, "over")


SCENES = {
    "in the lobby": (in_the_lobby, "caper", 3, {}),
    "on Caper's results": (on_the_results, "caper", 3, {}),
    "on Showdown's results": (on_the_results, "showdown", 3, {"max_rounds": 2}),
    "in mid-cup": (in_mid_cup, "caper", 8, {"seating": "cup"}),
    "in mid-quiz": (in_mid_quiz, "buzzer", 4, {}),
}


async def record(url, scene):
    act, game, size, settings = SCENES[scene]
    room = await new_room(url, game, pace="instant", seed=1, **settings)
    async with AsyncExitStack() as stack:
        phones = [await stack.enter_async_context(Phone(url, room["code"])) for _ in range(size)]
        for place, phone in enumerate(phones):
            await phone.join(name=f"Guest {place}", host_token=None if place else room["host_token"])
        await act(phones)
        host = phones[0]
        replays = [(await replay_of(url, host)).json()]
        second = await request("GET", f"{url}/api/rooms/{host.code}/replays/2", headers=bearer(host))
        replays += [second.json()] if second.is_success else []
        ends = [[e["message"] for e in each["entries"] if e["message"]["type"] == "game"] for each in replays]
        return {
            "scene": scene,
            "code": host.code,
            "tokens": {phone.id: phone.token for phone in phones},
            "room": host.room,
            "game": host.game,
            "replays": [digest(replay) for replay in replays],
            "winners": [views[-1]["winners"] for views in ends],
        }, replays[0]


async def record_all(url, folder):
    games = (await request("GET", f"{url}/api/server")).text
    rooms = []
    # The first release had neither Buzzer nor cups.
    for scene in list(SCENES)[: None if '"buzzer"' in games else 3]:
        room, replay = await record(url, scene)
        rooms.append(room)
        if scene == "in mid-quiz":
            (folder / "buzzer-replay.json").write_text(json.dumps(replay, separators=(",", ":")))
    await asyncio.sleep(1)
    return rooms


def main(folder, python=sys.executable):
    def served(*options):
        port = free_port()
        command = [python, "-m", "buzzroom.cli", "serve", "--host", "127.0.0.1", "--port", str(port)]
        with listening([*command, "--testing", *options], port):
            return asyncio.run(record_all(f"http://127.0.0.1:{port}", folder))

    def write(name, data):
        (folder / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))

    folder = Path(folder)
    folder.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        write("sqlite-guests.json", json.dumps(served("--data", scratch)).encode())
        with closing(sqlite3.connect(f"{scratch}/rooms.sqlite3")) as db:
            db.execute("VACUUM INTO ?", (f"{scratch}/copy",))
        write("rooms.sqlite3", Path(scratch, "copy").read_bytes())

    port = free_port()
    with listening(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port):
        write("redis-guests.json", json.dumps(served("--redis", f"redis://127.0.0.1:{port}")).encode())
        redis = Redis(host="127.0.0.1", port=port, decode_responses=True)
        keys = {
            key: redis.hgetall(key) if redis.type(key) == "hash" else redis.lrange(key, 0, -1)
            for key in sorted(redis.keys("buzzroom:{[A-Z]*"))
        }
    write("redis-keys.json", json.dumps(keys).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
