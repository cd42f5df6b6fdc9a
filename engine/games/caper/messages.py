"""Caper's settings, moves, view and verdict."""

from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from buzzroom.engine.games.caper.cards import Action, Colour, Kind
from buzzroom.engine.messages.base import Count, Message, Model, Settings
from buzzroom.engine.messages.events import GameView, Outcome, Verdict

Foul = Literal["false_start", "too_late", "no_challenge", "not_yours", "wrong_action", "swapped"]
RacesLeft = Annotated[int | None, Field(exclude_if=lambda races: races is None)]


class CaperSettings(Settings):
    auto_flip: bool = Field(False, description="The table flips by itself, at random gaps.")
    waits: Literal["normal", "long"] = "normal"
    max_races: int | None = Field(
        None,
        ge=1,
        le=100,
        examples=[None, 8, 12],
        exclude_if=not_,
        description="After so many verdicts, the fewest cards win. Left out if there is no limit.",
    )


class Flip(Message):
    """Turns over the sender's next card. A repeat is harmless."""

    type: Literal["flip"] = "flip"
    flip: Count = Field(description="The last reveal that the sender saw.")

    quiet_when_late = True


class CaperCard(Model):
    kind: Kind
    colour: Colour | None


class CaperSeat(Model, frozen=True):
    id: str
    deck: int
    pile: int
    top: CaperCard | None


class Transfer(Model):
    """Cards that went from one seat's pile to the bottom of a seat's deck."""

    source: str
    target: str
    cards: int


class LastVerdict(Model):
    """A verdict without its taps, for a client that was not there to hear it."""

    flip: int
    outcome: Outcome
    reason: Foul | Literal["idle", "interrupted"] | None
    by: str | None
    action: str | None
    table: list[CaperSeat]
    contestants: dict[str, Action]
    transfers: list[Transfer]


class CaperView(GameView):
    flip: int = Field(description="The number of the last reveal; 0 at the start.")
    turn: str
    seats: list[CaperSeat]
    live: bool = Field(description="Taps count. False from a verdict or a redeal until the next reveal.")
    flipped: str | None = Field(description="Whose card the last reveal turned over, while `live`.")
    hint: list[str] = Field(description="The contestants of a challenge that nobody has spotted.")
    redealt: bool = Field(description="The face-up cards have just been pooled and dealt back.")
    rest_ms: int = Field(description="After a verdict or a redeal: how long until a card can show.")
    idle_flip_ms: int | None = Field(description="How long until the flip is made for an idle player.")
    pause_us: int = Field(description="How long the game itself held back the last reveal.")
    last_verdict: LastVerdict | None = Field(
        None, exclude_if=not_, description="From a verdict until the next reveal. Left out otherwise."
    )
    races_left: RacesLeft = Field(None, description="Until the fewest cards win. Left out with no limit.")


class CaperVerdict(Verdict):
    reason: Foul | Literal["idle", "interrupted"] | None = None
    table: list[CaperSeat] = Field(description="The table before the cards moved.")
    contestants: dict[str, Action] = Field(description="Who was in the challenge, and what each had to do.")
    transfers: list[Transfer]
