"""Copies a SQLite store from outside its server, and puts such a copy back.

A reader takes no lock that the server's writes wait for.
"""

import os
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import apsw

from buzzroom.server.stores import StoreError
from buzzroom.server.stores.sqlite import APPLICATION_ID, FORMAT, SqliteStore

LOCK_PATIENCE_MS = 5000
_ENDINGS = ("", "-wal", "-shm")


def back_up(folder: Path, target: Path) -> int:
    """Returns how many rooms the copy holds. The target appears whole, or stays as it was."""
    source = SqliteStore(folder).path
    if not source.is_file():
        raise StoreError(f"There is no store in {folder}. Give the server's own folder with --data.")
    if str(target.resolve()) in (f"{source.resolve()}{ending}" for ending in _ENDINGS):
        raise StoreError(f"{target} is part of the store itself. Choose another name.")
    try:
        with TemporaryDirectory(dir=target.parent) as scratch:
            copy = Path(scratch) / source.name
            rooms = _copy(source, copy)
            _settle(copy)
            copy.replace(target)
    except (apsw.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"{source} could not be copied to {target}: {cause}") from error
    return rooms


def restore(backup: Path, folder: Path) -> tuple[int, Path | None]:
    """Returns how many rooms it holds, and where the former store now is. No server may use the folder."""
    store = SqliteStore(folder).path
    if not backup.is_file():
        raise StoreError(f"There is no file {backup}.")
    try:
        with TemporaryDirectory(dir=folder) as scratch:
            copy = Path(scratch) / store.name
            rooms = _copy(backup, copy)
            with closing(apsw.Connection(str(copy))) as db:
                if db.pragma("user_version") > FORMAT:
                    raise StoreError(f"A newer Buzzroom wrote {backup}. Upgrade, and then restore it.")
            _settle(copy)
            kept = _set_aside(store)
            copy.replace(store)
    except (apsw.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"{backup} could not be restored: {cause}") from error
    return rooms, kept


def _set_aside(store: Path) -> Path | None:
    """The log goes with its file. It holds that one's last changes, and would undo or damage another."""
    files = [file for ending in _ENDINGS if (file := store.with_name(store.name + ending)).exists()]
    if not files:
        return None
    kept = Path(mkdtemp(prefix=time.strftime("before-restore-%Y-%m-%d-%H%M-"), dir=store.parent))
    for file in files:
        file.replace(kept / file.name)
    return kept


def _settle(copy: Path) -> None:
    copy.chmod(0o600)
    # The name must never reach the disk before the bytes do.
    with copy.open("rb+") as written:
        os.fsync(written.fileno())


def _copy(source: Path, copy: Path) -> int:
    with closing(apsw.Connection(str(source), flags=apsw.SQLITE_OPEN_READONLY)) as live:
        live.set_busy_timeout(LOCK_PATIENCE_MS)
        if live.pragma("application_id") != APPLICATION_ID:
            raise apsw.NotADBError("it is not a Buzzroom store")
        with closing(apsw.Connection(str(copy))) as db:
            # One step reads in one transaction. Smaller steps would start over at every commit.
            with db.backup("main", live, "main") as backup:
                backup.step()
            db.pragma("journal_mode", "DELETE")
            if (health := db.pragma("quick_check", 1)) != "ok":
                raise apsw.CorruptError(health)
            return int(db.execute("SELECT count(*) FROM rooms").get)
