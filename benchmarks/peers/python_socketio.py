"""python-socketio on uvicorn. The work is that of caper.js and heartbeat.js, with Buzzroom's own rulebook."""

import asyncio
import random
import secrets
import sys
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

import socketio  # type: ignore[import-not-found]
import uvicorn

from buzzroom.engine.chance import Chance
from buzzroom.engine.games.caper.cards import FACES
from buzzroom.engine.games.caper.table import Table, challenge, foul_in

Json = dict[str, Any]

PLAYERS = [f"p{place}" for place in range(1, 7)]
REVEAL_GAP_S, IDLE_S, PASSES_WITHIN_S, PHOTO_S = 0.9, 8, 0.4, 1
REST_S = {"won": 2, "foul": 3.5, "void": 2}
FALSE_START_US, ALLOWANCE_US = 100_000, 150_000
CHECK_S, ASK_AFTER, DROP_AFTER = 0.5, 12, 19
CARDS = {letter: face._asdict() for letter, face in FACES.items()}

server = socketio.AsyncServer(async_mode="asgi", ping_interval=30, async_handlers=False)


@dataclass
class Race:
    shown_s: float
    taps: list[Json] = field(default_factory=list)
    answered: set[str] = field(default_factory=set)
    decided_s: float | None = None

    @property
    def finish(self) -> Json:
        scores = [tap["score_us"] for tap in self.taps]
        return {"taps": self.taps, "margin_us": scores[1] - scores[0] if len(scores) > 1 else None}


class Caper:
    def __init__(self, room: str) -> None:
        self.room, self.chance, self.seated = room, Chance(secrets.token_hex()), 0
        self.table = Table.deal(PLAYERS, "p1", self.chance)
        self.view: Json = {"type": "game", "game": "caper", "seq": 0, "hint": []}
        self.race: Race | None = None
        self.timer: asyncio.TimerHandle | None = None
        self.is_over, self.is_due, self.earliest_s = True, False, 0.0

    async def take(self, sid: str, player: str, message: Json) -> None:
        kind = message["type"]
        if kind == "start" and player == "p1" and self.is_over:
            self.table, self.race, self.is_over = Table.deal(PLAYERS, "p1", self.chance), None, False
            self.view |= {"flip": 0, "winners": [], "flipped": None, "redealt": False, "pause_us": 0}
            await self.settle(False, REVEAL_GAP_S)
        elif self.is_over or message.get("flip") != self.view["flip"]:
            return
        elif kind == "flip" and player == self.table.flipper.id and not self.is_due:
            self.schedule(random.uniform(0.06, 0.26))
        elif kind == "tap" and self.race:
            await self.tap(self.race, sid, player, message)
        elif kind == "pass" and self.race:
            await self.answer(self.race, player)

    def schedule(self, pause_s: float) -> None:
        self.is_due, wait_s = True, max(self.earliest_s - time.perf_counter(), 0) + pause_s
        self.wait(wait_s, lambda: self.reveal(wait_s))

    async def reveal(self, pause_s: float) -> None:
        if self.table.exhausted:
            self.table.redeal(self.chance)
            self.view["redealt"], self.race = True, None
            return await self.settle(False, REST_S["void"])
        self.view |= {"flipped": self.table.flipper.id, "pause_us": round(pause_s * 1e6), "redealt": False}
        self.view["flip"] += 1
        self.view.pop("last_verdict", None)
        self.table.flip()
        self.race = Race(time.perf_counter())
        return await self.settle(True, REVEAL_GAP_S)

    async def tap(self, race: Race, sid: str, player: str, message: Json) -> None:
        now_s, flip = time.perf_counter(), self.view["flip"]
        if any(tap["id"] == player for tap in race.taps) or now_s > (race.decided_s or now_s) + PHOTO_S:
            return
        arrived_us, claim_us = round((now_s - race.shown_s) * 1e6), message["reaction_us"]
        score_us = min(max(claim_us, arrived_us - ALLOWANCE_US), arrived_us)
        race.taps.append(
            {"id": player, "action": message["action"], "flip": flip, "arrived_us": arrived_us}
            | {"claim_us": claim_us, "least_rtt_us": 0, "allowance_us": ALLOWANCE_US, "handicap_us": 0}
            | {
                "score_us": score_us,
                "clamped": score_us != claim_us,
                "false_start": score_us < FALSE_START_US,
            }
        )
        race.taps.sort(key=lambda tap: tap["score_us"])
        if race.decided_s:
            await self.tell({"type": "photo", "flip": flip, **race.finish})
        elif len(race.taps) == 1:
            self.is_due = True
            self.wait(PASSES_WITHIN_S, lambda: self.decide(race))
            await self.tell({"type": "closing", "flip": flip, "beat_us": score_us, "beat_at_us": None}, sid)
        await self.answer(race, player)

    async def answer(self, race: Race, player: str) -> None:
        race.answered.add(player)
        if race.taps and not race.decided_s and len(race.answered) == len(PLAYERS):
            await self.decide(race)

    async def decide(self, race: Race) -> None:
        race.decided_s, table, best = time.perf_counter(), self.table, race.taps[0] if race.taps else {}
        verdict = {"flip": self.view["flip"], "table": self.seats(), "contestants": challenge(table.tops())}
        if best:
            foul = "false_start" if best["false_start"] else foul_in(table.tops(), best["id"], best["action"])
            moved, self.view["winners"] = (table.foul if foul else table.win)(best["id"], self.chance)
            verdict |= {"outcome": "foul" if foul else "won", "reason": foul}
        else:
            moved, verdict["outcome"] = table.void(self.chance), "void"
        verdict |= {"by": best.get("id"), "action": best.get("action"), "transfers": list(map(dict, moved))}
        self.view["last_verdict"], self.is_over = verdict, bool(self.view["winners"])
        await self.tell({"type": "verdict", "game": "caper", **verdict, **race.finish, "overturned": False})
        await self.settle(False, REST_S[verdict["outcome"]])

    async def settle(self, live: bool, gap_s: float) -> None:
        idle_s, race = IDLE_S + (0 if live else gap_s), self.race
        self.view |= {"seats": self.seats(), "live": live, "turn": self.table.flipper.id}
        self.view |= {"rest_ms": 0 if live else round(gap_s * 1000), "idle_flip_ms": round(idle_s * 1000)}
        self.view["seq"] += 1
        self.earliest_s, self.is_due = time.perf_counter() + gap_s, bool(challenge(self.table.tops()))
        if self.is_due and race:
            self.wait(IDLE_S, lambda: self.decide(race))
        elif self.table.exhausted:
            self.schedule(random.uniform(0.3, 3))
        else:
            self.wait(idle_s, lambda: self.reveal(0))
        await self.tell(self.view)

    def seats(self) -> list[Json]:
        return [
            {"id": seat.id, "deck": len(seat.deck), "pile": len(seat.pile), "top": CARDS.get(seat.pile[-1:])}
            for seat in self.table.seats
        ]

    def wait(self, delay_s: float, act: Callable[[], Coroutine[Any, Any, None]]) -> None:
        if self.timer:
            self.timer.cancel()
        if not self.is_over:
            self.timer = asyncio.get_running_loop().call_later(delay_s, server.start_background_task, act)

    async def tell(self, message: Json, but: str | None = None) -> None:
        await server.emit(message["type"], message, room=self.room, skip_sid=but)


@dataclass(slots=True)
class Client:
    game: Caper
    player: str
    silent: int = 0


games: dict[str, Caper] = {}
clients: dict[str, Client] = {}


async def connect(sid: str, environ: object, auth: Json) -> None:
    game = games.get(auth["room"]) or games.setdefault(auth["room"], Caper(auth["room"]))
    clients[sid] = Client(game, PLAYERS[game.seated])
    game.seated += 1
    await server.enter_room(sid, game.room)


async def hear(kind: str, sid: str, message: Json) -> None:
    client = clients[sid]
    client.silent = 0
    if kind == "sync":
        await server.emit(
            "synced", message | {"type": "synced", "room_us": time.perf_counter_ns() // 1000}, sid
        )
    else:
        await client.game.take(sid, client.player, message)


async def keep_checking() -> None:
    while True:
        await asyncio.sleep(CHECK_S)
        for sid, client in list(clients.items()):
            client.silent += 1
            if client.silent == ASK_AFTER:
                await server.emit("heartbeat", {"type": "heartbeat"}, sid)
            elif client.silent == DROP_AFTER:
                await server.disconnect(sid)


server.on("connect", connect)
server.on("disconnect", lambda sid, reason: clients.pop(sid))
server.on("*", hear)
# Compression is off, as it is in every other server here.
uvicorn.run(
    socketio.ASGIApp(server, on_startup=lambda: server.start_background_task(keep_checking)),
    host="127.0.0.1",
    port=int(sys.argv[1]),
    log_level="warning",
    ws_per_message_deflate=False,
    ws_ping_interval=None,
)
