"""One question: who buzzed in which order, and who is out. Knows no clock and no score."""

from bisect import insort
from dataclasses import dataclass, field
from typing import NamedTuple

from buzzroom.engine import Question as Written
from buzzroom.engine import ReportedAnswer, ReportEntry
from buzzroom.engine.games.buzzer.messages import Place, Shown


class Hand(NamedTuple):
    side: str
    player: str


class Buzz(NamedTuple):
    side: str
    player: str
    flip: int
    """A question's buzzers can open more than once, and each time the clock starts again."""
    us: int


@dataclass(slots=True)
class Question:
    number: int = 0
    asking: bool = False
    buzzes: list[Buzz] = field(default_factory=list)
    out: list[str] = field(default_factory=list)
    right: str | None = None
    written: Written | None = None
    """None if it is asked aloud."""
    is_revealed: bool = False

    @property
    def line(self) -> list[str]:
        """Whoever answers, and then those who wait to."""
        return [buzz.side for buzz in self.buzzes if buzz.side not in self.out] if self.asking else []

    @property
    def answering(self) -> str | None:
        for buzz in self.buzzes if self.asking else ():
            if buzz.side not in self.out:
                return buzz.side
        return None

    def enter(self, buzz: Buzz) -> None:
        """A side has one place, from its quickest hand, in whatever order its buzzes arrive."""
        earlier = next(iter([each for each in self.buzzes if each.side == buzz.side]), None)
        if buzz.side in self.out or (earlier and _time(earlier) <= _time(buzz)):
            return
        if earlier:
            self.buzzes.remove(earlier)
        insort(self.buzzes, buzz, key=_time)

    def move_over(self, old: Hand, new: Hand) -> None:
        """The buzzes of one player count for another, and for that player's side."""
        theirs = [buzz for buzz in self.buzzes if buzz.player == old.player]
        self.buzzes = [buzz for buzz in self.buzzes if buzz.player != old.player]
        was_out = bool(theirs) and old.side in self.out
        self.out = [side for side in self.out if not (was_out and side == old.side)]
        for buzz in theirs:
            self.enter(buzz._replace(side=new.side, player=new.player))
        if was_out and new.side not in self.out:
            self.out.append(new.side)
        if theirs and self.right == old.side:
            self.right = new.side

    def shown(self) -> Shown | None:
        if (written := self.written) is None:
            return None
        is_out = self.is_revealed or not self.asking
        return Shown(
            **written.model_dump(include={"text", "options"}),
            round=written.round,
            picture=written.picture,
            sound=written.sound,
            solution=list(written.answers) if is_out else None,
            explanation=written.explanation if is_out else "",
        )

    def report(self, sides: int, points: dict[str, int]) -> ReportEntry:
        """`points` are what each side got for it."""
        answers = [
            ReportedAnswer(
                id=buzz.player,
                right=buzz.side == self.right if buzz.side in (self.right, *self.out) else None,
                time_us=buzz.us,
                points=points.get(buzz.side, 0),
            )
            for buzz in self.buzzes
        ]
        text, solution = (self.written.text, list(self.written.answers)) if self.written else ("", [])
        return ReportEntry(number=self.number, text=text, solution=solution, asked=sides, answers=answers)

    def order(self) -> list[Place]:
        firsts = {buzz.flip: buzz for buzz in reversed(self.buzzes)}
        return [
            Place(
                id=buzz.side,
                place=place,
                by=buzz.player,
                behind_us=None if buzz is firsts[buzz.flip] else buzz.us - firsts[buzz.flip].us,
            )
            for place, buzz in enumerate(self.buzzes, 1)
        ]


def _time(buzz: Buzz) -> tuple[int, int]:
    return buzz.flip, buzz.us
