"""Decks as CSV, TSV, JSON and pasted text."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buzzroom.engine.deck import MAX_CARD_LENGTH, MAX_DECK_CARDS, Deck
from buzzroom.server.decks import MAX_DECK_BYTES, read_deck
from buzzroom.server.files.remarks import FileError, catalogue

DECK = Deck(challengers=("A big, red dog", "Ein Bär"), twists=("on stilts",), contests=("Best nap",))
CLEAN = 'type,text\nchallenger,"A big, red dog"\nchallenger,Ein Bär\ntwist,on stilts\ncontest,Best nap\n'
SPELLINGS = {
    "clean": CLEAN,
    "no header": CLEAN.removeprefix("type,text\n"),
    "title and empty rows": "Contests\n\n" + CLEAN.replace("\n", "\n,\n"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "sep line": "sep=;\r\nTWISTS;Challenger;contest\r\non stilts;A big, red dog;Best nap\r\n;Ein Bär\r\n",
    "german": "Herausforderer;Wendungen;Wettkämpfe\nA big, red dog;on stilts;Best nap\nEin Bär;;",
    "spanish": "Texto;Tipo\nA big, red dog;retador\nEin Bär;Retador\non stilts;giro\nBest nap;concurso",
    "copied cells": 'Challengers\tTwists\tContests\nA big, red dog\t"on\nstilts"\tBest nap\nEin Bär',
    "markdown": "|Challengers|Twists|Contests|\n|-|-|-|\n|A big, red dog|on stilts|Best nap|\n|Ein Bär|||",
    "headings": "Challengers:\n- A big, red dog\n• Ein Bär\n\n## Twists\n1. on stilts\nCONTESTS\nBest nap",
    "labels": "challenger: A big, red dog\nTwist: on stilts\n- contest:Best nap\nchallenger: Ein Bär",
    "code fence": f"```json\n{DECK.model_dump_json()}\n```\n",
    "colour codes": CLEAN.replace("on stilts", "\x1b[32mon stilts\x1b[0m"),
    "colour codes in json": DECK.model_dump_json().replace("on stilts", r"\u001b[1mon stilts\u001b[0m"),
    "stacked": 'Challengers,\n"A big, red dog",\nEin Bär,\n,\nTwists,\non stilts,\nContests,\nBest nap,',
    "all quoted": '"Challengers"\n"A big, red dog"\n"Ein Bär"\n"Twists"\n"on stilts"\n"Contests"\n"Best nap"',
    "json objects": json.dumps({kind: [{"text": text, "id": 1} for text in texts] for kind, texts in DECK}),
    "json": DECK.model_dump_json(),
    "json cards": json.dumps([{"Type": kind, "text": text} for kind, texts in DECK for text in texts]),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_every_spelling_gives_the_same_cards(spelling: str, encoding: str) -> None:
    assert read_deck(SPELLINGS[spelling].encode(encoding)).deck == DECK


@pytest.mark.parametrize(
    ("card", "encoding"),
    [
        ("Ein müder Bär mit großen Füßen", "cp1252"),
        ("Egy álmos tűzoltó a háztetőn", "cp1250"),
        ("„Schöne Grüße“ für 5 € aus der Bäckerei", "cp1252"),
        ("¿Qué soñó el pingüino del niño en la montaña?", "cp1252"),
        ("Grandma’s café", "cp1252"),
        ("mały słoń na wrotkach", "cp1250"),
        ("очень нервный осьминог катается на роликах по большому городу", "cp1251"),
    ],
)
def test_short_files_in_old_encodings_keep_their_letters_and_get_a_note(card: str, encoding: str) -> None:
    reading = read_deck(f"Typ;Text\r\nTwist;{card}\r\n".encode(encoding))
    assert reading.deck.twists == (card,)
    assert "encoding was guessed" in reading.notes[0]


def test_everything_left_out_has_a_note() -> None:
    reading = read_deck(b"My deck\ntype,text,author\ntwist,wet,Al\ntwist,WET\ncontest,\ntype,text,author\n")
    assert reading.deck == Deck(twists=("wet",))
    assert reading.notes == [
        'Row 1: skipped "My deck", which is above the header.',
        'Row 4: skipped "WET", a duplicate (Row 3).',
        "Row 5: skipped a card with no text.",
        'Row 6: skipped "type, text, author", which looks like a header.',
        'Row 3: ignored column C ("author") from here down.',
    ]


def test_notes_past_fifty_are_counted() -> None:
    notes = read_deck(b"twist: wet\n" * 61).notes
    assert notes[50:] == ["... and 10 more."]


def test_a_pasted_cell_keeps_its_quotation_marks() -> None:
    assert read_deck(b'twist\t"Boo" said the goose').deck.twists == ('"Boo" said the goose',)


def test_a_single_column_needs_no_separator() -> None:
    assert read_deck(b'Twists\n"wet, cold"\nhot, dry').deck.twists == ("wet, cold", "hot, dry")


def test_a_line_break_in_a_single_columns_cell_does_not_split_the_card() -> None:
    reading = read_deck(b'Twists\r\n"on ""big""\r\nstilts"\r\n"Boo" said the goose\r\nwet\r\nwet')
    assert reading.deck.twists == ('on "big" stilts', '"Boo" said the goose', "wet")
    assert reading.notes == ['Line 6: skipped "wet", a duplicate (Line 5).']


def test_quotation_marks_that_no_table_would_need_are_part_of_the_card() -> None:
    assert read_deck(b'Contests\n"Duck!"\nBest nap').deck.contests == ('"Duck!"', "Best nap")


def test_a_number_is_cut_only_from_a_numbered_list() -> None:
    deck = read_deck(b"Twists\n1. wet\n2. dry\nContests\n5. Symphony\nBest nap").deck
    assert deck == Deck(twists=("wet", "dry"), contests=("5. Symphony", "Best nap"))


def test_a_long_card_costs_only_itself() -> None:
    reading = read_deck(b"twist,wet\ntwist," + b"la " * 80 + b"\ntwist,dry")
    assert reading.deck.twists == ("wet", "dry")
    assert "239 characters" in reading.notes[0]


def test_markup_stays_as_written_with_a_note() -> None:
    reading = read_deck(b"twist: salt &amp; pepper\ntwist: <b>bold</b>\ntwist: 1 < 2 & 3 > 2")
    assert reading.deck.twists[0] == "salt &amp; pepper"
    assert [note.split(" looks")[0] for note in reading.notes] == ['Line 1: "&amp;"', 'Line 2: "<b>"']


def test_a_spare_key_has_one_note_however_many_cards_have_it() -> None:
    cards = [{"type": "twist", "text": f"no. {number % 70}", "by": "Al"} for number in range(71)]
    duplicate, spare = read_deck(json.dumps(cards).encode()).notes
    assert '"by"' in spare
    assert "duplicate" in duplicate


@pytest.mark.parametrize("data", [b"Aunt Vi\nA big, red dog", b'["Aunt Vi", "A big, red dog"]'])
def test_a_bare_list_asks_for_its_kind(data: bytes) -> None:
    with pytest.raises(FileError) as refusal:
        read_deck(data)
    assert refusal.value.untyped == 2
    assert read_deck(data, "challengers").deck == Deck(challengers=("Aunt Vi", "A big, red dog"))


@pytest.mark.parametrize("language", ["de", "es"])
def test_every_note_and_refusal_is_in_each_language(language: str) -> None:
    english, other = catalogue("en"), catalogue(language)
    assert english.keys() == other.keys()
    for key, text in english.items():
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", other[key]))


def test_a_repeated_json_key_loses_no_cards() -> None:
    assert read_deck(b'{"twists": ["a"], "twists": ["b", 42]}').deck.twists == ("a", "b", "42")


def test_controls_and_lone_surrogates_never_reach_a_deck() -> None:
    reading = read_deck(rb'{"twists": ["a\ud800\u001b\u202eb\tc"], "\udc00": 1}')
    assert reading.deck.twists == ("ab c",)
    assert "control characters" in reading.model_dump_json()


def test_a_deck_at_the_limits_is_read() -> None:
    text = "".join(f"twist,{number:0{MAX_CARD_LENGTH}}\n" for number in range(MAX_DECK_CARDS))
    assert len(read_deck(text.encode()).deck.twists) == MAX_DECK_CARDS


REFUSALS = {
    "No cards": b"type,text\n",
    'Row 3: "twiddle" is not a type': b"type,text\ntwist,a\ntwiddle,b",
    'Row 2: "b" has no type': b"type,text\n,b",
    'Row 2: "cold" is beyond': b"type,text\ntwist,wet, cold",
    "Row 2: the quotation mark": b'type,text\ntwist,"wet\ntwist,dry',
    "No cards .* Line 1: .* 201 characters": b"twist: " + b"x" * 201,
    "characters are damaged": "twist: wet".encode("utf-16") + b"\x00\xd8",
    "Line 1: .* from character 1 on": b"/* ours */\n{\n twists: [\n  'wet',\n ],\n}",
    "Line 1: this is not valid JSON from character 13": b'{"twists": [',
    'No cards .* "twists"': b'{"twists": "a"}',
    "nested too deeply": b"[" * 100_000,
    "10,000 cards": b"".join(b"twist,%d\n" % number for number in range(MAX_DECK_CARDS + 1)),
    "larger than 2 MB": b"x" * (MAX_DECK_BYTES + 1),
    "100,000 rows": b"\n" * 200_000,
    "Line 1: this is not valid JSON": b'// ours\n{\n "twists": [\n  "wet"\n ]\n}',
    "which kind": b"wet\ndry",
    "Row 2: .* 16,384 columns": b"type,text\n" + b"a," * 20_000,
    "a PDF": b"%PDF-1.7",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(message: str) -> None:
    with pytest.raises(FileError, match=message):
        read_deck(REFUSALS[message])


PIECES = [b"twist", b"contests", b"type", b"text", b"sep=", b"PK\x03\x04", b"\xff\xfe"]
PIECES += [bytes([byte]) for byte in b',;\t|:"\n\r {}[]-']


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=30), st.sampled_from([b"", b"twist,"])
)
def test_any_bytes_give_clean_cards_or_a_refusal(pieces: list[bytes], start: bytes) -> None:
    try:
        reading = read_deck(start + b"".join(pieces))
    except FileError as error:
        assert str(error).encode()
    else:
        cards = [text for _, texts in reading.deck for text in texts]
        assert cards
        assert all(text and text == text.strip() and min(text) >= " " for text in cards)
