"""A guest who is somewhere else races from their own screen, in a room that watches its TV."""

import pytest

from buzzroom.engine import MS
from support.party import Quiz
from support.rooms import Night

TV_DELAY_MS, ONE_WAY_MS = 90, 120


def with_a_tv(**settings):
    """Ben is far away, and Ana is about to turn up the Grab that matches his Guard."""
    night = Night("caper", 3, **settings)
    night.tv = night.join(role="screen")
    night.tv.send("showing", visible=True)
    ben = night.players[1]
    ben.send("set_remote")
    ben.measure(least_us=2 * ONE_WAY_MS * MS, median_us=2 * ONE_WAY_MS * MS, high_us=2 * ONE_WAY_MS * MS)
    return night.start("AC/", "BC/a", "DE/")


@pytest.mark.parametrize("timing", ["friendly", "strict"])
@pytest.mark.parametrize(("ben_ms", "winner"), [(380, "p2"), (420, "p1")])
def test_the_quicker_hand_wins_between_the_tv_and_a_far_phone(timing, ben_ms, winner):
    night = with_a_tv(timing=timing).flip()
    (ana, ben, _), shown_us = night.players, night.now
    night.wait(ms=TV_DELAY_MS)
    night.tv.send("painted", flip=1, at_us=night.now)
    night.wait(ms=400)
    ana.tap("grab", at_us=night.now)
    assert ana.latest["closing"]["beat_at_us"] == night.now
    assert (ben.latest["closing"]["beat_us"], ben.latest["closing"]["beat_at_us"]) == (400 * MS, None)
    night.wait(ms=(shown_us - night.now) / MS + 2 * ONE_WAY_MS + ben_ms)
    ben.tap("guard", reaction_us=ben_ms * MS)
    night.wait(s=1)
    verdict = ana.latest["verdict"]
    assert verdict["by"] == winner
    assert {tap["id"]: tap["score_us"] for tap in verdict["taps"]} == {"p1": 400 * MS, "p2": ben_ms * MS}


def test_a_slow_tv_gives_a_far_phone_no_more_allowance():
    night = with_a_tv().flip()
    night.wait(ms=200)
    night.tv.send("painted", flip=1, at_us=night.now)
    night.wait(ms=800)
    night.players[1].tap("guard", reaction_us=101 * MS)
    assert night.settle()["taps"][0]["allowance_us"] == (2 * ONE_WAY_MS + 300) * MS


def test_in_a_quiz_a_far_phone_is_timed_from_when_it_saw_the_buzzers_open():
    quiz = Quiz(2)
    near, far = quiz.hands
    quiz.host.send("set_remote", id=far.id)
    far.measure(least_us=240 * MS, median_us=240 * MS, high_us=240 * MS)
    quiz.host.send("open")
    quiz.wait(ms=400)
    near.tap("buzz", at_us=quiz.now)
    quiz.wait(ms=240 - 20)
    assert quiz.host.game["answering"] is None
    far.tap("buzz", reaction_us=380 * MS)
    quiz.wait(ms=100)
    assert quiz.host.game["answering"] == far.id


def test_a_screen_that_is_somewhere_else_does_not_take_the_rooms_cards():
    night = Night("caper", 3)
    night.join(role="screen", remote=True).send("showing", visible=True)
    assert night.host.room["tv"] is None


def test_only_the_host_says_so_of_another_guest_and_it_is_stored():
    night = Night("caper", 3)
    far, ben = night.join("Far", remote=True), night.players[1]
    assert ben.say("set_remote", id=far.id, remote=False) == "not_host"
    night.start()
    night.host.send("set_remote", id=ben.id)
    night.crash()
    players = night.resume(far).room["players"]
    assert [each["id"] for each in players if each.get("remote")] == [ben.id, far.id]
