"""One question: who buzzed in which order, and who is out. Knows no clock and no score."""

from bisect import insort
from dataclasses import dataclass, field
from typing import NamedTuple

from buzzroom.engine.games.buzzer.messages import Place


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

    @property
    def line(self) -> list[str]:
        """Whoever answers, and then those who wait to."""
        return [buzz.side for buzz in self.buzzes if buzz.side not in self.out] if self.asking else []

    @property
    def answering(self) -> str | None:
        return next(iter(self.line), None)

    def enter(self, buzz: Buzz) -> None:
        """A side has one place, from its quickest hand, in whatever order its buzzes arrive."""
        earlier = next((each for each in self.buzzes if each.side == buzz.side), None)
        if buzz.side in self.out or (earlier and _time(earlier) <= _time(buzz)):
            return
        if earlier:
            self.buzzes.remove(earlier)
        insort(self.buzzes, buzz, key=_time)

    def order(self) -> list[Place]:
        firsts = {buzz.flip: buzz for buzz in reversed(self.buzzes)}
        return [
            Place(
                id=buzz.side,
                by=buzz.player,
                behind_us=None if buzz is firsts[buzz.flip] else buzz.us - firsts[buzz.flip].us,
            )
            for buzz in self.buzzes
        ]


def _time(buzz: Buzz) -> tuple[int, int]:
    return buzz.flip, buzz.us
