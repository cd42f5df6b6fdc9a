"""Works out a table's shape: where its header is and which columns hold cards."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from buzzroom.server.decks.vocabulary import TEXT_HEADERS, TYPE_HEADERS, Kind, column_headed, kind_named

HEADER_SEARCH_ROWS = 100
_HEADER_SEARCH_COLUMNS = 100


class Row(NamedTuple):
    """A row that is not empty. Only its filled cells are kept, by column from 0."""

    number: int
    cells: dict[int, str]
    width: int

    @classmethod
    def of(cls, number: int, cells: Sequence[str]) -> "Row":
        filled = {column: text for column, cell in enumerate(cells) if (text := cell.strip())}
        return cls(number, filled, len(cells))


@dataclass(frozen=True)
class TypedRows:
    """A card a row, with its kind beside it."""

    header: Row | None
    type_column: int
    text_column: int


@dataclass(frozen=True)
class KindColumns:
    """A column for each kind of card."""

    header: Row
    kinds: dict[int, Kind]


Layout = TypedRows | KindColumns


def clear_layout(rows: Sequence[Row]) -> Layout | None:
    """A shape that nothing but a table has."""
    top = _top(rows)
    for row, cells in top:
        type_column = column_headed(cells, TYPE_HEADERS)
        text_column = column_headed(cells, TEXT_HEADERS)
        if type_column is not None and text_column is not None:
            return TypedRows(row, type_column, text_column)
        kinds = _kinds_in(cells)
        if len(set(kinds.values())) > 1:
            return KindColumns(row, kinds)
    return _unlabelled_rows(top)


def one_kind_layout(rows: Sequence[Row]) -> Layout | None:
    """A single column of cards. A last resort, since a title or a list's heading looks the same."""
    for row, cells in _top(rows):
        if kinds := _kinds_in(cells):
            return KindColumns(row, kinds)
    return None


def _top(rows: Sequence[Row]) -> list[tuple[Row, dict[int, str]]]:
    return [
        (row, dict(list(row.cells.items())[:_HEADER_SEARCH_COLUMNS])) for row in rows[:HEADER_SEARCH_ROWS]
    ]


def _kinds_in(cells: dict[int, str]) -> dict[int, Kind]:
    return {column: kind for column, cell in cells.items() if (kind := kind_named(cell))}


def _unlabelled_rows(top: list[tuple[Row, dict[int, str]]]) -> TypedRows | None:
    """Typed rows under no header or an unknown one: most name a kind, and the wordiest column is the text."""
    named = Counter(column for _, cells in top if len(cells) > 1 for column in _kinds_in(cells))
    if not named:
        return None
    type_column, count = named.most_common(1)[0]
    typed = [kind_named(cells.get(type_column, "")) is not None for _, cells in top]
    first = typed.index(True)
    if count * 2 <= len(top) - first:
        return None
    lengths: Counter[int] = Counter()
    for _, cells in top[first:]:
        lengths.update({column: len(cell) for column, cell in cells.items() if column != type_column})
    above = top[first - 1][0] if first else None
    header = above if above and column_headed(above.cells, TYPE_HEADERS) == type_column else None
    return TypedRows(header, type_column, lengths.most_common(1)[0][0])
