"""What a room does about a game whose code is at fault."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pytest

from buzzroom.engine import SECOND, Game, GameView, Message, Plan, Refusal, Settings, Verdict
from support.rooms import Night


class Do(Message):
    type: Literal["do"] = "do"
    what: str


class FaultySettings(Settings):
    breaks: str = ""


class FaultyView(GameView):
    flip: int
    live: bool
    count: int


@dataclass
class Faulty(Game):
    name, title, min_players, max_players, web = "faulty", "Faulty", 1, 4, ("buzzroom.web", "none")
    settings_model, view_model, moves, actions = FaultySettings, FaultyView, (Do,), ("buzz",)

    breaks: str
    count: int = 0
    numbers: list[int] = field(default_factory=list)
    anything: Any = None

    @classmethod
    def start(cls, stage, settings):
        if settings.breaks.startswith("start"):
            stage.set_timer("later", SECOND)
            stage.open_race()
            raise Refusal("not_allowed", "No.") if settings.breaks == "start refuses" else ValueError
        return cls(settings.breaks)

    def move(self, stage, sender, move):
        self.count += 1
        match move.what:
            case "raise" | "refuse":
                stage.chance.fraction()
                stage.set_timer("later", SECOND)
                stage.open_race()
                stage.declare(Verdict(outcome="void"))
                stage.finish([sender])
                raise Refusal("not_allowed", "No.") if move.what == "refuse" else ValueError
            case "hold an object":
                self.anything = object()
            case "hold the wrong type":
                self.numbers = ["one"]
            case "hold a tuple":
                self.numbers = (1, 2)
            case "quiet":
                stage.quiet()
            case "race":
                stage.open_race()
            case "spin" | "later":
                stage.set_timer(move.what, stage.paced(SECOND))

    def timer(self, stage, name):
        self.count += 1
        self._break("timer")
        if name == "spin":
            stage.set_timer("spin", stage.paced(SECOND))

    def decide(self, stage, tap):
        self._break("decide")
        super().decide(stage, tap)

    def roster_changed(self, stage):
        self._break("roster_changed")
        stage.quiet()

    def capacity(self):
        self._break("capacity")
        return 0

    def view(self, stage, viewer):
        self._break("view")
        return FaultyView(flip=stage.flip, live=stage.live, count=self.count)

    @classmethod
    def bot(cls, view, me, level, chance):
        return Plan(Do(what="refuse"), SECOND)

    def _break(self, method):
        if self.breaks == method and self.count:
            raise ValueError(method)


class FaultyNight(Night):
    def __init__(self, **settings):
        self.faults = []
        super().__init__("faulty", 2, games={"faulty": Faulty}, **settings)

    def on_fault(self, fault):
        self.faults.append(fault)


@pytest.mark.parametrize(
    ("what", "code"),
    [
        ("refuse", "not_allowed"),
        ("raise", "game_fault"),
        ("hold an object", "game_fault"),
        ("hold the wrong type", "game_fault"),
    ],
)
def test_a_move_that_fails_changes_nothing_and_only_its_sender_hears(what, code):
    night = FaultyNight().start()
    before, heard = night.state(), len(night.players[1].inbox)
    assert night.host.say("do", what=what) == code
    assert (night.state(), len(night.players[1].inbox)) == (before, heard)
    assert len(night.faults) == (code == "game_fault")
    assert night.host.say("do", what="count") is None
    assert night.host.game["count"] == 1


def test_a_value_that_loads_as_its_annotated_type_is_stored():
    night = FaultyNight().start()
    assert night.host.say("do", what="hold a tuple") is None
    night.crash()
    assert night.game.numbers == [1, 2]


@pytest.mark.parametrize(
    ("breaks", "code"), [("start refuses", "not_allowed"), ("start raises", "game_fault")]
)
def test_a_start_that_fails_changes_nothing(breaks, code):
    night = FaultyNight(breaks=breaks)
    before = night.state()
    assert night.host.say("start") == code
    assert (night.state(), night.room.deadline_us()) == (before, None)


def test_a_timer_that_sets_itself_at_no_delay_halts_the_game():
    night = FaultyNight(pace="instant").start()
    assert night.host.say("do", what="spin") == "game_fault"
    assert (night.players[1].room["paused"], night.room.deadline_us()) == ("fault", None)
    assert "'spin'" in str(*night.faults)


@pytest.mark.parametrize("breaks", ["timer", "decide", "roster_changed", "capacity", "view"])
def test_a_game_that_cannot_go_on_is_paused_even_over_a_restart_and_the_host_can_end_it(breaks):
    night = FaultyNight(breaks=breaks).start()
    night.host.say("do", what="race" if breaks == "decide" else "later")
    if breaks == "decide":
        night.host.tap("buzz")
    night.join("Late")
    night.wait(s=2)
    assert night.players[1].room["paused"] == "fault"
    assert [error["code"] for error in night.players[1].all("error")] == ["game_fault"]
    assert {str(fault) for fault in night.faults} == {breaks}
    night.crash()
    host = night.resume(night.host)
    assert host.room["paused"] == "fault"
    host.say("end_game")
    assert (host.room["phase"], host.room["paused"]) == ("lobby", None)


def test_once_the_fault_has_passed_a_resumed_game_voids_the_lost_race_and_goes_on():
    night = FaultyNight(breaks="decide").start()
    night.host.say("do", what="race")
    night.host.tap("buzz")
    night.wait(s=1)
    night.game.breaks = ""
    night.host.say("pause", paused=False)
    assert (night.host.latest["verdict"]["outcome"], night.host.room["paused"]) == ("void", None)


def test_a_bots_refused_move_is_dropped():
    night = FaultyNight()
    night.host.say("add_bot")
    night.start().wait(s=5)
    assert (night.faults, night.host.all("error"), night.host.room["paused"]) == ([], [], None)
    assert night.game.count == 0


def test_a_quiet_change_is_stored_and_not_sent():
    night = FaultyNight().start()
    night.host.say("do", what="quiet")
    assert night.host.game["count"] == 0
    night.crash()
    assert night.resume(night.host).game["count"] == 1


def test_a_challenge_is_void_when_the_only_person_drops_out():
    night = Night(players=1)
    for _ in range(2):
        night.host.say("add_bot")
    night.start("Ac/", "cc/a", "dd/").flip()
    night.host.drop()
    night.wait(s=15)
    back = night.resume(night.host)
    back.tap("grab")
    verdicts = [entry["message"] for entry in night.journal if entry["message"]["type"] == "verdict"]
    assert [(verdict["outcome"], verdict["reason"]) for verdict in verdicts] == [("void", "interrupted")]
    assert [seat["pile"] for seat in back.game["seats"]] == [0, 0, 0]
