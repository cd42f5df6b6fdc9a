"""What one address can do within the default limits. Each row sets itself up, and returns its load.

`staff` holds the operator's key. It only prepares what a patient visitor could have prepared over hours.
"""

import asyncio
import io
import json
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from itertools import count, cycle
from typing import Any

from openpyxl import Workbook
from websockets.exceptions import WebSocketException

from benchmarks.neighbours_rig.visitor import Guest, Json, Visitor
from buzzroom.engine.chance import Chance
from buzzroom.engine.testing.inventing import invent
from buzzroom.server.rooms.codes import new_code

Load = Callable[[], Coroutine[Any, Any, object]]
Row = Callable[[Visitor, Visitor], Awaitable[Load]]

# Just under the limit of 40 a second, past which a socket is simply closed.
GAP_S = 1 / 38
EACH_KIND_S = 0.25
REFUSED = (OSError, EOFError, WebSocketException)


async def together(jobs: Iterable[Awaitable[Any]]) -> list[Any]:
    return list(await asyncio.gather(*jobs))


async def again(job: Callable[[], Awaitable[object]], gap_s: float = 0) -> None:
    while True:
        with suppress(*REFUSED):
            await job()
        await asyncio.sleep(gap_s)


async def chatter(guest: Guest, messages: list[Json], rounds: Iterable[int] | None = None) -> None:
    for _, message in zip(rounds or count(), cycle(messages)):
        await guest.say(message["type"], **message)
        await asyncio.sleep(GAP_S)


async def full_room(visitor: Visitor, game: str, players: int, watchers: int, **settings: Any) -> list[Guest]:
    room = await visitor.new_room(game, **settings)
    host = await visitor.join(room, is_host=True)
    roles = ["player"] * (players - 1) + ["spectator"] * watchers
    return [host, *await together(visitor.join(room, role=role) for role in roles)]


async def at_the_vote(visitor: Visitor, watchers: int) -> list[Guest]:
    host, *others = await full_room(visitor, "showdown", 3, watchers, pace="instant", timers="off")
    await host.say("start")
    for step in ("challenger", "twist"):
        view = await host.until("game", lambda view, step=step: view["step"] == step)  # type: ignore[misc]
        await host.say("advance", round=1, wait=view["wait"])
    await together(guest.until("game", lambda view: view["step"] == "case") for guest in others)
    return others[2:]


async def vote(guest: Guest, pair: str) -> None:
    await guest.say("vote", round=1, pair=pair)
    await guest.until("game", lambda view: view["voted"] == pair)


async def votes(visitor: Visitor, staff: Visitor, watchers: int = 99) -> Load:
    async def all_vote() -> None:
        pair, began_s = next(pairs), asyncio.get_running_loop().time()
        await together(vote(guest, pair) for guest in audience)
        visitor.answers["ms until all had voted"] = round(
            1000 * (asyncio.get_running_loop().time() - began_s)
        )

    audience, pairs = await at_the_vote(visitor, watchers), cycle(("pair1", "pair2"))
    return lambda: again(all_vote, 1)


async def changing_votes(visitor: Visitor, staff: Visitor) -> Load:
    audience = await at_the_vote(visitor, 100)
    messages = [{"type": "vote", "round": 1, "pair": pair} for pair in ("pair1", "pair2")]
    return lambda: together(chatter(guest, messages) for guest in audience)


async def sitting(visitor: Visitor, staff: Visitor) -> Load:
    host, *others = await full_room(visitor, "showdown", 12, 100, timers="off")
    await host.say("start")
    messages = [{"type": "sit", "seated": seated} for seated in (True, False)]
    return lambda: together(chatter(guest, messages) for guest in others[11:])


async def bot_rooms(visitor: Visitor, maker: Visitor, rooms: int) -> Load:
    async def table() -> Guest:
        room = await maker.new_room("showdown", pace="instant", laps=3)
        host = await visitor.join(room, is_host=True, role="screen")
        for _ in range(12):
            await host.say("add_bot")
        await host.until("room", lambda room: len(room["players"]) == 12)
        return host

    hosts = await together(table() for _ in range(rooms))
    return lambda: together(again(lambda host=host: host.say("start"), 1) for host in hosts)  # type: ignore[misc]


async def instant_bots(visitor: Visitor, staff: Visitor) -> Load:
    return await bot_rooms(visitor, staff, 60)


async def rooms_made_earlier(visitor: Visitor, staff: Visitor) -> Load:
    for _ in range(800):
        await staff.new_room("showdown")
    return await bot_rooms(visitor, staff, 200)


async def joining_and_leaving(visitor: Visitor, staff: Visitor) -> Load:
    async def visit() -> None:
        guest = await visitor.join(room, role="spectator")
        await guest.say("leave")
        await guest.connection.close()

    room = await visitor.new_room("caper")
    return lambda: together(again(visit) for _ in range(5))


async def polling(visitor: Visitor, staff: Visitor) -> Load:
    async def poll() -> None:
        streams = await visitor.open()
        while True:
            await visitor.ask(streams, request)

    request = visitor.request("GET", f"/api/rooms/{(await visitor.new_room('caper'))['code']}")
    return lambda: together(again(poll) for _ in range(100))


async def guessing(visitor: Visitor, staff: Visitor) -> Load:
    async def load() -> None:
        await together(again(lambda: visitor.fetch("GET", f"/api/rooms/{new_code(7)}")) for _ in range(190))

    return load


async def upload(visitor: Visitor, room: Json, body: bytes) -> bytes:
    return (await visitor.fetch("POST", f"/api/rooms/{room['code']}/decks", room["host_token"], body))[1]


def large_deck(letter: str, length: int) -> list[tuple[str, str]]:
    kinds = cycle(("challenger", "twist", "contest"))
    return [(next(kinds), f"{number} {letter * length}") for number in range(10_000)]


async def with_large_deck(staff: Visitor) -> tuple[Json, str]:
    room = await staff.new_room("showdown")
    text = "\n".join(",".join(row) for row in [("type", "text"), *large_deck("x", 185)])
    return room, json.loads(await upload(staff, room, text.encode()))["id"]


async def exports(visitor: Visitor, staff: Visitor) -> Load:
    room, deck = await with_large_deck(staff)
    paths = (f"/api/rooms/{room['code']}/deck.{kind}?id={deck}" for kind in cycle(("csv", "json", "xlsx")))
    return lambda: together(visitor.fetch("GET", next(paths), room["host_token"]) for _ in range(55))


async def emoji_uploads(visitor: Visitor, staff: Visitor) -> Load:
    """One workbook is past the limit on stored bytes, and the other just within it."""
    room, files = await visitor.new_room("showdown"), []
    for length in (190, 60):
        book, file = Workbook(), io.BytesIO()
        for row in [("type", "text"), *large_deck("🐙", length)]:
            book.worksheets[0].append(row)
        book.save(file)
        files.append(file.getvalue())
    return lambda: together(again(lambda file=file: upload(visitor, room, file), 1) for file in files)  # type: ignore[misc]


async def dealing_a_large_deck(visitor: Visitor, staff: Visitor) -> Load:
    room, deck = await with_large_deck(staff)
    host = await visitor.join(room, is_host=True)
    for message in (
        {"type": "add_bot"},
        {"type": "add_bot"},
        {"type": "use_deck", "deck": deck, "mixed": True},
    ):
        await host.say(message["type"], **message)  # type: ignore[arg-type]
    await host.until("room", lambda room: room["deck"])
    return lambda: chatter(host, [{"type": "start"}, {"type": "end_game"}])


async def long_replay(staff: Visitor) -> tuple[str, str]:
    """The path of a replay of about 28 MB, and a token for it."""
    host, *_ = await full_room(staff, "showdown", 8, 0, timers="off")
    await host.say("start")
    for number in range(19_000):
        await host.say("handicap", id=host["welcome"]["you"], ms=(ms := number % 2 + 1))
        await host.until("room", lambda room, ms=ms: room["players"][0]["handicap_ms"] == ms)  # type: ignore[misc]
    await host.say("end_game")
    room = await host.until("room", lambda room: room["phase"] == "lobby")
    return f"/api/rooms/{room['code']}/replays/1", host["welcome"]["token"]


async def replays(visitor: Visitor, staff: Visitor) -> Load:
    path, token = await long_replay(staff)
    return lambda: together(visitor.fetch("GET", path, token) for _ in range(58))


async def unread_replays(visitor: Visitor, staff: Visitor) -> Load:
    async def leave_unread() -> None:
        _, writer = await visitor.open(buffer_bytes=4096)
        writer.write(visitor.request("GET", path, token))
        visitor.answers["sent"] += 1
        await asyncio.Event().wait()

    path, token = await long_replay(staff)
    return lambda: together(leave_unread() for _ in range(58))


async def fidgeting(visitor: Visitor, staff: Visitor) -> Load:
    hosts = [(await full_room(visitor, "showdown", 3, 0, timers="off"))[0] for _ in range(20)]
    await together(host.say("start") for host in hosts)
    messages = [{"type": "rename", "id": "p1", "name": name} for name in ("Tick", "Tock")]
    return lambda: together(chatter(host, messages) for host in hosts)


async def long_headers(visitor: Visitor, staff: Visitor) -> Load:
    async def send() -> None:
        streams = await visitor.open()
        try:
            await visitor.ask(streams, request)
        finally:
            streams[1].transport.abort()

    request = b"GET / HTTP/1.1\r\nX-Long: " + b"x" * 53 * 2**20
    return lambda: again(send)


async def unfinished_requests(visitor: Visitor, staff: Visitor) -> Load:
    async def hang(start: bytes) -> None:
        await visitor.ask(await visitor.open(), start)

    starts = cycle((b"GET / HTTP/1.1\r\nHost: ", visitor.request("POST", "/api/rooms", body=b"{ }")[:-2]))
    return lambda: together(again(lambda: hang(next(starts)), 1) for _ in range(2000))


def every_message(game: str, players: int) -> Row:
    """The kinds come from the server's own schema, so a new message is covered as soon as it exists."""

    async def row(visitor: Visitor, staff: Visitor) -> Load:
        schema = json.loads((await staff.fetch("GET", "/api/schema"))[1])
        guests, chance = await full_room(visitor, game, players, min(150, 199 - players)), Chance(game)
        host, kinds = guests[0], []
        for kind in schema["$defs"]["Request"]["oneOf"]:
            seen = [host["room"], {"round": 1, "flip": 0}]
            kinds.append([invent(kind | {"$defs": schema["$defs"]}, seen, chance) for _ in range(8)])
        # These two empty the room.
        kinds.sort(key=lambda messages: messages[0]["type"] in ("remove", "leave"))

        async def load() -> None:
            for phase in ("end_game", "start"):
                for messages in kinds if phase == "start" else kinds[:-2]:
                    await host.say("configure", game=game)
                    await host.say(phase)
                    rounds = range(round(EACH_KIND_S / GAP_S))
                    await together(chatter(guest, messages, rounds) for guest in guests)
                    visitor.answers["kinds"] += 1

        return load

    return row


ROWS: dict[str, Row] = {
    row.__name__.replace("_", "-"): row
    for row in (
        *(votes, changing_votes, sitting, instant_bots, rooms_made_earlier, joining_and_leaving, polling),
        *(guessing, exports, emoji_uploads, dealing_a_large_deck, replays, unread_replays, fidgeting),
        *(long_headers, unfinished_requests),
    )
}
WHOLE_ROWS: dict[str, Row] = {
    "every-message-showdown": every_message("showdown", 12),
    "every-message-buzzer": every_message("buzzer", 100),
}
"""These run to their end, however long that takes."""


async def all_at_once(visitor: Visitor, staff: Visitor) -> Load:
    """Of the rows with a large audience, it takes one."""

    async def carry_on(load: Load) -> None:
        with suppress(*REFUSED):
            await load()

    left_out = (votes, sitting, rooms_made_earlier, fidgeting)
    loads = [await row(visitor, staff) for row in ROWS.values() if row not in left_out]
    return lambda: together(map(carry_on, loads))


async def thousand_votes(visitor: Visitor, staff: Visitor) -> Load:
    return await votes(visitor, staff, watchers=1000)


async def hall(visitor: Visitor, staff: Visitor) -> Load:
    """No abuse: 150 guests join one room at once, and then its audience votes."""

    async def load() -> None:
        began_s = asyncio.get_running_loop().time()
        audience = await at_the_vote(visitor, 147)
        await together(vote(guest, "pair1") for guest in audience)
        visitor.answers["ms until all had voted"] = round(
            1000 * (asyncio.get_running_loop().time() - began_s)
        )
        await asyncio.Event().wait()

    return load


ROWS_APART: dict[str, Row] = {"all-at-once": all_at_once, "thousand-votes": thousand_votes, "hall": hall}
