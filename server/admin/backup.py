"""Copies a SQLite store from outside its server. A reader takes no lock that the server's writes wait for."""

import os
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw

from buzzroom.server.stores import StoreError
from buzzroom.server.stores.sqlite import APPLICATION_ID, SqliteStore

LOCK_PATIENCE_MS = 5000


def back_up(folder: Path, target: Path) -> int:
    """Returns how many rooms the copy holds. The target appears whole, or stays as it was."""
    source = SqliteStore(folder).path
    if not source.is_file():
        raise StoreError(f"There is no store in {folder}. Give the server's own folder with --data.")
    if str(target.resolve()) in (f"{source.resolve()}{ending}" for ending in ("", "-wal", "-shm")):
        raise StoreError(f"{target} is part of the store itself. Choose another name.")
    try:
        with TemporaryDirectory(dir=target.parent) as scratch:
            copy = Path(scratch) / source.name
            rooms = _copy(source, copy)
            copy.chmod(0o600)
            # The name must never reach the disk before the bytes do.
            with copy.open("rb+") as written:
                os.fsync(written.fileno())
            copy.replace(target)
    except (apsw.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"{source} could not be copied to {target}: {cause}") from error
    return rooms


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
