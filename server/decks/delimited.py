"""Splits CSV and TSV text into rows.

The csv module either rejects a pasted cell such as `"Boo" said the goose` or drops its quotes, and in its
lenient mode lets one unclosed quote swallow the rows below. This splitter does neither.
"""

import re
from collections.abc import Iterator

from buzzroom.server.decks.collector import excerpt
from buzzroom.server.decks.formula_guard import unguard
from buzzroom.server.decks.layout import Row
from buzzroom.server.decks.limits import MAX_COLUMNS, check_extent
from buzzroom.server.decks.reading import Remark, Unreadable


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty, numbered as a spreadsheet would."""
    check_extent(text.count("\n"), text.count(separator))
    ends = re.escape(separator) + r"\n"
    field = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+|([^{ends}]*+))([{ends}]|\Z)')
    number = 1
    cells: list[str] = []
    for match in field.finditer(text):
        quoted, bare, end = match.groups()
        # Spreadsheets copy a cell with a lone quote as it is, and with tabs between the cells.
        if bare and separator != "\t" and bare.lstrip().startswith('"') and bare.count('"') == 1:
            raise Unreadable("open_quote", Remark("row", number=number), text=excerpt(bare.lstrip()[1:]))
        cells.append(unguard(bare if quoted is None else quoted.replace('""', '"')))
        if len(cells) > MAX_COLUMNS:
            raise Unreadable("many_columns", Remark("row", number=number))
        if end != separator:
            row = Row.of(number, cells)
            if row.cells:
                yield row
            number, cells = number + 1, []
