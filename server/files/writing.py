"""Rows as a file for a spreadsheet, in which every text stays text."""

import csv
import re
from collections.abc import Mapping, Sequence
from io import BytesIO, StringIO

from buzzroom.server.files.formula_guard import guard

Cell = str | float | None
Rows = Sequence[Sequence[Cell]]

_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_NARROWEST, _WIDEST = 10, 70


def csv_file(rows: Rows, language: str) -> bytes:
    output = StringIO()
    # Where the comma is the decimal mark, Excel splits at semicolons.
    writer = csv.writer(output, delimiter="," if language == "en" else ";")
    writer.writerows([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    # Without a byte-order mark, Excel assumes the local code page.
    return output.getvalue().encode("utf-8-sig")


def xlsx_file(sheets: Mapping[str, Rows], spare_rows: int = 0) -> bytes:
    """The first row of each sheet is its header. `spare_rows` more are formatted as text, for typing in."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate([*rows, *[[""] * len(rows[0])] * spare_rows], 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column)
                if isinstance(value, str):
                    cell.value = _LOOKS_ESCAPED.sub("_x005F_", _NOT_IN_XML.sub("", value)) or None
                    # The type keeps "=1+1" from being a formula now, and the format does so after an edit.
                    cell.data_type, cell.number_format = "s", "@"
                else:
                    cell.value = value
        for column, header in enumerate(sheet[1]):
            header.font = Font(bold=True)
            longest = max(len(str(row[column] or "")) for row in rows if column < len(row))
            sheet.column_dimensions[header.column_letter].width = min(max(longest + 2, _NARROWEST), _WIDEST)
        sheet.freeze_panes = "A2"
    output = BytesIO()
    book.save(output)
    return output.getvalue()
