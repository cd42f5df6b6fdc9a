"""python-socketio on uvicorn: a room for each table, and an emit to it. The work is that of table.js."""

import sys
from typing import Any

import socketio  # type: ignore[import-not-found]
import uvicorn

SEATS = 6
KINDS = ("grab", "guard")
COLOURS = ("ruby", "amber", "emerald", "sapphire", "amethyst")

server = socketio.AsyncServer(async_mode="asgi")
tables: dict[str, dict[str, Any]] = {}
places: dict[str, tuple[str, int]] = {}


def new_table() -> dict[str, Any]:
    return {
        "type": "game",
        "game": "caper",
        "seq": 0,
        "flip": 0,
        "turn": "p1",
        "live": True,
        "flipped": "p1",
        "redealt": False,
        "rest_ms": 0,
        "idle_flip_ms": 8000,
        "pause_us": 0,
        "winners": [],
        "hint": [],
        "seats": [{"id": f"p{place + 1}", "deck": 7, "pile": 0, "top": None} for place in range(SEATS)],
    }


async def connect(sid: str, environ: object, auth: dict[str, Any]) -> None:
    places[sid] = auth["room"], auth["place"]
    tables.setdefault(auth["room"], new_table())
    await server.enter_room(sid, auth["room"])


async def flip(sid: str, message: dict[str, Any]) -> None:
    room, place = places[sid]
    table = tables[room]
    seat = table["seats"][place]
    if message["flip"] != table["flip"] or seat["id"] != table["turn"]:
        return
    if seat["deck"] == 0:
        seat["deck"], seat["pile"] = seat["pile"], 0
    number = table["seq"] = table["flip"] = table["flip"] + 1
    seat["deck"] -= 1
    seat["pile"] += 1
    seat["top"] = {"kind": KINDS[number % 2], "colour": COLOURS[number % 5]}
    table["flipped"], table["turn"] = seat["id"], table["seats"][(place + 1) % SEATS]["id"]
    table["pause_us"] = 60_000 + number * 7919 % 200_000
    await server.emit("game", table, room=room)


server.on("connect", connect)
server.on("flip", flip)
# Compression is off, as it is in every other server here.
uvicorn.run(
    socketio.ASGIApp(server),
    host="127.0.0.1",
    port=int(sys.argv[1]),
    log_level="warning",
    ws_per_message_deflate=False,
)
