"""Which typed answers are right, and how numbers are read."""

import json
from pathlib import Path

import pytest

from buzzroom.engine import read_number
from buzzroom.engine.games.trivia.matching import is_match

# The web client is tested with these too.
NUMBERS = Path(__file__).with_name("numbers.json")
RIGHT = [
    *(
        ("the Beatles", "Beatles"),
        ("beatles!", "The Beatles"),
        ("Sao Paulo", "São Paulo"),
        ("saopaulo", "São Paulo"),
    ),
    *(
        ("Shakespere", "Shakespeare"),
        ("Shakepseare", "Shakespeare"),
        ("Jupitter", "Jupiter"),
        ("Jupite", "Jupiter"),
    ),
    *(
        ("rock n roll", "Rock ’n’ Roll"),
        ("Simon and Garfunkel", "Simon & Garfunkel"),
        ("1000", "1,000"),
        ("c ++", "C++"),
    ),
    *(
        ("die Ärzte", "Ärzte"),
        ("Muenchen", "München"),
        ("munchen", "München"),
        ("STRASSE", "Straße"),
        ("1,5", "1.5"),
    ),
    *(("el Quijote", "Quijote"), ("¿Bogota?", "Bogotá"), ("Espana", "España"), ("Cervantez", "Cervantes")),
    *(
        ("?", "?"),
        (" ... ", "…"),
        ("🐙", "🐙"),
        ("❤", "❤️"),
        ("a", "A"),
        ("the the", "The The"),
        ("R2D2", "R2-D2"),
    ),
]
WRONG = [
    *(
        ("Austria", "Australia"),
        ("Australia", "Austria"),
        ("1945", "1946"),
        ("C", "C++"),
        ("C#", "C"),
        ("Iran", "Iraq"),
    ),
    *(
        ("Apollo 12", "Apollo 11"),
        ("Henry VII", "Henry VIII"),
        ("XXVIII", "XXXVIII"),
        ("eight", "eighty"),
        ("15", "1.5"),
    ),
    *(
        ("Gambia", "Zambia"),
        ("Vitamin B", "Vitamin A"),
        ("5", "-5"),
        ("1234568", "1234567"),
        ("the", "The Who"),
    ),
    *(
        ("Österreich", "Australien"),
        ("siebzig", "siebzehn"),
        ("Bern", "Bonn"),
        ("Heinrich VI.", "Heinrich IV."),
    ),
    *(
        ("sesenta", "setenta"),
        ("seiscientos", "setecientos"),
        ("Felipe III", "Felipe II"),
        ("Suiza", "Suecia"),
    ),
    *(("!", "?"), ("?", "Paris"), ("🐙", "🦑"), ("🐙", "?"), ("!!!", "🐙"), ("34", "3/4")),
]


@pytest.mark.parametrize(("given", "answer"), RIGHT)
def test_a_fair_quizmaster_accepts(given, answer):
    assert is_match(given, [answer])


@pytest.mark.parametrize(("given", "answer"), WRONG)
def test_a_fair_quizmaster_does_not_accept(given, answer):
    assert not is_match(given, [answer])


@pytest.mark.parametrize(("text", "english", "german"), json.loads(NUMBERS.read_text()))
def test_a_number_is_read_as_its_language_writes_it(text, english, german):
    assert [read_number(text, language) for language in ("en", "de", "es")] == [english, german, german]
