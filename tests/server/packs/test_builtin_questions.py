"""The built-in questions' number and house style."""

from collections import Counter
from importlib.resources import files
from itertools import product
from typing import get_args

import pytest

from buzzroom.engine.games.trivia import matching
from buzzroom.engine.games.trivia.game import DIFFICULTIES
from buzzroom.engine.games.trivia.messages import Category
from buzzroom.server.packs.builtin import builtin_pack
from buzzroom.server.packs.reading import read_pack

pytestmark = pytest.mark.parametrize("language", ["en", "de", "es"])


def test_every_category_has_questions_of_every_difficulty(language):
    questions = builtin_pack(language).questions
    counts = Counter((each.round, each.difficulty) for each in questions)
    assert set(counts) == set(product(get_args(Category), DIFFICULTIES))
    assert min(counts.values()) >= 14 and len({each.text for each in questions}) == len(questions) >= 400


def test_the_file_is_a_clean_pack(language):
    reading = read_pack(files("buzzroom.server.packs").joinpath(f"builtin-{language}.csv").read_bytes())
    assert (reading.questions, reading.notes) == (builtin_pack(language).questions, [])


def test_neither_an_options_place_nor_its_length_gives_it_away(language):
    choices = [each for each in builtin_pack(language).questions if each.options]
    places = Counter(each.options.index(each.answers[0]) for each in choices)
    assert max(places.values()) < 0.33 * len(choices)
    assert (
        sum(len(each.answers[0]) > sorted(map(len, each.options))[-2] for each in choices) < len(choices) / 4
    )


def test_no_typed_question_holds_its_own_answer(language):
    for each in (each for each in builtin_pack(language).questions if each.kind == "typed"):
        assert not {matching.spelling(answer) for answer in each.answers} & {*matching.words(each.text)}, (
            each.text
        )
