"""Works out a table's shape: where its header is, and which columns hold cards."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from buzzroom.server.decks.vocabulary import (
    MAYBE_TEXT_HEADERS,
    TEXT_HEADERS,
    TYPE_HEADERS,
    column_headed,
    is_header,
    kind_named,
)
from buzzroom.server.files.sheet import Roles, Row

# With no header to go by, a column is the cards' if it has so many times the letters of any other.
CLEARLY_WORDIER = 2


class Layout(NamedTuple):
    header: Row | None
    roles: Roles
    """Empty if the host must say."""


def clear_layout(top: Sequence[Row]) -> Layout | None:
    """A shape that nothing but a table has: a column of types, or columns for several kinds."""
    for row in top:
        type_column = column_headed(row.cells, TYPE_HEADERS)
        if type_column is not None and sum(map(is_header, row.cells.values())) > 1:
            return _with_text(top, row, {type_column: "type"})
        if len(set(_kinds_in(row).values())) > 1 and len(_kinds_in(row)) == len(row.cells) > 1:
            return Layout(row, _kinds_in(row))
    if typed := _typed_rows(top):
        return typed
    return next((Layout(row, kinds) for row in top if len(set((kinds := _kinds_in(row)).values())) > 1), None)


def one_kind_layout(top: Sequence[Row]) -> Layout:
    """A last resort, since a title or a list's heading looks like the header of a single column."""
    for row in top:
        if kinds := _kinds_in(row):
            return Layout(row, kinds)
    header = next(
        (row for row in top[:3] if len(row.cells) > 1 and any(map(is_header, row.cells.values()))), None
    )
    return _with_text(top, header, {})


def _kinds_in(row: Row) -> Roles:
    return {column: kind for column, cell in row.cells.items() if (kind := kind_named(cell))}


def _typed_rows(top: Sequence[Row]) -> Layout | None:
    """Under no header, or an unknown one, most rows name a kind in the same column."""
    named = Counter(column for row in top if len(row.cells) > 1 for column in _kinds_in(row))
    if not named:
        return None
    type_column, count = named.most_common(1)[0]
    first = next(n for n, row in enumerate(top) if type_column in _kinds_in(row) and len(row.cells) > 1)
    if count * 2 <= len(top) - first:
        return None
    above = top[first - 1] if first else None
    header = above if above and len(above.cells) > 1 and any(map(is_header, above.cells.values())) else None
    return _with_text(top[first:], header, {type_column: "type"})


def _with_text(top: Sequence[Row], header: Row | None, roles: Roles) -> Layout:
    """Adds the column of texts, if a header and the cells leave no doubt about it."""
    heads = header.cells if header else {}
    if (named := column_headed(heads, TEXT_HEADERS)) is not None:
        return Layout(header, roles | {named: "text"})
    body = [row for row in top if not header or row.number > header.number]
    letters = Counter({column: 0 for row in body for column in row.cells if column not in roles})
    for row in body:
        letters.update({c: sum(map(str.isalpha, cell)) for c, cell in row.cells.items() if c not in roles})
    (wordiest, most), (_, second) = [*letters.most_common(2), (-1, 0), (-1, 0)][:2]
    maybe = column_headed({c: cell for c, cell in heads.items() if letters[c]}, MAYBE_TEXT_HEADERS)
    # Without a column of types, several columns of words are more likely several kinds.
    stands_out = len(letters) == 1 or most > second * CLEARLY_WORDIER if roles else not second
    is_sure = wordiest == maybe if maybe is not None else stands_out
    return Layout(header, roles | {wordiest: "text"} if is_sure else {})
