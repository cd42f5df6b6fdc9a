"""Finds the games that are installed. The built-in ones register just as any other package's do."""

import logging
import math
from importlib.metadata import entry_points
from importlib.resources import files

from pydantic.json_schema import models_json_schema

from buzzroom.engine.game import Game
from buzzroom.engine.plugin import BadGame, check_class, first_sentence

log = logging.getLogger(__name__)


def installed_games() -> dict[str, type[Game]]:
    """A game that could not be served is left out, with one line in the log."""
    games: dict[str, type[Game]] = {}
    ours_first = sorted(
        entry_points(group="buzzroom.games"), key=lambda e: (not e.module.startswith("buzzroom."), e.name)
    )
    for entry in ours_first:
        try:
            game = check_class(entry.load())
            if games.get(game.name, game) is not game:
                raise BadGame(f'another game is already named "{game.name}"')
            # Its pages and its part of the protocol's schema are read at start-up, with all the others'.
            files(game.web[0])
            models_json_schema([(model, "validation") for model in game.moves])
            models_json_schema([(model, "serialization") for model in (game.view_model, game.verdict_model)])
            games[game.name] = game
        except (Exception, SystemExit) as error:
            reason = (
                error if isinstance(error, BadGame) else f"{type(error).__name__}: {first_sentence(error)}"
            )
            log.error("The game %s was left out: %s.", entry.value, reason)
    return dict(sorted(games.items(), key=lambda each: _place(each[1])))


def _place(game: type[Game]) -> float:
    """The built-in games come first, from the smallest table to the largest."""
    return game.max_players if game.__module__.startswith("buzzroom.") else math.inf
