"""All that can happen to a room. `link` numbers a connection, and is never used for another."""

from dataclasses import dataclass

from buzzroom.engine.messages.requests import Join
from buzzroom.engine.scoring import Lag, Stamp


@dataclass(slots=True)
class Connected:
    link: int
    join: Join
    fresh_token: str
    """For a new guest. Connecting again with the same one resumes, so a repeated join seats nobody twice."""


@dataclass(slots=True)
class Received:
    link: int
    frame: bytes
    stamp: Stamp


@dataclass(slots=True)
class LatencyUpdated:
    link: int
    lag: Lag


@dataclass(slots=True)
class Dropped:
    link: int


class Tick:
    """The deadline has come, or may have."""


class Stalled:
    """The server stood still for long enough to spoil a race."""


class Recovered:
    """The room has just been loaded, and nobody is connected to it."""


LinkInput = Connected | Received | LatencyUpdated | Dropped
Input = LinkInput | Tick | Stalled | Recovered
