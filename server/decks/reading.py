"""The outcomes of reading a deck: its cards with notes, or a refusal. Their words are in `locales/`."""

import json
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from buzzroom.engine.deck import Deck


@cache
def catalogue(language: str) -> dict[str, str]:
    return dict(json.loads(files("buzzroom.server.decks").joinpath(f"locales/{language}.json").read_bytes()))


class Remark:
    """A catalogue's text with its values, after the place in the file that it is about."""

    def __init__(self, key: str, place: "Remark | None" = None, **values: object) -> None:
        self.key, self.place, self.values = key, place, values

    def words(self, language: str) -> str:
        values = {name: v.words(language) if isinstance(v, Remark) else v for name, v in self.values.items()}
        text = catalogue(language)[self.key].format_map(values)
        return f"{self.place.words(language)}: {text}" if self.place else text


class DeckError(Exception):
    """A deck cannot be read. The message is for the person who brought it."""

    def __init__(self, message: str, untyped: int = 0) -> None:
        super().__init__(message)
        self.untyped = untyped
        """How many cards a bare list has. Naming their kind makes it readable."""


class Unreadable(Remark, Exception):
    """Why the reading stops. It leaves the importer as a `DeckError` in the reader's language."""


class Reading(BaseModel):
    """What was understood, with a note for everything in the file that was guessed at or not taken."""

    deck: Deck
    notes: list[str]
