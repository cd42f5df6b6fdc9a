"""Finds a visitor a seat in a public room, from one list of open tables that all nodes share.

A room's owner reports who is in it. A seat is promised until its visitor arrives, so a crowd that asks at
once fills one table after another.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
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
class _Table:
    game: str
    people: list[str] = field(default_factory=list)
    is_playing: bool = False
    promises_us: list[int] = field(default_factory=list)
    """When each promise of a seat runs out."""

    @property
    def taken(self) -> int:
        return len(self.people) + len(self.promises_us)

    @property
    def appeal(self) -> tuple[bool, bool, int]:
        """Company comes first, and then a short wait."""
        return self.taken > 0, not self.is_playing, self.taken


_TABLES = TypeAdapter(dict[str, _Table])


class QuickPlay:
    def __init__(self, ledger: Ledger, store: Store, config: RoomConfig) -> None:
        self._ledger, self._store, self._games = ledger, store, config.games
        self._reported: WeakKeyDictionary[Room, _Table] = WeakKeyDictionary()
        self._reports: dict[str, _Table] = {}
        self._has_reports = asyncio.Event()

    async def seat(self, game: str, open_table: Callable[[], Awaitable[str]]) -> str:
        """The code of a room in which a seat is kept for the caller."""
        async with self._tables() as (tables, now_us):
            free = [code for code, table in tables.items() if table.game == game and self._has_seat(table)]
            for code in sorted(free, key=lambda code: tables[code].appeal, reverse=True):
                if await self._store.read(code):
                    break
                del tables[code]
            else:
                tables[code := await open_table()] = _Table(game)
            tables[code].promises_us.append(now_us + PROMISE_US)
        return code

    def report(self, room: Room) -> None:
        """Follows each commit of a public room."""
        members = room.state.members
        people = [m.id for m in members if (m.role == "player" or m.queued) and not (m.bot or m.left)]
        table = _Table(room.state.game, people, room.match.is_running)
        if table != self._reported.get(room):
            self._reported[room] = self._reports[room.state.code] = table
            self._has_reports.set()

    async def keep_reporting(self) -> None:
        while True:
            await self._has_reports.wait()
            try:
                async with self._tables():
                    self._has_reports.clear()
            except StoreError:
                self._has_reports.set()
                await asyncio.sleep(RETRY_S)

    def _has_seat(self, table: _Table) -> bool:
        return table.game in self._games and table.taken < self._games[table.game].max_players

    @asynccontextmanager
    async def _tables(self) -> AsyncIterator[tuple[dict[str, _Table], int]]:
        """The list, with this node's reports in it, and the time on its clock."""
        async with self._ledger.editing("quick-play") as document:
            tables, reports = _TABLES.validate_json(document.text or b"{}"), dict(self._reports)
            for code, report in reports.items():
                before = tables.get(code, report)
                arrivals = len(set(report.people) - set(before.people))
                tables[code] = _Table(
                    report.game, report.people, report.is_playing, before.promises_us[arrivals:]
                )
            for table in tables.values():
                table.promises_us = [until_us for until_us in table.promises_us if until_us > document.now_us]
            yield tables, document.now_us
            # A table that is left out is reported again when someone comes or goes.
            listed = [code for code, table in tables.items() if table.promises_us or self._has_seat(table)]
            listed.sort(key=lambda code: (bool(tables[code].promises_us), tables[code].appeal), reverse=True)
            document.text = _TABLES.dump_json({code: tables[code] for code in listed[:MOST_TABLES]})
        self._reports = {
            code: table for code, table in self._reports.items() if table is not reports.get(code)
        }
