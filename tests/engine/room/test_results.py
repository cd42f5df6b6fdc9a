"""A finished game's result is a value: it is stored once, and nothing later changes it."""

import json

import pytest

from buzzroom.engine import MS
from buzzroom.engine.replay import ReplayError, check_replay, replay_file
from support.party import Party, Quiz, ids, rows
from support.rooms import GAMES, Night


def won_caper(players=3, **settings):
    night = Night("caper", players, **settings).start("A/", "cc/a", *["d/"] * (min(players, 6) - 2)).flip()
    night.wait(ms=300)
    night.host.tap("grab")
    night.settle()
    return night


LATER = {
    "a player sits out": lambda night: night.players[1].send("sit", seated=False),
    "the winner is benched": lambda night: night.host.send("bench", id="p1"),
    "a player leaves": lambda night: night.players[1].send("leave"),
    "a guest arrives": lambda night: night.join("Late"),
    "a player is renamed": lambda night: night.host.send("rename", id="p2", name="Other"),
    "a slower hand lands": lambda night: night.players[1].tap("guard"),
    "the host is away": lambda night: (night.host.drop(), night.wait(s=22)),
    "the server restarts": lambda night: (night.crash(), night.resume(night.players[2])),
}


@pytest.mark.parametrize("later", LATER)
def test_nothing_after_the_end_changes_a_result_or_its_standings(later):
    night = won_caper()
    shown = {field: night.host.room[field] for field in ("result", "records", "closest")}
    counted = [(each["id"], each["games"], each["wins"]) for each in night.host.room["standings"]]
    LATER[later](night)
    room = night.by_id("p3").room
    assert {field: room[field] for field in shown} == shown
    assert [(each["id"], each["games"], each["wins"]) for each in room["standings"]] == counted
    assert [json.loads(each) for each in night.results] == [shown["result"]]
    assert shown["result"]["players"][0]["record"]["won"] == 1


def test_a_guest_who_gets_a_seat_after_the_end_is_not_in_that_game():
    night = won_caper(7)
    night.players[1].send("leave")
    assert "p7" in [player["id"] for player in night.host.room["players"]]
    assert "p7" not in [row["id"] for row in night.host.room["result"]["players"]]
    assert "p7" not in [record["id"] for record in night.host.room["records"]]


def test_a_team_quizs_result_keeps_its_teams_and_gives_a_team_one_place():
    quiz = Quiz(4, teams=(1, 1, 2, 2))
    result = quiz.answer(quiz.hands[2]).finish()
    assert rows(result, "name", "team", "place", "score") == [
        *[("Cy", 2, 1, 1), ("Di", 2, 1, 1)],
        *[("Ana", 1, 2, 0), ("Ben", 1, 2, 0)],
    ]
    quiz.hands[0].send("team", team=2)
    quiz.hands[2].send("leave")
    assert quiz.host.room["result"] == result


def test_a_guest_who_scores_and_leaves_is_listed_as_having_left():
    quiz = Quiz()
    ana, ben, _ = quiz.hands
    quiz.answer(ana).answer(ana).answer(ben)
    ben.send("leave")
    assert rows(quiz.finish(), "name", "score", "left") == [
        ("Ana", 2, None),
        ("Ben", 1, True),
        ("Cy", 0, None),
    ]


def test_a_showdown_leaver_keeps_their_trophies_in_the_result():
    night = Night("showdown", 4, timers="short").start()
    night.rules.table.seats["p2"].trophies = 9
    night.players[1].send("leave")
    night.wait(s=3600)
    leaver = night.host.room["result"]["players"][-1]
    assert (leaver["id"], leaver["left"], leaver["score"] >= 9) == ("p2", True, True)


@pytest.mark.parametrize("when", ["in the game", "after it"])
def test_a_removed_guests_name_is_hidden_everywhere_and_they_are_in_no_standings(when):
    quiz = Quiz()
    ana, ben, _ = quiz.hands
    quiz.answer(ana).answer(ana).answer(ben)
    for step in ("remove", "finish") if when == "in the game" else ("finish", "remove"):
        quiz.host.send(step, id=ana.id)
    room = quiz.host.room
    assert "Ana" not in json.dumps(room) and ana.id not in [each["id"] for each in room["standings"]]
    assert room["result"]["winners"] == [ben.id if when == "in the game" else ana.id]


def test_a_team_whose_members_leave_keeps_its_points_and_can_be_joined_again():
    quiz = Quiz(3, teams=(1, 1, 2), worth=10)
    ana, ben, cy = quiz.hands
    quiz.answer(ana).answer(ben).answer(cy)
    for hand in (ana, ben):
        hand.send("leave")
    assert quiz.host.game["scores"] == {"team1": 20, "team2": 10}
    late = quiz.join("Late")
    late.send("team", team=1)
    assert sorted(quiz.finish()["winners"]) == sorted([ana.id, ben.id, late.id])


def test_whoever_was_away_for_most_of_a_game_cannot_win_it_and_its_replay_confirms():
    night = Night("showdown", 3, timers="short").start()
    night.players[1].drop()
    while night.host.room["phase"] == "playing":
        night.wait(s=5)
    result = night.host.room["result"]
    assert "p2" not in result["winners"] != []
    assert rows(result, "id", "barred", "place")[-1] == ("p2", True, 3)
    check_replay(replay_file([json.dumps(entry).encode() for entry in night.journal]), GAMES)


@pytest.mark.parametrize(("away_for", "winner"), [(1, "p2"), (3, "p3")])
def test_the_next_best_wins_a_final_in_place_of_someone_who_missed_most_of_it(away_for, winner):
    party = Party(3, seating="cup").start()
    for view in range(4):
        if view == 4 - away_for:
            party.by_id("p2").drop()
        for paused in (True, False):
            party.host.send("pause", paused=paused)
    party.host.send("end", winners=["p2"])
    assert party.seen["champions"] == party.host.game["winners"] == [winner]


def test_a_quiz_that_ends_with_no_points_has_no_winner():
    quiz = Quiz()
    assert quiz.finish()["winners"] == quiz.host.game["winners"] == []
    assert [each["wins"] for each in quiz.host.room["standings"]] == [0] * 3


def test_after_a_cup_the_champion_is_first_and_then_the_final():
    party = Party(14, seating="cup")
    for _ in range(3):
        party.play()
    final = party.play(winners=slice(5, 6))
    order = [each["id"] for each in party.seen["standings"]]
    assert (order[0], set(order[:6])) == (final[5], set(final))


def test_a_bracket_names_its_bots_and_outlasts_a_change_of_seating():
    party = Party(8, seating="cup")
    party.play()
    for player in ids(7, 8):
        party.by_id(player).send("leave")
    bot = party.play()[-1]
    party.play()
    ended = party.seen
    assert (ended["bracket"][1]["players"][-1], ended["names"][bot]) == (bot, "Sprocket")
    party.host.send("configure", settings={"seating": "rotate"})
    assert (party.seen["bracket"], party.seen["champions"]) == (ended["bracket"], ended["champions"])


def test_a_waiting_guests_points_are_stored_before_they_are_told():
    night = Night().start("AB/", "bb/a", "cc/")
    guest = night.join(role="spectator")
    night.should_save = lambda step: step.must_save
    night.flip().wait(ms=300)
    guest.send("race_along", flip=1, action="grab")
    night.wait(ms=50)
    night.host.tap("grab")
    night.settle()
    assert guest.latest["placed"]["points"] == 2
    night.crash()
    assert night.resume(guest).latest["sideline"]["leaders"][0]["points"] == 2


def test_a_press_after_the_verdict_has_shown_earns_nothing_whatever_it_claims():
    night = Night().start("AB/", "bb/a", "cc/")
    guest = night.join(role="spectator")
    night.flip().wait(ms=300)
    night.host.tap("grab")
    night.settle()
    night.wait(ms=50)
    guest.send("race_along", flip=1, action="grab", reaction_us=150 * MS)
    assert [guest.latest["placed"][field] for field in ("foul", "place", "points")] == ["too_late", None, 0]


def test_undo_restores_what_the_question_was_worth():
    quiz = Quiz()
    quiz.answer(quiz.hands[0]).host.send("adjust", worth=5)
    quiz.host.send("undo")
    quiz.host.send("rule", right=True)
    assert quiz.host.game["scores"][quiz.hands[0].id] == 1


def test_a_result_is_stored_when_the_journal_is_not_and_the_next_game_is_recorded_again():
    quiz = Quiz()
    quiz.may_record = False
    quiz.answer(quiz.hands[0])
    quiz.may_record = True
    quiz.finish()
    quiz.start().answer(quiz.hands[1]).finish()
    lost, (start, stop, is_whole) = quiz.room.journal.spans
    assert (len(quiz.results), lost.is_whole, is_whole, stop) == (2, False, True, len(quiz.journal))
    assert (
        check_replay(replay_file([json.dumps(entry).encode() for entry in quiz.journal[start:stop]]), GAMES)
        == 1
    )


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda result: result.update(winners=["p3"]), "winners should be p2"),
        (lambda result: result["players"][1].update(place=1), "places"),
        (lambda result: result["players"][0]["record"].update(won=9), "record"),
    ],
)
def test_a_replay_whose_result_was_edited_is_not_confirmed(edit, named):
    quiz = Quiz()
    quiz.answer(quiz.hands[0]).finish()
    edit(quiz.journal[-1]["message"]["result"])
    with pytest.raises(ReplayError, match=named):
        check_replay(replay_file([json.dumps(entry).encode() for entry in quiz.journal]), GAMES)
