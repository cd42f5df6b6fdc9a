"""What load to make."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import JsonValue

Pace = Literal["human", "instant"]


class Step(NamedTuple):
    """One of the user's stages: over these seconds, the number of rooms moves evenly to this."""

    seconds: int
    rooms: int

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := re.fullmatch(r"([1-9]\d{0,6}):(\d{1,6})", text)):
            raise ValueError(f"write a stage as SECONDS:ROOMS, such as 30:100, and not as {text!r}")
        return cls(int(found[1]), int(found[2]))


@dataclass(frozen=True, slots=True)
class Scenario:
    urls: tuple[str, ...] = field(repr=False)
    """The first makes the rooms. Each room's seats go round all of them."""
    rooms: int = 10
    """With steps, the most that any of them has."""
    players: int = 6
    seconds: int = 30
    ramp_s: float = 0
    game: str = "caper"
    pace: Pace = "human"
    drop_share: float = 0
    drop_every_s: float = 30
    turnover_s: float | None = None
    processes: int = 1
    key: str | None = field(default=None, repr=False)
    steps: tuple[Step, ...] = ()
    """They take the place of the ramp, and last `seconds` in all."""
    tv_share: float = 0
    spectators: int = 0
    keep_rooms: bool = False
    file: Path | None = None
    """The playbook that plays each room. Without one, the tester's own schedule does."""
    settings: Mapping[str, JsonValue] = field(default_factory=dict)
    give_up_after_s: int = 5
    """How long the server may be silent."""

    @property
    def workers(self) -> int:
        return min(self.processes, self.rooms)

    def url_for(self, seat: int) -> str:
        return self.urls[seat % len(self.urls)]

    def has_tv(self, room: int) -> bool:
        """Spreads the TVs evenly, from the first room on."""
        return -room * self.tv_share // 1 > -(room + 1) * self.tv_share // 1

    def step_at(self, at_s: float) -> tuple[int, int]:
        """The number of the step that runs then, and how many rooms there should be."""
        before = 0
        for number, step in enumerate(self.steps):
            if at_s <= step.seconds:
                return number, math.ceil(round(before + (step.rooms - before) * at_s / step.seconds, 6))
            at_s, before = at_s - step.seconds, step.rooms
        return max(len(self.steps) - 1, 0), before if self.steps else self.rooms
