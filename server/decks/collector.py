"""Gathers the cards that any format yields: cleans them, enforces the limits and keeps the notes."""

import re
import unicodedata
from collections.abc import Hashable

from buzzroom.engine.deck import MAX_CARD_LENGTH, MAX_DECK_CARDS, Deck
from buzzroom.server.decks.limits import MAX_NOTES
from buzzroom.server.decks.reading import DeckError, Reading, Remark, Unreadable
from buzzroom.server.decks.vocabulary import KINDS, Kind

# A terminal's colour codes, also as JSON spells them.
COLOUR_CODE = re.compile(r"(?:\x1b|\\u001[bB])\[[0-9;]*[A-Za-z]")
# Controls, surrogates, direction overrides and zero-width spaces. Joiners stay: emoji and Persian need them.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_MARKUP = re.compile(r"&#?\w{2,8};|</?(?:a|b|br|div|em|i|p|span|strong|u)(?: [^<>]*|/)?>", re.IGNORECASE)
_EXCERPT_LENGTH = 40


def excerpt(text: str) -> str:
    """The start of something from the file, quoted and safe to put in a message."""
    shown = _UNPRINTABLE.sub("", " ".join(text.split()))
    return f'"{shown[:_EXCERPT_LENGTH]}..."' if len(shown) > _EXCERPT_LENGTH else f'"{shown}"'


class Collector:
    def __init__(self, kind: Kind | None) -> None:
        self.kind = kind
        """Of the cards that the file gives no kind."""
        self.formatted: set[str] = set()
        """Numbers and dates that their spreadsheet shows in another way."""
        self._cards: dict[tuple[Kind, str], tuple[str, Remark]] = {}
        self._notes: dict[Hashable, Remark] = {}
        self._untyped = 0

    def add(self, kind: Kind | None, text: str, place: Remark) -> None:
        text, removed = _UNPRINTABLE.subn("", " ".join(COLOUR_CODE.sub("", text).split()))
        # Normalising a long run of accents is quadratic, and such a text is skipped anyway.
        if len(text) <= 4 * MAX_CARD_LENGTH:
            text = unicodedata.normalize("NFC", " ".join(text.split()))
        if not text:
            self.note("empty", place)
        elif not (kind := kind or self.kind):
            self._untyped += 1
            self.note("untyped", place, text=excerpt(text))
        elif len(text) > MAX_CARD_LENGTH:
            self.note("long_card", place, text=excerpt(text), length=len(text), most=MAX_CARD_LENGTH)
        elif first := self._cards.get((kind, text.casefold())):
            self.note("duplicate", place, text=excerpt(text), first=first[1])
        elif len(self._cards) == MAX_DECK_CARDS:
            raise Unreadable("many_cards", place)
        else:
            self._cards[kind, text.casefold()] = text, place
            if removed:
                self.note("controls", place)
            if text in self.formatted:
                self.note("formatted", place, text=excerpt(text))
            if markup := _MARKUP.search(text):
                self.note("markup", place, once=markup[0], text=excerpt(markup[0]))

    def note(self, key: str, place: Remark | None = None, once: str | None = None, **values: object) -> None:
        """Of the notes with the same key and `once`, only the first is kept."""
        self._notes.setdefault((key, once or len(self._notes)), Remark(key, place, **values))

    def reading(self, language: str) -> Reading:
        remarks = list(self._notes.values())
        if len(remarks) > MAX_NOTES:
            remarks[MAX_NOTES:] = [Remark("more", count=len(remarks) - MAX_NOTES)]
        notes = [remark.words(language) for remark in remarks]
        if self._untyped and not self._cards:
            guess = notes[:1] if remarks[0].key == "guessed" else []
            raise DeckError(" ".join([*guess, Remark("which_kind").words(language)]), self._untyped)
        if not self._cards:
            raise DeckError(" ".join([Remark("no_cards").words(language), *notes[:2]]))
        cards = {kind: [text for (of, _), (text, _) in self._cards.items() if of == kind] for kind in KINDS}
        return Reading(deck=Deck.model_validate(cards), notes=notes)
