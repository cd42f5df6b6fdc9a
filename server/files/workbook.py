"""The visible sheets of an xlsx, xls or ods workbook."""

import re
from functools import partial
from io import BytesIO
from itertools import product
from typing import Any

from buzzroom.server.files.archive import unpacked
from buzzroom.server.files.limits import MAX_SHEETS, check_extent
from buzzroom.server.files.looks import Look, looks_of
from buzzroom.server.files.remarks import Formatted, Notes, Remark, Unreadable, excerpt
from buzzroom.server.files.sheet import Number, Row, Sheet

_ESCAPED_HALF = re.compile(r"_x(D[89A-F][0-9A-F]{2})_", re.IGNORECASE)


def workbook_sheets(data: bytes, notes: Notes) -> list[Sheet]:
    try:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        is_zip = data.startswith(b"PK")
        data = unpacked(data) if is_zip else data
        looks = looks_of(data) if is_zip else {}
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        if len(book.sheet_names) > MAX_SHEETS:
            raise Unreadable("large_workbook")
        sheets = []
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheets.append(_sheet(book.get_sheet_by_name(about.name), looks.get(about.name), notes))
            else:
                notes.add("hidden", Remark("sheet", sheet=excerpt(about.name)))
    except Unreadable:
        raise
    except Exception as error:  # The libraries raise a dozen unrelated types on a damaged file.
        raise Unreadable("damaged_workbook") from error
    return [sheet for sheet in sheets if sheet.rows]


def _sheet(source: Any, look: Look | None, notes: Notes) -> Sheet:
    is_look_known = look is not None
    look, at = look or Look(set(), {}, {}), partial(Remark, "sheet_row", sheet=excerpt(source.name))
    height, width = (last + 1 for last in source.end or (0, 0))
    check_extent(height, height * width)
    values = source.to_python(skip_empty_area=False)
    cells = {(r, c): _text(v) for r, row in enumerate(values) for c, v in enumerate(row) if v != ""}
    cells |= look.texts
    for place, text in () if is_look_known else list(cells.items()):
        # It may well show as a percentage.
        if isinstance(text, Number) and text.startswith("0."):
            cells[place] = Formatted(text)
    # A merged cell, such as a round's name, belongs to every row that it spans.
    for (top, left), (bottom, _) in source.merged_cell_ranges or ():
        for place in product(range(top + 1, min(bottom + 1, height)), [left]):
            cells[place] = cells.get((top, left), "")
    for (number, column), error in look.errors.items():
        notes.add("error_cell", at(number=number + 1), text=excerpt(error))
        cells[number, column] = ""
    filled: dict[int, dict[int, str]] = {}
    for (number, column), text in sorted(cells.items()):
        if text.strip():
            filled.setdefault(number + 1, {})[column] = type(text)(text.strip())
    for number in sorted(look.hidden_rows & filled.keys()):
        notes.add("hidden", at(number=number))
        del filled[number]
    return Sheet([Row(number, row, width) for number, row in filled.items()], at, source.name)


def _text(value: object) -> str:
    if isinstance(value, str):
        # Some programs store an emoji as its two UTF-16 halves.
        halves = _ESCAPED_HALF.sub(lambda match: chr(int(match[1], 16)), value)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return Number(f"{value:.15g}")
    return Formatted(str(value).removesuffix(" 00:00:00"))
