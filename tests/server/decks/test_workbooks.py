"""Decks as xlsx workbooks."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from buzzroom.engine.deck import Deck
from buzzroom.server.decks import TEMPLATE, export_deck, read_deck
from buzzroom.server.files.remarks import FileError
from support.workbooks import saved, workbook


def with_sheet_edited(data: bytes, old: bytes, new: bytes) -> bytes:
    output = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(output, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, content.replace(old, new) if "worksheets/" in name else content)
    return output.getvalue()


def test_cards_are_found_on_any_sheet_and_the_others_are_noted() -> None:
    book = workbook(
        Intro=[["Have fun"]],
        Cards=[["Our deck"], [], [None, "Challengers", "Twists"], [None, 42, "wet"]],
        Contests=[["Best nap"]],
        Old=[["twist", "dry"]],
    )
    book["Old"].sheet_state = "hidden"
    reading = read_deck(saved(book))
    assert reading.deck == Deck(challengers=("42",), twists=("wet",), contests=("Best nap",))
    assert [note.split(":")[0] for note in reading.notes] == [
        'Sheet "Old"',
        'Sheet "Intro", row 1',
        'Sheet "Cards", row 1',
    ]


def test_a_sheet_named_after_a_kind_loses_its_header_and_keeps_its_cards_whole() -> None:
    book = workbook(Challengers=[["Name"], ["3. Advent elf"], ["A yak"]], Contests=[["Frage"], ["Best nap"]])
    assert read_deck(saved(book)).deck == Deck(challengers=("3. Advent elf", "A yak"), contests=("Best nap",))


def test_a_number_that_the_sheet_shows_differently_has_a_note() -> None:
    book = workbook(Cards=[["twist", 0.5], ["twist", 2500], ["twist", 7]])
    book["Cards"]["B1"].number_format, book["Cards"]["B2"].number_format = "0%", "#,##0 €"
    assert read_deck(saved(book)).deck.twists == ("50%", "2500", "7")
    assert [note.split(", but")[0] for note in read_deck(saved(book)).notes] == [
        'Sheet "Cards", row 2: read as "2500"',
    ]


def test_a_formula_with_no_saved_result_counts_as_its_text() -> None:
    assert read_deck(saved(workbook(Cards=[["twist", "=1+1"]]))).deck.twists == ("=1+1",)


def test_a_wrong_declared_size_loses_no_cards() -> None:
    data = with_sheet_edited(export_deck(TEMPLATE, "xlsx"), b'ref="A1:B9"', b'ref="A1:A1"')
    assert read_deck(data).deck == TEMPLATE


@pytest.mark.parametrize(
    ("filler", "times", "message"),
    [(b" ", 30_000_000, "20 MB unpacked"), (b"<row/>", 700_000, "far more cells"), (b"<", 1, "damaged")],
)
def test_an_inflating_or_broken_sheet_is_refused(filler: bytes, times: int, message: str) -> None:
    data = with_sheet_edited(export_deck(TEMPLATE, "xlsx"), b"<sheetData>", b"<sheetData>" + filler * times)
    with pytest.raises(FileError, match=message):
        read_deck(data)


@pytest.mark.parametrize("cells", [["A1048576"], [f"XFD{row}" for row in range(1, 200)]])
def test_a_huge_sparse_sheet_is_refused(cells: list[str]) -> None:
    book = Workbook()
    for cell in cells:
        book.worksheets[0][cell] = "x"
    with pytest.raises(FileError, match="spans more than"):
        read_deck(saved(book))


def test_another_kind_of_zip_is_refused() -> None:
    output = BytesIO()
    with ZipFile(output, "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(FileError, match="not an xlsx"):
        read_deck(output.getvalue())
