"""What is stored of a match, apart from the game. A new field needs a default, and no default may change."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field, InstanceOf

from buzzroom.engine.chance import Chance
from buzzroom.engine.match.poll import Poll
from buzzroom.engine.messages.events import ClosestRace, PausedBy, Phase
from buzzroom.engine.pack import NO_PACK, Pack


@dataclass(slots=True)
class RaceTally:
    won: int = 0
    fouls: int = 0
    reactions_us: list[int] = field(default_factory=list)


@dataclass(slots=True)
class MatchState:
    chance: Chance
    jitter: Chance
    """Draws for pauses and bots, so that their timing never changes a seeded room's shuffles."""
    seq: int = 0
    earlier_flip: int = 0
    """The previous game's last flip. A late message may still name any flip up to it."""
    phase: Phase = "lobby"
    flip: int = 0
    race_open: bool = False
    """Whether the last reveal still awaits a verdict. The room's next owner voids it."""
    timers: dict[str, int] = field(default_factory=dict)
    paused: PausedBy | None = None
    paused_at_us: int = 0
    paused_for_us: int = 0
    winners: list[str] = field(default_factory=list)
    winners_on_paper: list[str] | None = None
    """Who the game named, if the result differs."""
    tallies: dict[str, RaceTally] = field(default_factory=dict)
    closest: ClosestRace | None = None
    stood_in_for: list[str] = field(default_factory=list)
    """The players for whom a bot has moved in this game."""
    seen: str = ""
    """The written cards that the room has seen, as `dealing` keeps them."""
    is_wrapping_up: bool = False
    poll: Poll | None = None
    pack: Annotated[InstanceOf[Pack], Field(exclude=True)] = field(default=NO_PACK, compare=False)
    """It is stored beside the room, and fetched again after a restart."""

    def cleared(self) -> "MatchState":
        """The state in the lobby, with only what carries over from one game to the next."""
        return MatchState(self.chance, self.jitter, self.seq, self.flip or self.earlier_flip, seen=self.seen)
