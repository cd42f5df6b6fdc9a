"""The built-in deck's size and house style."""

import re
from importlib.resources import files

import pytest

from buzzroom.server.decks import builtin_deck, export_deck, read_deck, template

# Words that would have to agree with the challenger's gender or number.
AGREEING = {
    "de": r"^(der|die|das|dessen|deren|welche\w?)\b|\b(sein|ihr)(e[mnrs]?)?\b",
    "es": r"^(que|quien|cuy\w+)\b|^(recién |muy )?\w+[ai]d[oa]s?\b(?<!ando)",
}


@pytest.mark.parametrize("language", AGREEING)
def test_each_language_has_a_deck_whose_twists_fit_any_challenger(language: str) -> None:
    deck = builtin_deck(language)
    assert min(len(deck.challengers), len(deck.twists), 2 * len(deck.contests)) >= 120
    assert [
        twist for twist in deck.twists if re.search(AGREEING[language], twist) or twist[0].isupper()
    ] == []


@pytest.mark.parametrize("language", AGREEING)
def test_each_languages_deck_and_template_read_back_from_their_exports(language: str) -> None:
    for deck in (builtin_deck(language), template(language)):
        exported = export_deck(deck, "csv", language)
        reading = read_deck(exported)
        assert (reading.deck, reading.notes) == (deck, [])
        assert b"challenger" not in exported
        assert read_deck(exported.decode("utf-8-sig").encode("cp1252")).deck == deck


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
