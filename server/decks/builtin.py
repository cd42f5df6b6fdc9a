"""The decks that ship with Buzzroom."""

from functools import cache
from importlib.resources import files

from buzzroom.engine.deck import Deck
from buzzroom.server.decks.formats import read_deck

TEMPLATE = Deck(
    challengers=("A nervous octopus", "Our next-door neighbour", "The class hamster"),
    twists=("on roller skates", "who has just woken up", "with a suitcase full of peas"),
    contests=("Best birthday surprise", "First to find the car keys"),
)


@cache
def builtin_deck() -> Deck:
    return read_deck(files("buzzroom.server.decks").joinpath("builtin.csv").read_bytes()).deck
