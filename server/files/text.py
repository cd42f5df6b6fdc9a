"""Plain text, both as the rows of a CSV and as the lines of a list."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from io import StringIO

from buzzroom.server.files.formula_guard import unguard
from buzzroom.server.files.limits import MAX_COLUMNS, check_extent
from buzzroom.server.files.remarks import Remark, Unreadable, excerpt
from buzzroom.server.files.sheet import HEADER_SEARCH_ROWS, MOST_COLUMNS_READ, Row, Sheet

# A comma comes last, since it is also in sentences.
SEPARATORS = "\t;|,"
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_SEP_LINE = re.compile(r'\A\n*"?sep=([^\w\n" ])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"^\|[-:| ]+$", re.MULTILINE)
_LINE_OR_CELL = re.compile(r'[^\S\n]*+"((?:[^"]++|"")*+)"[^\S\n]*+(?:\n|\Z)|(.*)\n?')
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_START = re.compile(r' *"[^"]*" *[^"\s]')
_LONGEST_SAMPLE = 2000


def text_sheet(text: str, is_known: Callable[[str], object]) -> Sheet:
    check_extent(text.count("\n"), 0)
    if declared := _SEP_LINE.match(text):
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    table = _MARKDOWN_RULE.sub("", text)
    separator = declared[1] if declared else _sniff(table, is_known)
    lines = list(_lines(text, is_known))
    if not separator:
        rows = [Row.of(number, [line]) for number, line in lines if line.strip()]
    else:
        check_extent(0, table.count(separator))
        rows = [row for row in _rows(table, separator) if row.cells]
    placed = [(Remark("line", number=number), line) for number, line in lines]
    return Sheet(rows, partial(Remark, "row" if separator else "line"), lines=placed, separator=separator)


def _sniff(text: str, is_known: Callable[[str], object]) -> str:
    """The sniffer needs lines that are alike, so its sample is those with the most known words: a header."""
    top = "\n".join(text.split("\n", 10 * HEADER_SEARCH_ROWS)[: 10 * HEADER_SEARCH_ROWS])
    # What is in quotation marks may hold line breaks and any separator.
    plain = _QUOTED.sub(lambda cell: " ".join(_SEPARATOR.sub(" ", cell[0][1:-1]).split()), top)
    lines = [line[:_LONGEST_SAMPLE] for line in plain.split("\n") if _SEPARATOR.search(line)]
    known = [
        sum(bool(is_known(cell)) for cell in _SEPARATOR.split(line, MOST_COLUMNS_READ))
        for line in lines[:HEADER_SEARCH_ROWS]
    ]
    sample = [line for line, count in zip(lines, known, strict=False) if count == max(known)]
    # Under no header, the first line may be a title.
    sample = sample[1:] if len(sample) > 2 and not max(known) else sample
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff(re.sub("['\"]", "", "\n".join(sample)), SEPARATORS).delimiter
    except csv.Error:
        return ""


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Numbered as a spreadsheet would."""
    lines = StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for number in range(1, len(lines) + 1):
        start = reader.line_num
        try:
            cells = next(reader, [])
        except csv.Error:
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                opened = excerpt(lines[start].rpartition('"')[2])
                raise Unreadable("open_quote", Remark("row", number=number), text=opened) from None
            # A cell such as `"Boo" said the goose` is as it was typed. Spaces after a quoted one are not.
            is_typed = any(_QUOTED_START.match(cell) for cell in lines[start].split(separator))
            lenient = csv.reader([lines[start]], delimiter=separator, skipinitialspace=True)
            cells = lines[start].split(separator) if is_typed else next(lenient)
        if len(cells) > MAX_COLUMNS:
            raise Unreadable("many_columns", Remark("row", number=number))
        yield Row.of(number, [*map(unguard, cells)])


def _lines(text: str, is_known: Callable[[str], object]) -> Iterator[tuple[int, str]]:
    """A one-column CSV has no separator to give it away. Quotation marks that it would not need are text."""
    number, quotes_all = 1, False
    for match in _LINE_OR_CELL.finditer(text):
        quoted, line = match[1] or "", match[0].strip()
        quotes_all |= bool(quoted and is_known(quoted))
        if match[1] is not None and (quotes_all or re.search(r'[,;"\n]', quoted)):
            line = quoted.replace('""', '"')
        yield number, unguard(line)
        number += 1 + quoted.count("\n")
