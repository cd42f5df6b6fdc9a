"""Reads text that is not JSON: decides whether it is a table, with which separator, or a list."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.delimited import split_rows
from buzzroom.server.decks.formula_guard import unguard
from buzzroom.server.decks.layout import HEADER_SEARCH_ROWS, Layout, Row, clear_layout, one_kind_layout
from buzzroom.server.decks.limits import check_extent
from buzzroom.server.decks.lists import is_list_marker, read_list
from buzzroom.server.decks.reading import Remark, Unreadable
from buzzroom.server.decks.tables import read_table

_SEPARATORS = "\t;,|"
_SEP_LINE = re.compile(r'\A\n*"?sep=([^\w\n" ])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"^\|[-:| ]+$", re.MULTILINE)
_LINE_OR_CELL = re.compile(r'[^\S\n]*+"((?:[^"]++|"")*+)"[^\S\n]*+(?:\n|\Z)|(.*)\n?')


def read_plain_text(text: str, cards: Collector) -> None:
    check_extent(text.count("\n"), 0)
    separators = _SEPARATORS
    if declared := _SEP_LINE.match(text):
        separators, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    tops = {separator: _top_rows(text, separator) for separator in separators}
    tables = [(separator, layout) for separator, top in tops.items() if (layout := clear_layout(top))]
    if not tables and not any(map(is_list_marker, text.split("\n"))):
        tables = [(separator, layout) for separator, top in tops.items() if (layout := one_kind_layout(top))]
    if tables:
        # The highest header wins: further down, a card may look like one under another separator.
        separator, layout = min(tables, key=lambda table: table[1].header.number if table[1].header else 0)
        _read_delimited(text, separator, layout, cards)
    else:
        read_list(_lines(text, cards), cards)


def _top_rows(text: str, separator: str) -> list[Row]:
    rows: list[Row] = []
    if separator in text:
        check_extent(0, text.count(separator))
        # A broken quote may only mean the wrong separator. With the right one, the full reading reports it.
        with suppress(Unreadable):
            for row in islice(split_rows(text, separator), HEADER_SEARCH_ROWS):
                rows.append(row)
    return rows


def _read_delimited(text: str, separator: str, layout: Layout, cards: Collector) -> None:
    if separator == "|":
        text = _MARKDOWN_RULE.sub("", text)
    rows = list(split_rows(text, separator))
    if separator != "\t":
        _refuse_split_cards(rows, separator, layout)
    read_table(rows, layout, cards, partial(Remark, "row"))


def _refuse_split_cards(rows: list[Row], separator: str, layout: Layout) -> None:
    """A row wider than the table is probably a card cut in two by a separator of its own."""
    if layout.header:
        start, width = layout.header.number, layout.header.width
    else:
        start, width = 0, min((row.width for row in rows if row.width > 1), default=0)
    for row in rows:
        last = max(row.cells)
        if row.number > start and last >= width:
            place, text = Remark("row", number=row.number), excerpt(row.cells[last])
            raise Unreadable("split_card", place, text=text, separator=separator)


def _lines(text: str, cards: Collector) -> Iterator[tuple[Remark, str]]:
    """A one-column CSV has no separator to give it away. Quotation marks that it would not need are text."""
    number, quotes_all = 1, False
    for match in _LINE_OR_CELL.finditer(text):
        place, quoted, line = Remark("line", number=number), match[1] or "", match[0].strip()
        quotes_all |= is_list_marker(quoted)
        if match[1] is not None and (quotes_all or re.search(r'[,;"\n]', quoted)):
            line = quoted.replace('""', '"')
            if "\n" in quoted or not quotes_all:
                cards.note("unquoted", place, text=excerpt(line))
        yield place, unguard(line)
        number += 1 + quoted.count("\n")
