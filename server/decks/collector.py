"""Gathers the cards that any format yields: cleans them, enforces the limits and keeps the notes."""

import re
import unicodedata

from buzzroom.engine.deck import MAX_CARD_LENGTH, MAX_DECK_CARDS, Deck
from buzzroom.server.decks.limits import MAX_NOTES
from buzzroom.server.decks.reading import DeckError, Reading
from buzzroom.server.decks.vocabulary import KINDS, Kind

# Controls, surrogates, direction overrides and zero-width spaces. Joiners stay: emoji and Persian need them.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_EXCERPT_LENGTH = 40


def _one_line(text: str) -> str:
    return " ".join(text.split())


def excerpt(text: str) -> str:
    """The start of something from the file, quoted and safe to put in a message."""
    shown = _UNPRINTABLE.sub("", _one_line(text))
    return f'"{shown[:_EXCERPT_LENGTH]}..."' if len(shown) > _EXCERPT_LENGTH else f'"{shown}"'


class Collector:
    def __init__(self) -> None:
        self._cards: dict[Kind, list[str]] = {kind: [] for kind in KINDS}
        self._first_seen: dict[tuple[Kind, str], str] = {}
        self._notes: list[str] = []
        self._notes_left_out = 0

    def add(self, kind: Kind, text: str, place: str) -> None:
        text, removed = _UNPRINTABLE.subn("", _one_line(text))
        if removed:
            self.note(f"{place}: invisible control characters were removed.")
        # Normalising a long run of accents is quadratic, and such a text is refused anyway.
        if len(text) <= 4 * MAX_CARD_LENGTH:
            text = unicodedata.normalize("NFC", _one_line(text))
        if not text:
            self.note(f"{place}: skipped a {kind.removesuffix('s')} with no text.")
            return
        if len(text) > MAX_CARD_LENGTH:
            raise DeckError(
                f"{place}: {excerpt(text)} has {len(text):,} characters. "
                f"A card can have at most {MAX_CARD_LENGTH}."
            )
        key = (kind, text.casefold())
        if first := self._first_seen.get(key):
            self.note(f"{place}: skipped {excerpt(text)}, a duplicate of {first[0].lower()}{first[1:]}.")
            return
        if len(self._first_seen) == MAX_DECK_CARDS:
            raise DeckError(f"{place}: a deck can have at most {MAX_DECK_CARDS:,} cards.")
        self._first_seen[key] = place
        self._cards[kind].append(text)

    def note(self, message: str) -> None:
        if len(self._notes) < MAX_NOTES:
            self._notes.append(message)
        else:
            self._notes_left_out += 1

    def reading(self) -> Reading:
        if not self._first_seen:
            advice = (
                'No cards were found. Put them under the headers "challengers", "twists" and "contests", '
                'or in two columns headed "type" and "text".'
            )
            raise DeckError(" ".join([advice, *self._notes[:2]]))
        deck = Deck(
            challengers=tuple(self._cards["challengers"]),
            twists=tuple(self._cards["twists"]),
            contests=tuple(self._cards["contests"]),
        )
        more = [f"... and {self._notes_left_out:,} more."] if self._notes_left_out else []
        return Reading(deck=deck, notes=self._notes + more)
