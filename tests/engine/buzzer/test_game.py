"""Buzzer's rules, against the real room and referee."""

import ast
import json
from pathlib import Path

import pytest

from buzzroom.engine import MS
from buzzroom.engine.games import buzzer, trivia
from buzzroom.engine.games.buzzer.game import Buzzer
from buzzroom.engine.replay import ReplayError, check_replay, replay_file
from buzzroom.engine.testing import check_game
from support.rooms import GAMES, Night


class Quiz(Night):
    """A host on a phone, and the players."""

    def __init__(self, players=3, teams=(), **settings):
        super().__init__("buzzer", players + 1, **settings)
        self.hands = self.players[1:]
        for hand, team in zip(self.hands, teams, strict=False):
            hand.send("team", team=team)
        self.start().wait(s=1)

    view = property(lambda self: self.host.game)

    def open(self):
        self.host.send("open")
        self.opened_us = self.now_us
        return self

    def press(self, hand, at_ms, **fields):
        """A press at this time after the opening, which arrives now, or as it is made."""
        at_us = self.opened_us + at_ms * MS
        self.wait(ms=max(at_us - self.now_us, 0) / MS)
        assert hand.tap("buzz", at_us=at_us, **fields) is None

    def buzz(self, *hands):
        for hand in hands:
            self.press(hand, (self.now_us - self.opened_us) // MS + 20)
        self.wait(ms=300)
        return self

    def rule(self, right):
        self.host.send("rule", right=right)

    def line(self):
        return [self.view["answering"], *self.view["line"]]


def ids(*guests):
    return [guest.id for guest in guests]


def test_the_host_runs_it_and_does_not_play():
    quiz = Quiz(2).open()
    assert list(quiz.view["scores"]) == ids(*quiz.hands) == [p["id"] for p in quiz.host.room["players"]]
    assert quiz.host.tap("buzz") == "not_playing"
    moves = ("open", "close", "undo", "finish", "rule", "adjust", "set_score")
    assert {quiz.hands[0].say(move, right=True, id="p2", points=1) for move in moves} == {"not_host"}
    assert Night("buzzer", 2).host.say("start") == "too_few_players"


def test_the_host_has_a_seat_again_in_another_game():
    quiz = Quiz(2)
    quiz.host.drop()
    quiz.wait(s=20)
    host = quiz.resume(quiz.host)
    assert host.id not in host.game["scores"]
    host.send("end_game")
    host.send("configure", game="caper")
    assert host.id in [player["id"] for player in host.room["players"]]


def test_handing_over_hosting_in_mid_quiz_swaps_the_seats():
    quiz = Quiz(2)
    quiz.host.send("make_host", id=quiz.hands[0].id)
    assert list(quiz.view["scores"]) == ids(quiz.hands[1], quiz.host)


def test_the_last_games_bots_do_not_come_along():
    night = Night("caper", 3)
    night.host.send("add_bot")
    night.host.send("configure", game="buzzer")
    assert list(night.start().host.game["scores"]) == ids(*night.players[1:])


def test_buzzes_are_ranked_by_their_presses_and_shown_with_their_margins():
    quiz = Quiz().open()
    ana, ben, cy = quiz.hands
    ben.measure(least_us=200 * MS, median_us=200 * MS)
    quiz.press(ana, 50)
    quiz.wait(ms=150)
    quiz.press(ben, 30)
    quiz.press(cy, 3000)
    quiz.wait(ms=150)
    assert quiz.line() == ids(ben, ana, cy)
    assert [place["behind_us"] for place in cy.game["order"]] == [None, 20 * MS, 2970 * MS]
    assert {view["answering"] for view in cy.all("game")} == {None, ben.id}


def test_a_silent_phone_holds_nobody_up_and_a_press_that_was_held_up_still_takes_its_place():
    quiz = Quiz(answer_s=10).open()
    ana, ben, _ = quiz.hands
    quiz.press(ana, 500)
    quiz.wait(ms=60)
    assert quiz.line() == ids(ana)
    quiz.wait(ms=200)
    quiz.press(ben, 480)
    assert (quiz.line(), quiz.view["left_ms"]) == (ids(ben, ana), 10_000)
    assert quiz.host.say("rule", right=True, id=ana.id) == "wrong_step"


def test_a_phone_that_has_not_heard_of_the_opening_buzzes_all_the_same():
    quiz = Quiz().open()
    ana, ben, _ = quiz.hands
    quiz.press(ben, 90, flip=0)
    quiz.press(ana, 100)
    quiz.wait(ms=300)
    assert quiz.line() == ids(ben, ana)


@pytest.mark.parametrize("arrives_late", [False, True])
def test_a_press_before_the_opening_locks_that_hand_for_a_quarter_of_a_second(arrives_late):
    quiz = Quiz()
    ana, ben, _ = quiz.hands
    early = {"flip": 0, "at_us": quiz.now_us}
    if not arrives_late:
        assert ana.tap("buzz", **early) is None
    quiz.wait(ms=50)
    quiz.open()
    if arrives_late:
        assert ana.tap("buzz", **early) is None
    for at_ms in (10, 100, 199):
        quiz.press(ana, at_ms)
    quiz.press(ben, 199)
    quiz.press(ana, 200)
    quiz.wait(ms=300)
    assert (quiz.line(), quiz.view["order"][1]["behind_us"]) == (ids(ben, ana), MS)


def test_wrong_passes_down_the_line_and_then_opens_to_the_rest():
    quiz = Quiz(worth=5, penalty=True).open()
    ana, ben, cy = quiz.hands
    quiz.buzz(ana, ben).rule(False)
    assert quiz.line() == ids(ben)
    quiz.rule(False)
    assert (quiz.line(), quiz.view["live"], quiz.view["question"]) == ([None], True, 1)
    quiz.buzz(ana, ben, cy)
    assert quiz.line() == ids(cy)
    quiz.rule(True)
    assert (list(quiz.view["scores"].values()), quiz.view["live"], quiz.line()) == (
        [-5, -5, 5],
        False,
        [None],
    )
    assert quiz.host.say("rule", right=True) == "wrong_step"
    assert quiz.open().buzz(ana).line() == ids(ana)


def test_a_buzz_that_crosses_with_a_wrong_answer_counts():
    quiz = Quiz().open()
    ana, ben, cy = quiz.hands
    quiz.buzz(ana)
    crossing = {"flip": quiz.view["flip"], "at_us": quiz.now_us}
    quiz.wait(ms=50)
    quiz.rule(False)
    cy.tap("buzz")
    ben.tap("buzz", **crossing)
    quiz.wait(ms=300)
    assert quiz.line() == ids(ben, cy)


def test_a_team_has_one_place_from_its_quickest_member_and_is_locked_out_and_wins_as_one():
    quiz = Quiz(4, teams=(1, 1, 2)).open()
    ana, ben, cy, dee = quiz.hands
    quiz.buzz(ben, dee, ana, cy)
    assert [(place["id"], place["by"]) for place in quiz.view["order"]] == [
        ("team1", ben.id),
        (dee.id, dee.id),
        ("team2", cy.id),
    ]
    quiz.host.send("close")
    quiz.open().buzz(ana).rule(False)
    assert quiz.buzz(ben).line() == [None]
    quiz.host.send("set_score", id="team1", points=3)
    quiz.host.send("finish")
    assert (quiz.view["winners"], quiz.host.room["phase"]) == (ids(ana, ben), "over")


def test_undo_takes_back_each_deed_in_turn():
    quiz = Quiz(penalty=True)
    ana, ben, cy = quiz.hands
    seen = []

    def shown():
        return [quiz.view[key] for key in ("question", "live", "answering", "line", "out", "scores")]

    def do(kind, **fields):
        seen.append(shown())
        quiz.host.send(kind, **fields)

    do("open")
    quiz.opened_us = quiz.now_us
    quiz.buzz(ana, ben)
    do("rule", right=False)
    do("set_score", id=cy.id, points=7)
    do("rule", right=True)
    do("open")
    do("close")
    while seen:
        quiz.host.send("undo")
        assert shown() == seen.pop()
    assert quiz.host.say("undo") == "wrong_step"


def test_the_host_sets_the_worth_and_the_timer_in_mid_question_and_may_rule_after_the_time():
    quiz = Quiz().open()
    quiz.buzz(quiz.hands[0]).wait(s=4)
    quiz.host.send("adjust", worth=10, answer_s=5)
    assert quiz.view["left_ms"] == 5000
    quiz.wait(s=9)
    assert quiz.join(role="screen").game["left_ms"] == 0
    quiz.rule(True)
    assert quiz.view["scores"][quiz.hands[0].id] == 10
    assert quiz.host.say("set_score", id="team9", points=1) == "no_such_player"
    assert quiz.host.say("adjust", worth=0) == "malformed"


def test_a_latecomer_joins_at_once_and_a_leaver_gives_way():
    quiz = Quiz(2).open()
    late = quiz.join("Late")
    assert quiz.buzz(quiz.hands[0], late).view["scores"][late.id] == 0
    quiz.hands[0].send("leave")
    assert quiz.line() == ids(late)
    late.send("leave")
    assert quiz.buzz(quiz.hands[1]).line() == ids(quiz.hands[1])


def test_no_bot_buzzes_for_a_player_who_is_away():
    quiz = Quiz(2)
    quiz.hands[0].drop()
    quiz.wait(s=30)
    quiz.open().wait(s=30)
    assert quiz.line() == [None]


def test_a_stall_or_a_pause_loses_no_buzz():
    quiz = Quiz().open()
    ana, ben, cy = quiz.hands
    quiz.press(ana, 100)
    quiz.wait(ms=10)
    quiz.stall()
    quiz.wait(ms=600)
    quiz.press(ben, 90, stalled=True)
    for paused in (True, False):
        quiz.host.send("pause", paused=paused)
    assert quiz.buzz(cy).line() == ids(ben, ana, cy)


@pytest.mark.parametrize("is_answered", [False, True])
def test_a_restart_keeps_the_line_and_gives_nothing_to_the_first_phone_back(is_answered):
    quiz = Quiz().open()
    quiz.buzz(*quiz.hands[: 2 * is_answered])
    quiz.crash()
    quiz.players = [quiz.resume(guest) for guest in quiz.players]
    ana, ben, cy = quiz.players[1:]
    assert quiz.view["live"] == is_answered
    if not is_answered:
        quiz.open()
    assert quiz.buzz(cy).line() == (ids(ana, ben, cy) if is_answered else ids(cy))
    assert quiz.view["question"] == 1


def test_a_hundred_buzzes_cost_a_handful_of_messages():
    quiz = Quiz(100).open()
    heard = len(quiz.host.inbox)
    for place, hand in enumerate(reversed(quiz.hands)):
        quiz.press(hand, 5 * place)
    quiz.wait(s=1)
    assert quiz.line() == ids(*reversed(quiz.hands))
    assert len(quiz.host.inbox) - heard <= 6


@pytest.mark.parametrize(
    ("field", "forged", "fault"),
    [("scores", {"p2": 1, "p3": 2}, "p3 should have 0"), ("winners", ["p3"], "winners should be p2")],
)
def test_a_replay_is_confirmed_unless_it_was_edited(field, forged, fault):
    quiz = Quiz(2).open()
    quiz.buzz(*quiz.hands).rule(True)
    quiz.host.send("finish")

    def check():
        return check_replay(replay_file([json.dumps(entry).encode() for entry in quiz.journal]), GAMES)

    assert check() == 1
    [e["message"] for e in quiz.journal if e["message"]["type"] == "game"][-1][field] = forged
    with pytest.raises(ReplayError, match=fault):
        check()


@pytest.mark.parametrize("game", [buzzer, trivia])
def test_a_quiz_uses_nothing_but_the_public_kit(game):
    trees = [ast.parse(file.read_text()) for file in Path(game.__file__).parent.glob("*.py")]
    modules = {node.module for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert {m for m in modules if "buzzroom" in m and not m.startswith(game.__name__)} == {"buzzroom.engine"}


def test_it_survives_chaos():
    check_game(Buzzer, seeds=range(4))


def test_points_that_are_added_all_count_and_are_undone_one_by_one():
    quiz = Quiz()
    side = quiz.hands[0].id
    for points in (1, 1, -5):
        quiz.host.send("add_points", id=side, points=points)
    assert (quiz.view["scores"][side], quiz.view["undoes"]) == (-3, "set_score")
    quiz.host.send("undo")
    assert quiz.view["scores"][side] == 2


def test_a_rematch_keeps_the_timer_and_the_worth_unless_the_host_sets_others():
    quiz = Quiz()
    quiz.host.send("adjust", worth=50, answer_s=15, penalty=True)
    quiz.host.send("finish")
    quiz.host.send("start")
    assert (quiz.view["worth"], quiz.view["answer_s"], quiz.view["penalty"]) == (50, 15, True)
    quiz.host.send("finish")
    quiz.host.send("configure", settings={"worth": 2})
    quiz.host.send("start")
    assert (quiz.view["worth"], quiz.view["answer_s"]) == (2, 15)
