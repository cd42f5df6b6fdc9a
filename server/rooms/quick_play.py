"""Finds a visitor a seat in a public room, from one list of open tables that all nodes share.

A room's owner reports who is in it. A seat is promised until its visitor arrives, so a crowd that asks at
once fills one table after another. Asking is free, so an address that holds several promises holds them only
against itself.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Set
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from pydantic import TypeAdapter

from buzzroom.engine.durations import SECOND
from buzzroom.engine.room.room import Room, RoomConfig
from buzzroom.server.stores import Store, StoreError
from buzzroom.server.stores.ledger import Ledger

# A game that lets guests type would show strangers each other's text.
GAMES = ("caper",)
PROMISE_US = 15 * SECOND
MOST_TABLES = 100
RETRY_S = 1


@dataclass(slots=True)
class _Promise:
    address: str
    until_us: int


@dataclass(slots=True)
class _Table:
    game: str
    people: list[str] = field(default_factory=list)
    is_playing: bool = False
    has_standing_room: bool = True
    """Whoever comes during a game must watch it, and the audience has a limit."""
    promises: list[_Promise] = field(default_factory=list)

    def taken(self, ignored: Set[str] = frozenset()) -> int:
        return len(self.people) + sum(promise.address not in ignored for promise in self.promises)

    def appeal(self, ignored: Set[str] = frozenset()) -> tuple[bool, bool, int]:
        """Company comes first, and then a short wait."""
        return self.taken(ignored) > 0, not self.is_playing, self.taken(ignored)


_TABLES = TypeAdapter(dict[str, _Table])


class QuickPlay:
    def __init__(self, ledger: Ledger, store: Store, config: RoomConfig) -> None:
        self._ledger, self._store, self._games = ledger, store, config.games
        self._most_watchers = config.max_watchers
        self._reported: WeakKeyDictionary[Room, _Table] = WeakKeyDictionary()
        self._reports: dict[str, _Table] = {}
        self._has_reports = asyncio.Event()

    async def seat(self, game: str, address: str, open_table: Callable[[], Awaitable[str]]) -> str:
        """The code of a room in which a seat is kept for the caller."""
        async with self._tables() as (tables, now_us):
            ignored = _holders_of_several(tables) - {address}
            free = [
                code for code, each in tables.items() if each.game == game and self._has_seat(each, ignored)
            ]
            for code in sorted(free, key=lambda code: tables[code].appeal(ignored), reverse=True):
                if await self._store.read(code):
                    break
                del tables[code]
            else:
                tables[code := await open_table()] = _Table(game)
            tables[code].promises.append(_Promise(address, now_us + PROMISE_US))
        return code

    def report(self, room: Room) -> None:
        """Follows each commit of a public room."""
        evening = room.evening
        people = [guest for guest in (*evening.seats, *evening.queue) if evening.guests[guest].is_expected]
        watchers = sum(each.is_inside and each.id not in evening.seats for each in evening.guests.values())
        has_standing_room = watchers + self._games[evening.game].max_players <= self._most_watchers
        table = _Table(evening.game, people, room.match.is_running, has_standing_room)
        if table != self._reported.get(room):
            self._reported[room] = self._reports[room.code] = table
            self._has_reports.set()

    def playing_by_code(self) -> dict[str, bool]:
        """The public rooms that this node runs, and whether each is in a game."""
        return {room.code: table.is_playing for room, table in self._reported.items()}

    async def keep_reporting(self) -> None:
        while True:
            await self._has_reports.wait()
            try:
                async with self._tables():
                    self._has_reports.clear()
            except StoreError:
                self._has_reports.set()
                await asyncio.sleep(RETRY_S)

    def _has_seat(self, table: _Table, ignored: Set[str] = frozenset()) -> bool:
        lets_in = table.game in self._games and (table.has_standing_room or not table.is_playing)
        return lets_in and table.taken(ignored) < self._games[table.game].max_players

    @asynccontextmanager
    async def _tables(self) -> AsyncIterator[tuple[dict[str, _Table], int]]:
        """The list, with this node's reports in it, and the time on its clock."""
        async with self._ledger.editing("public-tables") as document:
            tables, reports = _TABLES.validate_json(document.text or b"{}"), dict(self._reports)
            several = _holders_of_several(tables)
            for code, report in reports.items():
                before = tables.get(code, report)
                arrivals = len(set(report.people) - set(before.people))
                # A report does not say whose promise was kept. A visitor who asked once is the likeliest.
                promises = sorted(before.promises, key=lambda promise: promise.address in several)
                tables[code] = replace(report, promises=promises[arrivals:])
            for table in tables.values():
                table.promises = [promise for promise in table.promises if promise.until_us > document.now_us]
            yield tables, document.now_us
            # A table that is left out is reported again when someone comes or goes.
            listed = [code for code, table in tables.items() if table.promises or self._has_seat(table)]
            listed.sort(key=lambda code: (bool(tables[code].promises), tables[code].appeal()), reverse=True)
            document.text = _TABLES.dump_json({code: tables[code] for code in listed[:MOST_TABLES]})
        self._reports = {
            code: table for code, table in self._reports.items() if table is not reports.get(code)
        }


def _holders_of_several(tables: dict[str, _Table]) -> set[str]:
    held = Counter(promise.address for table in tables.values() for promise in table.promises)
    return {address for address, count in held.items() if count > 1}
