"""Trivia's rules, in a real room."""

import json

import pytest

from buzzroom.engine import MS, Pack, Question
from buzzroom.engine.games.trivia.game import Trivia
from buzzroom.engine.testing import check_game
from buzzroom.server.packs.builtin import builtin_pack
from support.evenings import secrets
from support.rooms import Night

CHOICE = Question(
    text="Sky?", kind="choice", options=("green", "blue"), answers=("blue",), explanation="Light."
)
TYPED = Question(text="Band?", kind="typed", answers=("The Beatles",), notes="Liverpool")
NUMBER = Question(text="Year?", kind="number", answers=("1500",), number=1500)
PICTURE = CHOICE.model_copy(update={"text": "This?", "picture": "p1"})


def quiz(*questions, players=3, start=True, pace="instant", **settings):
    night = Night(
        "trivia", players, pack=Pack(questions=questions or (CHOICE, TYPED, NUMBER)), pace=pace, **settings
    )
    return night.start() if start else night


def answer(guest, given, **fields):
    return guest.say(
        "answer", flip=guest.game["flip"], **{"choice" if type(given) is int else "text": given}, **fields
    )


def play(night, *answers):
    for guest, given in zip(night.players, answers, strict=False):
        assert answer(guest, given) is None
    return night.host.game


def until(night, step):
    while night.host.game["step"] != step:
        night.wait(ms=100)


def test_a_right_answer_earns_from_1000_down_to_500_and_the_highest_score_wins():
    night = quiz(CHOICE)
    ana, ben, cy = night.players
    assert answer(ana, 1) is answer(cy, 0) is None
    night.wait(s=20)
    assert answer(ben, 1) is None
    assert ana.game["scores"] == {ana.id: 1000, ben.id: 500, cy.id: 0}
    assert (ana.game["solution"], [vote["count"] for vote in ana.game["votes"]]) == (["blue"], [1, 2])
    night.wait(s=600)
    assert (ben.say("advance"), ana.say("advance")) == ("not_host", None)
    assert ana.room["result"]["winners"] == [ana.id]


def test_speed_can_be_off_and_a_pack_can_weight_a_question():
    night = quiz(
        *(CHOICE.model_copy(update={"points": each}) for each in (10, 30, 0, None)), players=1, speed=False
    )
    totals = []
    for _ in range(4):
        night.wait(s=9)
        totals.append(play(night, 1)["scores"][night.host.id])
        night.host.say("advance")
    assert totals == [1000, 4000, 4000, 5000]


def test_nobody_learns_the_answer_or_what_others_said_until_the_question_is_over():
    night = quiz(TYPED)
    ana, ben, _ = night.players
    tv = night.join(role="screen")
    answer(ana, "Abba")
    night.wait(s=1)
    assert ana.latest["answered"]["count"] == tv.latest["answered"]["count"] == 1
    assert [each["yours"] for each in ana.all("answered") if "yours" in each] == [
        {"type": "answer", "text": "Abba"}
    ]
    assert not any(
        word in json.dumps([ben.inbox, tv.inbox, night.journal]) for word in ("Abba", "Beatles", "Liverpool")
    )


def test_a_slow_link_costs_no_points_and_does_not_shorten_the_time():
    night = quiz(CHOICE, players=4)
    wired, far, last, liar = night.players
    for guest in (far, last):
        guest.measure(least_us=400 * MS, median_us=400 * MS)
    night.wait(s=5)
    answer(wired, 1, reaction_us=5000 * MS)
    answer(liar, 1, reaction_us=0)
    night.wait(ms=400)
    answer(far, 1, reaction_us=5000 * MS)
    night.wait(s=14.9)
    assert answer(last, 1, reaction_us=19_900 * MS) is None
    assert wired.game["marks"] == {wired.id: 875, far.id: 875, last.id: 502, liar.id: 883}


def test_the_deadline_never_moves_and_a_late_answer_does_not_count():
    night = quiz(CHOICE, seconds=8)
    ana, ben, _ = night.players
    night.wait(s=7)
    answer(ana, 1)
    night.wait(ms=1100)
    assert answer(ben, 1) == "wrong_step"
    night.wait(ms=200)
    assert ana.game["marks"] == {ana.id: 562}


def test_each_player_answers_once_and_a_bad_answer_can_be_sent_again():
    night = quiz(NUMBER, CHOICE)
    ana, watcher = night.host, night.join(role="spectator")
    assert [answer(ana, "soon"), answer(ana, "1"), answer(ana, "1500"), answer(watcher, "1")] == [
        *("bad_answer", None, "wrong_step", "not_playing")
    ]
    ana.say("advance")
    assert ana.game["votes"] == [{"text": "1", "count": 1, "right": True}]
    ana.say("advance")
    assert [answer(ana, 2), answer(ana, -1), answer(ana, "blue"), ana.say("answer", flip=1, choice=1)] == [
        *("bad_answer", "bad_answer", "bad_answer", "wrong_step")
    ]


def test_the_nearest_numbers_all_win_as_each_guests_language_writes_them():
    night = quiz(NUMBER, players=4, language="de", speed=False)
    answer(night.players[3], "1.000", language="en")
    assert [*play(night, "1.000", "2 000", "999")["scores"].values()] == [1000, 1000, 0, 0]


def test_the_host_accepts_a_wrong_answer_for_all_who_gave_it_and_can_take_that_back():
    night = quiz(TYPED)
    ana, ben, _ = night.players
    assert [*play(night, "beatles", "Fab Four", "the fab four!")["scores"].values()] == [1000, 0, 0]
    assert (ben.say("accept", text="Fab Four"), ana.say("accept", text="Queen")) == ("not_host", "wrong_step")
    ana.say("accept", text="Fab Four")
    assert [*ben.game["scores"].values()] == [1000] * 3
    ana.say("accept", text="fab four", right=False)
    assert [(vote["count"], vote["right"]) for vote in ben.game["votes"]] == [(1, True), (2, False)]


def test_a_team_has_a_name_and_scores_the_mean_of_those_who_are_there():
    night = quiz(CHOICE, players=5, start=False)
    for guest, team in zip(night.players, (1, 2, 2, 2, 2), strict=True):
        guest.say("team", team=team)
    ana, ben, *_, asleep = night.players
    assert [
        ben.say("name_team", name="Owls"),
        ben.say("name_team", name="X", team=1),
        ana.say("name_team", name="owls"),
    ] == [*(None, "not_allowed", "name_taken")]
    night.start()
    asleep.drop()
    assert play(night, 0, 1, 1, 0)["scores"] == {"team2": 667, "team1": 0}
    ana.say("advance")
    assert (len(ana.room["result"]["winners"]), ana.room["result"]["team_names"]) == (4, {"2": "Owls"})


def test_hidden_scores_change_only_when_a_round_ends():
    questions = [CHOICE.model_copy(update={"round": name}) for name in ("Art", "Art", "Pop", "Pop")]
    night, seen = quiz(*questions, players=1, hide_scores=True), []
    for _ in questions:
        seen.append((play(night, 1)["scores"][night.host.id], night.host.game["hidden"]))
        night.host.say("advance")
    assert seen == [(0, True), (2000, False), (2000, True), (4000, False)]


def test_a_latecomer_plays_from_the_next_question():
    night = quiz(players=1)
    late = night.join("Late")
    assert (late.game["late"], answer(late, 1)) == ([late.id], "wrong_step")
    assert play(night, 1)["solution"]
    night.host.say("advance")
    assert answer(late, "Beatles") is None


def test_it_runs_by_itself_and_a_bot_plays_only_its_own_seat():
    night = quiz(
        *[CHOICE.model_copy(update={"text": f"{n}?"}) for n in range(8)], players=2, start=False, pace="party"
    )
    ana, ben = night.players
    ana.say("add_bot", level="hard")
    night.start()
    ben.drop()
    night.wait(s=400)
    scores = {row["name"]: row["score"] for row in ana.room["result"]["players"]}
    assert (scores["Sprocket"] > 3000, scores["Guest 1"]) == (True, 0)


@pytest.mark.parametrize(("role", "is_told"), [("player", True), ("screen", False)])
def test_a_quizmaster_paces_it_does_not_play_and_is_told_the_answer_only_on_a_phone(role, is_told):
    night = quiz(TYPED, CHOICE, start=False, pace="party", quizmaster=True)
    host = night.join("Host", role=role)
    night.host.say("make_host", id=host.id)
    host.say("start")
    until(night, "question")
    assert (host.game.get("key", {}).get("notes"), answer(host, "x")) == (
        "Liverpool" if is_told else None,
        "not_playing",
    )
    assert "Liverpool" not in json.dumps([guest.inbox for guest in night.players])
    night.wait(s=500)
    assert (host.game["number"], host.game["step"]) == (1, "solution")
    assert [host.say("advance", number=1, step="solution") for _ in range(2)] == [None, "wrong_step"]


@pytest.mark.parametrize("mishap", ["reload", "restart", "new phone"])
def test_a_mishap_in_mid_question_loses_no_answer_and_gives_no_second_try_or_fresh_clock(mishap):
    night = quiz(CHOICE, pace="party")
    until(night, "question")
    ana, ben, cy = night.players
    answer(ben, 0)
    night.wait(s=10)
    if mishap == "restart":
        night.crash()
        ben = night.resume(ben)
        night.wait(s=1)
        ana, cy = night.resume(ana), night.resume(cy)
    else:
        answer(ana, 1)
        ben.drop(), cy.drop()
        night.wait(s=1)
        cy = night.resume(cy)
        if mishap == "reload":
            ben = night.resume(ben)
        else:
            old, ben = ben.id, night.join("Someone else")
            assert answer(ben, 1) == "wrong_step"
            ana.say("give_seat", seat=old, to=ben.id, same=True)
    assert ben.latest["answered"]["yours"] == {"type": "answer", "choice": 0}
    assert (answer(ben, 1), cy.game["left_ms"] <= 9500, answer(cy, 1, reaction_us=1)) == (
        "wrong_step",
        True,
        None,
    )
    night.wait(s=10 if mishap == "restart" else 0)
    assert cy.game["marks"][ben.id] is None and 720 < cy.game["marks"][cy.id] < 750


def test_a_pause_stops_the_clock():
    night = quiz(CHOICE, players=1)
    night.wait(s=4)
    night.host.say("pause")
    night.wait(s=100)
    assert answer(night.host, 1) == "paused"
    night.host.say("pause", paused=False)
    answer(night.host, 1, reaction_us=104_000 * MS)
    assert [*night.host.game["scores"].values()] == [900]


def test_a_questions_clock_waits_for_every_phone_to_have_its_picture_but_not_for_ever():
    night = quiz(PICTURE, PICTURE.model_copy(update={"picture": "p2"}), players=2, pace="party")
    ana, ben = night.players
    ana.say("loaded", picture=ana.game["preload"])
    night.wait(s=8)
    assert ben.game["question"] is None
    ben.say("loaded", picture="p1")
    assert (ben.game["question"]["picture"], ben.game["left_ms"]) == ("p1", 20_000)
    assert play(night, 1, 1)["preload"] == "p2"
    night.wait(s=21)
    assert ben.game["question"]["picture"] == "p2"


def test_a_room_gets_the_built_in_questions_that_it_has_not_seen_from_the_categories_it_picked():
    night = Night("trivia", 1, pace="instant", categories=["sport", "food"], difficulty="easy", questions=15)
    night.config.packs["en"], asked = builtin_pack("en"), []
    for _ in range(2):
        night.start()
        while night.host.room["phase"] == "playing":
            asked.append((night.host.game["round"], night.host.game["question"]["text"]))
            night.host.say("advance"), night.host.say("advance")
    assert (len(set(asked)), {category for category, _ in asked}) == (30, {"sport", "food"})


def test_generated_names_replace_all_but_the_hosts():
    night = quiz(start=False)
    night.host.say("configure", settings={"generated_names": True})
    rude = night.join("Rude word")
    names = [player["name"] for player in rude.room["players"]]
    assert (names[0], [name for name in names[1:] if "Guest" in name or "Rude" in name]) == ("Guest 0", [])
    rude.say("team", team=1)
    assert rude.say("name_team", name="Rude word") == "not_allowed"


def test_a_phone_in_a_hall_is_sent_little_and_still_knows_its_own_place():
    night = quiz(CHOICE, CHOICE.model_copy(update={"text": "Sea?"}), players=1, start=False)
    phones = [night.join(f"Pupil {n}", brief=True) for n in range(60)]
    night.start()
    before = len(phones[-1].inbox)
    for phone in [night.host, *phones]:
        night.wait(ms=100)
        answer(phone, 1)
    own = phones[-1].game["own"]
    night.host.say("advance")
    assert (own["rank"], own["mark"], len(phones[-1].game["scores"])) == (61, 848, 5)
    assert len(json.dumps(phones[-1].inbox[before:], separators=",:")) < 2000


def test_it_passes_the_kits_checks():
    check_game(Trivia, secrets=secrets, seeds=range(4))
