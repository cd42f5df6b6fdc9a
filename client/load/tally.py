"""What one process saw in one second."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

Stage = Literal["ramp", "steady", "drain"]


@dataclass(slots=True)
class Tally:
    stage: Stage = "ramp"
    elapsed_s: float = 0
    cpu_s: float = 0
    connections: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    """The first message of each kind of error."""
    action_us: list[int] = field(default_factory=list)
    verdict_us: list[int] = field(default_factory=list)
    lateness_us: list[int] = field(default_factory=list)
    """How late the generator's own timers rang."""
    step: int = 0
    rooms_left: int = 0
    """Rooms that could not be deleted."""

    def error(self, kind: str, message: str) -> None:
        self.errors[kind] += 1
        self.examples.setdefault(kind, message)


class Recorder:
    """Holds the tally that is being filled."""

    def __init__(self) -> None:
        self.tally = Tally()

    def take(self) -> Tally:
        tally, self.tally = self.tally, Tally()
        return tally
