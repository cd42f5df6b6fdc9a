from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from buzzroom.engine import Chance
from buzzroom.engine.games.caper.cards import FACES, cards_for
from buzzroom.engine.games.caper.simulation import simulate
from buzzroom.engine.games.caper.table import Table, challenge, foul_in
from support.rooms import table_of


def counts(table):
    return [(len(seat.deck), len(seat.pile)) for seat in table.seats]


def contestants(*seats):
    return challenge(table_of(*seats).tops())


@pytest.mark.parametrize(("players", "colours", "switcheroos"), [(3, 4, 3), (4, 4, 3), (5, 5, 4), (6, 5, 4)])
def test_small_tables_leave_one_set_and_one_switcheroo_in_the_box(players, colours, switcheroos):
    faces = Counter(FACES[card] for card in cards_for(players))
    assert faces.pop(("switcheroo", None)) == switcheroos
    assert list(faces.values()) == [4] * 2 * colours


def test_all_cards_are_shuffled_and_dealt_face_down_and_some_get_one_more():
    table = Table.deal(["a", "b", "c"], "a", Chance("1"))
    assert counts(table) == [(12, 0), (12, 0), (11, 0)]
    assert table != Table.deal(["a", "b", "c"], "a", Chance("2"))


def test_players_flip_their_top_card_in_seat_order():
    table = table_of("AB/", "CD/", "xE/", turn=2)
    table.flip()
    table.flip()
    assert table == table_of("B/A", "CD/", "E/x", turn=1)


def test_the_turn_skips_a_player_with_no_deck():
    table = table_of("AB/", "/C", "D/")
    table.flip()
    assert table.flipper.id == "p3"


def test_a_grab_and_a_guard_of_one_colour_are_a_challenge():
    assert contestants("/A", "/a", "/B") == {"p1": "grab", "p2": "guard"}


def test_two_colours_or_two_of_a_kind_are_no_challenge():
    assert contestants("/A", "/b", "/A", "/x") == {}


def test_only_the_top_card_counts():
    assert contestants("/AB", "/a", "/xC") == {}


@pytest.mark.parametrize(("switcheroos", "first"), [(1, "guard"), (2, "grab"), (3, "guard"), (4, "grab")])
def test_a_switcheroo_swaps_the_actions_and_two_cancel(switcheroos, first):
    assert contestants("/A", "/a", *["/x"] * switcheroos)["p1"] == first


def test_the_loser_puts_both_piles_under_their_deck_and_the_winner_flips_next():
    table = table_of("E/BA", "D/Ca", "E/B", turn=2)
    assert table.win("p1", Chance("1"))[1] == []
    assert counts(table) == [(1, 0), (5, 0), (1, 1)]
    assert table.seats[1].deck[0] == "D"
    assert table.flipper.id == "p1"


def test_taken_cards_are_shuffled():
    decks = set()
    for seed in range(10):
        table = table_of("E/BCDA", "/bcda", "E/")
        table.win("p1", Chance(str(seed)))
        decks.add(table.seats[1].deck)
    assert len(decks) > 5


def test_partners_win_together_and_the_one_who_tapped_flips_next():
    table = table_of("E/BA", "E/CCA", "E/a")
    table.win("p2", Chance("1"))
    assert counts(table) == [(1, 0), (1, 0), (7, 0)]
    assert table.flipper.id == "p2"


def test_several_losers_split_the_pile_and_the_odd_top_card_stays():
    table = table_of("E/BBCCA", "E/a", "E/Da")
    transfers, _ = table.win("p1", Chance("1"))
    assert counts(table) == [(1, 1), (4, 0), (5, 0)]
    assert table.seats[0].pile == "A"
    moved = {(move.source, move.target): move.cards for move in transfers}
    assert moved == {("p1", "p2"): 2, ("p2", "p2"): 1, ("p1", "p3"): 2, ("p3", "p3"): 2}


@pytest.mark.parametrize(
    ("seats", "action", "foul"),
    [
        (("/A", "/a", "/B"), "grab", None),
        (("/A", "/a", "/B"), "guard", "wrong_action"),
        (("/A", "/a", "/x"), "grab", "swapped"),
        (("/B", "/a", "/A"), "grab", "not_yours"),
        (("/A", "/b", "/C"), "grab", "no_challenge"),
    ],
)
def test_the_wrong_action_or_acting_outside_a_challenge_is_a_foul(seats, action, foul):
    assert foul_in(table_of(*seats).tops(), "p1", action) == foul


def test_an_offender_takes_every_face_up_card_and_flips_next():
    table = table_of("E/BA", "E/C", "/xD")
    assert table.foul("p3", Chance("1"))[1] == []
    assert counts(table) == [(1, 0), (1, 0), (5, 0)]
    assert table.flipper.id == "p3"


def test_a_player_with_no_deck_who_wins_a_challenge_wins_even_with_an_odd_card_left():
    table = table_of("/BBA", "E/a", "E/a")
    assert table.win("p1", Chance("1"))[1] == ["p1"]
    assert table.seats[0].pile == "A"


def test_a_partner_with_no_deck_wins_by_the_others_tap():
    assert table_of("E/A", "/A", "E/a").win("p1", Chance("1"))[1] == ["p2"]


def test_anothers_foul_can_win_the_game_for_several():
    assert table_of("/A", "/B", "E/C").foul("p3", Chance("1"))[1] == ["p1", "p2"]


def test_in_a_void_contestants_take_back_their_own_piles_and_the_turn_stays():
    table = table_of("E/BA", "E/a", "E/C", turn=2)
    table.void(Chance("1"))
    assert counts(table) == [(3, 0), (2, 0), (1, 1)]
    assert table.turn == 2


def test_a_void_with_all_decks_empty_gives_the_turn_to_someone_who_can_flip():
    table = table_of("/A", "/a", "/C", turn=2)
    table.void(Chance("1"))
    assert table.flipper.id == "p1"


def test_a_redeal_pools_the_piles_and_keeps_the_numbers():
    table = table_of("/AAAAAA", "/BBB", "/CCCCCCC")
    table.redeal(Chance("1"))
    assert counts(table) == [(6, 0), (3, 0), (7, 0)]
    assert set(table.seats[0].deck) != {"A"}


@given(st.integers(3, 6), st.integers())
def test_what_always_holds(players, seed):
    chance, ids = Chance(str(seed)), [f"p{n}" for n in range(players)]
    table, winners = Table.deal(ids, ids[0], chance), []
    while not winners:
        if table.exhausted:
            table.redeal(chance)
        table.flip()
        tops, luck = table.tops(), chance.fraction()
        if racers := challenge(tops):
            assert len({tops[player].colour for player in racers}) == 1
            assert min(Counter(racers.values()).values()) == 1
        if luck < 0.02:
            winners = table.foul(chance.choice(ids), chance)[1]
        elif racers and luck < 0.1:
            table.void(chance)
        elif racers:
            winners = table.win(chance.choice(list(racers)), chance)[1]
        assert not challenge(table.tops())
        assert sorted("".join(seat.deck + seat.pile for seat in table.seats)) == sorted(cards_for(players))
        assert all(seat.deck or seat.pile or seat.id in winners for seat in table.seats)


@pytest.mark.parametrize(
    ("players", "flips", "challenges", "partners", "swapped"),
    [
        (3, 88, 14.6, 0.04, 0.14),
        (4, 72, 16.3, 0.09, 0.23),
        (5, 80, 18.6, 0.11, 0.30),
        (6, 71, 18.7, 0.15, 0.38),
    ],
)
def test_games_match_an_independent_model(players, flips, challenges, partners, swapped):
    figures = simulate(players, games=1500, seed=1)
    assert figures["flips_mean"] == pytest.approx(flips, rel=0.05)
    assert figures["challenges_mean"] == pytest.approx(challenges, rel=0.05)
    assert figures["partner_share"] == pytest.approx(partners, abs=0.015)
    assert figures["swapped_share"] == pytest.approx(swapped, abs=0.015)
