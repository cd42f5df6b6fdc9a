"""Racing along: those who have no seat try the table's races, for a leaderboard of their own.

It only reads the match. A tap is answered to its sender alone.
"""

from collections.abc import Iterable

from buzzroom.engine.durations import SECOND
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.match.match import Match
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Placed, ScoredTap, SidelineBoard, SidelineScore
from buzzroom.engine.messages.requests import RaceAlong
from buzzroom.engine.room.publisher import Publisher
from buzzroom.engine.scoring import Stamp

FIRST_POINTS, FAIR_POINTS, FOUL_POINTS = 2, 1, -1
BOARD_PLACES = 10
BOARD_GAP_US = SECOND


class Sideline:
    def __init__(self, scores: dict[str, SidelineScore], match: Match, publisher: Publisher) -> None:
        self.scores = scores
        """It is replaced and never changed, which is how the room knows to store it."""
        self.board_due_us: int | None = None
        self.awaiting_verdict: list[ScoredTap] = []
        self._match, self._publisher = match, publisher
        self._race = (0, 0)
        """The game and the flip that `_tapped` is of."""
        self._tapped: set[str] = set()

    def take(self, sender: str, move: RaceAlong, stamp: Stamp, game: int) -> None:
        if sender in self._match.lineup.players:
            raise Refusal("not_allowed", "You have a seat. Send `tap`.")
        tap = self._match.score_spectator_tap(sender, move, stamp)
        if tap is None:
            return
        if self._race != (race := (game, tap.flip)):
            self._race, self._tapped = race, set()
        if sender not in self._tapped:
            self._tapped.add(sender)
            if tap.foul:
                self._score(tap, [])
            else:
                self.awaiting_verdict.append(tap)

    def settle(self) -> None:
        """Places the taps whose race is over, and sends the leaderboard if that is due."""
        if self.awaiting_verdict and (table := self._match.fair_taps(self._race[1])) is not None:
            taps, self.awaiting_verdict = self.awaiting_verdict, []
            for tap in taps:
                self._score(tap, table)
        if self.board_due_us is not None and self._publisher.now_us >= self.board_due_us:
            self.board_due_us = None
            self.show(self._publisher.viewers)

    def follow(self, evening: Evening) -> None:
        """Points stay with a guest who changes phones, and go with one who is forgotten."""
        if all(guest in evening.guests and guest not in evening.merged for guest in self.scores):
            return
        scores: dict[str, SidelineScore] = {}
        for entry, score in self.scores.items():
            if (guest := evening.resolve(entry)) in evening.guests:
                other = scores.get(guest, SidelineScore(id=guest))
                scores[guest] = _plus(other, score.points, score.best_us)
        self.scores, self.board_due_us = scores, self._publisher.now_us

    def show(self, viewers: Iterable[str]) -> None:
        if self.scores:
            ranked = sorted(self.scores.values(), key=lambda score: (-score.points, score.best_us or SECOND))
            self._publisher.send(viewers, SidelineBoard(leaders=ranked[:BOARD_PLACES]))

    def _score(self, tap: ScoredTap, table: list[ScoredTap]) -> None:
        place = None if tap.foul else 1 + sum(other.score_us <= tap.score_us for other in table)
        score = self.scores.get(tap.id, SidelineScore(id=tap.id))
        # A press after the verdict has shown the answer earns nothing, and costs nothing.
        if tap.foul != "too_late":
            points = {None: FOUL_POINTS, 1: FIRST_POINTS}.get(place, FAIR_POINTS)
            score = _plus(score, points, None if tap.foul else tap.score_us)
            self.scores = self.scores | {tap.id: score}
            self.board_due_us = self.board_due_us or self._publisher.now_us + BOARD_GAP_US
        margin_us = tap.score_us - table[0].score_us if table else None
        placed = Placed(
            flip=tap.flip,
            score_us=tap.score_us,
            foul=tap.foul,
            place=place,
            margin_us=margin_us,
            points=score.points,
        )
        self._publisher.send([tap.id], placed)


def _plus(score: SidelineScore, points: int, time_us: int | None) -> SidelineScore:
    best_us = min((us for us in (score.best_us, time_us) if us is not None), default=None)
    return SidelineScore(id=score.id, points=max(score.points + points, 0), best_us=best_us)
