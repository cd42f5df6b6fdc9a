"""Decks that are easy to misread. Each is read rightly, or the host is asked."""

import json

import pytest

from buzzroom.engine import Deck
from buzzroom.server.decks import builtin_deck, export_deck, read_deck
from buzzroom.server.files.remarks import FileError
from support.workbooks import edited, ods, saved, workbook

ENGLISH = [card for card in builtin_deck().challengers if card.isascii() and "," not in card][:80]
YAK = Deck(challengers=("A nervous yak", "A tired owl"))
MAIN = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def asked(data, **options):
    with pytest.raises(FileError, match="not clear what the columns hold") as refusal:
        read_deck(data, **options)
    return refusal.value.tables


@pytest.mark.parametrize(
    "cards", [["A café", "A très chic owl", "A cat who’s late", *ENGLISH], ["Un niño", "Un niño sabio"]]
)
def test_a_windows_csv_with_few_accents_keeps_them(cards):
    text = "type,text\r\n" + "".join(f"challenger,{card}\r\n" for card in cards)
    assert read_deck(text.encode("cp1252")).deck.challengers == tuple(cards)


@pytest.mark.parametrize("encoding", ["mac_roman", "cp850"])
def test_the_host_can_name_an_encoding_that_is_not_guessed(encoding):
    data = "Typ;Text\r\nTwist;Ein müder Bär\r\n".encode(encoding)
    assert read_deck(data).encoding
    reading = read_deck(data, encoding=encoding)
    assert (reading.deck.twists, reading.notes) == (("Ein müder Bär",), [])


@pytest.mark.parametrize(
    "text",
    [
        "Name,Type,Idea\nAnn,Challenger,A nervous yak\nBob,Challenger,A tired owl",
        "Card #,Type,Wording\n1,Challenger,A nervous yak\n2,Challenger,A tired owl",
        "Card #,Type,What it says\n1,Challenger,A nervous yak\n2,Challenger,A tired owl",
        "Ann,Challenger,A nervous yak\nBob,Challenger,A tired owl",
    ],
)
def test_the_cards_are_the_wordy_column_and_not_names_or_numbers(text):
    assert read_deck(text.encode()).deck == YAK


def test_when_a_header_and_the_cells_disagree_the_host_picks_the_column():
    data = b"Name,Type,Suggestion\nAnn,Challenger,A nervous yak\nBob,Challenger,A tired owl"
    (table,) = asked(data)
    assert (table.columns, table.rows[1]) == (["A", "B", "C"], ["Ann", "Challenger", "A nervous yak"])
    assert read_deck(data, columns={"B": "type", "c": "text"}).deck == YAK


def test_a_column_of_authors_is_no_part_of_the_cards():
    rows = [["Name", "Suggested by"], ["A nervous yak", "Ann"], ["A tired owl", "Bob"]]
    assert read_deck("\n".join(map(",".join, rows)).encode(), "challengers").deck == YAK
    assert read_deck(saved(workbook(Challengers=rows))).deck == YAK


def test_a_column_of_numbers_under_no_header_is_left_out_with_a_note():
    reading = read_deck(b'Best excuse for being late;1\n"Best ""sorry""; ever";2\nBest nap;3', "contests")
    assert reading.deck.contests == ("Best excuse for being late", 'Best "sorry"; ever', "Best nap")
    assert "ignored column B" in reading.notes[0]


def test_three_pasted_columns_are_each_asked_for_their_kind():
    data = b"A yak\ton ice\tBest nap\nAn owl\tin a hat\tBest song"
    assert asked(data, kind="twists")[0].columns == ["A", "B", "C"]
    deck = read_deck(data, columns={"A": "challengers", "B": "twists", "C": "contests"}).deck
    assert deck == Deck(
        challengers=("A yak", "An owl"), twists=("on ice", "in a hat"), contests=("Best nap", "Best song")
    )


@pytest.mark.parametrize(
    ("text", "deck"),
    [
        (
            "Challengers:\nAl\nBo\nTwists: on ice\nwet\ndry",
            Deck(challengers=("Al", "Bo"), twists=("on ice", "wet", "dry")),
        ),
        ("Challengers:\nAl\ntwist: on ice\nBo", Deck(challengers=("Al", "Bo"), twists=("on ice",))),
        ("Contests:\nLimbo\nTwist\nTango", Deck(contests=("Limbo", "Twist", "Tango"))),
        ("Contests:\nLimbo\nOur twists:\nwet", Deck(contests=("Limbo",), twists=("wet",))),
        ("Contest\nLimbo\nTwist\nwet", Deck(contests=("Limbo",), twists=("wet",))),
        ("Contests,Twists\nLimbo,wet\nTwist,dry", Deck(contests=("Limbo", "Twist"), twists=("wet", "dry"))),
    ],
)
def test_a_heading_is_told_from_a_card(text, deck):
    assert read_deck(text.encode()).deck == deck


def test_json_lists_of_other_names_are_each_asked_for_their_kind():
    data = json.dumps({"blackCards": [{"text": "Best nap", "pick": 1}], "whiteCards": ["A yak"]}).encode()
    assert [table.columns for table in asked(data)] == [["blackCards!A", "blackCards!B"], ["whiteCards!A"]]
    deck = read_deck(data, columns={"blackCards!A": "contests", "whiteCards": "challengers"}).deck
    assert deck == Deck(challengers=("A yak",), contests=("Best nap",))


def test_hidden_rows_and_errors_are_skipped_with_a_note_and_a_merged_type_is_read():
    book = workbook(
        Cards=[["Type", "Text"], ["twist", "wet"], [None, "secret"], [None, "#N/A"], [None, "dry"]]
    )
    book["Cards"].merge_cells("A2:A5")
    book["Cards"].row_dimensions[3].hidden = True
    reading = read_deck(saved(book))
    assert reading.deck == Deck(twists=("wet", "dry"))
    assert 'row 4: skipped a cell that shows the error "#N/A"' in reading.notes[0]
    assert "row 3: ignored, because it is hidden" in reading.notes[1]


def test_an_ods_workbook_is_read_without_its_hidden_rows():
    reading = read_deck(ods([["Type", "Text"], ["twist", "secret"], ["twist", "<wet>"]], hidden=[2]))
    assert (reading.deck.twists, "hidden" in reading.notes[0]) == (("<wet>",), True)


def test_a_strict_workbook_and_an_emoji_in_halves_are_read():
    data = edited(saved(workbook(Cards=[["twist", "with PIZZA"]])), b"PIZZA", b"_xD83C__xDF55_")
    assert read_deck(data).deck.twists == ("with 🍕",)
    strict = edited(data, MAIN, b"http://purl.oclc.org/ooxml/spreadsheetml/main")
    assert read_deck(strict).deck.twists == ("with 🍕",)


@pytest.mark.parametrize(
    ("language", "line"), [("en", b"twist,wet"), ("de", b"Wendung;wet"), ("es", b"giro;wet")]
)
def test_a_csv_has_the_separator_that_its_languages_excel_expects(language, line):
    assert line in export_deck(Deck(twists=("wet",)), "csv", language)
