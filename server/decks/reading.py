"""The two outcomes of reading a deck: its cards with notes, or a refusal."""

from pydantic import BaseModel

from buzzroom.engine.deck import Deck


class DeckError(Exception):
    """A deck cannot be read. The message is for the person who brought it."""


class Reading(BaseModel):
    """What was understood, with a note for everything in the file that was not taken."""

    deck: Deck
    notes: list[str]
