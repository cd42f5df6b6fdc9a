"""The built-in deck's size and house style."""

import re
from importlib.resources import files

from buzzroom.server.decks import builtin_deck, read_deck


def test_the_deck_is_big_enough_for_a_long_evening() -> None:
    deck = builtin_deck()
    assert min(len(deck.challengers), len(deck.twists)) >= 210
    assert len(deck.contests) >= 105


def test_the_file_has_no_duplicates_or_stray_rows() -> None:
    assert read_deck(files("buzzroom.server.decks").joinpath("builtin.csv").read_bytes()).notes == []


def test_a_challenger_leaves_the_relative_clause_to_the_twist() -> None:
    assert [card for card in builtin_deck().challengers if re.search(r"\b(who|whose|which)\b", card)] == []


def test_a_twist_continues_the_sentence_and_assumes_no_gender() -> None:
    for twist in builtin_deck().twists:
        assert twist[0].islower()
        assert not re.search(r"\b(he|she|his|her|him|their)\b", twist)
