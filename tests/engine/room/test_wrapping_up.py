"""Any game can end after its present round with a true winner, and has a short version."""

import json
import runpy
from pathlib import Path

import pytest

from buzzroom.engine.replay import ReplayError, check_replay, replay_file
from support.evenings import QUIZ
from support.party import Party, Quiz, rows
from support.rooms import GAMES, Night


def replay_of(night):
    return replay_file([json.dumps(entry).encode() for entry in night.journal])


def test_caper_ends_after_the_next_race_and_the_fewest_cards_win():
    night = Night("caper", 3).start("ABBB/", "CCCCC/a", "DD/")
    ana, ben, _ = night.players
    assert ben.say("wrap_up") == "not_host"
    ana.send("wrap_up")
    assert (ben.room["wrapping_up"], ben.room["phase"], ben.game["races_left"]) == (True, "playing", 1)
    night.flip()
    ana.tap("grab", reaction_us=300_000)
    night.wait(s=1)
    assert "wrapping_up" not in ben.room
    assert ben.room["result"]["winners"] == ["p3"]


@pytest.mark.parametrize("restarts", [False, True])
def test_a_caper_that_nobody_plays_still_ends_and_its_replay_is_confirmed(restarts):
    night = Night("caper", 4).start()
    night.host.send("pause")
    night.host.send("wrap_up")
    if restarts:
        night.crash()
        night.players = [night.resume(guest) for guest in night.players]
    night.wait(s=600)
    held = {seat["id"]: seat["deck"] + seat["pile"] for seat in night.host.game["seats"]}
    winners = night.host.room["result"]["winners"]
    assert winners == [player for player in held if held[player] == min(held.values())]
    assert check_replay(replay_of(night), GAMES) == 1
    with pytest.raises(ReplayError, match="winners should be nobody"):
        check_replay(replay_of(night).replace(b'"races_left": 1', b'"races_left": 2'), GAMES)


def test_showdown_plays_its_round_out_and_keeps_the_trophies():
    night = Night("showdown", 6).start()
    while night.host.game["round"] < 2:
        night.wait(s=10)
    night.host.send("wrap_up")
    night.join("Late")
    assert night.host.game["rounds"] == 2
    night.wait(s=600)
    result, trophies = night.host.room["result"], night.host.game["trophies"]
    assert night.host.game["round"] == 2 and sum(trophies.values()) == 8
    assert {trophies[winner] for winner in result["winners"]} == {max(trophies.values())}
    check_replay(replay_of(night), GAMES)


def test_buzzer_ends_at_once_between_questions_and_otherwise_after_the_open_one():
    between = Quiz()
    between.answer(between.hands[1]).host.send("wrap_up")
    assert between.host.room["result"]["winners"] == [between.hands[1].id]
    quiz = Quiz()
    quiz.host.send("open")
    quiz.host.send("wrap_up")
    quiz.answer(quiz.hands[0]).wait(s=10)
    assert quiz.host.room["result"]["winners"] == [quiz.hands[0].id]


def test_the_last_ruling_of_a_short_buzzer_can_still_be_undone():
    quiz = Quiz(max_questions=1)
    quiz.answer(quiz.hands[0]).host.send("undo")
    quiz.wait(s=60)
    assert quiz.host.room["phase"] == "playing"
    quiz.host.send("rule", right=False)
    quiz.answer(quiz.hands[1]).wait(s=10)
    assert quiz.host.room["result"]["winners"] == [quiz.hands[1].id]


def test_trivia_ends_after_the_open_question():
    night = Night("trivia", 2).start()
    night.wait(s=20)
    assert night.host.game["live"]
    night.host.send("wrap_up")
    night.wait(s=60)
    assert (night.host.room["phase"], night.host.game["number"]) == ("over", 1)


def test_a_plug_in_with_no_code_for_it_ends_on_its_scores_or_says_that_it_cannot():
    night = Night("quiz", 3, games={"quiz": runpy.run_path(str(QUIZ))["Quiz"]}).start()
    night.rules.scores |= {"p2": 3, "p3": 1}
    night.host.send("wrap_up")
    assert rows(night.host.room["result"], "id", "place", "score") == [
        ("p2", 1, 3),
        ("p3", 2, 1),
        ("p1", 3, 0),
    ]
    party = Party(3).start()
    assert party.host.say("wrap_up") == "cannot_wrap_up"
    assert "wrapping_up" not in party.seen


LENGTHS = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/lengths.py"))


@pytest.mark.parametrize("is_short", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_the_lobbys_estimate_is_near_what_whole_games_take(game, is_short):
    kind = GAMES[game]
    full = {"max_questions": 20} if game == "buzzer" else {}
    row = LENGTHS["measure"](kind, 5, dict(kind.when_short) if is_short else full, games=12)
    assert row["estimate"] == pytest.approx(row["mean"], rel=0.15, abs=0.6)
    assert not is_short or row["estimate"] < Night(game, 5, **full).host.room["minutes"]
