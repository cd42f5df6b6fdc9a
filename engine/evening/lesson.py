"""The lesson that comes between `start` and a game that is new to someone at the table."""

from dataclasses import dataclass

from buzzroom.engine.durations import SECOND

# Nobody can hold the party up for longer than this.
LONGEST_US = 90 * SECOND
COUNTDOWN_US = 3 * SECOND


@dataclass(frozen=True, slots=True)
class Lesson:
    due_us: int
    """When the countdown begins, or during the countdown when the game does."""
    is_counting: bool = False

    def counting_down(self, now_us: int) -> "Lesson":
        return self if self.is_counting else Lesson(now_us + COUNTDOWN_US, is_counting=True)
