"""Decks as CSV, TSV, JSON and pasted text."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buzzroom.engine.deck import MAX_CARD_LENGTH, MAX_DECK_CARDS, Deck
from buzzroom.server.decks import MAX_DECK_BYTES, DeckError, read_deck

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
        ("Bär", "cp1252"),
        ("Größe", "cp1252"),
        ("„Übel“ für 5 €", "cp1252"),
        ("¿Qué pingüino soñó?", "cp1252"),
        ("Grandma’s café", "cp1252"),
        ("Ein müder Bär", "mac_roman"),
        ("Ein müder Bär", "cp850"),
        ("mały słoń na wrotkach", "cp1250"),
        ("очень нервный осьминог катается на роликах по большому городу", "cp1251"),
    ],
)
def test_short_files_in_old_encodings_keep_their_letters(card: str, encoding: str) -> None:
    assert read_deck(f"Typ;Text\r\nTwist;{card}\r\n".encode(encoding)).deck.twists == (card,)


def test_everything_left_out_has_a_note() -> None:
    reading = read_deck(b"My deck\ntype,text,author\ntwist,wet,Al\ntwist,WET\ncontest,\ntype,text,author\n")
    assert reading.deck == Deck(twists=("wet",))
    assert reading.notes == [
        'Row 1: skipped "My deck", which is above the header.',
        'Row 4: skipped "WET", a duplicate of row 3.',
        "Row 5: skipped a contest with no text.",
        "Row 6: skipped a repeat of the header.",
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
    assert reading.notes == [
        "Line 2: read as one card up to line 3, where its quotation marks close.",
        'Line 6: skipped "wet", a duplicate of line 5.',
    ]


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
    "Line 1: .* 201 characters": b"twist: " + b"x" * 201,
    "Line 2: some characters are damaged": "twist: Bären mögen\n".encode() + b"twist: \xe4",
    "Line 1, column 13: this is not valid JSON": b'{"twists": [',
    'Item 1 of "twists"': b'{"twists": [["a"]]}',
    "must be a list": b'{"twists": "a"}',
    "nested too deeply": b"[" * 100_000,
    "10,000 cards": b"".join(b"twist,%d\n" % number for number in range(MAX_DECK_CARDS + 1)),
    "larger than 2 MB": b"x" * (MAX_DECK_BYTES + 1),
    "100,000 rows": b"\n" * 200_000,
    "Line 1, column 1: this is not valid JSON": b'// ours\n{\n "twists": [\n  "wet"\n ]\n}',
    'No cards .* Line 1: skipped "wet"': b"wet\ndry",
    "Row 2: .* 16,384 columns": b"type,text\n" + b"a," * 20_000,
    "a PDF": b"%PDF-1.7",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(message: str) -> None:
    with pytest.raises(DeckError, match=message):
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
    except DeckError as error:
        assert str(error).encode()
    else:
        cards = [text for _, texts in reading.deck for text in texts]
        assert cards
        assert all(text and text == text.strip() and min(text) >= " " for text in cards)
