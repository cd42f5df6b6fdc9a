"""A game with teams, settings and the room's clock, whose module says nothing about any of them."""

from dataclasses import dataclass
from typing import Literal

from buzzroom.engine import Game, GameView, Message, Settings, Verdict


class RelaySettings(Settings):
    track_length: Literal["short", "very_long"] = "short"
    sudden_death: bool = False


class Open(Message):
    type: Literal["open"] = "open"


class Spin(Message):
    """Sets a timer that sets itself again for ever."""

    type: Literal["spin"] = "spin"


class RelayView(GameView):
    flip: int
    live: bool


@dataclass
class Relay(Game):
    name, title, min_players, max_players = "relay", "Relay", 2, 8
    web = ("relay", "web")
    settings_model, view_model, moves, actions = RelaySettings, RelayView, (Open, Spin), ("buzz",)
    room_clock, max_teams = True, 4

    @classmethod
    def start(cls, stage, settings):
        return cls()

    def move(self, stage, sender, move):
        if isinstance(move, Open):
            stage.open_race()
        else:
            self.timer(stage, "spin")

    def timer(self, stage, name):
        stage.set_timer(name, 0)

    def decide(self, stage, tap):
        stage.declare(Verdict(outcome="won"))
        stage.finish([tap.id])

    def view(self, stage, viewer):
        return RelayView(flip=stage.flip, live=stage.live)
