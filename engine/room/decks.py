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


def check_alone(state: RoomState, kind: type[Game], deck: Deck) -> None:
    """A deck that is only short may do once a player has left. One that lacks a whole kind never will."""
    if not all(cards for _, cards in deck) and (refusal := shortage(state, kind, deck)):
        raise refusal
