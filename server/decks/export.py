"""Writes a deck as a file that reads back to the same cards."""

import csv
import re
from io import BytesIO, StringIO
from typing import Literal

from buzzroom.engine.deck import Deck
from buzzroom.server.decks.formula_guard import guard
from buzzroom.server.decks.reading import catalogue

_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def export_deck(deck: Deck, format: Literal["csv", "xlsx", "json"], language: str = "en") -> bytes:
    match format:
        case "csv":
            return _csv(_rows(deck, language))
        case "xlsx":
            return _xlsx(_rows(deck, language))
        case "json":
            return deck.model_dump_json(indent=2).encode() + b"\n"


def _rows(deck: Deck, language: str) -> list[tuple[str, str]]:
    label = catalogue(language)
    return [(label["type"], label["text"]), *((label[kind], text) for kind, texts in deck for text in texts)]


def _csv(rows: list[tuple[str, str]]) -> bytes:
    output = StringIO()
    csv.writer(output).writerows((kind, guard(text)) for kind, text in rows)
    # Without a byte-order mark, Excel assumes the local code page.
    return output.getvalue().encode("utf-8-sig")


def _xlsx(rows: list[tuple[str, str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Deck"
    for number, (kind, text) in enumerate(rows, 1):
        sheet.cell(number, 1, kind)
        cell = sheet.cell(number, 2, _LOOKS_ESCAPED.sub("_x005F_", text))
        # The type keeps "=1+1" from being a formula now, and the format keeps it so after an edit.
        cell.data_type = "s"
        cell.number_format = "@"
    for header in sheet[1]:
        header.font = Font(bold=True)
    sheet.column_dimensions["A"].width = 14
    sheet.column_dimensions["B"].width = 70
    sheet.freeze_panes = "A2"
    output = BytesIO()
    book.save(output)
    return output.getvalue()
