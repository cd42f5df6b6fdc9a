"""JSON as sheets: each list is one, each of its items is a row, and the items' keys are the header."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from buzzroom.server.files.limits import MAX_SHEETS, check_extent
from buzzroom.server.files.remarks import Notes, Remark, Unreadable, excerpt
from buzzroom.server.files.sheet import Number, Row, Sheet

# JSON below a comment, or with bare keys, is broken JSON. Read as a list, its brackets would become texts.
_JSON = re.compile(
    r"""\A\s*+(?:\{|\[\s*+[\[\]{"])|^[ \t]*+[\[{] *+$|^[ \t{]*+["']?\w++["']? *+: *+\[ *+(?:["'{\]]|$)""",
    re.MULTILINE,
)


def looks_like_json(text: str) -> bool:
    return bool(_JSON.search(text))


def json_sheets(text: str, notes: Notes) -> list[Sheet]:
    try:
        # An object is a tuple of members, since a dict would lose a repeated key.
        document = json.loads(
            text, object_pairs_hook=tuple, parse_int=Number, parse_float=Number, strict=False
        )
    except json.JSONDecodeError as error:
        raise Unreadable("bad_json", Remark("line", number=error.lineno), column=error.colno) from None
    except RecursionError:
        raise Unreadable("deep_json") from None
    sheets = []
    for key, items in document if isinstance(document, tuple) else [("", document)]:
        if isinstance(items, list):
            sheets.append(_sheet(key, items))
        else:
            notes.add("spare_key", once=key, text=excerpt(key))
    if len(sheets) > MAX_SHEETS:
        raise Unreadable("large_table")
    return sheets


def _sheet(title: str, items: list[Any]) -> Sheet:
    check_extent(len(items), 0)
    at = partial(Remark, "item_of", list=excerpt(title)) if title else partial(Remark, "item")
    has_keys = any(isinstance(item, tuple) for item in items)
    columns: dict[tuple[str, int], int] = {}
    rows = []
    for number, item in enumerate(items, 1):
        if isinstance(item, list) and not has_keys:
            cells = dict(enumerate(_texts(item)))
        else:
            cells, seen = {}, Counter[str]()
            for key, value in item if isinstance(item, tuple) else [("text", item)]:
                # A list of values takes a column for each.
                for text in _texts(value):
                    seen[key] += 1
                    cells[columns.setdefault((key, seen[key]), len(columns))] = text
        if filled := {column: text for column, text in cells.items() if text.strip()}:
            rows.append(Row(number, filled, len(filled)))
    header = [Row.of(0, [key for key, _ in columns])] if has_keys and rows else []
    return Sheet([*header, *rows], at, title, is_json=True, has_keys=bool(header))


def _texts(value: Any) -> Iterator[str]:
    """What is nested deeper than a list of values has no cell."""
    for each in value if isinstance(value, list) else [value]:
        yield each if isinstance(each, str) else str(each) if isinstance(each, bool) else ""
