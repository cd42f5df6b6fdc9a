"""How a workbook looks, where that differs from its values: hidden rows, errors, formulas and formats."""

import re
import warnings
from io import BytesIO
from itertools import product
from typing import Any, NamedTuple
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring
from openpyxl import load_workbook

from buzzroom.server.files.limits import check_extent
from buzzroom.server.files.remarks import Formatted

_FORMULA_TAG = re.compile(rb"<(?:\w{1,9}:)?f[ >]")
_STRICT = b"http://purl.oclc.org/ooxml/"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_LINE = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Look(NamedTuple):
    hidden_rows: set[int]
    """From 1."""
    texts: dict[tuple[int, int], str]
    """What a cell shows in place of its value, by its row and column from 0."""
    errors: dict[tuple[int, int], str]


def looks_of(archive: bytes) -> dict[str, Look]:
    """By each sheet's name. The archive must be uncompressed."""
    with ZipFile(BytesIO(archive)) as parts:
        if "content.xml" in parts.namelist():
            tables = fromstring(parts.read("content.xml")).iter(f"{_TABLE}table")
            return {table.get(f"{_TABLE}name", ""): _look_of_ods(table) for table in tables}
        if "xl/workbook.xml" not in parts.namelist() or _STRICT in parts.read("xl/workbook.xml"):
            return {}
    # openpyxl warns about styles and other things that we never use.
    with warnings.catch_warnings(action="ignore"):
        results = load_workbook(BytesIO(archive), data_only=True)
        formulas = load_workbook(BytesIO(archive)) if _FORMULA_TAG.search(archive) else results
    return {sheet.title: _look(sheet, formulas[sheet.title]) for sheet in results.worksheets}


def _look(sheet: Any, formulas: Any) -> Look:
    look = Look({number for number, row in sheet.row_dimensions.items() if row.hidden}, {}, {})
    # Walking by rows would make every empty cell between the filled ones.
    for (row, column), cell in sheet._cells.items():
        place, format = (row - 1, column - 1), cell.number_format
        if cell.value is not None:
            check_extent(row, row * column)
        if cell.data_type == "e":
            look.errors[place] = str(cell.value)
        elif cell.data_type != "n":
            continue
        elif cell.value is None:
            if isinstance(formula := formulas.cell(row, column).value, str):
                look.texts[place] = formula
        elif format.endswith("%"):
            look.texts[place] = f"{cell.value * 100:.12g}%"
        elif set(format) == {"0"} and isinstance(cell.value, int):
            look.texts[place] = str(cell.value).zfill(len(format))
        elif format not in ("General", "@"):
            look.texts[place] = Formatted(f"{cell.value:.15g}")
    return look


def _look_of_ods(table: Any) -> Look:
    """Its cells hold their text as it shows."""
    look, number = Look(set(), {}, {}), 0
    for row in table.iter(f"{_TABLE}table-row"):
        rows, column = range(number, number := number + int(row.get(f"{_TABLE}number-rows-repeated", 1))), 0
        for cell in row:
            columns = range(column, column := column + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
            if not (shown := "".join(text for line in cell.findall(_LINE) for text in line.itertext())):
                continue
            check_extent(number, number * column)
            if row.get(f"{_TABLE}visibility") in ("collapse", "filter"):
                look.hidden_rows.update(each + 1 for each in rows)
            elif cell.get(f"{_OFFICE}value-type") != "string" and not re.fullmatch(
                r"-?(0|[1-9]\d*)([.,]\d+)?", shown
            ):
                look.texts.update(dict.fromkeys(product(rows, columns), shown))
    return look
