"""The lesson that comes between `start` and a room's first game of each kind."""

from dataclasses import dataclass, field

from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.messages.events import LessonView

# Nobody can hold the party up for longer than this.
LONGEST_LESSON_US = 90 * SECOND
COUNTDOWN_US = 3 * SECOND


@dataclass(slots=True)
class Lesson:
    """It is never stored. After a restart the room is in its lobby, and the host starts again."""

    upload: Deck | None
    due_us: int
    """When the countdown begins, or during the countdown when the game does."""
    is_counting: bool = False
    ready: list[str] = field(default_factory=list)

    def count_down(self, now_us: int) -> None:
        if not self.is_counting:
            self.is_counting, self.due_us = True, now_us + COUNTDOWN_US

    def view(self, now_us: int) -> LessonView:
        return LessonView(
            ready=self.ready, starts_in_ms=(self.due_us - now_us) // MS if self.is_counting else None
        )
