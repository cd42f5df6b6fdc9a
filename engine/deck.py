"""A deck of written cards, as a game receives it. Reading files into one is the server's job."""

from pydantic import BaseModel, ConfigDict

MAX_CARD_LENGTH = 200
MAX_DECK_CARDS = 10_000


class Deck(BaseModel):
    model_config = ConfigDict(frozen=True)

    challengers: tuple[str, ...] = ()
    twists: tuple[str, ...] = ()
    contests: tuple[str, ...] = ()

    def mixed_with(self, other: "Deck") -> "Deck":
        """Both decks' cards, each text once."""
        return Deck(
            challengers=tuple(dict.fromkeys(self.challengers + other.challengers)),
            twists=tuple(dict.fromkeys(self.twists + other.twists)),
            contests=tuple(dict.fromkeys(self.contests + other.contests)),
        )
