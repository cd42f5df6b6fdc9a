"""The default store: one SQLite file.

Commits go to the write-ahead log on the event loop, since they do not wait for the disk, except for one
small flush when a quiet log starts again. Checkpoints run on a thread, with a connection of its own.
The loop never waits inside SQLite for a lock.
"""

import asyncio
import errno
import logging
import os
import shutil
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import apsw

from buzzroom.server.runtime.logs import log_event
from buzzroom.server.stores import JOURNAL_PAGE_BYTES, Claim, Commit, StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"Buzz")
CHECKPOINT_EVERY_S = 1.0
RESTART_LOG_PAGES = 16_384
HOLD_WRITES_S = 0.005
QUICK_RESTART_TRIES = 4
LOCK_PATIENCE_MS = 500
_LOCK_RETRY_MS = 10
_DELETE_ROWS = 200
# SQLite needs space even to delete, so this much is set aside, and given up when the disk is full.
RESERVE_BYTES = 4 * 2**20
# Of a large disk, only this last part counts towards fullness.
WATCHED_DISK_BYTES = 320 * 2**20
SHRINK_AT_FREE_SHARE = 0.5
_SHRINK_PAGES = 64
_PAGE_BYTES = 4096
_USES_NO_LOG = b"\1\1"

# A journal row is one commit's entries, a line each. A room's rows are chained back from its `newest`,
# because an index by room would cost every commit another page. The table `decks` holds every kind of upload.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS rooms (
    id INTEGER PRIMARY KEY AUTOINCREMENT, code TEXT NOT NULL UNIQUE, owned INTEGER NOT NULL DEFAULT 0,
    epoch INTEGER NOT NULL DEFAULT 0, seq INTEGER NOT NULL DEFAULT 0, expires REAL NOT NULL,
    newest INTEGER, snapshot BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS journal (
    id INTEGER PRIMARY KEY, previous INTEGER, place INTEGER NOT NULL, entries BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS decks (
    room INTEGER NOT NULL, id TEXT NOT NULL, deck BLOB NOT NULL, PRIMARY KEY (room, id));
CREATE TABLE IF NOT EXISTS evenings (room INTEGER PRIMARY KEY, evening BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS results (
    room INTEGER NOT NULL, number INTEGER NOT NULL, result BLOB NOT NULL, PRIMARY KEY (room, number));
CREATE TABLE IF NOT EXISTS bans (address TEXT PRIMARY KEY);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_ROOM = "(SELECT id FROM rooms WHERE code = ?)"
_READ = """
SELECT snapshot, evening FROM rooms LEFT JOIN evenings ON room = id WHERE code = ? AND expires > ?
"""
_RESULTS = "SELECT result FROM results JOIN rooms ON room = id WHERE code = ? AND expires > ?"
_FENCE = "WHERE code = ? AND epoch = ? AND seq = ? AND expires > ?"
_APPEND = f"INSERT INTO journal (previous, place, entries) SELECT newest, ?, ? FROM rooms {_FENCE}"
_REPLACE = f"UPDATE rooms SET seq = ?, expires = ?, newest = coalesce(?, newest), snapshot = ? {_FENCE}"
_NEWEST_FIRST = """
WITH RECURSIVE chain AS (
    SELECT journal.id, previous, place, length(entries) AS size
    FROM journal JOIN rooms ON journal.id = rooms.newest WHERE rooms.code = :code
    UNION ALL
    SELECT journal.id, journal.previous, journal.place, length(entries)
    FROM journal JOIN chain ON journal.id = chain.previous WHERE chain.place > :start)
"""
_PAGES = f"""{_NEWEST_FIRST}
SELECT json_group_array(id)
FROM (
    SELECT id, sum(size) OVER (ORDER BY place) / {JOURNAL_PAGE_BYTES} AS page FROM chain WHERE place < :stop)
GROUP BY page ORDER BY page
"""
_PAGE = "SELECT place, entries FROM journal WHERE id IN (SELECT value FROM json_each(:ids)) ORDER BY place"


class SqliteStore:
    SPACE_ADVICE = "Free some disk space, raise BUZZROOM_MAX_STORE_BYTES, or wait for rooms to expire."

    def __init__(self, folder: Path, wall_s: Callable[[], float] = time.time) -> None:
        self.path = folder / "rooms.sqlite3"
        self._reserve = folder / "reserve"
        self._wall_s = wall_s
        # Writes may wait for a checkpoint, which therefore must not wait behind a download.
        self._reader = ThreadPoolExecutor(1, thread_name_prefix="sqlite-reader")
        self._reading: apsw.Connection | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")
        self._connections: tuple[apsw.Connection, apsw.Connection] | None = None
        self._writable = asyncio.Event()
        self._writable.set()

    @property
    def warnings(self) -> list[str]:
        return []

    async def open(self) -> None:
        with self._errors():
            if self._reserve.exists() and self._free_bytes() < RESERVE_BYTES // 4:
                self._reserve.unlink()
            if self._connections is None:
                self._connections = await asyncio.wrap_future(self._thread.submit(self._connect))
        await self._restart_log(patience_s=None, truncate=True)
        await asyncio.wrap_future(self._thread.submit(self._set_reserve_aside))

    async def close(self) -> None:
        if self._connections:
            (near, far), self._connections = self._connections, None
            near.close()
            if self._reading:
                await asyncio.wrap_future(self._reader.submit(self._reading.close))
            await asyncio.wrap_future(self._thread.submit(far.close))
        self._thread.shutdown()
        self._reader.shutdown()

    async def maintain(self) -> None:
        while True:
            await asyncio.sleep(CHECKPOINT_EVERY_S)
            with self._errors():
                spare_pages = self._free_bytes() // _PAGE_BYTES
            await self.checkpoint(min(RESTART_LOG_PAGES, spare_pages // 8))
            await self.shrink()

    async def checkpoint(self, restart_pages: int = RESTART_LOG_PAGES) -> None:
        if await self._apart(_checkpoint) < restart_pages:
            return
        # The log only starts again once a checkpoint has caught up with it, so writes must wait for one.
        # The first to catch up also flushes the whole file, which is slow: they wait for a quick one.
        await self._apart(_checkpoint)
        for patience_s in (*[HOLD_WRITES_S] * QUICK_RESTART_TRIES, None):
            if await self._restart_log(patience_s):
                return

    async def shrink(self) -> None:
        """Gives free pages back to the disk, a few at a time, once they are much of the file."""
        pages, free = self._pages()
        if free < max(pages * SHRINK_AT_FREE_SHARE, _SHRINK_PAGES) or not self._blob("PRAGMA auto_vacuum"):
            return
        for step in range(free // _SHRINK_PAGES + 1):
            async with self._writing() as db:
                db.execute(f"PRAGMA incremental_vacuum({_SHRINK_PAGES})").fetchall()
            await (asyncio.sleep(0.001) if step % _SHRINK_PAGES else self.checkpoint(restart_pages=0))
        await self._apart(_checkpoint)
        await self._restart_log(patience_s=None, truncate=True)
        await asyncio.wrap_future(self._thread.submit(self._set_reserve_aside))

    async def fullness(self, budget_bytes: int) -> float:
        pages, free = self._pages()
        with self._errors():
            disk = shutil.disk_usage(self.path.parent)
        left = (disk.free + free * _PAGE_BYTES) / min(disk.total, WATCHED_DISK_BYTES)
        return max((pages - free) * _PAGE_BYTES / budget_bytes, 1 - left)

    async def create(self, code: str, snapshot: bytes, ttl_s: float) -> bool:
        async with self._writing() as db:
            insert = "INSERT OR IGNORE INTO rooms (code, expires, snapshot) VALUES (?, ?, ?)"
            db.execute(insert, (code, self._wall_s() + ttl_s, snapshot))
            return db.changes() == 1

    async def read(self, code: str) -> bytes | None:
        with self._errors():
            row = self._pair[0].execute(_READ, (code, self._wall_s())).get
        return None if row is None else b"\n".join(part for part in row if part is not None)

    async def results(self, code: str) -> list[bytes]:
        with self._errors():
            rows = self._pair[0].execute(f"{_RESULTS} ORDER BY number", (code, self._wall_s()))
            return [result for (result,) in rows]

    async def result(self, code: str, number: int) -> bytes | None:
        is_storable = number.bit_length() < 64
        return self._blob(f"{_RESULTS} AND number = ?", code, self._wall_s(), number) if is_storable else None

    async def claim(self, code: str, node: str) -> Claim | None:
        if await self.read(code) is None:
            return None
        async with self._writing() as db:
            if (stored := await self.read(code)) is None:
                return None
            row = db.execute("SELECT epoch + 1, seq, owned FROM rooms WHERE code = ?", (code,)).get
            db.execute("UPDATE rooms SET epoch = epoch + 1, owned = 1 WHERE code = ?", (code,))
            return Claim(row[0], row[1], stored, bool(row[2]), await self.results(code))

    async def release(self, code: str, epoch: int, is_unreadable: bool = False) -> None:
        async with self._writing() as db:
            db.execute("UPDATE rooms SET owned = 0 WHERE code = ? AND epoch = ?", (code, epoch))

    async def commit(self, commits: list[Commit], ttl_s: float) -> list[bool]:
        async with self._writing() as db:
            now_s = self._wall_s()
            return [_commit(db, commit, now_s, now_s + ttl_s) for commit in commits]

    async def journal(self, code: str, start: int, stop: int) -> AsyncIterator[list[bytes]]:
        # Rows are chained backwards, so one walk first finds the rows of each page.
        for (ids,) in await self._rows(_PAGES, {"code": code, "start": start, "stop": stop}):
            rows = await self._rows(_PAGE, {"ids": ids})
            placed = (pair for first, lines in rows for pair in enumerate(lines.splitlines(), first))
            if page := [entry for place, entry in placed if start <= place < stop]:
                yield page

    async def put_upload(self, code: str, upload_id: str, content: bytes) -> None:
        async with self._writing() as db:
            insert = "INSERT OR REPLACE INTO decks SELECT id, ?, ? FROM rooms WHERE code = ?"
            db.execute(insert, (upload_id, content, code))

    async def get_upload(self, code: str, upload_id: str) -> bytes | None:
        select = "SELECT deck FROM decks JOIN rooms ON room = rooms.id WHERE code = ? AND expires > ?"
        return self._blob(f"{select} AND decks.id = ?", code, self._wall_s(), upload_id)

    async def upload_sizes(self, code: str) -> dict[str, int]:
        with self._errors():
            return dict(
                self._pair[0].execute(f"SELECT id, length(deck) FROM decks WHERE room = {_ROOM}", (code,))
            )

    async def drop_upload(self, code: str, upload_id: str) -> None:
        async with self._writing() as db:
            db.execute(f"DELETE FROM decks WHERE room = {_ROOM} AND id = ?", (code, upload_id))

    async def sweep(self) -> int:
        now_s = self._wall_s()
        select = "SELECT code, expires FROM rooms"
        rooms: list[Any] = await self._apart(lambda db: db.execute(select).fetchall())
        expired = [code for code, expires_s in rooms if expires_s <= now_s]
        for code in expired:
            await self._delete_expired(code)
            log_event("room_closed", room=code, by="expiry")
        return len(rooms) - len(expired)

    async def codes(self) -> list[str]:
        select, now_s = "SELECT code FROM rooms WHERE expires > ?", self._wall_s()
        return await self._apart(lambda db: [str(code) for (code,) in db.execute(select, (now_s,))])

    async def delete(self, code: str) -> bool:
        async with self._writing() as db:
            db.execute("UPDATE rooms SET expires = 0 WHERE code = ? AND expires > ?", (code, self._wall_s()))
            existed = db.changes() == 1
        if existed:
            await self._delete_expired(code)
        return existed

    async def bans(self) -> set[str]:
        return await self._apart(lambda db: {str(row[0]) for row in db.execute("SELECT address FROM bans")})

    async def set_ban(self, address: str, is_banned: bool) -> bool:
        add, remove = "INSERT OR IGNORE INTO bans VALUES (?)", "DELETE FROM bans WHERE address = ?"
        async with self._writing() as db:
            db.execute(add if is_banned else remove, (address,))
            return db.changes() == 1

    async def _delete_expired(self, code: str) -> None:
        is_gone = False
        while not is_gone:
            is_gone = await self._delete_some(code)
            await asyncio.sleep(0)

    async def _delete_some(self, code: str) -> bool:
        """Deletes a short stretch of an expired room's journal, or one upload, or at last the room."""
        async with self._writing() as db:
            select = f"{_NEWEST_FIRST} SELECT id, previous FROM chain LIMIT {_DELETE_ROWS}"
            rows = db.execute(select, {"code": code, "start": -1}).fetchall()
            db.executemany("DELETE FROM journal WHERE id = ?", [row[:1] for row in rows])
            if rows and rows[-1][1] is not None:
                db.execute("UPDATE rooms SET newest = ? WHERE code = ?", (rows[-1][1], code))
                return False
            db.execute(
                f"DELETE FROM decks WHERE rowid = (SELECT rowid FROM decks WHERE room = {_ROOM})", (code,)
            )
            if db.changes():
                return False
            for table in ("evenings", "results"):
                db.execute(f"DELETE FROM {table} WHERE room = {_ROOM}", (code,))
            db.execute("DELETE FROM rooms WHERE code = ?", (code,))
            return True

    async def _restart_log(self, patience_s: float | None, truncate: bool = False) -> bool:
        """False if catching up took longer than this, and writes were let through again."""
        self._writable.clear()
        try:
            catching_up = asyncio.wrap_future(self._thread.submit(_checkpoint, self._pair[1]))
            in_time, _ = await asyncio.wait([catching_up], timeout=patience_s)
            if in_time and not catching_up.exception():
                await self._apart(_empty_log if truncate else _start_log_again)
        finally:
            self._writable.set()
        with self._errors():
            await catching_up
        return bool(in_time)

    def _connect(self) -> tuple[apsw.Connection, apsw.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if self.path.exists():
            self._set_foreign_log_aside()
            self._inspect()
        near, far = apsw.Connection(str(self.path)), apsw.Connection(str(self.path))
        near.set_busy_timeout(LOCK_PATIENCE_MS)
        _make_shrinkable(near)
        for db in (near, far):
            db.set_busy_timeout(LOCK_PATIENCE_MS)
            db.pragma("journal_mode", "WAL")
            db.pragma("synchronous", "NORMAL")
            # On macOS, a plain flush stops at the drive's own cache.
            db.pragma("checkpoint_fullfsync", True)
            db.pragma("wal_autocheckpoint", 0)
        near.execute(_SCHEMA)
        near.set_busy_timeout(0)
        return near, far

    def _set_foreign_log_aside(self) -> None:
        """A backup has no log. One beside it is the replaced file's, and would undo or damage the backup."""
        log_path = self.path.with_name(f"{self.path.name}-wal")
        with self.path.open("rb") as file:
            is_backup = file.read(20)[18:] == _USES_NO_LOG
        if is_backup and log_path.exists():
            kept = log_path.replace(log_path.with_name(f"replaced-{time.time_ns()}-wal"))
            log.warning("%s has been replaced. The former file's log is now %s.", self.path, kept.name)

    def _inspect(self) -> None:
        """Looks at an existing file without the means to change it."""
        with closing(apsw.Connection(str(self.path), flags=apsw.SQLITE_OPEN_READONLY)) as db:
            db.set_busy_timeout(LOCK_PATIENCE_MS)
            application, version = db.pragma("application_id"), db.pragma("user_version")
            tables, health = db.execute("SELECT count(*) FROM sqlite_master").get, db.pragma("quick_check", 1)
        if health != "ok" or (tables and application != APPLICATION_ID):
            raise apsw.CorruptError("not a sound Buzzroom database")
        if version > FORMAT:
            raise StoreError(
                f"A newer Buzzroom wrote {self.path}. Upgrade, or choose another folder with --data."
            )

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self.path.parent).free

    def _set_reserve_aside(self) -> None:
        with suppress(OSError):
            if not self._reserve.exists() and self._free_bytes() > 3 * RESERVE_BYTES:
                # Random, since a disk that compresses would keep nothing back for zeros.
                self._reserve.write_bytes(os.urandom(RESERVE_BYTES))

    def _pages(self) -> tuple[int, int]:
        """How many the file has, and how many of them are free."""
        with self._errors():
            return self._pair[0].pragma("page_count"), self._pair[0].pragma("freelist_count")

    async def _rows(self, query: str, values: dict[str, Any]) -> list[Any]:
        def read() -> list[Any]:
            if self._reading is None:
                self._reading = apsw.Connection(str(self.path), flags=apsw.SQLITE_OPEN_READONLY)
                self._reading.set_busy_timeout(LOCK_PATIENCE_MS)
            return self._reading.execute(query, values).fetchall()

        with self._errors():
            return await asyncio.wrap_future(self._reader.submit(read))

    def _blob(self, query: str, *values: str | float) -> bytes | None:
        with self._errors():
            blob: bytes | None = self._pair[0].execute(query, values).get
        return blob

    @property
    def _pair(self) -> tuple[apsw.Connection, apsw.Connection]:
        """The event loop's connection, and the thread's."""
        if self._connections is None:
            raise StoreError("The store is closed.")
        return self._connections

    async def _apart(self, work: Callable[[apsw.Connection], T]) -> T:
        with self._errors():
            return await asyncio.wrap_future(self._thread.submit(work, self._pair[1]))

    @asynccontextmanager
    async def _writing(self) -> AsyncIterator[apsw.Connection]:
        db = self._pair[0]
        try:
            for tries_left in reversed(range(LOCK_PATIENCE_MS // _LOCK_RETRY_MS)):
                await self._writable.wait()
                try:
                    db.execute("BEGIN IMMEDIATE")
                    break
                except apsw.BusyError:
                    if not tries_left:
                        raise
                await asyncio.sleep(_LOCK_RETRY_MS / 1000)
            try:
                yield db
                db.execute("COMMIT")
            finally:
                if db.in_transaction:
                    db.execute("ROLLBACK")
        except (apsw.Error, OSError) as error:
            raise self._explained(error) from error

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (apsw.Error, OSError) as error:
            raise self._explained(error) from error

    def _explained(self, error: Exception) -> StoreError:
        if isinstance(error, apsw.BusyError):
            advice = "Close the program that has it open, such as a database browser or a backup tool."
            return StoreError(f"Another program has locked {self.path}. {advice}")
        if isinstance(error, apsw.CorruptError | apsw.NotADBError):
            advice = "It has not been changed. Move it away, or choose another folder with --data."
            return StoreError(f"{self.path} is damaged ({error}). {advice}")
        is_full = isinstance(error, apsw.FullError) or getattr(error, "errno", None) == errno.ENOSPC
        remedy = "Free some disk space" if is_full else "Check its disk and its permissions"
        return StoreError(
            f"{self.path} cannot be written ({error}). {remedy}, or choose another folder with --data."
        )


def _commit(db: apsw.Connection, commit: Commit, now_s: float, expires_s: float) -> bool:
    code, epoch, seq, snapshot, first_entry, entries, evening, results = commit
    fence, newest = (code, epoch, seq - 1, now_s), None
    if entries:
        db.execute(_APPEND, (first_entry, b"\n".join(entries), *fence))
        newest = db.last_insert_rowid()
    db.execute(_REPLACE, (seq, expires_s, newest, snapshot, *fence))
    if db.changes():
        if evening is not None:
            db.execute(f"INSERT OR REPLACE INTO evenings VALUES ({_ROOM}, ?)", (code, evening))
        for result in results:
            db.execute(f"INSERT OR IGNORE INTO results VALUES ({_ROOM}, ?, ?)", (code, *result))
        return True
    repeated = "SELECT 1 FROM rooms WHERE code = ? AND epoch = ? AND seq = ?"
    return db.execute(repeated, (code, epoch, seq)).get is not None


def _checkpoint(db: apsw.Connection) -> int:
    """Copies the log into the file, and returns how many pages the log holds."""
    return int(db.execute("PRAGMA wal_checkpoint(PASSIVE)").get[1])


def _start_log_again(db: apsw.Connection) -> None:
    # The first write to a restarted log waits for the disk, so it is made here.
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _empty_log(db: apsw.Connection) -> None:
    """Also gives the log's space back to the disk, unless somebody is reading it."""
    db.set_busy_timeout(0)
    try:
        with suppress(apsw.BusyError):
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    finally:
        db.set_busy_timeout(LOCK_PATIENCE_MS)
    _start_log_again(db)


def _make_shrinkable(db: apsw.Connection) -> None:
    """A file of the first release is rewritten once. Without the space, the next start tries again."""
    if not db.pragma("auto_vacuum"):
        with suppress(apsw.FullError, apsw.IOError):
            db.pragma("auto_vacuum", "INCREMENTAL")
            db.execute("VACUUM")
