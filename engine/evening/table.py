"""All that the evening's rules know of the chosen game, and of how it stands."""

from collections.abc import Callable
from typing import NamedTuple

from buzzroom.engine.messages.events import Phase


class Table(NamedTuple):
    title: str
    least: int
    most: int
    """How many seats the game has."""
    teams: int = 0
    host_plays: bool = True
    has_buzzers: bool = True
    has_bots: bool = True
    has_packs: bool = False
    has_decks: bool = False
    phase: Phase = "lobby"
    capacity: int = 0
    """How many seats may be filled while the game runs."""
    holds: Callable[[str], bool] = lambda guest: False
    """Whether the running game needs this guest's seat."""

    @property
    def is_running(self) -> bool:
        return self.phase == "playing"
