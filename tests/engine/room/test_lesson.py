import pytest

from support.rooms import Night, deck_of


def in_lesson(game="caper", **settings):
    night = Night(game, lesson=True, **settings).start()
    assert (night.host.room["phase"], night.host.room["lesson"]) == (
        "lobby",
        {"ready": [], "starts_in_ms": None, "waits_ms": 90_000},
    )
    return night


@pytest.mark.parametrize("settings", [{}, {"lesson": True, "pace": "instant"}])
def test_a_script_that_asks_for_none_or_plays_at_instant_pace_gets_no_lesson(settings):
    room = Night(**settings).start().host.room
    assert (room["phase"], "lesson" in room) == ("playing", False)


def test_the_game_starts_three_seconds_after_the_last_person_is_ready():
    night = in_lesson()
    night.host.say("add_bot")
    for guest in night.players:
        assert night.host.room["lesson"]["starts_in_ms"] is None
        guest.say("got_it")
    night.wait(ms=2999)
    assert (night.host.room["phase"], night.host.room["lesson"]["starts_in_ms"]) == ("lobby", 3000)
    night.wait(ms=1)
    assert (night.host.room["phase"], night.host.game["flip"]) == ("playing", 0)


def test_the_host_can_skip_it_and_it_comes_once_for_each_game():
    night = in_lesson()
    night.start().wait(s=3)
    night.host.say("end_game")
    assert night.start().host.room["phase"] == "playing"
    night.host.say("end_game")
    night.host.say("configure", game="showdown")
    assert night.start().host.room["lesson"]


@pytest.mark.parametrize(("drops", "seconds"), [(False, 93), (True, 23)])
def test_nobody_holds_it_up_for_ever(drops, seconds):
    night = in_lesson()
    for guest in night.players[:2]:
        guest.say("got_it")
    if drops:
        night.players[2].drop()
    night.wait(s=seconds - 1)
    assert night.host.room["phase"] == "lobby"
    night.wait(s=1)
    assert night.host.room["phase"] == "playing"


def test_a_game_that_cannot_start_is_refused_before_the_lesson_or_after_it():
    assert Night("showdown", lesson=True, deck=deck_of(1, 1, 1)).host.say("start") == "deck_too_small"
    night = in_lesson().start()
    night.players[2].say("leave")
    night.wait(s=3)
    assert (night.host.latest["error"]["code"], "lesson" in night.host.room) == ("too_few_players", False)


def test_a_lesson_outlasts_a_restart_with_who_is_ready():
    night = in_lesson()
    night.host.say("got_it")
    night.crash()
    lesson = night.resume(night.host).room["lesson"]
    assert (lesson["ready"], lesson["starts_in_ms"]) == (["p1"], None)


def test_the_only_person_can_pause_whoever_hosts():
    night = Night(players=0)
    screen, only = night.join(role="screen", host_token="the-host-token"), night.join("Ana")
    for kind in ("add_bot", "add_bot", "start"):
        screen.say(kind)
    assert (only.say("pause"), only.room["paused"]) == (None, "host")
