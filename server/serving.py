"""Puts a server together and runs it until it is told to stop."""

import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from types import FrameType
from typing import Any, cast

import uvicorn

from buzzroom.engine.room.room import RoomConfig
from buzzroom.process import event_loop
from buzzroom.process.collector import tamed_collector
from buzzroom.process.file_limit import raise_file_limit
from buzzroom.server.admin.console import Console
from buzzroom.server.app import create_app
from buzzroom.server.data_folder import DataFolder, Place
from buzzroom.server.decks import builtin_deck
from buzzroom.server.games import installed_games
from buzzroom.server.listening import CannotServe, listen, listen_near
from buzzroom.server.node import Node
from buzzroom.server.packs.builtin import builtin_pack
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.settings import ServerSettings
from buzzroom.server.sockets.http import HttpUntilUpgrade, UnfinishedRequests
from buzzroom.server.sockets.protocol import DirectSocket
from buzzroom.server.stores import Store, StoreError
from buzzroom.server.stores.redis import RedisStore
from buzzroom.server.stores.sqlite import SqliteStore

QUIET_CONNECTIONS = 200


class Server(uvicorn.Server):
    def __init__(self, node: Node) -> None:
        settings = node.settings
        self._console = Console(node)
        self.app = create_app(node, self._console)
        config = uvicorn.Config(
            node.proxies.around(self.app),
            http=cast(Any, partial(HttpUntilUpgrade, UnfinishedRequests(settings, node.limits), node.work)),
            ws=DirectSocket,
            ws_max_size=settings.max_message_bytes,
            # Compression costs 50 KiB a connection, and links keep their own, quicker heartbeat.
            ws_per_message_deflate=False,
            ws_ping_interval=None,
            proxy_headers=False,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._node = node

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        async with self._console.running():
            await super().serve(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, does not raise the signal again: a stop that was asked for is a clean exit."""
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._node.hand_over()
        await super().shutdown(sockets)


def build_node(settings: ServerSettings, clock: Clock) -> Node:
    store: Store = RedisStore(settings.redis) if settings.redis else SqliteStore(settings.data)
    watchers = sys.maxsize if settings.testing else settings.max_spectators
    decks = {language: builtin_deck(language) for language in ("de", "es")}
    packs = {language: builtin_pack(language) for language in ("en", "de", "es")}
    room_config = RoomConfig(
        installed_games(), builtin_deck(), watchers, settings.max_journal_bytes, decks, packs=packs
    )
    return Node(settings, store, room_config, clock)


def serve(settings: ServerSettings, on_ready: Callable[[int], None]) -> None:
    """Calls `on_ready` with the port once guests can connect. Raises `CannotServe`."""
    raise_file_limit()
    with ExitStack() as stack:
        folder = None if settings.redis else DataFolder(settings.data)
        if folder:
            stack.enter_context(folder.held())
        listener = (listen_near if settings.any_port else listen)(settings.host, settings.port)
        port = stack.enter_context(listener).getsockname()[1]
        node = build_node(settings, Clock())
        server = Server(node)
        # It is built on first use, which would hold up every room.
        server.app.openapi()

        def is_quiet() -> bool:
            return len(node.links) <= QUIET_CONNECTIONS

        async def run() -> None:
            async with node.running(), tamed_collector(0.5, full_within_s=6 * 3600, is_quiet=is_quiet):
                if folder:
                    folder.note(Place.model_validate(settings.model_dump() | {"port": port}))
                on_ready(port)
                await server.serve([listener])

        try:
            event_loop.run(run())
        except StoreError as error:
            raise CannotServe(str(error)) from None
