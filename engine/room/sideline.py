"""Racing along: those who have no seat try the table's races, for a leaderboard of their own.

It only reads the match. A tap is answered to its sender alone, and is stored with the room's next change.
"""

from dataclasses import dataclass, field

from buzzroom.engine.durations import SECOND
from buzzroom.engine.match.match import Match
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Placed, ScoredTap, SidelineBoard, SidelineScore
from buzzroom.engine.messages.requests import RaceAlong
from buzzroom.engine.room.outbox import Outbox
from buzzroom.engine.room.state import RoomState
from buzzroom.engine.scoring import Stamp

FIRST_POINTS, FAIR_POINTS, FOUL_POINTS = 2, 1, -1
BOARD_PLACES = 10
BOARD_GAP_US = SECOND


@dataclass(slots=True)
class Sideline:
    state: RoomState
    match: Match
    outbox: Outbox
    board_due_us: int | None = None
    _race: tuple[int, int] = (0, 0)
    """The game and the flip that `_tapped` is of."""
    _tapped: set[str] = field(default_factory=set)
    _awaiting_verdict: list[ScoredTap] = field(default_factory=list)

    def take(self, sender: str, move: RaceAlong, stamp: Stamp) -> None:
        if sender in self.match.lineup.players:
            raise Refusal("not_allowed", "You have a seat. Send `tap`.")
        tap = self.match.try_aside(sender, move, stamp)
        if tap is None:
            return
        if self._race != (race := (self.state.journal.games, tap.flip)):
            self._race, self._tapped = race, set()
        if sender not in self._tapped:
            self._tapped.add(sender)
            if tap.foul:
                self._score(tap, [])
            else:
                self._awaiting_verdict.append(tap)

    def settle(self) -> None:
        """Places the taps whose race is over, and sends the leaderboard if that is due."""
        if self._awaiting_verdict and (table := self.match.fair_taps(self._race[1])) is not None:
            taps, self._awaiting_verdict = self._awaiting_verdict, []
            for tap in taps:
                self._score(tap, table)
        if self.board_due_us is not None and self.state.now_us >= self.board_due_us:
            self.board_due_us = None
            # After a game's last race, no reveal will come to be stored with.
            self.outbox.has_news |= not self.match.is_running
            self.show(list(self.outbox.viewers))

    def show(self, viewers: list[str]) -> None:
        if not (self.state.sideline and viewers):
            return
        here = {member.id for member in self.state.members}
        self.state.sideline = {guest: score for guest, score in self.state.sideline.items() if guest in here}
        ranked = sorted(
            self.state.sideline.values(), key=lambda score: (-score.points, score.best_us or SECOND)
        )
        self.outbox.tell(viewers, SidelineBoard(leaders=ranked[:BOARD_PLACES]))

    def _score(self, tap: ScoredTap, table: list[ScoredTap]) -> None:
        place = None if tap.foul else 1 + sum(other.score_us <= tap.score_us for other in table)
        score = self.state.sideline.setdefault(tap.id, SidelineScore(id=tap.id))
        score.points = max(score.points + {None: FOUL_POINTS, 1: FIRST_POINTS}.get(place, FAIR_POINTS), 0)
        if not tap.foul:
            score.best_us = min(tap.score_us, score.best_us or tap.score_us)
        margin_us = tap.score_us - table[0].score_us if table else None
        placed = Placed(
            flip=tap.flip,
            score_us=tap.score_us,
            foul=tap.foul,
            place=place,
            margin_us=margin_us,
            points=score.points,
        )
        self.outbox.tell([tap.id], placed)
        self.board_due_us = self.board_due_us or self.state.now_us + BOARD_GAP_US
