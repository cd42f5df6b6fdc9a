"""Gathers the cards that any table or list yields, within the limits."""

from buzzroom.engine.deck import MAX_CARD_LENGTH, MAX_DECK_CARDS, Deck
from buzzroom.server.decks.vocabulary import KINDS
from buzzroom.server.files.remarks import Notes, Remark, Unreadable, excerpt


class Collector:
    def __init__(self, kind: str | None) -> None:
        self.kind = kind
        """Of the cards that the file gives no kind."""
        self.notes, self.untyped = Notes(), 0
        self._cards: dict[tuple[str, str], tuple[str, Remark]] = {}

    def add(self, kind: str | None, cell: str, place: Remark) -> None:
        text, note = self.notes.clean(cell, place), self.notes.add
        if not text:
            note("empty", place)
        elif not (kind := kind or self.kind):
            self.untyped += 1
            note("untyped", place, text=excerpt(text))
        elif len(text) > MAX_CARD_LENGTH:
            note("long_card", place, text=excerpt(text), length=len(text), most=MAX_CARD_LENGTH)
        elif first := self._cards.get((kind, text.casefold())):
            note("duplicate", place, text=excerpt(text), first=first[1])
        elif len(self._cards) == MAX_DECK_CARDS:
            raise Unreadable("many_cards", place)
        else:
            self._cards[kind, text.casefold()] = text, place

    def deck(self) -> Deck | None:
        cards = {kind: [text for (of, _), (text, _) in self._cards.items() if of == kind] for kind in KINDS}
        return Deck.model_validate(cards) if self._cards else None
