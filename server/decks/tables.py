"""Takes the cards out of a table whose shape is known, and notes what is left over."""

from collections.abc import Callable, Sequence

from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.layout import KindColumns, Layout, Row
from buzzroom.server.decks.reading import Remark, Unreadable
from buzzroom.server.decks.vocabulary import kind_named


def read_table(rows: Sequence[Row], layout: Layout, cards: Collector, at: Callable[..., Remark]) -> None:
    """`at(number=3)` is the place of row 3."""
    header = layout.header
    kinds = dict(layout.kinds) if isinstance(layout, KindColumns) else {}
    used = set(kinds) if isinstance(layout, KindColumns) else {layout.type_column, layout.text_column}
    ignored: dict[int, Row] = {}
    for row in rows:
        place, whole = at(number=row.number), ", ".join(row.cells.values())
        if header and row.number <= header.number:
            if row.number < header.number:
                cards.note("above_header", place, text=excerpt(whole))
            continue
        for column in row.cells.keys() - used:
            ignored.setdefault(column, row)
        if isinstance(layout, KindColumns):
            for column in sorted(used & row.cells.keys()):
                text, cell = row.cells[column], Remark("cell", row=place, column=_letters(column))
                if kind := kind_named(text):
                    kinds[column] = kind
                    cards.note("heading", cell, text=excerpt(text))
                else:
                    cards.add(kinds[column], text, cell)
            continue
        label, text = row.cells.get(layout.type_column, ""), row.cells.get(layout.text_column, "")
        if header and row.cells == header.cells:
            cards.note("header", place, text=excerpt(whole))
        elif kind_named(label) or (cards.kind and not label):
            cards.add(kind_named(label), text, place)
        elif not text:
            cards.note("no_text", place, text=excerpt(whole))
        else:
            raise Unreadable("bad_type" if label else "no_type", place, text=excerpt(label or text))
    for column, row in sorted(ignored.items()):
        title = (header and header.cells.get(column)) or row.cells[column]
        cards.note("spare_column", at(number=row.number), column=_letters(column), text=excerpt(title))


def _letters(column: int) -> str:
    """A column as spreadsheets name it: A, B, ..., Z, AA."""
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
