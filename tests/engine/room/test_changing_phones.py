"""A guest is one person all evening, and so is the host."""

import json
import runpy
from pathlib import Path

import pytest

from buzzroom.engine.messages.events import CloseCode
from buzzroom.engine.replay import check_replay, replay_file
from support.party import Party, Quiz, ids, rows
from support.rooms import GAMES, HOST_TOKEN, Night

EXAMPLE = Path(__file__).parents[3] / "examples/quiz-buzzer/buzzroom_quiz/__init__.py"


def claims(room):
    return {
        each["id"]: each["claims"] for each in (*room["players"], *room["spectators"]) if "claims" in each
    }


def confirm(night, games=GAMES):
    check_replay(replay_file([json.dumps(entry).encode() for entry in night.journal]), games)


def test_points_from_both_phones_add_up_and_the_replay_confirms():
    quiz = Quiz(worth=5)
    ben = quiz.hands[1]
    quiz.answer(ben).answer(ben)
    ben.drop()
    again = quiz.join("Ben")
    quiz.answer(again).host.send("give_seat", seat=ben.id, to=again.id)
    assert (again.id, again.game["scores"]) == (ben.id, {"p2": 0, ben.id: 15, "p4": 0})
    assert rows(quiz.finish(), "name", "score") == [("Ben", 15), ("Ana", 0), ("Cy", 0)]
    confirm(quiz)


def test_what_was_scored_for_another_team_meanwhile_moves_to_the_guests_own():
    quiz = Quiz(3, teams=(1, 1, 2))
    ben = quiz.hands[1]
    ben.drop()
    again = quiz.join("Benjamin Franklin 2")
    quiz.answer(again)
    assert quiz.host.game["scores"] == {"team1": 0, "team2": 1}
    quiz.host.send("give_seat", seat=ben.id, to=again.id)
    assert quiz.host.game["scores"] == {"team1": 1, "team2": 0}
    quiz.host.send("undo")
    assert quiz.host.game["scores"] == {"team1": 0, "team2": 0}


def test_a_namesake_is_put_in_their_own_team_and_the_host_hears_of_them_between_questions():
    quiz = Quiz(3, teams=(1, 1, 2))
    quiz.hands[1].drop()
    again = quiz.join("Ben")
    assert claims(quiz.host.room) == claims(again.room) == {again.id: "p3"}
    assert again.room["players"][-1]["team"] == 1


def test_a_buzz_from_the_new_phone_keeps_its_place_and_gives_no_second_one():
    quiz = Quiz()
    ana, ben, _ = quiz.hands
    ben.drop()
    again = quiz.join("Ben")
    quiz.host.send("open")
    for hand in (again, ana):
        quiz.wait(ms=300)
        hand.tap("buzz")
    quiz.host.send("give_seat", seat=ben.id, to=again.id)
    again.tap("buzz")
    quiz.wait(s=1)
    assert [place["id"] for place in quiz.host.game["order"]] == [ben.id, ana.id]


def test_a_typed_case_and_trophies_from_the_new_phone_are_kept():
    night = Night("showdown", 4, cases="typed").start()
    lost = night.players[3]
    lost.drop()
    again = night.join("Guest 3")
    while not (again.id in night.host.game["waiting"] and night.host.game["step"] == "case"):
        night.wait(ms=500)
    night.rules.table.seats[again.id].trophies += 3
    trophies = sum(night.rules.table.seats[each].trophies for each in (lost.id, again.id))
    again.move("mark", step="case", text="Mine")
    night.host.send("give_seat", seat=lost.id, to=again.id)
    assert (again.id, again.game["trophies"][lost.id]) == (lost.id, trophies)
    night.wait(s=60)
    assert {"by": lost.id, "text": "Mine", "pair": None} in night.host.game["cases"]


def test_a_plug_ins_scores_add_up_with_no_code_of_its_own():
    class Late(runpy.run_path(str(EXAMPLE))["Quiz"]):
        def capacity(self):
            return 12

        def roster_changed(self, stage):
            self.scores = dict.fromkeys(stage.players, 0) | self.scores

    night = Night("quiz", 3, games={"quiz": Late}).start()
    night.players[1].drop()
    again = night.join("Guest 1")
    night.rules.scores |= {"p2": 2, again.id: 1}
    night.host.send("give_seat", seat="p2", to=again.id)
    assert again.game["scores"]["p2"] == 3


def test_a_longer_name_is_offered_its_seat_and_the_host_can_join_any_two_names():
    night = Night("showdown", 0)
    host, di, _ = night.players = [
        night.join(name, host_token=HOST_TOKEN * (name == "A") or None) for name in ("A", "Di", "C")
    ]
    night.start()
    di.drop()
    assert claims(night.join("Diana").room) == {"p4": di.id}
    stranger = night.join("Zoe")
    host.send("give_seat", seat=di.id, to=stranger.id)
    assert (stranger.id, stranger.game["hand"]) == (di.id, di.game["hand"])


def test_of_two_sams_the_one_who_dropped_out_is_offered():
    night = Night()
    _, second = night.join("Sam"), night.join("Sam")
    night.wait(s=60)
    second.drop()
    assert claims(night.join("Sam").room) == {"p6": second.id}


def test_two_entries_that_both_have_results_count_each_game_once():
    party = Party(4)
    party.play(winners=slice(1, 2))
    party.play(winners=slice(2, 3))
    assert party.host.say("give_seat", seat="p2", to="p3") == "not_allowed"
    party.host.send("give_seat", seat="p2", to="p3", same=True)
    assert party.seen["standings"][0] == {"id": "p2", "place": 1, "games": 2, "wins": 2, "points": 200}
    assert (party.players[1].closed, party.seated()) == (CloseCode.REPLACED, ids(1, 2, 4))


@pytest.mark.parametrize("name", ["Ana", "Someone new"])
def test_leaving_and_rejoining_on_the_same_phone_wipes_no_penalty(name):
    quiz = Quiz(penalty=True)
    ana = quiz.hands[0]
    quiz.answer(ana, right=False)
    ana.send("leave")
    again = quiz.join(name, device="Ana")
    again.tap("buzz")
    quiz.wait(s=1)
    assert (again.id, again.game["scores"][ana.id], again.game["answering"]) == (ana.id, -1, None)


def test_in_showdown_leaving_and_rejoining_gives_no_second_turn_as_the_judge():
    night = Night("showdown", 0, timers="short")
    night.players = [
        night.join(f"G{n}", device=f"phone {n}", host_token=HOST_TOKEN * (n == 3) or None) for n in range(4)
    ]
    first, *_, host = night.players
    host.send("start")
    while host.game["round"] == 1:
        night.wait(s=1)
    first.send("leave")
    while host.game["round"] == 2:
        night.wait(s=1)
    assert night.join("G0", device="phone 0").id == first.id
    night.wait(s=3600)
    judges = {view["round"]: view["judge"] for view in host.all("game")}
    assert sorted(judges.values()) == ids(1, 2, 3, 4)


def test_a_heats_winner_who_fills_a_leavers_seat_stays_who_they_are_and_plays_the_final():
    party = Party(14, seating="cup")
    party.play(winners=slice(1, 2))
    leaver = party.start().seated()[0]
    party.by_id(leaver).send("leave")
    winner = party.by_id("p2")
    party.host.send("give_seat", seat=leaver, to="p2")
    assert (winner.id, winner.latest["welcome"]["role"], party.seated()[0]) == ("p2", "player", "p2")
    party.host.send("end", winners=party.seated()[-1:])
    party.play()
    assert "p2" in party.play() and party.seen["champions"]


def test_whoever_fills_a_seat_in_caper_gets_its_cards_under_their_own_id():
    night = Night("caper", 3).start("AB/", "CB/", "DB/").flip()
    late = night.join("Late")
    night.players[1].send("leave")
    night.host.send("give_seat", seat="p2", to=late.id)
    assert ([seat["id"] for seat in late.game["seats"]], late.game["turn"]) == (ids(1, 4, 3), late.id)
    assert night.flip().host.game["flipped"] == late.id


@pytest.mark.parametrize("is_noticed", [True, False])
def test_a_join_that_was_abandoned_leaves_no_empty_seat(is_noticed):
    night = Night(players=0)
    first = night.join("Ann", device="phone")
    if is_noticed:
        first.drop()
    assert [player["name"] for player in night.join("Ann", device="phone").room["players"]] == ["Ann"]


@pytest.mark.parametrize("is_locked", [False, True])
def test_the_hosts_seat_moves_to_a_new_phone_once_most_players_confirm_it(is_locked):
    quiz = Quiz(3)
    quiz.answer(quiz.hands[0]).host.send("door", locked=is_locked)
    quiz.host.drop()
    if is_locked:
        assert quiz.join("Host").latest["error"]["details"] == {"host_away": 1}
        phone = quiz.join("Host", reclaim=True)
        assert [message["type"] for message in phone.inbox] == ["knocking"]
    else:
        (phone := quiz.join("Host")).send("reclaim")
    asker = quiz.hands[0].room["ask"]["id"]
    for _ in range(2):
        quiz.hands[0].say("vouch", id=asker)
    assert phone.say("open") in ("not_host", "not_joined")
    quiz.hands[1].send("vouch", id=asker)
    phone.send("door", locked=True)
    assert (phone.id, phone.room["host"], "ask" in phone.room) == ("p1", "p1", False)
    assert phone.game["scores"] == {"p2": 1, "p3": 0, "p4": 0}
    assert quiz.resume(quiz.host).latest["error"]["code"] == "bad_token"


@pytest.mark.parametrize("how", ["they say no", "nobody answers", "the host returns", "it brings friends"])
def test_an_impostor_at_the_door_learns_nothing_and_is_turned_away(how):
    quiz = Quiz(2)
    quiz.host.drop()
    impostor = quiz.join("Host", reclaim=True)
    asker = quiz.hands[0].room["ask"]["id"]
    if how == "they say no":
        quiz.hands[0].send("vouch", id=asker, yes=False)
    elif how == "the host returns":
        quiz.resume(quiz.host)
    else:
        quiz.wait(s=1)
        friends = [quiz.join("Friend") for _ in range(3 * (how == "it brings friends"))]
        assert [friend.say("vouch", id=asker) for friend in friends] == ["not_allowed"] * len(friends)
        quiz.wait(s=120)
    assert [message.get("code", message["type"]) for message in impostor.inbox] == [
        "knocking",
        "not_vouched_for",
    ]
    assert impostor.closed == CloseCode.REFUSED


def test_the_host_token_on_a_new_phone_is_the_same_guest():
    party = Party(3)
    party.play()
    party.host.drop()
    again = party.join("Guest 0", host_token=HOST_TOKEN)
    assert (again.id, again.room["host"], again.room["players"][0]["wins"]) == ("p1", "p1", 1)


@pytest.mark.parametrize("game", ["caper", "buzzer"])
def test_after_ten_minutes_the_room_has_a_new_owner_and_the_host_token_takes_it_back(game):
    night = Night(game, 4)
    night.host.drop()
    night.wait(s=599)
    assert night.players[1].say("door", locked=True) in ("not_allowed", "not_host")
    night.wait(s=1)
    night.players[1].send("door", locked=True)
    assert night.resume(night.host).room["host"] == "p2"
    assert night.join(token=night.host.token, host_token=HOST_TOKEN).room["host"] == "p1"


def test_a_party_that_takes_a_long_break_does_not_give_its_room_to_the_first_one_back():
    night = Night()
    for guest in night.players:
        guest.drop()
    night.wait(s=3600)
    assert night.resume(night.players[1]).say("door", locked=True) == "not_allowed"


def test_a_removed_guests_big_screen_goes_with_them():
    night = Night()
    pest, screen = night.join("Pest", device="laptop"), night.join(role="screen", device="laptop")
    night.host.send("remove", id=pest.id)
    assert (screen.closed, night.host.room["screens"]) == (CloseCode.REMOVED, [])


def test_a_guest_who_was_removed_while_away_is_told_so():
    night = Night()
    pest = night.join("Pest", device="phone")
    token = pest.latest["welcome"]["token"]
    pest.drop()
    night.host.send("remove", id=pest.id)
    assert night.join(token=token, device="phone").latest["error"]["code"] == "removed"
