"""Showdown's rulebook: hands, keepers, pairs and trophies. Knows no time and no viewer."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, Self
from zlib import crc32

from buzzroom.engine.chance import Chance
from buzzroom.engine.game import Stage
from buzzroom.engine.games.showdown.messages import Argument, Card, ShowdownSettings
from buzzroom.engine.games.showdown.pile import Pile

HAND_SIZE = 4
MIN_PLAYERS = 3
MAX_PLAYERS = 12
AUTHOR_TROPHIES = 2
JUDGE_TROPHIES = 1

Kind = Literal["challenger", "twist"]
KINDS: tuple[Kind, ...] = ("challenger", "twist")


@dataclass(slots=True)
class Seat:
    hand: dict[Kind, list[int]] = field(default_factory=lambda: {kind: [] for kind in KINDS})
    trophies: int = 0
    last_lap_judged: int = 0
    has_redrawn: bool = False
    has_written: bool = False


@dataclass(slots=True)
class Choice:
    """A card from the hand, or a written one, which leaves the hand as it is."""

    by: str
    card: int | None
    written: str | None = None


@dataclass(slots=True)
class Keeper:
    challenger: Choice
    holder: str
    twist: Choice | None = None


@dataclass(slots=True)
class Round:
    number: int
    judge: str
    contest: int
    contestants: list[str]
    choices: dict[str, Choice] = field(default_factory=dict)
    """The picks of the step that is open."""
    keepers: list[Keeper] = field(default_factory=list)
    """Once the twists are in, a keeper's place here is its pair's id."""
    cases: list[Argument] = field(default_factory=list)
    votes: dict[str, str] = field(default_factory=dict)
    winner: int | None = None
    judged: bool = False


def pair_id(place: int) -> str:
    return f"pair{place + 1}"


@dataclass(slots=True)
class Table:
    piles: dict[Kind, Pile]
    contests: Pile
    laps: int
    max_rounds: int | None
    seats: dict[str, Seat] = field(default_factory=dict)
    """In judging order."""
    lap: int = 1
    former: dict[str, Seat] = field(default_factory=dict)
    """The seats of those who have left, without their cards. One who comes back goes on from there."""

    @classmethod
    def set_up(cls, stage: Stage, settings: ShowdownSettings, players: list[str]) -> Self:
        rounds = planned_rounds(settings, len(players))
        # Enough for a full table's hands, and for no card to come round twice at this one.
        need = HAND_SIZE * (MAX_PLAYERS + len(players) * settings.redraw) + rounds * (len(players) - 1)
        piles: dict[Kind, Pile] = {
            "challenger": Pile.of("c", stage.draw_pile(stage.deck.challengers, need)),
            "twist": Pile.of("t", stage.draw_pile(stage.deck.twists, need)),
        }
        contests = Pile.of("q", stage.draw_pile(stage.deck.contests, rounds + MAX_PLAYERS - len(players)))
        return cls(
            piles, contests, settings.laps, settings.max_rounds, {player: Seat() for player in players}
        )

    @property
    def capacity(self) -> int:
        """How many players the cards can deal in."""
        return min(MAX_PLAYERS, *(len(pile.texts) // HAND_SIZE for pile in self.piles.values()))

    def card(self, kind: Kind, choice: Choice) -> Card:
        if choice.card is None:
            text = choice.written or ""
            return Card(id=f"{self.piles[kind].prefix}w{crc32(text.encode())}", text=text)
        card = self.piles[kind].card(choice.card)
        return card if choice.written is None else Card(id=card.id, text=choice.written)

    def in_sight(self, round: Round) -> list[str]:
        """The contest, and every card in a hand."""
        held = ((kind, card) for seat in self.seats.values() for kind in KINDS for card in seat.hand[kind])
        return [self.contests.texts[round.contest], *(self.piles[kind].texts[card] for kind, card in held)]

    def rounds(self, played: int, gone: list[str]) -> int:
        """How many rounds the game has in all, if those who are gone never judge again."""
        staying = [seat for player, seat in self.seats.items() if player not in gone]
        to_come = sum(map(self.turns_left, staying))
        return min(played + to_come, self.max_rounds or played + to_come)

    def turns_left(self, seat: Seat) -> int:
        """As the judge."""
        return self.laps - max(seat.last_lap_judged, self.lap - 1)

    def merge(self, kept: str, other: str) -> None:
        """One person's trophies, turns as the judge and house rules count once, whichever entry had them."""
        theirs = self.seats.get(other) or self.former.pop(other, None)
        if theirs is None:
            return
        ours = self.seats.get(kept) or self.former.setdefault(kept, Seat())
        ours.trophies, theirs.trophies = ours.trophies + theirs.trophies, 0
        ours.last_lap_judged = max(ours.last_lap_judged, theirs.last_lap_judged)
        ours.has_redrawn |= theirs.has_redrawn
        ours.has_written |= theirs.has_written

    def reseat(self, newcomers: list[str], gone: list[str]) -> None:
        """Seats newcomers, and lets leavers go as long as three seats remain."""
        self.seats |= {player: self.former.pop(player, Seat()) for player in newcomers}
        for player in gone:
            if len(self.seats) > MIN_PLAYERS:
                seat = self.former[player] = self.seats.pop(player)
                for kind, pile in self.piles.items():
                    pile.discards += seat.hand[kind]
                    seat.hand[kind] = []

    def open_round(self, number: int, gone: list[str], chance: Chance) -> Round:
        """The next judge turns over a contest, and hands are drawn up."""
        order = [player for player in self.seats if player not in gone]
        if all(self.seats[player].last_lap_judged == self.lap for player in order):
            self.lap += 1
        judge = next(player for player in order if self.seats[player].last_lap_judged < self.lap)
        self.seats[judge].last_lap_judged = self.lap
        for player, seat in self.seats.items():
            if player != judge or number > 1:
                self._draw_up(seat, chance)
        everyone = list(self.seats)
        place = everyone.index(judge)
        return Round(number, judge, self.contests.draw(chance), everyone[place + 1 :] + everyone[:place])

    def redraw(self, player: str, chance: Chance) -> None:
        seat = self.seats[player]
        seat.has_redrawn = True
        for kind, pile in self.piles.items():
            # The old cards are discarded last, or a small deck would deal them straight back.
            old, spares = seat.hand[kind], len(pile.stock) + len(pile.discards)
            seat.hand[kind] = [pile.draw(chance) for _ in old[:spares]] + old[spares:]
            pile.discards += old[:spares]

    def close_choosing(self, round: Round, kind: Kind, chance: Chance) -> None:
        """Takes everyone's card, a random one from whoever has not picked, and shuffles the keepers."""
        choices = {}
        for player in round.contestants:
            seat = self.seats[player]
            choices[player] = choice = round.choices.get(player) or Choice(
                player, chance.choice(seat.hand[kind])
            )
            if choice.card is not None:
                seat.hand[kind].remove(choice.card)
            seat.has_written |= choice.written is not None
        round.choices = {}
        if kind == "challenger":
            holders = chance.shuffled(round.contestants)
            round.keepers = [Keeper(*held) for held in zip(choices.values(), holders, strict=True)]
        else:
            for keeper in round.keepers:
                keeper.twist = choices[keeper.holder]
            round.keepers = chance.shuffled(round.keepers)

    def award(self, round: Round, picked: int | None, chance: Chance) -> None:
        """Gives the trophies for the judge's pick or, with none, for the pair most argued for."""
        round.judged = picked is not None
        if picked is None:
            argued = Counter(case.pair for case in round.cases)
            support = [argued[pair_id(place)] for place in range(len(round.keepers))]
            picked = chance.choice([place for place, count in enumerate(support) if count == max(support)])
        round.winner, keeper = picked, round.keepers[picked]
        self.seats[keeper.challenger.by].trophies += AUTHOR_TROPHIES
        self.seats[keeper.holder].trophies += AUTHOR_TROPHIES
        self.seats[round.judge].trophies += JUDGE_TROPHIES * round.judged

    def discard(self, round: Round) -> None:
        self.contests.discards.append(round.contest)
        for keeper in round.keepers:
            for kind, choice in zip(KINDS, (keeper.challenger, keeper.twist), strict=True):
                if choice and choice.card is not None:
                    self.piles[kind].discards.append(choice.card)

    def leaders(self, gone: list[str]) -> list[str]:
        players = [player for player in self.seats if player not in gone] or list(self.seats)
        most = max(self.seats[player].trophies for player in players)
        return [player for player in players if self.seats[player].trophies == most]

    def _draw_up(self, seat: Seat, chance: Chance) -> None:
        for kind, pile in self.piles.items():
            seat.hand[kind] += [pile.draw(chance) for _ in range(HAND_SIZE - len(seat.hand[kind]))]


def planned_rounds(settings: ShowdownSettings, players: int) -> int:
    return min(players * settings.laps, settings.max_rounds or players * settings.laps)
