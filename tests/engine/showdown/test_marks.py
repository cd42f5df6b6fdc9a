"""What a player has marked or typed counts when the step ends."""

import pytest

from support.rooms import Night


def at_step(step, **settings):
    night = Night("showdown", 4, pace="instant", **{"cases": "typed", "blank_card": True, **settings}).start()
    while night.host.game["step"] != step:
        advance(night)
    return night


def advance(night, **fields):
    assert night.host.move("advance", wait=night.host.game["wait"], **fields) is None
    night.wait(ms=1)


def time_out(night):
    night.wait(ms=night.host.game["left_ms"] + 1)


def mark(guest, **fields):
    return guest.move("mark", **{"step": guest.game["step"], **fields})


def result(guest):
    return next(view for view in guest.all("game") if view["step"] == "result")


def challengers(night):
    while night.host.game["step"] != "case":
        advance(night)
    return [pair["challenger"]["text"] for pair in night.host.game["pairs"]]


@pytest.mark.parametrize("end", [time_out, advance])
@pytest.mark.parametrize("pair", ["pair1", "pair2", "pair3"])
def test_the_judges_last_mark_wins_and_earns_their_trophy(end, pair):
    night = at_step("judge")
    mark(night.host, pair="pair2")
    mark(night.host, pair=pair)
    end(night)
    view = result(night.host)
    assert (view["winner"], view["judged"], view["trophies"]["p1"]) == (pair, True, 1)


def test_a_judge_who_marked_during_the_cases_and_dropped_out_still_decides():
    night = at_step("case")
    mark(night.host, pair="pair3")
    night.players[1].move("case", pair="pair1")
    night.host.drop()
    night.wait(s=61)
    view = result(night.players[1])
    assert (view["winner"], view["judged"]) == ("pair3", True)


@pytest.mark.parametrize("end", [time_out, advance])
def test_a_typed_case_and_a_backed_pair_count_once(end):
    night = at_step("case")
    _, typist, backer, sender = night.players
    mark(typist, text="Half a thou")
    mark(backer, pair="pair2")
    mark(sender, text="Draft")
    sender.move("case", text="Sent")
    end(night)
    assert night.host.game["cases"] == [
        {"by": "p4", "text": "Sent", "pair": None},
        {"by": "p2", "text": "Half a thou", "pair": None},
        {"by": "p3", "text": None, "pair": "pair2"},
    ]


def test_a_speakers_mark_counts_when_their_turn_ends_or_is_skipped():
    night = at_step("case", cases="spoken")
    mark(night.players[1], pair="pair1")
    mark(night.players[3], pair="pair3")
    time_out(night)
    assert [case["by"] for case in night.host.game["cases"]] == ["p2"]
    advance(night, all=True)
    assert [case["pair"] for case in night.host.game["cases"]] == ["pair1", "pair3"]


def test_a_bot_that_stands_in_hands_in_what_was_typed():
    night = at_step("case")
    mark(night.players[1], text="Mine", pair="pair2")
    night.players[1].drop()
    night.wait(s=30)
    assert night.host.game["cases"] == [{"by": "p2", "text": "Mine", "pair": "pair2"}]


def test_of_a_typed_card_and_a_picked_one_the_later_counts():
    night = at_step("challenger")
    _, typed_last, picked_last, erased = night.players
    mark(picked_last, text="Second thoughts")
    for guest in (typed_last, picked_last):
        guest.move("play", card=guest.game["hand"]["challengers"][0]["id"])
    mark(typed_last, text="A llama")
    mark(erased, text="Erased")
    mark(erased, text=" ")
    assert {"A llama", "Second thoughts", "Erased"} & set(challengers(night)) == {"A llama"}


def test_a_mark_is_no_way_round_the_house_rule():
    night = at_step("challenger", blank_card=False)
    mark(night.players[1], text="A llama")
    assert "A llama" not in challengers(night)


def test_nobody_hears_of_a_mark_and_a_late_one_is_ignored():
    night = at_step("case")
    heard = len(night.host.inbox)
    assert mark(night.players[1], text="For the card", step="twist") is None
    assert night.players[2].say("mark", round=7, step="case", text="Another round") is None
    assert mark(night.players[3], text="Secret") is None
    assert len(night.host.inbox) == heard
    assert mark(night.players[3], pair="pair9") == "no_such_pair"
    advance(night)
    assert [case["text"] for case in night.host.game["cases"]] == ["Secret"]


def test_the_step_waits_for_someone_who_is_typing_a_card():
    night = Night("showdown", 3, blank_card=True).start()
    _, typist, other = night.players
    for guest in (typist, other):
        guest.move("play", card=guest.game["hand"]["challengers"][0]["id"])
    for text in ("wi", "wizard"):
        mark(typist, text=text)
        night.wait(s=5)
        assert night.host.game["step"] == "challenger"
    night.wait(s=4)
    assert "wizard" in challengers(night)


def test_a_bot_that_argues_for_someone_who_is_away_is_not_quoted_as_them():
    night = at_step("case", timers="off")
    _, silent, typist, _ = night.players
    mark(typist, text="Mine")
    for guest in (silent, typist):
        guest.drop()
    night.wait(s=25)
    assert {case["by"]: case.get("by_bot", False) for case in night.host.game["cases"]} == {
        silent.id: True,
        typist.id: False,
    }


def test_the_room_sees_which_pair_the_speaker_argues_for_and_no_other_mark():
    night = at_step("case", cases="spoken")
    speaker, next_up = map(night.by_id, night.host.game["contestants"][:2])
    mark(next_up, pair="pair3")
    mark(night.host, pair="pair1")
    assert "argued" not in night.host.game
    mark(speaker, pair="pair2")
    assert night.host.game["argued"] == "pair2"
    advance(night)
    assert night.host.game["argued"] == "pair3"
