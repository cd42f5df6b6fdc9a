"""The load tester. `Room` is what a scenario file's `play` is given, and is public."""

from buzzroom.client.load.room import Room

__all__ = ["Room"]
