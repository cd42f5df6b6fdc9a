"""Tests for a game, against the real room and referee. There is no server, and time moves only on request."""

from buzzroom.engine.testing.chaos import check_game
from buzzroom.engine.testing.playtest import Guest, Playtest

__all__ = ["Guest", "Playtest", "check_game"]
