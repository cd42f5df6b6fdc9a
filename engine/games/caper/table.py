"""Caper's rulebook: the deal, a flip, a challenge and what it costs. Knows no time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from buzzroom.engine.chance import Chance
from buzzroom.engine.games.caper.cards import FACES, Action, Face, cards_for
from buzzroom.engine.games.caper.messages import Foul, Transfer

OPPOSITE: dict[str, Action] = {"grab": "guard", "guard": "grab"}


def challenge(tops: Mapping[str, Face]) -> dict[str, Action]:
    """Who is in a challenge, and what each must do. Empty if there is none."""
    showing = set(tops.values())
    matched = {
        player: kind
        for player, (kind, colour) in tops.items()
        if kind != "switcheroo" and (OPPOSITE[kind], colour) in showing
    }
    if matched and is_swapped(tops):
        return {player: OPPOSITE[kind] for player, kind in matched.items()}
    return matched


def is_swapped(tops: Mapping[str, Face]) -> bool:
    return [face.kind for face in tops.values()].count("switcheroo") % 2 == 1


def foul_in(tops: Mapping[str, Face], player: str, action: str) -> Foul | None:
    """What is wrong with this action on this table, if anything."""
    contestants = challenge(tops)
    if not contestants:
        return "no_challenge"
    if player not in contestants:
        return "not_yours"
    if action != contestants[player]:
        return "swapped" if is_swapped(tops) else "wrong_action"
    return None


@dataclass(slots=True)
class Seat:
    id: str
    deck: str
    """Face down, the next card first."""
    pile: str = ""
    """Face up, the top card last."""


@dataclass(slots=True)
class Table:
    seats: list[Seat]
    turn: int

    @classmethod
    def deal(cls, players: list[str], first: str, chance: Chance) -> Self:
        cards = "".join(chance.shuffled(cards_for(len(players))))
        seats = [Seat(player, cards[index :: len(players)]) for index, player in enumerate(players)]
        return cls(seats, players.index(first))

    @property
    def flipper(self) -> Seat:
        return self.seats[self.turn]

    @property
    def exhausted(self) -> bool:
        return not self.seats[self.turn].deck

    def tops(self) -> dict[str, Face]:
        return {seat.id: FACES[seat.pile[-1]] for seat in self.seats if seat.pile}

    def lightest(self) -> list[str]:
        """Who holds the fewest cards, and so wins a game that is cut short."""
        held = {seat.id: len(seat.deck + seat.pile) for seat in self.seats}
        return [player for player, cards in held.items() if cards == min(held.values())]

    def flip(self) -> None:
        seat = self.flipper
        seat.deck, seat.pile = seat.deck[1:], seat.pile + seat.deck[0]
        self._turn_to(self.turn + 1)

    def win(self, player: str, chance: Chance) -> tuple[list[Transfer], list[str]]:
        """The player's side takes the challenge. Returns the cards moved, and who has won the game."""
        contestants = challenge(self.tops())
        side = [seat for seat in self.seats if contestants.get(seat.id) == contestants[player]]
        losers = [seat for seat in self.seats if seat.id in contestants and seat not in side]
        shares = [(seat, len(seat.pile) // len(losers)) for seat in side]
        transfers = [
            transfer for loser in losers for transfer in _take(loser, [*shares, _whole(loser)], chance)
        ]
        self._turn_to(self._index(player))
        return transfers, [seat.id for seat in side if not seat.deck]

    def foul(self, player: str, chance: Chance) -> tuple[list[Transfer], list[str]]:
        """The player takes every face-up card. Returns the cards moved, and who has won the game."""
        self.turn = self._index(player)
        transfers = _take(self.flipper, [_whole(seat) for seat in self.seats], chance)
        return transfers, [seat.id for seat in self.seats if not seat.deck]

    def void(self, chance: Chance) -> list[Transfer]:
        """Each contestant takes back their own pile."""
        contestants = challenge(self.tops())
        takers = [seat for seat in self.seats if seat.id in contestants]
        transfers = [transfer for seat in takers for transfer in _take(seat, [_whole(seat)], chance)]
        self._turn_to(self.turn)
        return transfers

    def redeal(self, chance: Chance) -> None:
        """Pools the piles, and deals them back face down in the same numbers."""
        pool = "".join(chance.shuffled("".join(seat.pile for seat in self.seats)))
        for seat in self.seats:
            count = len(seat.pile)
            seat.deck, seat.pile, pool = pool[:count], "", pool[count:]
        self._turn_to(self.turn)

    def _index(self, player: str) -> int:
        return next(index for index, seat in enumerate(self.seats) if seat.id == player)

    def _turn_to(self, index: int) -> None:
        """The turn goes to this seat, or the next after it that has a deck."""
        for step in range(len(self.seats) + 1):
            self.turn = (index + step) % len(self.seats)
            if self.seats[self.turn].deck:
                return


def _whole(seat: Seat) -> tuple[Seat, int]:
    return seat, len(seat.pile)


def _take(taker: Seat, shares: list[tuple[Seat, int]], chance: Chance) -> list[Transfer]:
    """Takes cards from the bottoms of piles, and shuffles them under the taker's deck."""
    taken = ""
    for seat, count in shares:
        taken, seat.pile = taken + seat.pile[:count], seat.pile[count:]
    taker.deck += "".join(chance.shuffled(taken))
    return [Transfer(source=seat.id, target=taker.id, cards=count) for seat, count in shares if count]
