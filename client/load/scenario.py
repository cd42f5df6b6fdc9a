"""What load to make."""

from dataclasses import dataclass, field
from typing import Literal

GameName = Literal["caper", "showdown"]
Pace = Literal["human", "instant"]


@dataclass(frozen=True, slots=True)
class Scenario:
    urls: tuple[str, ...]
    """The first makes the rooms. Each room's seats go round all of them."""
    rooms: int = 10
    players: int = 6
    seconds: int = 30
    ramp_s: float = 0
    game: GameName = "caper"
    pace: Pace = "human"
    drop_share: float = 0
    drop_every_s: float = 30
    turnover_s: float | None = None
    processes: int = 1
    playing: bool = True
    """False leaves everyone in the lobby, to measure what idle sockets cost."""
    foul_share: float = 0
    """Caper: the share of quiet reveals that someone taps on anyway, to measure what a race costs."""
    key: str | None = field(default=None, repr=False)

    def url_for(self, seat: int) -> str:
        return self.urls[seat % len(self.urls)]
