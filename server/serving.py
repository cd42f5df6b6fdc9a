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
from buzzroom.server.sharing import entrance
from buzzroom.server.sharing.share import Share, can_share
from buzzroom.server.sockets.http import HttpUntilUpgrade, UnfinishedRequests
from buzzroom.server.sockets.protocol import DirectSocket
from buzzroom.server.stores import Store, StoreError
from buzzroom.server.stores.redis import RedisStore
from buzzroom.server.stores.sqlite import SqliteStore

QUIET_CONNECTIONS = 200


class Server(uvicorn.Server):
    def __init__(self, node: Node, share: Share | None = None) -> None:
        settings = node.settings
        self._share = share = share or Share(settings, None, lambda _: None)
        self._console = Console(node)
        self.app = create_app(node, self._console, share)
        unfinished = UnfinishedRequests(settings, node.limits, share.port)
        config = uvicorn.Config(
            entrance.beside(node.proxies.around(self.app), self.app, share, settings.root_path),
            http=cast(Any, partial(HttpUntilUpgrade, unfinished, node.work)),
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
            if self._node.settings.share:
                self._share.start()
            try:
                await super().serve(sockets)
            finally:
                await self._share.stop()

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


def serve(
    settings: ServerSettings,
    on_ready: Callable[[int], None],
    on_share: Callable[[Share], None] = lambda _: None,
) -> None:
    """Calls `on_ready` with the port once guests can connect, and `on_share` when the tunnel changes.

    Raises `CannotServe`.
    """
    raise_file_limit()
    with ExitStack() as stack:
        folder = None if settings.redis else DataFolder(settings.data)
        if folder:
            stack.enter_context(folder.held())
        listener = (listen_near if settings.any_port else listen)(settings.host, settings.port)
        port = stack.enter_context(listener).getsockname()[1]
        node = build_node(settings, Clock())
        spare = stack.enter_context(listen("127.0.0.1", 0)) if can_share(settings) else None
        server = Server(node, Share(settings, spare.getsockname()[1] if spare else None, on_share))
        # It is built on first use, which would hold up every room.
        server.app.openapi()

        def is_quiet() -> bool:
            return len(node.links) <= QUIET_CONNECTIONS

        async def run() -> None:
            async with node.running(), tamed_collector(0.2, full_within_s=6 * 3600, is_quiet=is_quiet):
                if folder:
                    folder.note(Place.model_validate(settings.model_dump() | {"port": port}))
                on_ready(port)
                await server.serve([listener, spare] if spare else [listener])

        try:
            event_loop.run(run())
        except StoreError as error:
            raise CannotServe(str(error)) from None
