"""What is easy to misread in a pack, and what is refused."""

import datetime
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buzzroom.server.files.remarks import FileError
from buzzroom.server.packs.reading import read_pack
from support.workbooks import edited, ods, saved, workbook

OPTIONS = "Question,Option 1,Option 2,Option 3,Correct"


def read(text, **options):
    return read_pack(text.encode(), **options)


def answers(reading):
    return [each.answers for each in reading.questions]


@pytest.mark.parametrize(
    ("telling", "right", "how"),
    [("Cat?,a dog,a cat,a hen,2", "1", "place"), ("Cat?,a dog,a cat,a hen,a cat", "2", "text")],
)
def test_the_other_rows_say_whether_2_is_a_place_or_a_text(telling, right, how):
    reading = read(f"{OPTIONS}\nSum?,2,1,3,2\n{telling}")
    assert answers(reading) == [(right,), ("a cat",)]
    assert reading.notes[0].startswith(f'Row 2: "2" is ambiguous, and was taken as an option\'s {how}')


def test_with_nothing_to_go_by_an_ambiguous_row_is_named_and_left_out():
    reading = read(f"{OPTIONS}\nSum?,2,1,3,2\nSame?,1,2,3,2")
    assert answers(reading) == [("2",)]
    assert reading.notes[0].startswith('Row 2: skipped "Sum?", because "2" is ambiguous')


def test_a_quiz_sites_template_counts_places():
    assert answers(read("Question,Answer 1,Answer 2,Time limit (sec),Correct answer(s)\nSum?,2,1,20,2")) == [
        ("1",)
    ]


def test_what_a_spreadsheet_made_of_a_list_or_a_fraction_is_undone_or_noted():
    rows = [
        OPTIONS.split(","),
        ["Odd?", "one", "two", "three", 1.3],
        ["Ends?", "x", "y", "z", datetime.date(2026, 1, 3)],
    ]
    reading = read_pack(
        saved(workbook(Quiz=rows, More=[["Question", "Answer"], ["0.75?", datetime.date(2026, 3, 4)]]))
    )
    assert answers(reading) == [("one", "three"), ("2026-03-04",)]
    assert [
        'row 3: skipped "Ends?"' in reading.notes[0],
        "number or date differently" in reading.notes[1],
    ] == [True, True]


def test_an_ods_number_is_read_as_it_shows():
    sheet = ods([["Question", "Answer"], ["Half?", "50%"], ["Name the capital of France", ""]])
    as_number = b'"percentage" office:value="0.5"><text:p>50%'
    reading = read_pack(edited(sheet, b'"string"><text:p>50%', as_number))
    assert (answers(reading), "has no answer" in reading.notes[0]) == ([("50%",)], True)


def test_zero_a_code_a_year_and_true_are_answers():
    rows = [
        ["Question", "Answer"],
        ["Nil?", 0],
        ["Bond?", "007"],
        ["Hastings?", 1066],
        ["Is it?", True],
        ["Pi?", 3.142],
    ]
    reading = read_pack(saved(workbook(Quiz=rows)), "de")
    assert [(each.kind, *each.answers, each.number) for each in reading.questions] == [
        ("number", "0", 0),
        ("typed", "007", None),
        ("number", "1066", 1066),
        ("typed", "TRUE", None),
        ("number", "3.142", 3.142),
    ]
    assert reading.notes == []


@pytest.mark.parametrize(("language", "number"), [("en", 1), ("de", 1000)])
def test_a_number_with_two_readings_is_read_as_its_host_would_and_noted(language, number):
    reading = read("Question;Answer\nMetres?;1.000", language=language)
    assert (reading.questions[0].number, '2: "1.000"' in reading.notes[0]) == (number, True)


@pytest.mark.parametrize("cell", ["", "4", "a fish", "0"])
def test_a_row_with_no_right_option_is_skipped_with_a_note(cell):
    reading = read(f"{OPTIONS}\nCat?,a dog,a cat,a hen,{cell}\nDog?,a dog,a cat,a hen,1")
    assert (answers(reading), reading.notes[0][:22]) == ([("a dog",)], 'Row 2: skipped "Cat?",')


@pytest.mark.parametrize(
    ("header", "row"),
    [("Question,Answer,Wrong 1,Wrong 2", "{}?,red,green,blue"), (OPTIONS, "{}?,red,green,blue,1")],
)
def test_a_right_answer_that_is_always_first_is_mixed_in(header, row):
    questions = read("\n".join([header, *map(row.format, range(30))])).questions
    assert {each.options.index("red") for each in questions} == {0, 1, 2}


@pytest.mark.parametrize(
    "closing", ["All of the above", "None of these", "Alle oben genannten", "Todas las anteriores"]
)
def test_all_of_the_above_stays_last(closing):
    rows = [f"{n}?,{closing},red,green" if n % 2 else f"{n}?,red,{closing},green" for n in range(12)]
    assert {
        each.options[-1] for each in read("\n".join(["Question,Answer,Wrong,Wrong", *rows])).questions
    } == {closing}


def test_options_that_name_other_options_and_options_in_an_authors_order_are_not_mixed():
    kept = read("\n".join([OPTIONS, *(f"{n}?,red,green,Both A and B,1" for n in range(9))])).questions
    assert {each.options for each in kept} == {("red", "green", "Both A and B")}
    chosen = read("\n".join([OPTIONS, *(f"{n}?,red,green,blue,{n % 3 + 1}" for n in range(9))])).questions
    assert {each.options for each in chosen} == {("red", "green", "blue")}


def test_rounds_come_from_a_column_a_heading_or_a_sheet_and_carry_on():
    column = read("Round,Question,Answer\nArt,A?,a\n,B?,b\nPop,C?,c")
    headings = read("Question,Answer\nArt,\nA?,a\nB?,b\nPop,\nC?,c")
    notes = read("# Art\nQ: A?\nA: a\nQ: B?\nA: b\n\nPop:\nQ: C?\nA: c")
    sheets = read_pack(
        saved(workbook(Art=[["A?", "a"], ["B?", "b"]], Pop=[["C?", "c"]], Help=[["Have fun"]]))
    )
    for reading in (column, headings, notes, sheets):
        assert [each.round for each in reading.questions] == ["Art", "Art", "Pop"]


def test_every_part_of_a_question_is_read_and_a_bad_amount_is_noted():
    header = "Question,Answer,Points,Time,Explanation,Notes,Image Link"
    reading = read(f"{header}\nA?,a | b,2,30 s,Why,Psst,https://example.org/a.png\nB?,b,lots,,,,b.png")
    first, second = reading.questions
    assert (first.answers, first.points, first.seconds, first.explanation, first.notes) == (
        ("a", "b"),
        2,
        30,
        "Why",
        "Psst",
    )
    assert (first.picture, second.points) == ("", None)
    assert [
        word in note
        for word, note in zip(("fetches nothing", '"lots"', "did not come"), reading.notes, strict=True)
    ] == [True] * 3


def test_columns_that_are_not_certain_are_asked_for():
    text = "Art\tWho painted it?\tMonet\t2\nPop\tWho sang it?\tABBA\t1"
    with pytest.raises(FileError, match="not clear what the columns hold") as refusal:
        read(text)
    assert refusal.value.tables[0].rows[0] == ["Art", "Who painted it?", "Monet", "2"]
    first, _ = read(text, columns={"A": "round", "B": "question", "C": "answer", "D": "points"}).questions
    assert (first.round, first.text, first.answers, first.points) == ("Art", "Who painted it?", ("Monet",), 2)


def test_json_that_counts_from_zero_is_seen_to():
    items = [{"question": f"{n}?", "answers": ["red", "green"], "correct": n} for n in (0, 1)]
    assert answers(read(json.dumps(items))) == [("red",), ("green",)]


REFUSALS = {
    "GIFT .* Aiken": "// Ours\n::Sky::The sky is {~green =blue ~red}.\n\nTwo and two, please? {#4}",
    "GIFT": "Pick one{\n~wrong\n=right\n}",
    "No questions .* no answer": "Question,Answer\nWhy?,",
    "No questions": "",
    "10,000 questions": "q,a\n" + "".join(f"{n}?,a\n" for n in range(10_001)),
    "larger than 10 MB": "x" * (10 * 2**20 + 1),
    'Row 2: "blue" is beyond': "Question,Answer\nFlag?,red, blue",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(message):
    with pytest.raises(FileError, match=message):
        read(REFUSALS[message])


PIECES = [
    b"Question",
    b"Answer",
    b"Option 1",
    b"Wrong",
    b"Type",
    b"number",
    b"Q:",
    b"A:",
    b"A) ",
    b"1",
    b"?",
    b"PK\x03\x04",
]
PIECES += [bytes([byte]) for byte in b',;\t|"\n {}[]']


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=30), st.sampled_from([b"", b"q,a\n"])
)
def test_any_bytes_give_playable_questions_or_a_refusal(pieces, start):
    try:
        questions = read_pack(start + b"".join(pieces)).questions
    except FileError as error:
        assert str(error).encode()
    else:
        assert all(
            each.text and each.answers and set(each.answers) <= set(each.options or each.answers)
            for each in questions
        )
