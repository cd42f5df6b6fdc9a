"""What the tester knows of each game: who moves next, when a move has landed, and what must always hold."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeVar

from buzzroom.client.load.scenario import Scenario
from buzzroom.engine.chance import Chance
from buzzroom.engine.game import Plan
from buzzroom.engine.games.caper import bot as caper_bot
from buzzroom.engine.games.caper.cards import cards_for
from buzzroom.engine.games.caper.messages import CaperView, Flip
from buzzroom.engine.games.caper.table import challenge
from buzzroom.engine.games.showdown import bot as showdown_bot
from buzzroom.engine.games.showdown.messages import ShowdownView
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import GameView
from buzzroom.engine.messages.requests import Tap

V = TypeVar("V", bound=GameView, contravariant=True)


class Script(Protocol[V]):
    moves_exclude: bool
    """Whether one seat's move spoils another's, so that a moment's plans are all made at once."""

    def plans(self, views: Mapping[str, V], chance: Chance) -> dict[str, Plan]:
        """Each seat's next move, given what each sees."""

    def moment(self, view: V) -> object:
        """A seat moves at most once while this stays the same."""

    def pause_us(self, player: str, move: Message, before: V, view: V) -> int | None:
        """The game's own pause before this view, if the view shows the move; otherwise None."""

    def public(self, view: V) -> object:
        """The part on which all seats must agree."""

    def fault(self, views: Mapping[str, V]) -> str | None:
        """How cards have been lost or doubled, if they have."""


class CaperScript:
    moves_exclude = True

    def plans(self, views: Mapping[str, CaperView], chance: Chance) -> dict[str, Plan]:
        view = next(iter(views.values()))
        tops = caper_bot.tops_in(view)
        contestants = challenge(tops)
        # Only a contestant, the flipper, or the holder of a twin of the new card can have a plan.
        twins = [seat for seat, face in tops.items() if face == tops.get(view.flipped or "")]
        plans = {
            seat: plan
            for seat in views
            if seat in contestants or seat == view.turn or seat in twins
            if (plan := caper_bot.plan(view, seat, "normal", chance))
        }
        taps = {seat: plan for seat, plan in plans.items() if isinstance(plan.move, Tap)}
        # A flip that a race overtakes, or that the table makes by itself, has no answer to time.
        return taps if taps or contestants or not any(seat.deck for seat in view.seats) else plans

    def moment(self, view: CaperView) -> object:
        return view.flip, view.live

    def pause_us(self, player: str, move: Message, before: CaperView, view: CaperView) -> int | None:
        if isinstance(move, Flip):
            return view.pause_us if view.flip != before.flip else None
        return None if self.moment(view) == self.moment(before) else 0

    def public(self, view: CaperView) -> object:
        return view.flip, view.turn, view.seats, view.winners

    def fault(self, views: Mapping[str, CaperView]) -> str | None:
        seats = next(iter(views.values())).seats
        held, dealt = sum(seat.deck + seat.pile for seat in seats), len(cards_for(len(seats)))
        return None if held == dealt else f"The table holds {held} cards, not {dealt}."


class ShowdownScript:
    moves_exclude = False

    def plans(self, views: Mapping[str, ShowdownView], chance: Chance) -> dict[str, Plan]:
        return {seat: plan for seat, view in views.items() if (plan := showdown_bot.plan(view, seat, chance))}

    def moment(self, view: ShowdownView) -> object:
        return view.round, view.step

    def pause_us(self, player: str, move: Message, before: ShowdownView, view: ShowdownView) -> int | None:
        return None if player in view.waiting and self.moment(view) == self.moment(before) else 0

    def public(self, view: ShowdownView) -> object:
        return view.round, view.step, view.judge, view.contest, view.waiting, view.pairs, view.trophies

    def fault(self, views: Mapping[str, ShowdownView]) -> str | None:
        hands = [view.hand for view in views.values()]
        for cards in (
            [card.id for hand in hands for card in hand.challengers],
            [card.id for hand in hands for card in hand.twists],
        ):
            if len(set(cards)) < len(cards):
                return "One card is held twice."
        return None


def script_for(scenario: Scenario) -> Script[Any]:
    return CaperScript() if scenario.game == "caper" else ShowdownScript()
