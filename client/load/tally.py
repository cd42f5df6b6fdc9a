"""What one process saw in one second."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

Stage = Literal["ramp", "steady", "drain"]
Ending = Literal["finished", "interrupted", "terminated", "server_gone", "generator_failed"]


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
    moves_us: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The samples of `action_us` and `verdict_us` again, by the type of their move."""
    moves_sent: Counter[str] = field(default_factory=Counter)
    moves_failed: Counter[str] = field(default_factory=Counter)
    step: int = 0
    rooms_left: int = 0
    """Rooms that could not be deleted."""
    ending: Ending = "finished"
    """In a process's last tally, what cut its run short."""

    def error(self, kind: str, message: str, move: str | None = None) -> None:
        self.errors[kind] += 1
        self.examples.setdefault(kind, message)
        if move:
            self.moves_failed[move] += 1

    def time(self, move: str, latency_us: int, is_race: bool = False) -> None:
        (self.verdict_us if is_race else self.action_us).append(latency_us)
        self.moves_us[move].append(latency_us)


class Recorder:
    """Holds the tally that is being filled."""

    def __init__(self) -> None:
        self.tally = Tally()
        self.frames = 0
        """All that the server has sent in the run."""

    def take(self) -> Tally:
        tally, self.tally = self.tally, Tally()
        return tally
