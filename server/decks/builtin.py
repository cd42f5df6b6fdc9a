"""The decks that ship with Buzzroom: one for each language, and a template to start from."""

import csv
from functools import cache
from importlib.resources import files

from buzzroom.engine.deck import Deck
from buzzroom.server.decks.vocabulary import KINDS, kind_named

TEMPLATE = Deck(
    challengers=("A nervous octopus", "Our next-door neighbour", "The class hamster"),
    twists=("on roller skates", "who has just woken up", "with a suitcase full of peas"),
    contests=("Best birthday surprise", "First to find the car keys"),
)


@cache
def builtin_deck(language: str = "en") -> Deck:
    name = "builtin.csv" if language == "en" else f"builtin-{language}.csv"
    rows = list(csv.reader(files("buzzroom.server.decks").joinpath(name).read_text("utf-8").splitlines()))
    return Deck(**{kind: tuple(text for label, text in rows if kind_named(label) == kind) for kind in KINDS})


def template(language: str) -> Deck:
    return (
        TEMPLATE if language == "en" else Deck(**{kind: cards[:3] for kind, cards in builtin_deck(language)})
    )
