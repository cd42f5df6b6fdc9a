"""Who may do what is declared once, and each client is told."""

import runpy
from pathlib import Path

import pytest

from buzzroom.engine.messages.base import type_of
from buzzroom.engine.room.commands import COMMANDS
from buzzroom.engine.room.gate import POWERS
from support.party import Party, Quiz
from support.rooms import HOST_TOKEN, Night

ROOT = Path(__file__).parents[3]
ANY_FIELDS = {
    "id": "p3",
    "name": "X",
    "ms": 1,
    "teams": 0,
    "seat": "p3",
    "to": "p2",
    "settings": {"seating": "stay"},
}


def offered(guest, role="player"):
    return {*guest.room["may"].get(role, ()), *guest.room["may"].get(guest.id, ())}


def standing_in(night):
    night.host.drop()
    night.wait(s=20)
    stand_in = night.players[1]
    assert (stand_in.room["host"], stand_in.room["standing_in"]) == (stand_in.id, True)
    return stand_in


def test_every_command_but_those_that_are_always_anyones_is_in_the_gate():
    assert {type_of(command) for command in COMMANDS} - POWERS.keys() == {
        "join",
        "leave",
        "got_it",
        "keep_open",
        "set_remote",
    }


def test_no_game_checks_who_hosts():
    sources = [
        *ROOT.glob("engine/games/*/*.py"),
        *ROOT.glob("examples/*/*/*.py"),
        *ROOT.glob("cli/template/*/*.py"),
    ]
    assert len(sources) > 20 and not [source for source in sources if "stage.host" in source.read_text()]


@pytest.mark.parametrize("is_playing", [False, True])
def test_a_stand_in_only_keeps_play_moving(is_playing):
    night = Night("showdown", 4)
    stand_in = standing_in(night.start() if is_playing else night)
    assert offered(stand_in) - {"sit", "warm_up", "reclaim"} == (
        {"pause", "advance"} if is_playing else {"start"}
    )
    before, hosts = night.state(), set(stand_in.room["may"]["p1"]) - offered(stand_in)
    assert {"end_game", "remove", "rename", "give_seat", "handicap", "door", "make_host"} <= hosts
    assert {stand_in.say(command, **ANY_FIELDS) for command in hosts} == {"not_allowed"}
    assert night.state() == before
    assert stand_in.move("advance", wait=1) is None if is_playing else stand_in.say("start") is None


def test_a_stand_in_cannot_erase_a_cup_and_keeps_their_own_seat():
    party = Party(8, seating="cup")
    party.play()
    stand_in = standing_in(party)
    assert stand_in.say("configure", settings={"seating": "stay"}) == "not_allowed"
    assert stand_in.id in [player["id"] for player in stand_in.room["players"]]


def test_a_plug_in_gives_a_stand_in_the_moves_that_it_says():
    quiz = runpy.run_path(str(ROOT / "examples/quiz-buzzer/buzzroom_quiz/__init__.py"))["Quiz"]
    night = Night("quiz", 3, games={"quiz": quiz}).start()
    stand_in = standing_in(night)
    assert (night.players[2].say("open"), stand_in.say("open")) == ("not_host", None)
    assert stand_in.say("score", right=True) == "not_allowed"


def test_a_quiz_waits_for_its_host_and_every_contestant_can_buzz_when_they_are_back():
    quiz = Quiz(2, teams=(1, 2))
    ana = quiz.hands[0]
    quiz.host.drop()
    quiz.wait(s=300)
    assert [ana.say(move, id=ana.id, points=99) for move in ("set_score", "finish", "open", "end_game")] == [
        "not_host"
    ] * 4
    assert (ana.room["host"], ana.room["players"][0]["team"]) == ("p1", 1)
    quiz.players[0] = quiz.resume(quiz.host)
    assert quiz.answer(ana).host.game["scores"] == {"team1": 1, "team2": 0}


@pytest.mark.parametrize("how", ["drop", "leave"])
def test_a_host_can_finish_a_quiz_that_every_phone_has_left(how):
    quiz = Quiz(2)
    quiz.answer(quiz.hands[0])
    for hand in quiz.hands:
        hand.drop() if how == "drop" else hand.send("leave")
    quiz.wait(s=60)
    assert (quiz.host.room["paused"], quiz.finish()["winners"]) == (None, ["p2"])


def on_a_screen(phone_host="ask"):
    night = Night("buzzer", 0, phone_host=phone_host)
    night.players = [night.join(role="screen", host_token=HOST_TOKEN), *map(night.join, ("Ana", "Ben", "Cy"))]
    return night, *night.players


@pytest.mark.parametrize("phone_host", ["ask", True])
def test_nobody_takes_the_controls_in_mid_game(phone_host):
    night, screen, pupil, *_ = on_a_screen(phone_host)
    night.start()
    assert "take_controls" not in offered(pupil)
    assert (pupil.say("take_controls"), pupil.room["host"]) == ("wrong_phase", screen.id)


@pytest.mark.parametrize("yes", [True, False])
def test_a_phone_gets_the_controls_only_if_the_screen_agrees(yes):
    _, screen, ana, ben, _ = on_a_screen()
    ana.send("take_controls")
    assert (ana.room["host"], ben.say("vouch", id=ana.id)) == (screen.id, "not_allowed")
    assert "vouch" in offered(screen, "screen")
    screen.send("vouch", id=ana.id, yes=yes)
    assert ana.room["host"] == (ana if yes else screen).id


def test_the_phone_that_has_the_controls_keeps_them_over_a_call_and_can_give_a_seat():
    night, screen, ana, ben, _ = on_a_screen(True)
    ana.send("take_controls")
    ana.send("start")
    for phone in (ana, ben):
        phone.drop()
    night.wait(s=25)
    ana, again = night.resume(ana), night.join("Ben")
    assert (ana.room["host"], ana.id in ana.game["scores"]) == (ana.id, False)
    ana.send("give_seat", seat=ben.id, to=again.id)
    assert (again.id, screen.room["owner"]) == (ben.id, screen.id)
