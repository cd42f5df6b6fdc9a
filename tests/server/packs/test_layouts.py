"""A random pack is written in every layout and kind of file, and read back."""

import csv
import html
import json
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buzzroom.engine import Pack
from buzzroom.server.packs.export import export_pack, template
from buzzroom.server.packs.reading import read_pack
from support.workbooks import ods, saved, workbook

WORDS = [
    "Zürich",
    "año",
    "rock, paper",
    'the "big" one',
    "a; b",
    "it's",
    "🐙",
    "1 < 2",
    "50%",
    "Otter",
    "x y",
]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
choices = st.tuples(phrases, st.lists(phrases, min_size=2, max_size=4, unique=True), st.integers(0, 3))
packs = st.lists(choices, min_size=1, max_size=5).map(
    lambda drawn: [
        (f"Is {n} {text}?", options, right % len(options)) for n, (text, options, right) in enumerate(drawn)
    ]
)
seeded = settings(derandomize=True, max_examples=12, deadline=None, database=None)


def padded(cells, width):
    return [*cells, *[""] * (width - len(cells))]


def wrong(options, right):
    return padded([each for place, each in enumerate(options) if place != right], 3)


def kahoot(pack):
    header = ["", "Question - max 120 characters", *(f"Answer {n} - max 75 characters" for n in range(1, 5))]
    header += ["Time limit (sec) – 5, 10, 20 or 30 secs", "Correct answer(s) - choose at least one"]
    rows = [[n, text, *padded(options, 4), 20, right + 1] for n, (text, options, right) in enumerate(pack, 1)]
    advice = [[], ["", "Our quiz"], ["", "Write a question, some answers, and the time."], [], [], [], []]
    return [*advice, header, *rows, *([n] for n in range(len(pack) + 1, 101))]


def blooket(pack):
    header = [
        "Question #",
        "Question Text",
        "Answer 1",
        "Answer 2",
        "Answer 3\n(Optional)",
        "Answer 4\n(Optional)",
    ]
    header += ["Time Limit (sec)\n(Max: 300 seconds)", "Correct Answer(s)\n(Only include Answer #)"]
    rows = [[n, text, *padded(options, 4), 20, right + 1] for n, (text, options, right) in enumerate(pack, 1)]
    return [["Import\nTemplate"], header, *rows, *([n] for n in range(len(pack) + 1, 30))]


def gimkit(pack):
    header = [
        "Question",
        "Correct Answer",
        *(f"Incorrect Answer {n}{' (Optional)' * (n > 1)}" for n in (1, 2, 3)),
    ]
    return [
        ["Spreadsheet Import"],
        header,
        *([text, options[right], *wrong(options, right)] for text, options, right in pack),
    ]


def quizizz(pack):
    header = ["Question Text", "Question Type", *(f"Option {n}" for n in range(1, 6)), "Correct Answer"]
    header += ["Time in seconds", "Image Link", "Answer explanation"]
    advice = [
        "The question\n(required)",
        "Its type",
        *(f"Text of option {n}" for n in range(1, 6)),
        "From 1 to 5",
    ]
    rows = [[text, "Multiple Choice", *padded(options, 5), right + 1, 30] for text, options, right in pack]
    return [header, [*advice, "In seconds", "A link", "Why"], *rows]


def own(*header):
    return lambda pack: [
        ["Pub quiz, March"],
        [],
        header,
        *(["One", t, o[r], *wrong(o, r)] for t, o, r in pack),
    ]


def lettered(pack):
    return [
        ["Question", *"ABCD", "Answer"],
        *([text, *padded(options, 4), "ABCD"[right]] for text, options, right in pack),
    ]


def spelt_out(pack):
    header = ["Q", *(f"Option {n}" for n in range(1, 5)), "Correct"]
    return [header, *([text, *padded(options, 4), options[right]] for text, options, right in pack)]


def delimited(separator, encoding="utf-8"):
    def write(rows):
        csv.writer(text := StringIO(), delimiter=separator).writerows(rows)
        return text.getvalue().encode(encoding)

    return write


LAYOUTS = {"kahoot": kahoot, "blooket": blooket, "gimkit": gimkit, "quizizz": quizizz, "lettered": lettered}
LAYOUTS |= {
    "spelt out": spelt_out,
    "own": own("Round", "QUESTION", "Answer", "Wrong 1", "Wrong 2", "Wrong 3"),
}
LAYOUTS["german"] = own("Runde", "Frage", "Antwort", "Falsch 1", "Falsch 2", "Falsch 3")
LAYOUTS["spanish"] = own(
    "Categoría", "Pregunta", "Respuesta correcta", *(f"Incorrecta {n}" for n in (1, 2, 3))
)
FILES = {"comma": delimited(","), "semicolon": delimited(";", "utf-8-sig"), "tab": delimited("\t", "utf-16")}
FILES |= {"xlsx": lambda rows: saved(workbook(Quiz=rows)), "ods": ods}


def aiken(pack):
    def lines(text, options, right):
        return [
            text,
            *(f"{'ABCD'[n]}) {each}" for n, each in enumerate(options)),
            f"ANSWER: {'ABCD'[right]}",
            "",
        ]

    return "\n".join(line for question in pack for line in lines(*question))


def open_trivia(pack):
    def item(text, options, right):
        others = [html.escape(each) for each in wrong(options, right) if each]
        facts = {"category": "Art", "type": "multiple", "difficulty": "easy", "question": html.escape(text)}
        return facts | {"correct_answer": html.escape(options[right]), "incorrect_answers": others}

    return json.dumps({"response_code": 0, "results": [item(*question) for question in pack]})


def assert_read(data, pack):
    read = [(each.text, each.kind, sorted(each.options), each.answers) for each in read_pack(data).questions]
    assert read == [(text, "choice", sorted(options), (options[right],)) for text, options, right in pack]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("file", FILES)
@seeded
@given(packs)
def test_choices_read_back_from_every_table(layout, file, pack):
    assert_read(FILES[file](LAYOUTS[layout](pack)), pack)


@pytest.mark.parametrize("write", [aiken, open_trivia])
@seeded
@given(packs)
def test_choices_read_back_from_aiken_and_open_trivia(write, pack):
    assert_read(write(pack).encode(), pack)


TYPED = {
    "flashcards": lambda pairs: "\n".join(f"{q}\t{a}" for q, a in pairs).encode(),
    "notes": lambda pairs: "\n".join(f"Q: {q}\nA: {a}" for q, a in pairs).encode(),
    "numbered notes": lambda pairs: "\n\n".join(
        f"Round {n}\n{n}. Q: {q}\n   A: {a}" for n, (q, a) in enumerate(pairs, 1)
    ).encode(),
    "one line": lambda pairs: "\n".join(
        f"Q{n}. {q} Answer: {a}" for n, (q, a) in enumerate(pairs, 1)
    ).encode(),
    "titled flashcards": lambda pairs: b"Pub quiz, March\n" + delimited("\t")([*pairs, *pairs]),
    "q and a": lambda pairs: delimited(";")([("q", "a"), *pairs]),
    "no header": lambda pairs: saved(
        workbook(Quiz=[["Our quiz"], *([n, *pair] for n, pair in enumerate(pairs, 1))])
    ),
    "a sheet a round": lambda pairs: saved(
        workbook(**{f"R{n}": [["Frage", "Antwort"], pair] for n, pair in enumerate(pairs)})
    ),
    "json": lambda pairs: json.dumps([{"question": q, "answer": a} for q, a in pairs]).encode(),
}


@pytest.mark.parametrize("layout", TYPED)
@seeded
@given(packs)
def test_typed_answers_read_back_from_every_layout(layout, pack):
    pairs = [(text, options[0]) for text, options, _ in pack]
    read = read_pack(TYPED[layout](pairs)).questions
    assert [(each.text, each.kind, *each.answers) for each in read] == [(q, "typed", a) for q, a in pairs]


AWKWARD = [
    {"round": "=1+1", "question": "-5 + 3?", "answer": "-2", "points": 0, "seconds": 5, "notes": "@home"},
    {"question": "Bond?", "answer": "007 | James \\| Bond", "explanation": "_x0041_", "difficulty": "hard"},
    {"round": "Two", "question": "Year?", "type": "typed", "answer": "1066", "points": 2},
    {"question": "1 + 1?", "options": ["2", "1", "A"], "right option letters": "A, C"},
    {"question": "Pi?", "type": "number", "answer": "3.14"},
]


@pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
@pytest.mark.parametrize("language", ["en", "de", "es"])
@seeded
@given(packs)
def test_a_pack_downloads_as_a_file_that_reads_back_the_same(format, language, drawn):
    items = [
        {"question": text, "options": options, "correct": options[right]} for text, options, right in drawn
    ]
    questions = read_pack(json.dumps([*AWKWARD, *items]).encode()).questions
    assert len(questions) == len(AWKWARD) + len(items)
    again = read_pack(export_pack(Pack(questions=questions), format, language), language)
    assert (again.questions, again.notes) == (questions, [])


@pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
@pytest.mark.parametrize("language", ["en", "de", "es"])
def test_the_template_is_a_pack_with_each_kind_of_question(format, language):
    reading = read_pack(template(b"", language, format))
    assert ([each.kind for each in reading.questions], reading.notes) == (["choice", "typed", "number"], [])
