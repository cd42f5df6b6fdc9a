"""Writes a deck as a file that reads back to the same cards."""

import csv
import re
from io import BytesIO, StringIO
from typing import Literal

from buzzroom.engine.deck import Deck
from buzzroom.server.decks.formula_guard import guard

_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def export_deck(deck: Deck, format: Literal["csv", "xlsx", "json"]) -> bytes:
    match format:
        case "csv":
            return _csv(deck)
        case "xlsx":
            return _xlsx(deck)
        case "json":
            return deck.model_dump_json(indent=2).encode() + b"\n"


def _rows(deck: Deck) -> list[tuple[str, str]]:
    return [("type", "text"), *((kind.removesuffix("s"), text) for kind, texts in deck for text in texts)]


def _csv(deck: Deck) -> bytes:
    output = StringIO()
    csv.writer(output).writerows((kind, guard(text)) for kind, text in _rows(deck))
    # Without a byte-order mark, Excel assumes the local code page.
    return output.getvalue().encode("utf-8-sig")


def _xlsx(deck: Deck) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Deck"
    for number, (kind, text) in enumerate(_rows(deck), 1):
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
