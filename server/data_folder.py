"""Keeps a data folder to one server. Two would take each other's rooms.

The system drops the lock when its process ends, however it ends, so there is never a stale one to remove.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from buzzroom.server.listening import EVERY_ADDRESS, CannotServe

PATIENCE_S = 30


class Place(BaseModel):
    """Where a server listens, and under which addresses guests know it."""

    host: str
    port: int
    root_path: str
    public_url: str | None


class AlreadyServing(CannotServe):
    def __init__(self, folder: Path, place: Place) -> None:
        super().__init__(
            f"The server on port {place.port} already keeps its rooms in {folder}. "
            "Stop it, or give this one another folder with --data."
        )
        self.place = place


class DataFolder:
    def __init__(self, path: Path) -> None:
        self._path, self._note = path, path / "server.json"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Raises `AlreadyServing` if another server holds it. Waits for one that is starting or stopping."""
        lock = FileLock(self._path / "server.lock")
        try:
            self._path.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._acquire(lock)
        except OSError as error:
            advice = "Mend that, or choose another folder with --data."
            raise CannotServe(f"{self._path} cannot be written ({error.strerror}). {advice}") from None
        try:
            yield
        finally:
            lock.release()

    def note(self, place: Place) -> None:
        """Tells later launches where to find this server."""
        # Without it they still keep out, and a full disk is the store's to report.
        with suppress(OSError):
            self._note.write_bytes(place.model_dump_json().encode())

    def _acquire(self, lock: FileLock) -> None:
        deadline_s = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline_s:
            with suppress(Timeout):
                lock.acquire(timeout=0.2)
                self._note.unlink(missing_ok=True)
                return
            if place := self._answering_place():
                raise AlreadyServing(self._path, place)
        advice = "Stop it, or choose another folder with --data."
        raise CannotServe(f"A server that does not answer holds {self._path}. {advice}")

    def _answering_place(self) -> Place | None:
        # Only a second launch pays for this import.
        import httpx

        with suppress(OSError, ValidationError, httpx.HTTPError):
            place = Place.model_validate_json(self._note.read_bytes())
            host = "127.0.0.1" if place.host in EVERY_ADDRESS else place.host
            url = httpx.URL(scheme="http", host=host, port=place.port, path="/livez")
            if httpx.get(url, trust_env=False, verify=False).is_success:
                return place
        return None
