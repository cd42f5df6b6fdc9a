"""Takes the cards out of a table whose shape is known, and notes what is left over."""

from collections.abc import Sequence

from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.layout import KindColumns, Layout, Row, TypedRows
from buzzroom.server.decks.reading import DeckError
from buzzroom.server.decks.vocabulary import kind_named


def read_table(rows: Sequence[Row], layout: Layout, cards: Collector, row_name: str = "Row") -> None:
    header = layout.header
    used = set(layout.kinds) if isinstance(layout, KindColumns) else {layout.type_column, layout.text_column}
    ignored: dict[int, Row] = {}
    for row in rows:
        place = f"{row_name} {row.number}"
        if header and row.number <= header.number:
            if row.number < header.number:
                cards.note(f"{place}: skipped {_row_excerpt(row)}, which is above the header.")
            continue
        if header and row.cells == header.cells:
            cards.note(f"{place}: skipped a repeat of the header.")
            continue
        if isinstance(layout, KindColumns):
            _read_columns(row, layout, cards, place)
        else:
            _read_typed(row, layout, cards, place)
        for column in row.cells.keys() - used:
            ignored.setdefault(column, row)
    for column, row in sorted(ignored.items()):
        title = header.cells.get(column) if header else None
        cards.note(
            f"{row_name} {row.number}: ignored column {_letters(column)} "
            f"({excerpt(title or row.cells[column])}) from here down."
        )


def _read_columns(row: Row, layout: KindColumns, cards: Collector, place: str) -> None:
    for column, kind in layout.kinds.items():
        if column in row.cells:
            cards.add(kind, row.cells[column], f"{place}, column {_letters(column)}")


def _read_typed(row: Row, layout: TypedRows, cards: Collector, place: str) -> None:
    label = row.cells.get(layout.type_column, "")
    text = row.cells.get(layout.text_column, "")
    if kind := kind_named(label):
        cards.add(kind, text, place)
    elif not text:
        cards.note(f"{place}: skipped {_row_excerpt(row)}, which has no card text.")
    else:
        cause = f"{excerpt(label)} is not a type of card" if label else f"{excerpt(text)} has no type"
        raise DeckError(f"{place}: {cause}. Use challenger, twist or contest.")


def _row_excerpt(row: Row) -> str:
    return excerpt(", ".join(row.cells.values()))


def _letters(column: int) -> str:
    """A column as spreadsheets name it: A, B, ..., Z, AA."""
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
