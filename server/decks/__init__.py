"""Showdown decks as files: the built-in one, reading people's own, and writing them out again."""

from buzzroom.server.decks.builtin import TEMPLATE, builtin_deck, template
from buzzroom.server.decks.export import export_deck
from buzzroom.server.decks.reading import MAX_DECK_BYTES, Reading, read_deck

__all__ = ["MAX_DECK_BYTES", "TEMPLATE", "Reading", "builtin_deck", "export_deck", "read_deck", "template"]
