"""The rules and the rooms, with no clock, file or socket.

What is named here is public: it is all that a new game needs. Everything else may change.
"""

from buzzroom.engine.chance import Chance
from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.game import Brief, Game, Plan, Stage
from buzzroom.engine.messages.base import Message, Model, Refusal, Settings
from buzzroom.engine.messages.events import GameView, Outcome, ScoredTap, Verdict
from buzzroom.engine.messages.requests import BotLevel, Tap

__all__ = [
    "MS",
    "SECOND",
    "BotLevel",
    "Brief",
    "Chance",
    "Deck",
    "Game",
    "GameView",
    "Message",
    "Model",
    "Outcome",
    "Plan",
    "Refusal",
    "ScoredTap",
    "Settings",
    "Stage",
    "Tap",
    "Verdict",
]
