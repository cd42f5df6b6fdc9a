"""Which seats bots play, and what each means to do next."""

from dataclasses import dataclass, field
from inspect import getattr_static
from typing import NamedTuple

from buzzroom.engine.game import Game
from buzzroom.engine.match.lineup import Lineup
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.requests import BotLevel

STAND_IN_LEVEL: BotLevel = "easy"


def has_bots(kind: type[Game]) -> bool:
    return getattr_static(kind, "bot") is not getattr_static(Game, "bot")


class Intent(NamedTuple):
    due_us: int
    move: Message


@dataclass(slots=True)
class Bots:
    levels: dict[str, BotLevel] = field(default_factory=dict)
    intents: dict[str, Intent] = field(default_factory=dict)

    @property
    def idle(self) -> list[str]:
        return [bot for bot in self.levels if bot not in self.intents]

    def seat(self, lineup: Lineup, stands_in: bool) -> None:
        """A bot plays its own seat, and stands in for a player who is absent."""
        seats = ((player, lineup.people[player]) for player in lineup.players)
        self.levels = {
            player: seat.bot or STAND_IN_LEVEL
            for player, seat in seats
            if seat.bot or (seat.absent and stands_in)
        }
        self.intents = {bot: intent for bot, intent in self.intents.items() if bot in self.levels}

    def take_due(self, now_us: int) -> tuple[str, Message] | None:
        """The bot that has waited longest to move, if its time has come."""
        bot = min(self.intents, key=lambda bot: self.intents[bot].due_us, default=None)
        return (bot, self.intents.pop(bot).move) if bot and self.intents[bot].due_us <= now_us else None
