import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from buzzroom.engine import SECOND
from buzzroom.server.listening import listen
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.serving import Server, build_node
from buzzroom.server.settings import ServerSettings
from support.server import running_redis, running_server


class HeldClock(Clock):
    """Time that moves only when a test moves it."""

    def __init__(self):
        super().__init__()
        self.now, self.timers = 0, []

    def now_us(self):
        return self.now

    def call_at(self, at_us, callback):
        self.timers.append((at_us, callback))

    def forget(self, at_us, callback):
        self.timers.remove((at_us, callback))

    async def watch(self):
        await asyncio.Event().wait()

    def advance(self, seconds):
        until = self.now + round(seconds * SECOND)
        while due := [timer for timer in self.timers if timer[0] <= until]:
            at_us, callback = min(due, key=lambda timer: timer[0])
            self.forget(at_us, callback)
            self.now = max(self.now, at_us)
            callback()
        self.now = until


@pytest.fixture
def serving(tmp_path):
    """Runs a real server on real sockets in this process, on a held clock. Gives its node, with a `url`."""

    @asynccontextmanager
    async def serve(**settings):
        # On a held clock no socket regains its allowance, which a long game would otherwise spend.
        defaults = {"data": tmp_path, "host": "127.0.0.1", "messages_per_second": 10_000}
        node = build_node(ServerSettings(**defaults | settings), HeldClock())
        # Nor would a `room` message that waits for more changes ever be due.
        node.config = replace(node.config, merges_rooms=False)
        server = Server(node)
        with listen("127.0.0.1", 0) as listener:
            node.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            async with node.running():
                task = asyncio.create_task(server.serve([listener]))
                try:
                    yield node
                finally:
                    server.should_exit = True
                    await task

    return serve


@pytest.fixture(scope="package")
def server():
    with running_server("--testing") as running:
        yield running
        assert "Traceback" not in running.log


@pytest.fixture(params=["sqlite", "redis"])
def redis_url(request):
    if request.param == "sqlite":
        yield None
    else:
        with running_redis() as server:
            yield server.url
