"""Finds the games that are installed. The built-in ones register just as any other package's do."""

import logging
import re
from importlib.metadata import entry_points

from buzzroom.engine.game import Game

log = logging.getLogger(__name__)


def installed_games() -> dict[str, type[Game]]:
    games: dict[str, type[Game]] = {}
    ours_first = sorted(
        entry_points(group="buzzroom.games"), key=lambda e: (not e.module.startswith("buzzroom."), e.name)
    )
    for entry in ours_first:
        try:
            game = entry.load()
            if not (issubclass(game, Game) and re.fullmatch(r"[a-z][a-z0-9_-]{0,31}", game.name)):
                raise TypeError("a game subclasses Game, and its name is a short lower-case word")
            games.setdefault(game.name, game)
        except Exception as error:
            log.error("The game %s was left out: %s", entry.value, error)
    return games
