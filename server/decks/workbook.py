"""Reads the cards from every visible sheet of an xlsx workbook."""

import re
import warnings
from contextlib import closing
from datetime import datetime, time
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple, cast

from openpyxl import load_workbook

from buzzroom.server.decks.archive import unpacked
from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.layout import Row, clear_layout, one_kind_layout
from buzzroom.server.decks.limits import MAX_SHEETS, check_extent
from buzzroom.server.decks.lists import read_list
from buzzroom.server.decks.reading import Remark, Unreadable
from buzzroom.server.decks.tables import read_table
from buzzroom.server.decks.vocabulary import kind_named

_FORMULA_TAG = re.compile(rb"<(?:\w{1,9}:)?f[ >]")
_AS_TYPED = ("General", "@")
_ESCAPED_CHARACTER = re.compile(r"_x([0-9A-Fa-f]{4})_")


class _Sheet(NamedTuple):
    title: str
    visible: bool
    rows: list[Row]


def read_workbook(data: bytes, cards: Collector) -> None:
    try:
        archive = unpacked(data)
        sheets = _load(archive, cards, formulas=False)
        if _FORMULA_TAG.search(archive):
            sheets = list(map(_fill_gaps, sheets, _load(archive, cards, formulas=True)))
    except Unreadable:
        raise
    except Exception as error:  # zipfile and openpyxl raise a dozen unrelated types on a damaged file
        raise Unreadable("damaged_workbook") from error
    for sheet in sheets:
        if sheet.rows:
            _read_sheet(sheet, cards)


def _read_sheet(sheet: _Sheet, cards: Collector) -> None:
    name, kind = excerpt(sheet.title), kind_named(sheet.title)
    at = partial(Remark, "sheet_row", sheet=name)
    lines = [(at(number=row.number), cell) for row in sheet.rows for cell in row.cells.values()]
    is_list = len(lines) == len(sheet.rows)
    if not sheet.visible:
        cards.note("hidden", Remark("sheet", sheet=name))
    elif not is_list and (layout := clear_layout(sheet.rows) or one_kind_layout(sheet.rows)):
        read_table(sheet.rows, layout, cards, at)
    elif is_list:
        read_list(lines, cards, kind)
    else:
        cards.note("no_header", Remark("sheet", sheet=name))


def _load(archive: bytes, cards: Collector, *, formulas: bool) -> list[_Sheet]:
    sheets = []
    rows_seen = cells_seen = 0
    with (
        warnings.catch_warnings(action="ignore"),  # openpyxl warns about styles and other things we never use
        closing(load_workbook(BytesIO(archive), read_only=True, data_only=not formulas)) as book,
    ):
        if len(book.worksheets) > MAX_SHEETS:
            raise Unreadable("large_workbook")
        for sheet in book.worksheets:
            rows = []
            # The declared size is often wrong, and trusting it would cut cards off or pad every row.
            cast(Any, sheet).reset_dimensions()
            for number, cells in enumerate(sheet.iter_rows(), 1):
                rows_seen += 1
                cells_seen += len(cells)
                check_extent(rows_seen, cells_seen)
                row = Row.of(number, ["" if cell.value is None else _text(cell.value) for cell in cells])
                for column, text in row.cells.items():
                    if cells[column].data_type in "nd" and cells[column].number_format not in _AS_TYPED:
                        cards.formatted.add(text)
                if row.cells:
                    rows.append(row)
            sheets.append(_Sheet(sheet.title, sheet.sheet_state == "visible", rows))
    return sheets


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
