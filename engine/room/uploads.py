"""Uploaded decks and packs, which are stored beside a room and fetched when an input needs one."""

from typing import NamedTuple

from buzzroom.engine.deck import Deck
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.pack import Pack
from buzzroom.engine.room import settings

# A deck's id is only hexadecimal digits.
PACK_MARK = "q"
NO_SUCH_DECK = ("no_such_deck", "That deck is not in this room. Upload it again.")
NO_SUCH_PACK = ("no_such_pack", "That pack is not in this room. Upload it again.")


class Upload(NamedTuple):
    id: str
    content: Deck | Pack | None
    """None if the store has nothing of that id."""

    @classmethod
    def of(cls, upload_id: str, stored: bytes | None) -> "Upload":
        model = Pack if upload_id.startswith(PACK_MARK) else Deck
        return cls(upload_id, model.model_validate_json(stored) if stored and stored[:1] == b"{" else None)


class UploadNeeded(Exception):
    """The input has changed nothing. It must be applied again, with this `Upload`."""

    def __init__(self, upload_id: str) -> None:
        self.upload_id = upload_id


def content_of(upload: Upload | None, upload_id: str) -> Deck | Pack | None:
    if upload is None or upload.id != upload_id:
        raise UploadNeeded(upload_id)
    return upload.content


def fetched_deck(upload: Upload | None, deck_id: str) -> Deck:
    if not isinstance(deck := content_of(upload, deck_id), Deck):
        raise Refusal(*NO_SUCH_DECK)
    return deck


def fetched_pack(upload: Upload | None, pack_id: str) -> Pack:
    if not isinstance(pack := content_of(upload, pack_id), Pack):
        raise Refusal(*NO_SUCH_PACK)
    return pack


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
