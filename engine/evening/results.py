"""How a finished game becomes a result: who played, who may win, and everyone's place."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from buzzroom.engine.messages.events import ClosestRace, Races, Result, ResultRow


@dataclass(frozen=True, slots=True)
class Attendance:
    """One player's part in the running game. It is counted in views, so that a long wait weighs nothing."""

    joined: int
    missed: int = 0
    away_since: int | None = None

    def seen(self, is_here: bool, seq: int) -> "Attendance":
        if is_here == (self.away_since is None):
            return self
        return Attendance(self.joined, self.missed_by(seq), None if is_here else seq)

    def missed_by(self, seq: int) -> int:
        return self.missed + (0 if self.away_since is None else seq - self.away_since)

    def missed_most(self, seq: int) -> bool:
        return 2 * self.missed_by(seq) > seq - self.joined

    def joined_with(self, other: "Attendance", seq: int) -> "Attendance":
        """One person's two entries. They were here whenever either was."""
        joined = min(self.joined, other.joined)
        attended = sum(seq - each.joined - each.missed_by(seq) for each in (self, other))
        return Attendance(joined, max(seq - joined - attended, 0))


class Ending(NamedTuple):
    """How a game ended, by its own rules."""

    seq: int
    winners: Sequence[str]
    scores: Mapping[str, int]
    records: Mapping[str, Races] = {}
    closest: ClosestRace | None = None


def placed(rows: Sequence[ResultRow], named: Sequence[str]) -> tuple[list[str], list[ResultRow]]:
    """The winners, and the rows in order with their places. `named` are the winners by the game's rules.

    If all of those are barred, the best score among the others wins.
    """
    eligible = {row.id: row for row in rows if not row.barred}
    winners = [player for player in dict.fromkeys(named) if player in eligible]
    if named and not winners:
        scores = {player: row.score for player, row in eligible.items() if row.score is not None}
        best = max(scores.values(), default=None)
        winners = [player for player, score in scores.items() if score == best]
    won = set(winners)

    def merit(row: ResultRow) -> tuple[bool, bool, bool, int]:
        return row.id not in won, row.barred, row.score is None, -(row.score or 0)

    places: dict[object, int] = {}
    sides: set[object] = set()
    ordered = sorted(rows, key=lambda row: (merit(row), row.team or 0))
    for row in ordered:
        places.setdefault(merit(row), len(sides) + 1)
        sides.add((row.team or row.id, merit(row)))
    return winners, [row.model_copy(update={"place": places[merit(row)]}) for row in ordered]


def with_names_hidden(result: Result, removed: Collection[str], name: str) -> Result:
    if not any(row.id in removed for row in result.players):
        return result
    hidden = {"name": name, "removed": True}
    rows = [row.model_copy(update=hidden) if row.id in removed else row for row in result.players]
    return result.model_copy(update={"players": rows})
