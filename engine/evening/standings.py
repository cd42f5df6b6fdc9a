"""The evening's standings, which are a fold over its results."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple

from buzzroom.engine.evening.feats import Feats
from buzzroom.engine.messages.events import Result, Standing

MOST_LEAVERS = 100
# Every game is worth this to its average player, however many play. So a missed game is worth it too.
PAR = 50


def points_of(result: Result) -> dict[str, int]:
    """The share of the other sides that each player beat, from 0 to 100. A tie counts half."""
    places = sorted([place for _, place in {(row.team or row.id, row.place) for row in result.players}])
    rivals = len(places) - 1
    # Reaching a cup's later round must not be worse than being knocked out.
    least = PAR if result.heat and result.heat.round > 1 else 0
    points = {}
    for row in result.players:
        above, level = bisect_left(places, row.place), bisect_right(places, row.place)
        share = (rivals - (above + level - 1) / 2) / rivals if rivals else 0.5
        points[row.id] = round(least + (2 * PAR - least) * share)
    return points


class Total(NamedTuple):
    """`games` and `wins` are sets, with one bit for each game, so that joined entries count no game twice."""

    name: str
    is_bot: bool = False
    games: int = 0
    wins: int = 0
    points: bytes = b""
    """For each game, by its number."""

    def joined_with(self, later: "Total") -> "Total":
        return Total(
            later.name,
            later.is_bot,
            self.games | later.games,
            self.wins | later.wins,
            bytes(map(max, zip_longest(self.points, later.points, fillvalue=0))),
        )


_NEWCOMER = Total("")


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
    games: int = 0
    entries: Mapping[int, int] = field(default_factory=dict)
    """For each of the playlist's entries that has been played, the number of its result."""
    feats: Feats = field(default_factory=Feats)

    @classmethod
    def of(cls, results: Iterable[Result], counted_after: int) -> "Past":
        return reduce(lambda past, result: past.plus(result, result.number > counted_after), results, cls())

    @property
    def last(self) -> Result | None:
        return self.latest[-1] if self.latest else None

    def plus(self, result: Result, counts: bool = True) -> "Past":
        totals, heat, winners = dict(self.totals), result.heat, set(result.winners)
        game = 1 << result.number if counts else 0
        points = points_of(result)
        for row in result.players:
            was = totals.get(row.id, _NEWCOMER)
            earned = (
                was.points.ljust(result.number, b"\0") + bytes([points[row.id]]) if counts else was.points
            )
            totals[row.id] = Total(
                row.name, row.bot, was.games | game, was.wins | game * (row.id in winners), earned
            )
        same_cup = (each for each in self.latest if heat and each.heat and each.heat.cup == heat.cup)
        return Past(
            totals,
            (*same_cup, result),
            self.rows + len(result.players),
            self.games + counts,
            {**self.entries, result.entry: result.number} if result.entry else self.entries,
            self.feats.plus(result) if counts else self.feats,
        )


def standings(
    past: Past,
    carried: Mapping[str, Carried],
    resolve: Callable[[str], str],
    here: Collection[str],
    removed: Collection[str],
) -> list[Standing]:
    """After a final, its players in their order. Then the most points, and the most wins."""
    totals: dict[str, Total] = {}
    earlier: dict[str, tuple[int, int]] = {}
    for entry, (name, games, wins) in carried.items():
        before = earlier.get(guest := resolve(entry), (0, 0))
        totals[guest], earlier[guest] = Total(name), (before[0] + games, before[1] + wins)
    for entry, total in past.totals.items():
        totals[guest] = totals[guest].joined_with(total) if (guest := resolve(entry)) in totals else total
    last = past.last
    final = last.players if last and last.heat and last.heat.final else []
    finalists = {resolve(row.id): row.place for row in reversed(final)}
    # Of the games that an older format counted, only the wins are known.
    all_games = past.games + max((games for games, _ in earlier.values()), default=0)
    merits, played = {}, {}
    for guest, total in totals.items():
        games, wins = earlier.get(guest, (0, 0))
        points = sum(total.points) + PAR * (all_games - total.games.bit_count() + wins)
        played[guest], wins = games + total.games.bit_count(), wins + total.wins.bit_count()
        if played[guest] and guest not in removed and (guest in here or not total.is_bot):
            merits[guest] = (finalists.get(guest, len(final) + 1), -points, -wins)
    ranked = sorted(merits, key=merits.__getitem__)
    unlisted = set([guest for guest in ranked if guest not in here][MOST_LEAVERS:])
    places: dict[object, int] = {}
    return [
        Standing(
            id=guest,
            place=places.setdefault(merits[guest], place),
            games=played[guest],
            wins=-merits[guest][2],
            points=-merits[guest][1],
            name=None if guest in here else totals[guest].name,
        )
        for place, guest in enumerate(ranked, 1)
        if guest not in unlisted
    ]
