"""Records a replay of each game, and a room in mid-game in each store, for later releases to keep opening.

    scripts/python scripts/record_fixtures.py tests/fixtures/format-N

Run it when a stored format changes. Never record over a folder that has been released.
"""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import httpx
from redis import Redis

from buzzroom import client
from buzzroom.client.local_server import free_port, listening, local_server
from buzzroom.engine import Chance
from buzzroom.engine.games.showdown import bot
from buzzroom.server.decks import builtin_deck, export_deck

MID_GAME = {"caper": 14, "showdown": 18}


async def play(seat: client.Client, views: int = -1) -> None:
    """Plays until the game ends, or for this many views."""
    chance, done = Chance(seat.id), set()
    async for view in seat:
        if not isinstance(view, client.GameView):
            continue
        views -= 1
        if view.winners or not views:
            return
        if isinstance(view, client.CaperView):
            if action := client.contestants(view).get(seat.id):
                await seat.tap(action, flip=view.flip)
            elif view.turn == seat.id:
                await seat.send(client.Flip(flip=view.flip))
        elif isinstance(view, client.ShowdownView):
            plan = bot.plan(view, seat.id, chance)
            if plan and view.wait not in done:
                done.add(view.wait)
                await seat.send(plan.move)


async def record_room(url: str, game: str) -> dict[str, Any]:
    """One whole game on an uploaded deck, and then part of a second."""
    room = await client.create_room(url, game, {"pace": "instant", "seed": 1})
    seats = [
        await client.connect(url, room.code, name=name, host_token=None if place else room.host_token)
        for place, name in enumerate(("Otter", "Käfer", "<b>Newt"))
    ]
    headers, deck = {"Authorization": f"Bearer {room.host_token}"}, builtin_deck()
    small = deck.model_copy(update={kind: cards[:20] for kind, cards in deck})
    async with httpx.AsyncClient(
        base_url=f"{url}/api/rooms/{room.code}", headers=headers, trust_env=False
    ) as http:
        upload = (await http.post("/decks", content=export_deck(small, "csv"))).json()
        await seats[0].send(client.UseDeck(deck=upload["id"]))
        for views in (-1, MID_GAME[game]):
            await seats[0].send(client.Start())
            await asyncio.gather(*(play(seat, views) for seat in seats))
        await asyncio.sleep(0.5)
        replay = (await http.get("/replays/1")).raise_for_status().text
    known = [{"id": s.id, "token": s.token, "view": s.game and s.game.model_dump(mode="json")} for s in seats]
    for seat in seats:
        await seat.close()
    await asyncio.sleep(0.5)
    return {"game": game, "code": room.code, "seats": known, "deck": upload["deck"], "replay": replay}


def record_rooms(url: str, folder: Path, store: str) -> None:
    rooms = [asyncio.run(record_room(url, game)) for game in MID_GAME]
    for room in rooms:
        (folder / f"{room['game']}-replay.json").write_text(room.pop("replay"), encoding="utf-8")
    (folder / f"{store}-guests.json").write_text(json.dumps(rooms, indent=1) + "\n")


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    scratch = folder / "scratch"
    with local_server("--data", str(scratch)) as server:
        record_rooms(server.url, folder, "sqlite")
    with closing(sqlite3.connect(scratch / "rooms.sqlite3")) as db:
        db.execute("VACUUM INTO ?", (str(folder / "rooms.sqlite3"),))
    for file in scratch.iterdir():
        file.unlink()
    scratch.rmdir()

    port = free_port()
    with listening(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], port):
        with local_server("--redis", f"redis://127.0.0.1:{port}") as server:
            record_rooms(server.url, folder, "redis")
        redis: Any = Redis(host="127.0.0.1", port=port, decode_responses=True)
        keys = {
            key: redis.hgetall(key) if redis.type(key) == "hash" else redis.lrange(key, 0, -1)
            for key in sorted(redis.keys("buzzroom:{[A-Z]*"))
        }
    (folder / "redis-keys.json").write_text(json.dumps(keys, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
