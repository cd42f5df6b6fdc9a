"""A TCP proxy that holds bytes back as a link would. Order within a connection is kept."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from random import Random
from typing import cast

from buzzroom.client.clock import now_us
from buzzroom.client.fairness.links import Link
from buzzroom.client.wire import Address
from buzzroom.engine.durations import MS, SECOND

# Timers count whole milliseconds. Going up to half of one early keeps the mean delay true.
ROUNDING_US = MS // 2

Watcher = Callable[[bytes], None]


class _End(asyncio.Protocol):
    """One socket. What it reads leaves by the other end, late."""

    def __init__(self, base_ms: float, link: Link, random: Random, watch: Watcher | None = None) -> None:
        self.transport: asyncio.Transport | None = None
        self.outlet: asyncio.Transport | None = None
        self._base_ms, self._link, self._random, self._watch = base_ms, link, random, watch
        self._held: deque[tuple[int, bytes]] = deque()
        self._timer: asyncio.Handle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self._watch:
            self._watch(data)
        delay_us = int((self._base_ms + self._link.extra_ms(self._random)) * MS)
        self._held.append((now_us() + delay_us, data))
        if self._timer is None:
            self.release()

    def connection_lost(self, exc: Exception | None) -> None:
        self.data_received(b"")

    def release(self) -> None:
        self._timer = None
        while self._held and self.outlet and not self.outlet.is_closing():
            left_us = self._held[0][0] - now_us()
            if left_us > ROUNDING_US:
                self._timer = asyncio.get_running_loop().call_later(max(left_us, MS) / SECOND, self.release)
                return
            if data := self._held.popleft()[1]:
                self.outlet.write(data)
            else:
                self.outlet.close()


@asynccontextmanager
async def delaying_proxy(
    server: Address, link: Link, seed: str, watch: Watcher | None = None
) -> AsyncIterator[Address]:
    """Gives a loopback address that leads to the server. `watch` sees the server's bytes before the delay."""
    loop = asyncio.get_running_loop()
    ends: list[_End] = []
    dials: list[asyncio.Task[None]] = []
    up, down = Random(f"{seed} up"), Random(f"{seed} down")

    async def dial(near: _End) -> None:
        far = _End(link.down_ms, link, down, watch)
        ends.extend((near, far))
        try:
            await loop.create_connection(lambda: far, *server)
        except OSError:
            if near.transport:
                near.transport.abort()
            return
        near.outlet, far.outlet = far.transport, near.transport
        near.release()
        far.release()

    def accept() -> _End:
        near = _End(link.up_ms, link, up)
        dials.append(loop.create_task(dial(near)))
        return near

    listener = await loop.create_server(accept, "127.0.0.1", 0)
    try:
        yield listener.sockets[0].getsockname()
    finally:
        listener.close()
        for task in dials:
            task.cancel()
        for end in ends:
            if end.transport:
                end.transport.abort()
