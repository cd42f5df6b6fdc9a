"""A place that was earned or announced is kept, and a table is always legal."""

import pytest

from support.party import Party, Quiz, ids
from support.rooms import Night, deck_of


def before_the_final():
    party = Party(14, seating="cup")
    for _ in range(3):
        party.play()
    return party


@pytest.mark.parametrize("asleep_s", [1, 30, 1800])
@pytest.mark.parametrize(("seating", "played"), [("cup", 3), ("cup", 2), ("rotate", 1)])
def test_whoever_is_up_next_keeps_their_seat_however_long_their_phone_sleeps(seating, played, asleep_s):
    party = Party(14, seating=seating)
    for _ in range(played):
        party.play()
    table = party.seen["up_next"]
    party.by_id(table[2]).drop()
    party.wait(s=asleep_s)
    assert sorted(party.start().seated()) == sorted(table)
    party.wait(s=20)
    assert [player["id"] for player in party.seen["players"] if player["held"]] == [table[2]]


def test_someone_drawn_for_the_last_heat_keeps_it_through_a_long_sleep():
    party = Party(14, seating="cup").start()
    party.by_id("p14").drop()
    party.host.send("end", winners=["p1"])
    party.wait(s=900)
    party.play()
    assert "p14" in party.play()


def test_the_host_replaces_a_finalist_who_is_away_with_the_next_best():
    party = before_the_final()
    final = party.seen["up_next"]
    party.by_id("p6").drop()
    party.host.send("bench", id="p6")
    table = party.play()
    assert (len(table), set(final) - set(table)) == (6, {"p6"})


@pytest.mark.parametrize(
    ("latecomers", "is_let_in", "next_game"), [(1, False, 6), (1, True, 6), (2, False, 6), (2, True, 3)]
)
def test_the_host_chooses_what_becomes_of_those_who_come_before_the_final(latecomers, is_let_in, next_game):
    party = before_the_final()
    final, late = party.seen["up_next"], [party.join("Late").id for _ in range(latecomers)]
    assert (party.seen["up_next"], party.seen["late"]) == (final, late)
    if is_let_in:
        party.host.send("let_in")
    table = party.play()
    assert (len(table), set(late) <= set(table), bool(party.seen["champions"])) == (
        next_game,
        is_let_in,
        next_game == 6,
    )


@pytest.mark.parametrize("game", ["quick", "buzzer"])
def test_the_last_entrant_of_a_round_gets_a_bye_in_any_game(game):
    party = Party(8, seating="cup")
    party.play(winners=slice(1, 2))
    for player in ids(6, 7, 8):
        party.by_id(player).send("leave")
    party.host.send("configure", game=game)
    assert {"p2", "p5"} <= set(party.start().seated()) and party.seen["bracket"][-1]["final"]


def test_a_cup_that_only_one_is_left_in_is_theirs():
    party = Party(8, seating="cup")
    for player in party.play()[1:] + ids(5, 6, 7, 8):
        party.by_id(player).send("leave")
    assert party.start().seen["champions"] == ["p1"]


def test_a_cup_outlasts_a_slip_of_the_finger_until_another_game_starts():
    party = before_the_final()
    bracket = party.seen["bracket"]
    for seating in ("rotate", "cup"):
        party.host.send("configure", settings={"seating": seating})
    assert party.seen["bracket"] == bracket


@pytest.mark.parametrize("how", ["joins", "stops watching"])
def test_a_latecomer_to_a_rotation_starts_level_with_those_who_have_played_least(how):
    party = Party(12, seating="rotate")
    watcher = party.join(role="spectator")
    for _ in range(6):
        party.play(winners=slice(0))
    announced = party.seen["up_next"]
    late = party.join("Late") if how == "joins" else watcher
    late.send("sit")
    assert party.seen["up_next"] == announced
    assert 2 <= sum(late.id in party.play(winners=slice(0)) for _ in range(6)) <= 3


def test_each_guest_is_taught_once_also_while_they_wait():
    party = Party(7, seating="rotate", lesson=True)
    waiting = party.players[6]
    party.start().start().wait(s=3)
    assert [each.get("untaught") for each in (*party.seen["players"], *party.seen["spectators"])] == [
        None
    ] * 6 + [True]
    waiting.send("got_it")
    party.host.send("end", winners=["p1"])
    assert party.start().seen["lesson"]["starts_in_ms"] == 3000
    party.wait(s=3)
    party.host.send("end", winners=["p1"])
    party.host.send("configure", settings={"seating": "stay"})
    assert party.start().seen["phase"] == "playing"
    party.host.send("end_game")
    party.players[1].send("leave")
    party.players[2].send("leave")
    party.join("Late")
    assert party.start().seen["lesson"]["starts_in_ms"] is None


def test_the_server_starts_a_rotation_once_there_are_more_guests_than_seats():
    party = Party(6, seating="auto")
    assert party.seen["settings"]["seating"] == "auto"
    late = party.join("Late")
    party.play()
    assert (party.seen["settings"]["seating"], late.id in party.play()) == ("rotate", True)


@pytest.mark.parametrize(("people", "bots"), [(5, 7), (8, 4), (12, 0)])
def test_a_change_of_game_leaves_no_more_players_than_it_has_seats(people, bots):
    night = Night("showdown", people)
    for _ in range(bots):
        night.host.send("add_bot")
    night.host.send("configure", game="caper")
    assert len(night.start().host.game["seats"]) == 6
    assert sum(not player["bot"] for player in night.host.room["players"]) == min(people, 6)


@pytest.mark.parametrize(("game", "seats"), [("caper", 6), ("showdown", 12)])
def test_someone_long_gone_gives_way_to_someone_who_is_here(game, seats):
    night = Night(game, seats)
    night.players[1].drop()
    late = night.join("Late")
    night.wait(s=599)
    assert late.room["no_seat"] == "table_full"
    night.wait(s=1)
    assert late.id in [player["id"] for player in late.room["players"]]
    assert night.resume(night.players[1]).room["up_next"] == ["p2"]


def test_classes_that_use_one_quiz_room_in_turn_all_get_seats(monkeypatch):
    monkeypatch.setattr("buzzroom.engine.games.buzzer.game.Buzzer.max_players", 10)
    night = Night("buzzer", 1)
    for _ in range(4):
        pupils = [night.join("Pupil") for _ in range(4)]
        assert {pupil.latest["welcome"]["role"] for pupil in pupils} == {"player"}
        for pupil in pupils:
            pupil.drop()
        night.wait(s=2700)


def test_a_latecomer_picks_a_team_once_and_the_host_can_move_anyone():
    quiz = Quiz(3, teams=(1, 1, 2))
    late = quiz.join("Late")
    late.send("team", team=1)
    assert (late.say("team", team=2), quiz.hands[0].say("team", team=2)) == ("wrong_phase",) * 2
    quiz.host.send("team", id="p2", team=2)
    assert quiz.host.game["teams"] == {"team1": ["p3", late.id], "team2": ["p2", "p4"]}


def test_a_latecomer_is_told_that_the_deck_is_too_small_for_them():
    night = Night("showdown", 3, deck=deck_of(12, 12, 3)).start()
    assert night.join("Late").room["no_seat"] == "too_few_cards"
    assert Night().start().join("Late").room["no_seat"] == "in_game"
