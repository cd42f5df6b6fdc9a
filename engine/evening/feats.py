"""What each person has done best, and most often, which is a fold over the evening's results."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from buzzroom.engine.messages.events import ClosestRace, Races, Result

# More than one is kept, in case the host removes a guest who was in it.
KEPT_RACES = 10
_NO_RACES = Races(won=0, fouls=0, best_us=None, median_us=None)


class Feat(NamedTuple):
    """One person's, in one kind of game."""

    best_us: int | None = None
    best_score: int = 0
    races: int = 0
    fouls: int = 0
    seconds: int = 0
    """Second places."""

    def joined_with(self, other: "Feat") -> "Feat":
        return Feat(
            min(filter(None, (self.best_us, other.best_us)), default=None),
            max(self.best_score, other.best_score),
            self.races + other.races,
            self.fouls + other.fouls,
            self.seconds + other.seconds,
        )


@dataclass(frozen=True, slots=True)
class Feats:
    of: Mapping[tuple[str, str], Feat] = field(default_factory=dict)
    """By game and player."""
    closest: tuple[tuple[str, ClosestRace], ...] = ()
    """Each with its game, the closest first."""

    def plus(self, result: Result) -> "Feats":
        of, closest = dict(self.of), self.closest
        people = {row.id: row for row in result.players if not row.bot}
        for player, row in people.items():
            record, key = row.record or _NO_RACES, (result.game, player)
            score, is_second = (0, False) if row.barred else (row.score or 0, row.place == 2)
            feat = Feat(record.best_us, score, record.won, record.fouls, int(is_second))
            of[key] = of[key].joined_with(feat) if key in of else feat
        if (race := result.closest) and {race.winner, race.runner_up} <= people.keys():
            closest = tuple(sorted((*closest, (result.game, race)), key=lambda each: each[1].margin_us))
        return Feats(of, closest[:KEPT_RACES])
