"""Showdown's settings, moves and view."""

from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from buzzroom.engine.deck import MAX_CARD_LENGTH
from buzzroom.engine.messages.base import Count, Id, Message, Model, Settings, line_of, one_line
from buzzroom.engine.messages.events import GameView, is_english

MAX_CASE_LENGTH = 280

Step = Literal["challenger", "twist", "reveal", "case", "judge", "result"]


class ShowdownSettings(Settings):
    cases: Literal["spoken", "typed"] = "spoken"
    timers: Literal["short", "normal", "long", "off"] = "normal"
    laps: int = Field(1, ge=1, le=3, description="How many times each player judges.")
    max_rounds: int | None = Field(None, ge=1, le=36, examples=[None, 3, 5, 8, 12])
    redraw: bool = Field(False, description="Each player may swap their whole hand once a game.")
    blank_card: bool = Field(False, description="Each player may write one card of their own a game.")


class Move(Message):
    round: Count


class Play(Move):
    """Picks a challenger or a twist. The pick can be changed until the step closes."""

    type: Literal["play"] = "play"
    card: Id


class Write(Move):
    """House rule: picks a card of the sender's own writing in this step."""

    type: Literal["write"] = "write"
    text: Annotated[str, Field(max_length=MAX_CARD_LENGTH), line_of(MAX_CARD_LENGTH)]


class Redraw(Move):
    """House rule: swaps the sender's whole hand, before they have picked in this step."""

    type: Literal["redraw"] = "redraw"


class Case(Move):
    """Ends the sender's turn to argue."""

    type: Literal["case"] = "case"
    text: Annotated[str, Field(max_length=MAX_CASE_LENGTH), line_of(MAX_CASE_LENGTH, one_line)] | None = None
    pair: Id | None = None


class Pick(Move):
    """The judge's choice."""

    type: Literal["pick"] = "pick"
    pair: Id


class Mark(Move):
    """What the sender has marked or typed so far. It counts if the step ends first.

    Nobody is told, except of the pair that a speaker marks while they have the floor.
    Each replaces the last. One that comes too late, or from someone with nothing to decide, is ignored.
    """

    type: Literal["mark"] = "mark"
    step: Step = Field(description="The step that it is meant for.")
    text: Annotated[str, Field(max_length=MAX_CASE_LENGTH), line_of(MAX_CASE_LENGTH, one_line)] | None = (
        Field(None, description="A case, or a blank card.")
    )
    pair: Id | None = Field(None, description="The pair that a contestant backs, or that the judge leans to.")

    quiet_when_late = True


class Vote(Move):
    """A spectator's favourite, in the `case` and `judge` steps. It never changes the trophies."""

    type: Literal["vote"] = "vote"
    pair: Id


class Advance(Move):
    """From the judge, the host or a stand-in: ends the current wait, as its timer would.

    That turns over the next pair, or ends a speaker's turn, the typing or the result. The judge may not
    end the choosing or the judging.
    """

    type: Literal["advance"] = "advance"
    wait: Count = Field(description="The view's `wait`, so that a repeat ends nothing more.")
    all: bool = Field(False, description="In `reveal` and `case`: skips the rest of the step.")

    sent_by = "stand_in"


class MoveOn(Move):
    """With timers off: a vote to stop waiting. More than half of the other players end the wait."""

    type: Literal["move_on"] = "move_on"
    wait: Count


class Card(Model):
    id: str
    text: str


class Hand(Model):
    challengers: list[Card]
    twists: list[Card]


class Pair(Model):
    id: str
    challenger: Card
    twist: Card


class Argument(Model):
    by: str
    text: str | None
    pair: str | None
    by_bot: bool = Field(False, exclude_if=not_, description="A bot made it, for a player who was away.")


class Authors(Model):
    challenger: str
    twist: str


class ShowdownView(GameView):
    round: int
    rounds: int = Field(description="How many rounds the game will have, as the table stands.")
    step: Step
    language: str = Field("en", exclude_if=is_english, description="The bots argue in it. Left out if `en`.")
    judge: str
    contest: Card
    contestants: list[str] = Field(description="Who plays cards in this round, in speaking order.")
    waiting: list[str] = Field(description="Who must act now.")
    wait: int = Field(description="Numbers the current wait, for `advance`.")
    impatient: list[str] = Field([], exclude_if=not_, description="Who has sent `move_on` in this wait.")
    wait_ms: int | None = Field(description="The whole length of the current wait; null with timers off.")
    left_ms: int | None = Field(description="How much of it is left.")
    hand: Hand
    keeper: Card | None = Field(description="The challenger to add a twist to.")
    picked: Card | None = Field(description="The viewer's pick in this step.")
    can_redraw: bool
    can_write: bool
    pairs: list[Pair] = Field(description="Those turned over so far; there is one for each contestant.")
    cases: list[Argument]
    argued: str | None = Field(
        None, exclude_if=not_, description="With spoken cases: the pair that the speaker has marked."
    )
    voted: str | None = Field(description="The pair that this spectator voted for.")
    votes: dict[str, int] = Field(description="At `result`: the audience's votes for each pair.")
    winner: str | None = Field(description="At `result`: the winning pair's id.")
    judged: bool = Field(description="At `result`: false if the judge did not pick.")
    authors: Authors | None
    trophies: dict[str, int]
