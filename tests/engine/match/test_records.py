"""Every number that people are shown is true, and a replay is confirmed only if all of them are."""

import json
import runpy
from pathlib import Path

import pytest

from buzzroom.engine import MS
from buzzroom.engine.replay import ReplayError, check_replay
from buzzroom.engine.testing import Playtest
from support.rooms import GAMES, Night

FIXTURES = Path(__file__).parents[2] / "fixtures"


def last_race(**settings):
    """The first player must grab, and so wins the game. The second must guard. The third is not in it."""
    return Night(**settings).start("A/", "cc/a", "dd/").flip()


def press(night, *presses):
    for guest, action, after_ms in presses:
        night.wait(ms=after_ms)
        guest.tap(action)


def records(night):
    return {record["id"]: record for record in night.host.room["records"]}


def test_a_bystander_is_marked_and_the_margin_is_to_the_real_opponent():
    night = last_race()
    winner, loser, bystander = night.players
    press(night, (winner, "grab", 300), (bystander, "grab", 5), (loser, "guard", 75))
    verdict = winner.latest["verdict"]
    assert [tap.get("foul") for tap in verdict["taps"]] == [None, "not_yours", None]
    assert verdict["margin_us"] == 80 * MS
    assert winner.room["closest"] == {"winner": winner.id, "runner_up": loser.id, "margin_us": 80 * MS}
    assert records(night)[bystander.id]["best_us"] is None


@pytest.mark.parametrize("after_the_verdict", [False, True])
def test_a_wrong_button_in_second_place_is_marked_and_counted_nowhere(after_the_verdict):
    night = last_race()
    winner, loser, _ = night.players
    press(night, (winner, "grab", 300), (loser, "grab", 400 if after_the_verdict else 10))
    night.wait(s=1)
    race = winner.latest["photo" if after_the_verdict else "verdict"]
    assert (race["taps"][1]["foul"], race["margin_us"], winner.room["closest"]) == (
        "wrong_action",
        None,
        None,
    )
    assert records(night)[loser.id] == {
        "id": loser.id,
        "won": 0,
        "fouls": 0,
        "best_us": None,
        "median_us": None,
    }
    assert [player["reaction_us"] for player in winner.room["players"]] == [300 * MS, None, None]


def test_what_a_bot_wins_for_someone_is_not_theirs_and_they_are_told():
    night = Night()
    away, watcher = night.host, night.players[1]
    night.start("A/", "cc/a", "dd/")
    away.say("pause")
    away.drop()
    night.wait(s=20)
    watcher.say("pause", paused=False)
    night.wait(s=7)
    assert watcher.latest["verdict"]["taps"][0]["stand_in"]
    assert (watcher.game["winners_on_paper"], watcher.game["winners"]) == ([away.id], ["p3"])
    room = night.resume(away).room
    seat = room["players"][0]
    assert (seat["bot_played"], seat["wins"], seat["reaction_us"]) == (True, 0, None)
    assert (room["records"][0]["won"], room["records"][0]["best_us"]) == (0, None)


def test_a_buzz_after_some_thought_is_no_reaction_for_evening_out():
    quiz = runpy.run_path(str(FIXTURES.parents[1] / "examples/quiz-buzzer/buzzroom_quiz/__init__.py"))["Quiz"]
    room = Playtest(quiz, 2, points=1).start()
    room.host.send("open")
    room.host.tap("buzz", after_ms=2500)
    room.wait(s=1)
    room.host.send("score", right=True)
    assert (room.host.room["records"][0]["best_us"], room.host.room["players"][0]["reaction_us"]) == (
        2500 * MS,
        None,
    )


@pytest.mark.parametrize(
    ("gap_ms", "on_tv", "too_close"), [(37, True, True), (38, True, False), (1, False, False)]
)
def test_on_the_rooms_clock_a_margin_within_half_of_each_round_trip_is_too_close_to_call(
    gap_ms, on_tv, too_close
):
    night = Night()
    screen = night.join(role="screen")
    screen.say("showing", visible=on_tv)
    winner, loser, _ = night.players
    winner.measure(least_us=6 * MS)
    loser.measure(least_us=70 * MS)
    night.start("A/", "cc/a", "dd/").flip()
    shown_us = night.now
    screen.say("painted", flip=1, at_us=shown_us)
    night.wait(ms=400)
    for guest, action, ms in ((winner, "grab", 300), (loser, "guard", 300 + gap_ms)):
        guest.tap(action, at_us=shown_us + ms * MS, reaction_us=ms * MS)
    assert night.settle().get("too_close", False) == too_close


def last(messages, kind):
    return next(message for message in reversed(messages) if message["type"] == kind)


def first_result(messages):
    return next(message for message in messages if message.get("step") == "result")


def other_players(view):
    return [player for player in ("p1", "p2", "p3") if player not in view["winners"]][:1]


def credit_another(messages):
    """A replay of version 1 has no result, and counts wins instead."""
    room = last(messages, "room")
    if "result" in room:
        room["result"]["winners"] = other_players(room["result"])
    else:
        room["players"][0]["wins"] = 5


EDITS = [
    ("caper", "winners", lambda m: last(m, "game").update(winners=other_players(last(m, "game")))),
    ("caper", "winners", lambda m: last(m, "game").update(winners=[])),
    ("caper", "transfers", lambda m: last(m, "verdict")["transfers"][0].update(cards=30)),
    ("caper", "transfers", lambda m: last(m, "verdict").update(transfers=[])),
    ("caper", "contestants", lambda m: last(m, "verdict").update(contestants={})),
    ("caper", "reason", lambda m: last(m, "verdict").update(reason="swapped")),
    ("caper", "margin", lambda m: last(m, "verdict").update(margin_us=1)),
    ("caper", "too close", lambda m: last(m, "verdict").update(too_close=True)),
    ("caper", "marked", lambda m: last(m, "verdict")["taps"][0].update(foul="not_yours")),
    ("caper", "hold afterwards", lambda m: last(m, "game")["seats"][0].update(deck=40)),
    ("caper", "wins|result", credit_another),
    ("caper", "record", lambda m: last(m, "room")["records"][0].update(best_us=1)),
    (
        "caper",
        "closest",
        lambda m: last(m, "room").update(closest={"winner": "p1", "runner_up": "p2", "margin_us": -1}),
    ),
    ("showdown", "winners", lambda m: last(m, "game").update(winners=other_players(last(m, "game")))),
    ("showdown", "wins|result", lambda m: last(m, "game").update(winners=[])),
    ("showdown", "trophies", lambda m: first_result(m)["trophies"].update(p2=9)),
    ("showdown", "trophies", lambda m: first_result(m).update(judged=False, cases=[])),
]


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("format-*")), ids=lambda folder: folder.name)
@pytest.mark.parametrize(("game", "named", "edit"), EDITS)
def test_an_edited_replay_is_not_confirmed_and_the_difference_is_named(folder, game, named, edit):
    replay = json.loads((folder / f"{game}-replay.json").read_bytes())
    edit([entry["message"] for entry in replay["entries"]])
    with pytest.raises(ReplayError, match=named):
        check_replay(json.dumps(replay).encode(), GAMES)


def race_after(paints_ms, hidden_ms):
    """How much of `hidden_ms` a strict room believes of a phone that showed its earlier cards so late."""
    night = Night(timing="strict").start("EEEA/", "DDDD/", "CCCC/")
    phone = night.players[0]
    for paint_ms in paints_ms:
        night.flip().wait(ms=paint_ms)
        phone.send("painted", flip=phone.game["flip"])
    night.flip().wait(ms=hidden_ms)
    phone.send("painted", flip=phone.game["flip"])
    night.wait(ms=200)
    phone.tap("grab", reaction_us=200 * MS)
    (tap,) = night.settle()["taps"]
    return (tap["arrived_us"] - tap["score_us"]) // MS


@pytest.mark.parametrize(
    ("paints_ms", "hidden_ms", "refunded_ms"),
    [
        ([70, 90, 80], 90, 90),
        ([70, 90, 80], 400, 110),
        ([400, 400, 400], 400, 150),
        ([], 400, 50),
        ([10, 10, 10], 400, 50),
        ([400], 400, 50),
        ([10, 10, 400], 400, 50),
    ],
)
def test_strict_timing_refunds_what_a_phone_steadily_takes_to_show_a_card_up_to_a_cap(
    paints_ms, hidden_ms, refunded_ms
):
    assert race_after(paints_ms, hidden_ms) == refunded_ms
