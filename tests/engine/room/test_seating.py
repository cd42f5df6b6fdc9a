"""More guests than seats: the queue, rotation, the cup, and the standings."""

from collections import Counter

import pytest

from support.party import Party, ids
from support.rooms import Night


def test_by_default_players_stay_and_a_free_seat_goes_to_whoever_has_waited_longest():
    party = Party(9)
    assert party.play() == party.play() == ids(1, 2, 3, 4, 5, 6)
    for seated in (False, True):
        party.by_id("p7").send("sit", seated=seated)
    assert (party.seen["settings"]["seating"], party.seen["up_next"]) == ("stay", ids(8, 9, 7))
    party.host.send("bench", id="p2")
    assert (party.seated(), party.seen["up_next"]) == (ids(1, 3, 4, 5, 6, 8), ids(9, 7, 2))


def test_only_the_host_benches_between_games_and_nobody_is_queued_against_their_will():
    party = Party(7)
    watcher = party.join(role="spectator")
    assert party.by_id("p2").say("bench", id="p3") == "not_host"
    assert {party.host.say("bench", id=id) for id in (watcher.id, "p99")} == {"no_such_player"}
    assert party.start().host.say("bench", id="p3") == "wrong_phase"


def test_in_rotation_the_winner_stays_and_everyone_else_plays_equally_often():
    party = Party(14, seating="rotate")
    for _ in range(13):
        announced = party.seen["up_next"]
        assert sorted(party.play()) == sorted(announced)
    assert party.seen["standings"][0] == {"id": "p1", "place": 1, "games": 13, "wins": 13, "points": 1300}
    assert [each["games"] for each in party.seen["standings"][1:]] == [5] * 13


def test_those_who_are_up_next_know_it_during_the_game():
    party = Party(14, seating="rotate").start()
    assert party.seen["up_next"] == ids(7, 8, 9, 10, 11)


def test_rotation_passes_over_the_benched_the_unwilling_and_the_gone():
    party = Party(11, seating="rotate")
    party.play(winners=slice(1, 2))
    party.by_id("p7").send("sit", seated=False)
    for gone in ("p8", "p3"):
        party.by_id(gone).send("leave")
    party.host.send("bench", id="p2")
    assert set(party.play()) == set(ids(9, 10, 11, 1, 4, 5))
    assert "p2" in party.play()


def test_a_table_that_ties_does_not_stay_on():
    party = Party(12, seating="rotate")
    party.play(winners=slice(6))
    assert party.play() == ids(7, 8, 9, 10, 11, 12)


def test_an_abandoned_game_passes_the_turn_on_but_is_not_counted():
    party = Party(12, seating="rotate").start()
    party.host.send("end_game")
    assert (party.start().seated(), party.seen["standings"]) == (ids(7, 8, 9, 10, 11, 12), [])


@pytest.mark.parametrize("seating", ["rotate", "cup"])
def test_a_start_that_is_refused_moves_nobody(seating):
    party = Party(7, seating=seating)
    party.play()
    party.host.send("rename", id="p7", name="Trouble")
    before = party.state()
    assert party.host.say("start") == "not_allowed"
    assert party.state() == before


@pytest.mark.parametrize(
    ("guests", "sizes"),
    [
        (1, [3]),
        (6, [6]),
        (7, [4, 3, 6]),
        (14, [5, 5, 4, 6]),
        (36, [6] * 7),
        (37, [6, 6, 5, 5, 5, 5, 5, 4, 3, 6]),
    ],
)
def test_a_cup_has_even_heats_and_as_many_rounds_as_it_needs(guests, sizes):
    party = Party(guests, seating="cup")
    drawn = [heat["players"] for heat in party.seen["bracket"]]
    tables = party.play_cup()
    assert [len(table) for table in tables] == sizes
    first_round = Counter(player for table in tables[: len(drawn)] for player in table)
    assert {first_round[guest.id] for guest in party.players} == {1}
    assert guests < 3 or tables[: len(drawn)] == drawn
    assert party.seen["champions"] == tables[-1][:1]
    assert [heat["players"] for heat in party.seen["bracket"]] == tables


def test_the_final_is_the_winners_and_then_the_best_placed_even_after_restarts():
    party = Party(14, seating="cup")
    for _ in range(3):
        table = party.play()
        assert (party.seated(), party.seen["champions"]) == (table, [])
        party.restart()
    assert set(party.seen["up_next"]) == set(party.play()) == set(ids(1, 6, 11, 5, 10, 14))
    party.restart()
    party.host.send("end_game")
    assert len(party.seen["champions"]) == 1
    assert party.start().seen["champions"] == []
    assert [heat["round"] for heat in party.seen["bracket"]] == [1, 1, 1]


def test_a_cup_waits_for_nobody_takes_latecomers_in_and_fills_a_table_with_bots():
    party = Party(7, seating="cup").start()
    late = party.join("Late")
    assert party.seated() == ids(1, 2, 3, 4)
    party.host.send("end", winners=["p2"])
    party.by_id("p5").send("leave")
    party.by_id("p6").drop()
    party.host.send("bench", id="p6")
    party.by_id("p2").send("sit", seated=False)
    party.start()
    assert [player["bot"] or player["id"] for player in party.seen["players"]] == ["p7", late.id, "normal"]
    party.host.send("end", winners=party.seated()[2:])
    assert set(party.play()) == {*ids(1, 3, 4, 7), late.id}
    assert party.seen["champions"]


def test_a_cup_in_which_everyone_ties_still_ends():
    party = Party(12, seating="cup")
    for _ in range(3):
        party.play(winners=slice(6))
    assert len(party.seen["champions"]) == 6


def test_an_abandoned_heat_is_played_again_and_another_seating_ends_the_cup():
    party = Party(8, seating="cup")
    party.play()
    table = party.start().seated()
    party.host.send("end_game")
    assert party.play() == table
    party.host.send("configure", settings={"seating": "stay"})
    assert (party.seen["bracket"], len(party.seated())) == ([], 6)


def test_the_lesson_is_for_the_table_that_will_play():
    party = Party(7, seating="cup", lesson=True).start()
    assert party.seen["lesson"] and party.seated() == ids(1, 2, 3, 4)
    party.start().wait(s=3)
    assert (party.seen["phase"], party.seated()) == ("playing", ids(1, 2, 3, 4))


def test_standings_run_across_games_of_every_kind_and_outlast_a_restart_and_a_leaver():
    party = Party(3)
    party.play(winners=slice(1, 2))
    party.host.send("configure", game="buzzer")
    party.start().host.send("set_score", id="p2", points=1)
    party.host.send("finish")
    party.restart()
    party.by_id("p3").send("leave")
    assert party.seen["standings"] == [
        {"id": "p2", "place": 1, "games": 2, "wins": 2, "points": 200},
        {"id": "p3", "place": 2, "games": 2, "wins": 0, "points": 50, "name": "Guest 2"},
        {"id": "p1", "place": 2, "games": 1, "wins": 0, "points": 50},
    ]


def test_a_guest_who_fills_a_seat_keeps_their_id_and_their_record():
    party = Party(7, seating="rotate")
    party.play(winners=slice(1, 2))
    party.host.send("bench", id="p2")
    party.start().by_id("p7").send("leave")
    party.host.send("give_seat", seat="p7", to="p2")
    assert party.seen["standings"][0] == {"id": "p2", "place": 1, "games": 1, "wins": 1, "points": 100}


def test_caper_places_its_losers_by_the_cards_that_they_hold():
    night = Night("caper", 7, seating="cup").start("A/", "bb/a", "ccccc/", "d/")
    night.flip().wait(ms=200)
    night.host.tap("grab")
    night.settle()
    assert [(row["id"], row["place"], row["score"]) for row in night.host.room["result"]["players"]] == [
        ("p1", 1, 0),
        ("p4", 2, -1),
        ("p2", 3, -4),
        ("p3", 4, -5),
    ]


def test_a_cup_goes_on_when_its_host_and_the_whole_last_heat_have_gone():
    party = Party(8, seating="cup")
    for player in party.play():
        party.by_id(player).send("leave")
    heir = party.by_id(party.by_id("p5").room["host"])
    heir.send("start")
    assert [player["id"] for player in heir.room["players"]] == ids(5, 6, 7, 8)


def test_a_finalist_whose_phone_dies_between_heats_gets_their_place_back():
    party = Party(8, seating="cup")
    party.play(winners=slice(1, 2))
    party.play()
    party.by_id("p2").drop()
    again = party.join("Guest 1")
    assert party.seen["spectators"][-1]["claims"] == "p2"
    party.host.send("give_seat", seat="p2", to=again.id)
    assert again.id == party.play()[0] == "p2"
