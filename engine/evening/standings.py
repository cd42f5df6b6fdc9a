"""The evening's standings, which are a fold over its results."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from buzzroom.engine.messages.events import Result, Standing

MOST_LEAVERS = 100


class Total(NamedTuple):
    """Each number is a set of games, one bit for each, so that joined entries count no game twice."""

    name: str
    is_bot: bool = False
    games: int = 0
    wins: int = 0
    finals: int = 0

    def joined_with(self, later: "Total") -> "Total":
        return Total(
            later.name,
            later.is_bot,
            self.games | later.games,
            self.wins | later.wins,
            self.finals | later.finals,
        )


class Carried(NamedTuple):
    """What a room in an older format had counted before it kept results."""

    name: str
    games: int
    wins: int


@dataclass(frozen=True, slots=True)
class Past:
    """What the rules need of the stored results. It is rebuilt from them when a room is loaded."""

    totals: Mapping[str, Total] = field(default_factory=dict)
    latest: tuple[Result, ...] = ()
    """The last result, after the other games of its cup."""
    rows: int = 0

    @classmethod
    def of(cls, results: Iterable[Result], counted_after: int) -> "Past":
        return reduce(lambda past, result: past.plus(result, result.number > counted_after), results, cls())

    @property
    def last(self) -> Result | None:
        return self.latest[-1] if self.latest else None

    def plus(self, result: Result, counts: bool = True) -> "Past":
        totals, heat, winners = dict(self.totals), result.heat, set(result.winners)
        game = 1 << result.number if counts else 0
        for row in result.players:
            total = Total(
                row.name, row.bot, game, game * (row.id in winners), game * bool(heat and heat.final)
            )
            totals[row.id] = totals.get(row.id, total).joined_with(total)
        same_cup = (each for each in self.latest if heat and each.heat and each.heat.cup == heat.cup)
        return Past(totals, (*same_cup, result), self.rows + len(result.players))


def standings(
    past: Past,
    carried: Mapping[str, Carried],
    resolve: Callable[[str], str],
    here: Collection[str],
    removed: Collection[str],
) -> list[Standing]:
    """After a final, its players in their order. Then the most wins, the most finals and the fewest games."""
    totals: dict[str, Total] = {}
    earlier: dict[str, tuple[int, int]] = {}
    for entry, (name, games, wins) in carried.items():
        before = earlier.get(guest := resolve(entry), (0, 0))
        totals[guest], earlier[guest] = Total(name), (before[0] + games, before[1] + wins)
    for entry, total in past.totals.items():
        totals[guest] = totals.get(guest := resolve(entry), total).joined_with(total)
    last = past.last
    final = last.players if last and last.heat and last.heat.final else []
    finalists = {resolve(row.id): row.place for row in reversed(final)}
    merits = {}
    for guest, total in totals.items():
        games, wins = earlier.get(guest, (0, 0))
        games, wins = games + total.games.bit_count(), wins + total.wins.bit_count()
        if games and guest not in removed and (guest in here or not total.is_bot):
            merits[guest] = (finalists.get(guest, len(final) + 1), -wins, -total.finals.bit_count(), games)
    ranked = sorted(merits, key=merits.__getitem__)
    unlisted = set([guest for guest in ranked if guest not in here][MOST_LEAVERS:])
    places: dict[object, int] = {}
    return [
        Standing(
            id=guest,
            place=places.setdefault(merits[guest], place),
            games=merits[guest][3],
            wins=-merits[guest][1],
            name=None if guest in here else totals[guest].name,
        )
        for place, guest in enumerate(ranked, 1)
        if guest not in unlisted
    ]
