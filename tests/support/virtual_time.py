"""A real server and its clients, on real sockets, in one loop whose time owes nothing to the machine's speed.

Each turn of the loop takes a fixed time, and when no socket has news, time jumps to the next timer.
"""

import asyncio
import selectors
import socket
import time
from contextlib import nullcontext

from buzzroom.process import event_loop
from buzzroom.server.listening import listen
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.serving import Server, build_node
from buzzroom.server.settings import ServerSettings

TURN_NS = 100_000
# The loopback delivers as it is written to. This is for the rare time that the kernel puts that off.
SETTLE_S = 0.001


class JumpingSelector(selectors.DefaultSelector):
    def __init__(self, turn_ns, settle_s):
        super().__init__()
        self.now_ns, self.turn_ns, self._settle_s = 10**9, turn_ns, settle_s

    def select(self, timeout=None):
        # With no timer at all, only another thread can bring news.
        ready = super().select(timeout and self._settle_s)
        self.now_ns += self.turn_ns if ready or not timeout else max(round(timeout * 1e9), TURN_NS)
        return ready


class VirtualTime:
    """Gives a server's `url`. The server runs during `run`, which commands also use in place of their own."""

    def __init__(self, monkeypatch, data, testing=True, turn_ns=TURN_NS, settle_s=SETTLE_S):
        self._selector = JumpingSelector(turn_ns, settle_s)
        self._monkeypatch, self._listener = monkeypatch, listen("127.0.0.1", 0)
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._settings = ServerSettings(data=data, host="127.0.0.1", testing=testing)
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        monkeypatch.setattr(event_loop, "run", self.run)

    def slow_down(self, times):
        """A second of play at instant pace then holds so many times fewer turns, and is quicker to run."""
        self._selector.turn_ns *= times

    def spend(self, seconds):
        """Lets time pass with the loop standing still, as work does."""
        self._selector.now_ns += round(seconds * 1e9)

    def run(self, main):
        selector = self._selector
        with self._listener, self._monkeypatch.context() as patch:
            patch.setattr(time, "perf_counter_ns", lambda: selector.now_ns)
            patch.setattr(time, "perf_counter", lambda: selector.now_ns / 1e9)
            patch.setattr(time, "thread_time", lambda: 0)
            patch.setattr(asyncio.SelectorEventLoop, "time", lambda _: selector.now_ns / 1e9)
            with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(selector)) as runner:
                return runner.run(self._serve_during(main))

    async def _serve_during(self, main):
        node = build_node(self._settings, Clock())
        server = Server(node)
        # A signal is for the command under test.
        server.capture_signals = nullcontext
        async with node.running():
            serving = asyncio.create_task(server.serve([self._listener]))
            (outcome,) = await asyncio.gather(main, return_exceptions=True)
            server.should_exit = True
            await serving
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome
