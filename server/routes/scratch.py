"""Folders on disk for what is too large for memory: an upload on its way in, or a zip on its way out."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated

from fastapi import Depends, Request

from buzzroom.server.files.limits import MB
from buzzroom.server.files.reader import ZIP
from buzzroom.server.limits import over_limit
from buzzroom.server.routes.dependencies import body_pieces

# All uploads together. Under Docker or systemd, the temporary folder may well be memory.
MAX_SCRATCH_BYTES = 2048 * MB
# The store may be on the same disk. Of a small disk, an eighth is left.
LEFT_FREE_BYTES = 512 * MB
_WRITTEN_AT_ONCE_BYTES = MB


class Scratch:
    taken_bytes = 0
    """By all of this node's folders."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.size_bytes = folder, 0

    async def receive(self, request: Request, name: str, most_bytes: int, most_zip_bytes: int = 0) -> None:
        """Writes the request's body to a file."""
        pieces: list[bytes] = []
        size, start = 0, b""
        async for piece in body_pieces(request, max(most_bytes, most_zip_bytes), "That file"):
            pieces.append(piece)
            size, start = size + len(piece), (start + piece[: len(ZIP)])[: len(ZIP)]
            if size > most_bytes and start != ZIP:
                raise over_limit("too_large", f"That file may have at most {most_bytes:,} bytes.")
            if size - self.size_bytes >= _WRITTEN_AT_ONCE_BYTES:
                await self.add(name, b"".join(pieces))
                pieces.clear()
        await self.add(name, b"".join(pieces))

    async def add(self, name: str, data: bytes) -> None:
        """Appends to a file."""
        self.size_bytes += len(data)
        Scratch.taken_bytes += len(data)
        if Scratch.taken_bytes > MAX_SCRATCH_BYTES or not await asyncio.to_thread(self._append, name, data):
            raise over_limit("server_full", "This server has no space for that file just now.")

    def _append(self, name: str, data: bytes) -> bool:
        is_large = self.size_bytes > _WRITTEN_AT_ONCE_BYTES
        try:
            disk = shutil.disk_usage(self.folder)
            if is_large and disk.free < min(LEFT_FREE_BYTES, disk.total // 8):
                return False
            with (self.folder / name).open("ab") as file:
                file.write(data)
        except OSError:
            return False
        return True


async def _scratch() -> AsyncIterator[Scratch]:
    try:
        scratch = Scratch(Path(await asyncio.to_thread(mkdtemp, prefix="buzzroom-")))
    except OSError:
        raise over_limit("server_full", "This server has no temporary folder that it can write.") from None
    try:
        yield scratch
    finally:
        Scratch.taken_bytes -= scratch.size_bytes
        await asyncio.to_thread(shutil.rmtree, scratch.folder, ignore_errors=True)


ThisScratch = Annotated[Scratch, Depends(_scratch)]
