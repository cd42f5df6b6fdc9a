import json
from collections import Counter

import pytest

from support.rooms import Night, deck_of


def showdown(players=4, **settings):
    return Night("showdown", players, **{"pace": "instant", **settings}).start()


def choose(night):
    """All who are waited for play their first card. Returns who played which."""
    played = {}
    night.wait(ms=1)
    for guest in [night.by_id(player) for player in night.host.game["waiting"]]:
        card = guest.game["hand"][guest.game["step"] + "s"][0]
        assert guest.move("play", card=card["id"]) is None
        played[card["id"]] = guest.id
    return played


def to_judging(night, pair=None):
    authors = choose(night) | choose(night)
    night.wait(ms=1)
    while night.host.game["step"] == "case":
        night.by_id(night.host.game["waiting"][0]).move("case", pair=pair)
        night.wait(ms=1)
    return authors


def play_round(night):
    to_judging(night)
    judge = night.host.game["judge"]
    assert night.by_id(judge).move("pick", pair="pair1") is None
    return judge


def play_out(night):
    judges = []
    while not night.host.game["winners"]:
        judges.append(play_round(night))
    return judges


def results(guest):
    return [view for view in guest.all("game") if view["step"] == "result"]


def hand_sizes(guest):
    return [len(cards) for cards in guest.game["hand"].values()]


def test_everyone_but_the_judge_holds_four_and_four():
    night = showdown()
    assert [hand_sizes(guest) for guest in night.players] == [[0, 0], [4, 4], [4, 4], [4, 4]]
    assert night.host.game["waiting"] == ["p2", "p3", "p4"]
    assert night.host.game["contest"] == night.players[3].game["contest"]


@pytest.mark.parametrize("players", [3, 7, 12])
def test_each_player_judges_once_and_the_most_trophies_win(players):
    night = showdown(players)
    assert play_out(night) == [guest.id for guest in night.players]
    view = night.host.game
    assert sum(view["trophies"].values()) == 5 * players
    assert view["winners"] == [
        p for p, count in view["trophies"].items() if count == max(view["trophies"].values())
    ]
    assert len({result["contest"]["id"] for result in results(night.host)}) == players


def test_the_host_may_name_the_first_judge():
    night = Night("showdown", 4, pace="instant")
    night.host.say("arrange", first="p3")
    assert play_out(night.start()) == ["p3", "p4", "p1", "p2"]


def test_every_steps_view_is_sent_at_instant_pace():
    night = showdown()
    play_round(night)
    steps = [view["step"] for view in night.host.all("game") if view["round"] == 1]
    assert list(dict.fromkeys(steps)) == ["challenger", "twist", "reveal", "case", "judge", "result"]


def test_keepers_are_shuffled_and_one_may_get_ones_own_and_all_four_trophies():
    own = []
    for seed in range(40):
        night = showdown(seed=str(seed))
        authors = choose(night)
        holders = [authors[guest.game["keeper"]["id"]] for guest in night.players[1:]]
        assert sorted(holders) == ["p2", "p3", "p4"]
        choose(night)
        night.host.move("advance", wait=night.host.game["wait"], all=True)
        night.host.move("pick", pair="pair1")
        own.append(4 in results(night.host)[0]["trophies"].values())
    assert 4 < sum(own) < 24


def test_the_winning_pairs_authors_are_named_and_get_two_each_and_the_judge_one():
    night = showdown()
    authors = to_judging(night)
    pair = night.host.game["pairs"][1]
    assert night.host.game["authors"] is None
    night.host.move("pick", pair=pair["id"])
    (result,) = results(night.host)
    named = {kind: authors[pair[kind]["id"]] for kind in ("challenger", "twist")}
    assert result["authors"] == named
    assert +Counter(result["trophies"]) == Counter([*named.values(), *named.values(), "p1"])


def test_hands_are_drawn_back_up_and_a_judge_keeps_theirs():
    night = showdown()
    play_round(night)
    judge, hand = night.players[1], night.players[1].game["hand"]
    assert [hand_sizes(guest) for guest in night.players] == [[4, 4]] * 4
    play_round(night)
    assert judge.game["hand"] == hand


def test_a_pick_can_be_changed_until_the_step_closes():
    night = showdown(pace="party")
    choose(night)
    other = night.players[1].game["hand"]["challengers"][2]
    assert night.players[1].move("play", card=other["id"]) is None
    night.wait(s=2)
    assert other in [guest.game["keeper"] for guest in night.players]
    assert night.players[1].move("play", card=other["id"]) == "no_such_card"


def test_moves_out_of_place_are_refused_and_change_nothing():
    night = showdown()
    play_round(night)
    host, judge, guest = night.players[:3]
    card, before = guest.game["hand"]["challengers"][0]["id"], night.state()
    assert guest.move("play", round=1, card=card) == "wrong_round"
    assert host.move("play", card=card) == "no_such_card"
    assert judge.move("play", card=judge.game["hand"]["challengers"][0]["id"]) == "not_your_turn"
    assert judge.move("pick", pair="pair1") == "wrong_step"
    assert judge.move("advance", wait=judge.game["wait"]) == "not_host"
    assert [guest.move("redraw"), guest.move("write", text="Me")] == ["not_allowed"] * 2
    assert guest.say("tap", flip=0, action="grab") == "no_such_action"
    assert night.state() == before
    to_judging(night)
    assert (guest.move("pick", pair="pair1"), judge.move("pick", pair="pair9")) == (
        "not_your_turn",
        "no_such_pair",
    )


def test_pairs_turn_over_one_by_one_and_a_repeated_advance_turns_only_one():
    night = showdown(pace="party")
    for _ in range(2):
        choose(night)
        night.wait(s=1.5)
    judge = night.host
    assert (judge.game["step"], judge.game["pairs"]) == ("reveal", [])
    wait = judge.game["wait"]
    judge.move("advance", wait=wait)
    judge.move("advance", wait=wait)
    assert len(judge.game["pairs"]) == 1
    night.wait(s=18)
    assert (judge.game["step"], len(judge.game["pairs"])) == ("case", 3)


def test_spoken_cases_go_in_turn_against_a_timer():
    night = showdown()
    choose(night), choose(night)
    assert (night.host.game["waiting"], night.players[2].move("case")) == (["p2"], "not_your_turn")
    night.wait(s=20)
    assert night.host.game["waiting"] == ["p3"]


def test_typed_cases_come_all_at_once_for_any_pair():
    night = showdown(cases="typed")
    choose(night), choose(night)
    night.players[3].move("case", text="<i>Mine</i>", pair="pair2")
    assert night.host.game["waiting"] == ["p2", "p3"]
    assert night.host.game["cases"] == [{"by": "p4", "text": "<i>Mine</i>", "pair": "pair2"}]


def test_if_the_judge_does_not_pick_the_most_argued_pair_wins_and_the_judge_gets_nothing():
    night = showdown()
    to_judging(night, pair="pair3")
    night.wait(s=60)
    (result,) = results(night.host)
    assert (result["winner"], result["judged"], result["trophies"]["p1"]) == ("pair3", False, 0)


def test_a_judge_who_has_gone_is_waited_for_20_s_even_with_timers_off():
    night = showdown(timers="off")
    to_judging(night)
    night.wait(s=9999)
    night.host.drop()
    night.wait(s=20)
    assert [result["judged"] for result in results(night.players[1])] == [False]


@pytest.mark.parametrize(("timers", "seconds"), [("short", 30), ("normal", 60), ("long", 120)])
def test_an_idle_chooser_gets_a_random_card(timers, seconds):
    night = showdown(timers=timers)
    night.wait(s=seconds - 0.1)
    assert night.host.game["step"] == "challenger"
    night.wait(s=0.1)
    assert (night.host.game["step"], hand_sizes(night.players[1])) == ("twist", [3, 4])


def test_the_audiences_favourite_is_shown_and_changes_no_trophy():
    def result(votes):
        night = showdown()
        watchers = [night.join(role="spectator") for _ in range(2)]
        to_judging(night)
        assert night.players[1].move("vote", pair="pair2") == "not_allowed"
        for watcher, pair in zip(watchers * 2, votes, strict=False):
            watcher.move("vote", pair=pair)
        assert night.host.game["votes"] == {}
        night.host.move("pick", pair="pair1")
        return results(night.host)[0]

    voted = result(["pair3", "pair2", "pair2"])
    assert (voted["votes"], voted["trophies"]) == ({"pair2": 2}, result([])["trophies"])


def test_a_late_joiner_is_dealt_in_at_the_next_round_and_judges_once():
    night = showdown(3)
    late = night.join("Late")
    assert hand_sizes(late) == [0, 0]
    play_round(night)
    assert hand_sizes(late) == [4, 4]
    assert play_out(night) == ["p2", "p3", late.id]


@pytest.mark.parametrize(("players", "contestants"), [(3, 2), (4, 2), (5, 3)])
def test_a_leavers_turn_as_judge_is_dropped_and_bots_keep_the_table_at_three(players, contestants):
    night = showdown(players)
    night.players[1].say("leave")
    assert "p2" not in play_out(night)
    view = night.host.game
    assert (view["round"], len(view["contestants"])) == (players - 1, contestants)
    assert "p2" not in view["winners"]
    assert len(night.host.room["result"]["seats"]) == contestants + 1


def test_laps_and_a_cap_on_rounds():
    assert play_out(showdown(3, laps=2)) == ["p1", "p2", "p3"] * 2
    capped = showdown(12, max_rounds=2)
    assert (capped.host.game["rounds"], play_out(capped)) == (2, ["p1", "p2"])
    assert capped.host.room["minutes"] < showdown(12).host.room["minutes"] / 4


def test_a_hand_is_redrawn_once():
    guest = showdown(redraw=True).players[1]
    before = guest.game["hand"]["twists"]
    assert guest.move("redraw") is None
    assert not [card for card in guest.game["hand"]["twists"] if card in before]
    assert guest.move("redraw") == "not_allowed"


@pytest.mark.parametrize("spares", [0, 2, 4])
def test_a_small_deck_deals_no_swapped_card_straight_back(spares):
    night = showdown(3, redraw=True)
    for pile in night.game.table.piles.values():
        del pile.stock[spares:]
    guest = night.players[1]
    before = guest.game["hand"]["twists"]
    assert guest.move("redraw") == (None if spares else "not_allowed")
    assert sum(card not in before for card in guest.game["hand"]["twists"]) == spares


def test_a_blank_card_is_written_once():
    night = showdown(blank_card=True)
    night.players[1].move("write", text="Grandma's parrot")
    choose(night)
    assert "Grandma's parrot" in [guest.game["keeper"]["text"] for guest in night.players[1:]]
    assert night.players[1].move("write", text="Again") == "not_allowed"


def test_a_small_deck_is_reshuffled_and_no_card_is_in_two_places():
    night = showdown(deck=deck_of(16, 16, 4), laps=3)
    assert night.join("One too many").room["spectators"][0]["queued"]
    while not night.host.game["winners"]:
        held = [
            card["id"] for guest in night.players for cards in guest.game["hand"].values() for card in cards
        ]
        assert len(held) == len(set(held)) >= 24
        play_round(night)
    assert night.host.game["round"] == 12


def test_a_deck_too_small_says_how_many_cards_it_lacks():
    night = Night("showdown", 4, deck=deck_of(16, 11, 3))
    assert night.host.say("start") == "deck_too_small"
    error = night.host.latest["error"]
    assert "5 twists, 1 contest." in error["message"]
    assert error["details"] == {"challengers": 0, "twists": 5, "contests": 1}


def test_who_played_what_cannot_be_told_from_order_or_ids():
    guesses = Counter()
    for seed in range(240):
        night = showdown(seed=str(seed))
        authors = choose(night) | choose(night)
        pairs = night.host.game["pairs"]
        for kind in ("challenger", "twist"):
            by_id = sorted(pairs, key=lambda pair, kind=kind: int(pair[kind]["id"][1:]))
            guesses[kind, "place", authors[pairs[0][kind]["id"]]] += 1
            guesses[kind, "id", authors[by_id[0][kind]["id"]]] += 1
    assert len(guesses) == 12
    assert all(55 < count < 105 for count in guesses.values()), guesses


def test_the_judge_and_the_tv_hear_the_same_whichever_cards_are_picked():
    def heard(place):
        night = showdown()
        screen = night.join(role="screen")
        for guest in night.players[1:]:
            guest.move("play", card=guest.game["hand"]["challengers"][place]["id"])
        return json.dumps([night.host.inbox, screen.inbox, night.journal])

    assert heard(0) == heard(3)
    assert "<challengers" not in heard(0)


def test_no_round_is_decided_during_a_pause():
    night = Night("showdown", 4, pace="instant")
    night.host.say("arrange", first="p2")
    to_judging(night.start())
    night.host.say("pause")
    night.players[1].drop()
    night.wait(s=99)
    assert night.host.game["step"] == "judge"
    night.host.say("pause", paused=False)
    assert [result["judged"] for result in results(night.host)] == [False]


def test_a_player_who_keeps_changing_their_pick_does_not_hold_a_bot_up():
    night = Night("showdown", 2, timers="off")
    night.host.say("add_bot")
    guest = night.start().players[1]
    for _ in range(10):
        guest.move("play", card=guest.game["hand"]["challengers"][0]["id"])
        night.wait(ms=500)
    assert guest.game["step"] == "twist"


def test_a_blank_card_takes_no_card_from_the_hand_and_joins_no_pile():
    night = showdown(blank_card=True, deck=deck_of(16, 16, 4))
    writer = night.players[1]
    held = writer.game["hand"]["challengers"]
    writer.move("write", text="Grandma's parrot")
    play_round(night)
    assert writer.game["hand"]["challengers"] == held
    while not night.host.game["winners"]:
        cards = [card["id"] for guest in night.players for card in guest.game["hand"]["challengers"]]
        assert len(cards) == len(set(cards)) == 16
        play_round(night)
