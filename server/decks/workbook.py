"""Reads the cards from every visible sheet of an xlsx workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from io import BytesIO
from typing import Any, NamedTuple

from openpyxl import load_workbook

from buzzroom.server.decks.archive import unpacked
from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.layout import Row, clear_layout, one_kind_layout
from buzzroom.server.decks.limits import MAX_SHEETS, check_extent
from buzzroom.server.decks.lists import is_list_marker, read_list
from buzzroom.server.decks.reading import DeckError
from buzzroom.server.decks.tables import read_table
from buzzroom.server.decks.vocabulary import kind_named

_FORMULA_TAG = re.compile(rb"<(?:\w{1,9}:)?f[ >]")
_ESCAPED_CHARACTER = re.compile(r"_x([0-9A-Fa-f]{4})_")


class _Sheet(NamedTuple):
    title: str
    visible: bool
    rows: list[Row]


def read_workbook(data: bytes, cards: Collector) -> None:
    try:
        archive = unpacked(data)
        sheets = _load(archive, formulas=False)
        if _FORMULA_TAG.search(archive):
            sheets = list(map(_fill_gaps, sheets, _load(archive, formulas=True)))
    except DeckError:
        raise
    except Exception as error:  # zipfile and openpyxl raise a dozen unrelated types on a damaged file
        raise DeckError("The spreadsheet is damaged. Open it and save it again as xlsx or CSV.") from error
    for sheet in sheets:
        if sheet.rows:
            _read_sheet(sheet, cards)


def _read_sheet(sheet: _Sheet, cards: Collector) -> None:
    name = f"Sheet {excerpt(sheet.title)}"
    row_name = f"{name}, row"
    kind = kind_named(sheet.title)
    lines = [(row.number, cell) for row in sheet.rows for cell in row.cells.values()]
    one_column = len(lines) == len(sheet.rows)
    if not sheet.visible:
        cards.note(f"{name}: ignored, because it is hidden.")
    elif one_column and (kind or any(is_list_marker(line) for _, line in lines)):
        read_list(lines, cards, row_name, kind)
    elif layout := clear_layout(sheet.rows) or one_kind_layout(sheet.rows):
        read_table(sheet.rows, layout, cards, row_name)
    else:
        cards.note(f"{name}: ignored, because no header names a type of card.")


def _load(archive: bytes, *, formulas: bool) -> list[_Sheet]:
    sheets = []
    rows_seen = cells_seen = 0
    with (
        warnings.catch_warnings(action="ignore"),  # openpyxl warns about styles and other things we never use
        closing(load_workbook(BytesIO(archive), read_only=True, data_only=not formulas)) as book,
    ):
        if len(book.worksheets) > MAX_SHEETS:
            raise DeckError(f"The spreadsheet has more than {MAX_SHEETS} sheets. Keep just those with cards.")
        for sheet in book.worksheets:
            rows = []
            for number, values in enumerate(_values(sheet), 1):
                rows_seen += 1
                cells_seen += len(values)
                check_extent(rows_seen, cells_seen)
                row = Row.of(number, ["" if value is None else _text(value) for value in values])
                if row.cells:
                    rows.append(row)
            sheets.append(_Sheet(sheet.title, sheet.sheet_state == "visible", rows))
    return sheets


def _values(sheet: Any) -> Iterator[tuple[object, ...]]:
    # The declared size is often wrong, and trusting it would cut cards off or pad every row.
    sheet.reset_dimensions()
    yield from sheet.iter_rows(values_only=True)


def _text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPED_CHARACTER.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _fill_gaps(results: _Sheet, formulas: _Sheet) -> _Sheet:
    """A formula counts as its saved result. One that has none counts as its own text."""
    saved = {row.number: row.cells for row in results.rows}
    return results._replace(
        rows=[row._replace(cells=row.cells | saved.get(row.number, {})) for row in formulas.rows]
    )
