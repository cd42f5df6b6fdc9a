"""The rules and the rooms, with no clock, file or socket.

What is named here is public: it is all that a new game needs. Everything else may change.
"""

from buzzroom.engine.chance import Chance
from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.game import Brief, Game, Plan, Reply, Stage
from buzzroom.engine.messages.base import Message, Model, Refusal, Settings
from buzzroom.engine.messages.events import GameView, Outcome, ReportedAnswer, ReportEntry, ScoredTap, Verdict
from buzzroom.engine.messages.requests import Answer, BotLevel, Tap
from buzzroom.engine.pack import Pack, Question, read_number
from buzzroom.engine.sides import leaders, sides_of, teams_in

__all__ = [
    "MS",
    "SECOND",
    "Answer",
    "BotLevel",
    "Brief",
    "Chance",
    "Deck",
    "Game",
    "GameView",
    "Message",
    "Model",
    "Outcome",
    "Pack",
    "Plan",
    "Question",
    "Refusal",
    "Reply",
    "ReportEntry",
    "ReportedAnswer",
    "ScoredTap",
    "Settings",
    "Stage",
    "Tap",
    "Verdict",
    "leaders",
    "read_number",
    "sides_of",
    "teams_in",
]
