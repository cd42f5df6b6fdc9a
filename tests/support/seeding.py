"""Lets a server with the default limits take a room's `seed`, which otherwise needs `--testing`."""

import secrets
from contextlib import contextmanager
from contextvars import ContextVar
from unittest.mock import patch

from buzzroom.server.node import Node


@contextmanager
def seeds_allowed():
    seed, create_room, token_hex = ContextVar("seed", default=None), Node.create_room, secrets.token_hex

    async def create_seeded_room(node, game, settings, *more, **named):
        settings = dict(settings)
        seed.set(settings.pop("seed", None))
        return await create_room(node, game, settings, *more, **named)

    def draw_seed(size=None):
        chosen = seed.get()
        seed.set(None)
        return token_hex(size) if chosen is None else str(chosen)

    with patch.object(Node, "create_room", create_seeded_room), patch.object(secrets, "token_hex", draw_seed):
        yield
