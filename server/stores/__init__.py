"""Where rooms are kept.

A room is stored in parts, so that a move rewrites only the first: its snapshot, its evening, the results of
its games, a journal of what was announced, and its uploads.
"""

from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple, Protocol

JOURNAL_PAGE_BYTES = 128 * 1024


class StoreError(Exception):
    """The store cannot be used just now. The text is for the operator, and says what to do."""


class PrimaryDown(StoreError):
    """One primary of a Redis Cluster cannot be used. What the others hold is not affected."""


class Claim(NamedTuple):
    """The right to write a room. It lasts until someone claims the room with a higher epoch."""

    epoch: int
    seq: int
    snapshot: bytes
    """As `Store.read` gives it."""
    taken_over: bool
    """The last owner never released it."""
    results: Sequence[bytes] = ()


class Elsewhere(NamedTuple):
    """Another living node owns the room."""

    node: str


class Commit(NamedTuple):
    code: str
    epoch: int
    seq: int
    snapshot: bytes
    first_entry: int
    """The place in the journal of the first of `entries`."""
    entries: list[bytes]
    """Each is one line."""
    evening: bytes | None = None
    """One line, which replaces the stored one. None leaves that as it is."""
    results: Sequence[tuple[int, bytes]] = ()
    """A game's number, and one line. A result that is stored already stays as it is."""


class Store(Protocol):
    """A method raises `StoreError` if the store fails, and `Refusal` if only its one room is unreadable."""

    SPACE_ADVICE: str
    """What the operator can do when it runs low."""

    @property
    def warnings(self) -> list[str]:
        """What the operator should mend, although the store can be used."""

    async def open(self) -> None:
        """Connects, or checks again after a failure that the store can be written."""

    async def close(self) -> None: ...

    async def maintain(self) -> None:
        """The store's own upkeep. Runs until it is cancelled."""

    async def create(self, code: str, snapshot: bytes, ttl_s: float) -> bool:
        """False if the code is taken."""

    async def read(self, code: str) -> bytes | None:
        """The snapshot and, on a second line, the evening if one has been committed."""

    async def results(self, code: str) -> list[bytes]:
        """In the order of their numbers."""

    async def result(self, code: str, number: int) -> bytes | None: ...

    async def claim(self, code: str, node: str) -> Claim | Elsewhere | None: ...

    async def release(self, code: str, epoch: int, is_unreadable: bool = False) -> None: ...

    async def commit(self, commits: list[Commit], ttl_s: float) -> list[bool]:
        """Applies each commit whole if its epoch is the room's and its `seq` is the next.

        False means that it was fenced off, or that its primary is down: either way, load the room again.
        A repeat of the last commit is true, and changes nothing.
        """

    def journal(self, code: str, start: int, stop: int) -> AsyncIterator[list[bytes]]:
        """The entries in pages of about `JOURNAL_PAGE_BYTES`, each read only when it is asked for."""

    async def fullness(self, budget_bytes: int) -> float:
        """The share that is used of the budget, or of the store's own space if that is scarcer."""

    async def put_upload(self, code: str, upload_id: str, content: bytes) -> None:
        """Stores a deck, a pack, a picture or a sound, for as long as the room lasts."""

    async def get_upload(self, code: str, upload_id: str) -> bytes | None: ...

    async def upload_sizes(self, code: str) -> dict[str, int]: ...

    async def drop_upload(self, code: str, upload_id: str) -> None: ...

    async def codes(self) -> list[str]:
        """Every stored room's, in no order."""

    async def delete(self, code: str) -> bool:
        """Removes a room with all its parts, and so fences off its owner. False if there is none."""

    async def bans(self) -> set[str]: ...

    async def set_ban(self, address: str, is_banned: bool) -> bool:
        """False if that changed nothing."""

    async def sweep(self) -> int:
        """Removes expired rooms, and returns how many rooms are left."""
