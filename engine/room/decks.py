"""Uploaded decks, which are stored beside a room and fetched when a command needs one."""

from typing import NamedTuple

from buzzroom.engine.deck import Deck
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room import settings


class Upload(NamedTuple):
    id: str
    deck: Deck | None
    """None if the store has no deck of that id."""


class DeckNeeded(Exception):
    """The input has changed nothing. It must be applied again, with this deck as its `Upload`."""

    def __init__(self, deck_id: str) -> None:
        self.deck_id = deck_id


def fetched(upload: Upload | None, deck_id: str) -> Deck:
    if upload is None or upload.id != deck_id:
        raise DeckNeeded(deck_id)
    if upload.deck is None:
        raise Refusal("no_such_deck", "That deck is not in this room. Upload it again.")
    return upload.deck


def shortage(evening: Evening, kind: type[Game], deck: Deck) -> Refusal | None:
    """What the game would say of the deck at the start, to these players or the fewest that it takes."""
    try:
        kind.check(settings.of_game(evening, kind), max(len(evening.seats), kind.min_players), deck)
    except Exception as error:  # Any other failure shows at the start, where the match reports it.
        return error if isinstance(error, Refusal) and error.code == "deck_too_small" else None
    return None


def check_alone(evening: Evening, kind: type[Game], deck_id: str, deck: Deck) -> None:
    """A new deck that is only short passes, since its upload has said so and a player may yet leave."""
    unmixes = evening.deck and evening.deck.mixed and evening.deck.id == deck_id
    if (unmixes or not all(cards for _, cards in deck)) and (refusal := shortage(evening, kind, deck)):
        raise refusal
