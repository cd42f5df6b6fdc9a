"""Puts a server together and runs it until it is told to stop."""

import asyncio
import errno
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import uvicorn

from buzzroom.engine.room.room import House
from buzzroom.server.app import create_app
from buzzroom.server.decks import builtin_deck
from buzzroom.server.games import installed_games
from buzzroom.server.node import Node
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.collector import tame_collector
from buzzroom.server.settings import ServerSettings, comma_list
from buzzroom.server.sockets.protocol import DirectSocket, HttpUntilUpgrade
from buzzroom.server.stores import Store, StoreError
from buzzroom.server.stores.redis import RedisStore
from buzzroom.server.stores.sqlite import SqliteStore


class CannotServe(Exception):
    """The server cannot start. The text says why, and what to do, in one line."""


class Server(uvicorn.Server):
    def __init__(self, node: Node) -> None:
        settings, proxies = node.settings, comma_list(node.settings.trusted_proxies)
        config = uvicorn.Config(
            create_app(node),
            http=HttpUntilUpgrade,
            ws=DirectSocket,
            ws_max_size=settings.max_message_bytes,
            # Compression costs 50 KiB a connection, and links keep their own, quicker heartbeat.
            ws_per_message_deflate=False,
            ws_ping_interval=None,
            proxy_headers=bool(proxies),
            forwarded_allow_ips=proxies,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._node = node

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, does not raise the signal again: a stop that was asked for is a clean exit."""
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._node.hand_over()
        await super().shutdown(sockets)


def build_node(settings: ServerSettings, clock: Clock) -> Node:
    store: Store = RedisStore(settings.redis) if settings.redis else SqliteStore(settings.data)
    watchers = sys.maxsize if settings.testing else settings.max_spectators
    house = House(installed_games(), builtin_deck(), watchers, settings.max_journal_bytes)
    return Node(settings, store, house, clock)


def serve(settings: ServerSettings, on_ready: Callable[[int], None]) -> None:
    """Calls `on_ready` with the port once guests can connect."""
    _raise_file_limit()
    with listen(settings.host, settings.port) as listener:
        node = build_node(settings, Clock())
        server = Server(node)

        async def run() -> None:
            async with node.running():
                collecting = asyncio.create_task(tame_collector(lambda: len(node.links)))
                on_ready(listener.getsockname()[1])
                await server.serve([listener])
                collecting.cancel()

        try:
            with asyncio.Runner(loop_factory=server.config.get_loop_factory()) as runner:
                runner.run(run())
        except StoreError as error:
            raise CannotServe(str(error)) from None


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CannotServe(
                f"Port {port} is in use. Stop what uses it, or add --port {port + 1}."
            ) from None
        raise CannotServe(
            f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port."
        ) from None


def _raise_file_limit() -> None:
    """macOS starts a process with 256 open files, and Linux often with 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (hard, 10_240):
            if wanted > soft:
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                    return
