"""All that can happen to a room. `link` numbers a connection, and is never used for another."""

from dataclasses import dataclass

from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.requests import Join
from buzzroom.engine.scoring import Lag, Stamp


@dataclass(slots=True)
class Arrived:
    link: int
    join: Join
    fresh_token: str
    """For a new member. Arriving again with the same one resumes, so a repeated join seats nobody twice."""


@dataclass(slots=True)
class Said:
    link: int
    frame: bytes
    stamp: Stamp


@dataclass(slots=True)
class Measured:
    link: int
    lag: Lag


@dataclass(slots=True)
class Dropped:
    link: int


@dataclass(slots=True)
class DeckFetched:
    """Answers `Output.deck_wanted`. The deck is None if the store has none of that id."""

    deck: Deck | None


class Tick:
    """The deadline has come, or may have."""


class Stalled:
    """The server stood still for long enough to spoil a race."""


class Recovered:
    """The room has just been loaded, and nobody is connected to it."""


LinkInput = Arrived | Said | Measured | Dropped
Input = LinkInput | DeckFetched | Tick | Stalled | Recovered
