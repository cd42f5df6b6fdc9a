"""Whether an uploaded deck can be played with no other mixed in."""

from buzzroom.engine.deck import Deck
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room import settings
from buzzroom.engine.room.state import RoomState


def shortage(state: RoomState, kind: type[Game], deck: Deck) -> Refusal | None:
    """What the game would say of the deck at the start, to these players or the fewest that it takes."""
    try:
        kind.check(settings.of_game(state, kind), max(len(state.players), kind.min_players), deck)
    except Exception as error:  # Any other failure shows at the start, where the match reports it.
        return error if isinstance(error, Refusal) and error.code == "deck_too_small" else None
    return None


def check_alone(state: RoomState, kind: type[Game], deck_id: str | None, deck: Deck) -> None:
    """A new deck that is only short passes, since its upload has said so and a player may yet leave."""
    unmixes = state.deck and state.deck.mixed and state.deck.id == deck_id
    if (unmixes or not all(cards for _, cards in deck)) and (refusal := shortage(state, kind, deck)):
        raise refusal
