"""The kit's checks find what they are there to find."""

import random
import runpy
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Literal

import pytest
from pydantic import Field

from buzzroom.engine import Game, GameView, Message, Settings, Verdict
from buzzroom.engine.games.caper.game import Caper
from buzzroom.engine.games.showdown.game import Showdown
from buzzroom.engine.plugin import BadGame, check_class, setting_choices
from buzzroom.engine.replay import ReplayError
from buzzroom.engine.testing import check_game


class Go(Message):
    type: Literal["go"] = "go"


class Pass(Message):
    type: Literal["pass"] = "pass"


class Team(Message):
    type: Literal["team"] = "team"


class View(GameView):
    flip: int
    live: bool
    text: str


class Paced(Settings):
    pace: int = 1


class Seated(Settings):
    seating: int = 1


class Undecided(Settings):
    points: int


@dataclass
class Sound(Game):
    name, title, min_players, max_players, web = "sound", "Sound", 2, 4, ("buzzroom.web", "none")
    view_model, moves, actions = View, (Go,), ("buzz",)

    word: str = "swordfish"

    @classmethod
    def start(cls, stage, settings):
        return cls()

    def move(self, stage, sender, move):
        stage.open_race()

    def view(self, stage, viewer):
        return View(flip=stage.flip, live=stage.live, text=self.text(viewer))

    def text(self, viewer):
        return ""


def like_sound(**members):
    return type("Broken", (Sound,), members)


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (len, "subclass of Game"),
        (type("Bare", (Game,), {}), "must define move, start, view, name, .*view_model"),
        (like_sound(name="My Game"), "lower-case"),
        (like_sound(min_players=5), "min_players"),
        (like_sound(web="web"), "a package and a folder"),
        (like_sound(actions="buzz"), "actions must be a tuple"),
        (like_sound(view_model=dict), "view_model must subclass GameView"),
        (like_sound(view_model=GameView), "needs `flip`"),
        (like_sound(moves=Go), "moves must be a tuple"),
        (like_sound(moves=(Pass,)), 'the room has "pass"'),
        (like_sound(moves=(Team,)), 'the room has "team"'),
        (like_sound(settings_model=Seated), '"seating" needs another name'),
        (like_sound(moves=(Go, type("Again", (Go,), {}))), 'Go has "go"'),
        (like_sound(moves=(Message,)), "with a type such as"),
        (like_sound(settings_model=Paced), '"pace" needs another name'),
        (like_sound(settings_model=Undecided), '"points" needs a default'),
        (dataclass(like_sound(__annotations__={"dice": random.Random}, dice=None)), "cannot be stored"),
    ],
)
def test_a_class_that_breaks_a_rule_is_refused_in_one_line(game, reason):
    with pytest.raises(BadGame, match=reason) as refusal:
        check_class(game)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("members", "failure", "reason"),
    [
        ({"move": lambda *_: 1 / 0}, ZeroDivisionError, "zero"),
        ({"move": lambda game, *_: setattr(game, "no_field", 1)}, AssertionError, "restart"),
        (
            {
                "move": lambda game, *_: setattr(game, "word", str(random.random())),
                "text": lambda game, _: game.word[:9].replace("s", ""),
            },
            AssertionError,
            "same seed",
        ),
        ({"text": lambda game, viewer: game.word}, AssertionError, "leaked to the public"),
        (
            {"text": lambda game, viewer: game.word * (viewer == "p2"), "has_secrets": True},
            AssertionError,
            "leaked to p2",
        ),
        ({"text": lambda game, viewer: viewer or ""}, AssertionError, "built for another viewer"),
        (
            {
                "outcome": classmethod(lambda *_: "won"),
                "decide": lambda _, stage, tap: stage.declare(Verdict(outcome="foul")),
            },
            ReplayError,
            "differs",
        ),
    ],
)
def test_chaos_finds_a_planted_fault(members, failure, reason):
    with pytest.raises(failure, match=reason):
        check_game(like_sound(**members), secrets=lambda game, viewer: [game.word], seeds=range(3))


def test_chaos_passes_the_same_game_without_a_fault():
    check_game(Sound, secrets=lambda game, viewer: [game.word], seeds=range(3))


def test_chaos_asks_what_the_secrets_are():
    with pytest.raises(TypeError, match="Pass `secrets`"):
        check_game(Showdown)


def test_the_example_quiz_survives_chaos():
    source = Path(__file__).parents[3] / "examples/quiz-buzzer/buzzroom_quiz/__init__.py"
    check_game(runpy.run_path(str(source))["Quiz"], seeds=range(4))


def test_the_lobby_offers_what_the_settings_allow():
    class Mood(Enum):
        CALM, WILD = "calm", "wild"

    class Declared(Settings):
        points: int = Field(7, ge=1, le=100)
        lives: int | None = Field(None, gt=0, lt=4)
        mood: Mood = Mood.CALM
        motto: str = ""

    assert setting_choices(like_sound(settings_model=Declared)) == {
        "points": [1, 2, 3, 5, 7, 10, 20, 30, 50, 100],
        "lives": [None, 1, 2, 3],
        "mood": ["calm", "wild"],
    }
    assert setting_choices(Caper) == {
        "auto_flip": [False, True],
        "waits": ["normal", "long"],
        "max_races": [None, 8, 12],
    }
    assert setting_choices(Showdown)["max_rounds"] == [None, 3, 5, 8, 12]
