"""The playlist, the evening's points and its close, which all follow from stored results."""

import pytest

from buzzroom.engine.testing.playtest import SAMPLE_PACK
from support.party import Party, Quiz, ids
from support.rooms import Night, deck_of


def entries(room, *fields):
    return [tuple(entry[field] for field in fields) for entry in room["playlist"]["entries"]]


def points(party):
    return {each["id"]: each["points"] for each in party.seen["standings"]}


def test_each_entry_is_played_with_its_own_settings_pack_and_deck_also_after_a_restart():
    party = Party(4)
    short = SAMPLE_PACK.model_copy(update={"questions": SAMPLE_PACK.questions[:2]})
    party.uploads |= {"q1": SAMPLE_PACK, "q2": short, "d1": deck_of(40, 40, 8)}
    for listing in (
        {"game": "trivia", "pack": "q1", "settings": {"seconds": 10}},
        {"game": "showdown", "deck": "d1", "settings": {"max_rounds": 1}},
        {"game": "trivia", "pack": "q2", "settings": {"seconds": 30}},
    ):
        party.host.send("playlist", add=listing)
    assert party.room.evening.uploads_in_use == {"q1", "q2", "d1"}
    played = []
    for number in range(3):
        party.restart()
        if number:
            party.host.send("next_game")
        party.start().wait(s=600)
        view = party.host.game
        played.append(
            (
                view["game"],
                view.get("total") or party.seen["deck"]["contests"],
                party.seen["settings"].get("seconds"),
            )
        )
    assert played == [("trivia", 6, 10), ("showdown", 8, None), ("trivia", 2, 30)]
    assert entries(party.seen, "id", "result") == [(1, 1), (2, 2), (3, 3)]
    assert party.host.say("next_game") == "not_allowed"
    assert "q1" not in party.room.evening.uploads_in_use


def test_a_change_in_an_entrys_lobby_stays_with_that_entry():
    party = Party(4)
    for _ in range(2):
        party.host.send("playlist", add={"game": "trivia"})
    party.host.send("playlist", cue=2)
    party.host.send("configure", settings={"questions": 30})
    party.use_pack(SAMPLE_PACK)
    party.host.send("next_game")
    assert (party.seen["settings"]["questions"], party.seen.get("pack")) == (10, None)
    party.host.send("playlist", keep=[2, 1])
    assert (party.seen["settings"]["questions"], party.seen["pack"]["questions"]) == (30, 6)


def test_an_abandoned_game_and_an_extra_one_use_up_no_entry_and_a_whole_cup_is_one():
    party = Party(8, seating="cup")
    party.host.send("playlist", add={"game": "quick"})
    party.host.send("playlist", add={"game": "caper"})
    party.start().host.send("end_game")
    assert len(party.play_cup()) == 3
    party.play()
    assert entries(party.seen, "game", "result") == [("quick", 4), ("caper", None)]


def test_a_stand_in_can_go_on_to_the_next_game_and_cannot_change_the_list():
    party = Party(4)
    for game in ("quick", "caper"):
        party.host.send("playlist", add={"game": game})
    party.play()
    party.host.drop()
    party.wait(s=30)
    stand_in = party.players[1]
    assert [stand_in.say("playlist", keep=[]), stand_in.say("next_game")] == ["not_allowed", None]
    assert (stand_in.room["game"], stand_in.room["phase"]) == ("caper", "lobby")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"add": {"game": "chess"}}, "no_such_game"),
        ({"add": {"game": "caper", "settings": {"laps": 2}}}, "bad_settings"),
        ({"add": {"game": "caper", "settings": {"timing": "strict"}}}, "bad_settings"),
        ({"add": {"game": "caper", "pack": "q0"}}, "bad_settings"),
        ({"keep": [], "add": {"game": "trivia", "pack": "q9"}}, "no_such_pack"),
        ({"keep": [7]}, "no_such_entry"),
        ({"cue": 7}, "no_such_entry"),
        ({"minutes": 1}, "malformed"),
    ],
)
def test_a_refused_change_leaves_the_playlist_as_it_was(change, code):
    party = Party(4)
    party.host.send("playlist", add={"game": "caper"})
    before = party.state()
    assert (party.host.say("playlist", **change), party.state()) == (code, before)


@pytest.mark.parametrize("guests", [1, 2, 3, 5, 8, 12, 16, 40])
def test_a_playlist_is_made_to_fit_the_time_and_the_guests(guests):
    night = Night("trivia", guests, seating="rotate", watchers=60)
    for minutes in (15, 30, 45, 60, 90, 120):
        night.host.send("playlist", minutes=minutes)
        assert night.host.room["playlist"]["minutes"] == pytest.approx(minutes, rel=0.1, abs=2)
        games = [game for (game,) in entries(night.host.room, "game")]
        assert "buzzer" not in games and games[0] == night.host.room["game"]
        if guests == 2:
            assert set(games) == {"trivia"}
        elif minutes == 45 and guests <= 12:
            assert set(games) == {"caper", "showdown", "trivia"}
            assert games.count("caper") * 6 >= guests


def test_places_give_points_by_the_share_of_the_table_that_was_beaten():
    party = Party(5)
    party.play()
    assert points(party) == {"p1": 100, "p5": 75, "p4": 50, "p3": 25, "p2": 0}
    quiz = Quiz(4, teams=(1, 1, 1, 2))
    quiz.answer(quiz.hands[3]).finish()
    assert [each["points"] for each in quiz.host.room["standings"]] == [100, 0, 0, 0]


def test_whoever_came_late_or_had_to_wait_neither_gains_nor_loses_by_it():
    party = Party(3)
    for winner in range(3):
        party.play(winners=slice(winner, winner + 1))
    before, late = points(party), party.join("Late")
    assert sum(before.values()) / 3 == 150
    party.play(winners=slice(3, 4))
    assert points(party)[late.id] == 150 + 100
    crowd = Party(12, seating="rotate")
    for _ in range(5):
        crowd.play()
    assert sum(points(crowd).values()) / 12 == 5 * 50


def test_losing_a_cups_final_is_no_worse_than_missing_it():
    party = Party(8, seating="cup")
    party.play()
    party.play()
    before = points(party)
    party.play()
    assert min(points(party)[guest] - before[guest] for guest in before) == 50


def race(night, winner_us, loser_us):
    """A whole game of Caper, in which Ana's hand and Ben's take so long."""
    night.start("A/", "/a", "DD/").flip()
    night.wait(ms=max(winner_us, loser_us) / 1000)
    night.players[0].tap("grab", reaction_us=winner_us)
    night.players[1].tap("guard", reaction_us=loser_us)
    night.wait(s=1)


def test_the_evening_closes_with_its_champion_and_its_records_and_outlives_a_restart():
    night = Night("caper", 3)
    assert night.host.say("close_evening") == "not_allowed"
    race(night, 400_000, 403_000)
    race(night, 250_000, 300_000)
    assert night.players[1].say("close_evening") == "not_host"
    night.host.send("close_evening")
    finale = night.host.room["finale"]
    assert (finale["games"], finale["champions"], finale["names"]["p1"]) == (2, ["p1"], "Guest 0")
    awards = {each["kind"]: (each["guests"], each["value"]) for each in finale["awards"]}
    assert awards["quickest_hand"] == (["p1"], 250_000)
    assert awards["closest_race"] == (ids(1, 2), 3000)
    assert awards["most_wins"] == awards["most_races"] == (["p1"], 2)
    night.crash()
    host = night.resume(night.host)
    assert host.room["finale"] == finale
    host.send("end_game")
    assert "finale" not in host.room


def test_no_bot_and_no_removed_guest_is_honoured():
    night = Night("caper", 3)
    race(night, 400_000, 300_000)
    night.host.send("remove", id="p2")
    night.host.send("close_evening")
    finale = night.host.room["finale"]
    assert "p2" not in finale["names"] and finale["awards"][0]["value"] == 400_000
    party = Party(2)
    party.host.send("add_bot")
    party.play(winners=slice(2, 3))
    party.host.send("close_evening")
    assert (party.seen["standings"][0]["id"], party.seen["finale"]["champions"]) == ("p3", ["p2"])
