"""Says what the sheets of a file mean as a deck."""

import re
from collections.abc import Mapping

from pydantic import BaseModel, Field

from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import encode
from buzzroom.server.decks.collector import Collector
from buzzroom.server.decks.layout import Layout, clear_layout, one_kind_layout
from buzzroom.server.decks.lists import is_list_marker, read_list
from buzzroom.server.decks.vocabulary import KINDS, Kind, is_known, is_plural, kind_named
from buzzroom.server.files.limits import MAX_STORED_BYTES, MB
from buzzroom.server.files.reader import read_sheets
from buzzroom.server.files.remarks import FileError, Remark, Unreadable, excerpt
from buzzroom.server.files.sheet import Sheet, Table, letters

MAX_DECK_BYTES = 2 * MB
_SEPARATOR_OUTSIDE_PROSE = re.compile(r"\t|\||[,;](?! )")


class Reading(BaseModel):
    """What was understood, with a note for everything in the file that was guessed at or not taken."""

    deck: Deck
    notes: list[str]
    tables: list[Table] = Field(default_factory=list)
    encoding: str | None = Field(None, description="The one that was guessed, if any.")


def read_deck(
    data: bytes,
    kind: Kind | None = None,
    language: str = "en",
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Reading:
    """Reads a deck, or raises `FileError`. This can take seconds, so a server runs it `apart`.

    `kind` is for the cards that the file gives none, and `language` for the notes and the refusal.
    """
    cards, tables, unsure = Collector(kind), list[Table](), list[Sheet]()
    try:
        if len(data) > MAX_DECK_BYTES:
            raise Unreadable("large_file", most=MAX_DECK_BYTES // MB)
        for sheet in read_sheets(data, is_known, cards.notes, encoding):
            if (layout := _layout(sheet, columns or {})) is None:
                cells = [
                    (sheet.at(number=row.number), cell) for row in sheet.rows for cell in row.cells.values()
                ]
                read_list(sheet.lines or cells, cards, kind_named(sheet.title))
                continue
            tables.append(sheet.preview(layout.roles, layout.header))
            if layout.roles:
                _read_table(sheet, layout, cards)
            else:
                unsure.append(sheet)
    except Unreadable as cause:
        raise FileError(cause.words(language), tables=tables) from None
    deck = cards.deck()
    for sheet in unsure if deck else ():
        cards.notes.add("unsure_sheet", Remark("sheet", sheet=excerpt(sheet.title)))
    notes = cards.notes.words(language)
    if deck:
        return Reading(deck=deck, notes=notes, tables=tables, encoding=cards.notes.encoding)
    # Several lists with no kind are not all of one kind.
    if unsure or (cards.untyped and len(tables) > 1):
        raise FileError(Remark("which_columns").words(language), tables=tables)
    if cards.untyped:
        guess = notes[:1] if cards.notes.encoding else []
        raise FileError(" ".join([*guess, Remark("which_kind").words(language)]), cards.untyped, tables)
    raise FileError(" ".join([Remark("no_cards").words(language), *notes[:2]]), tables=tables)


def stored_reading(data: bytes, language: str, **choices: object) -> bytes:
    """A job for `apart`: the reading without its deck and, on a second line, the deck as it is stored."""
    reading = read_deck(data, language=language, **choices)  # type: ignore[arg-type]
    if len(deck := encode(reading.deck)) > MAX_STORED_BYTES:
        raise FileError(Remark("heavy").words(language))
    return b"%b\n%b" % (reading.model_dump_json(exclude={"deck"}).encode(), deck)


def _layout(sheet: Sheet, columns: Mapping[str, str]) -> Layout | None:
    """None for a list."""
    top, lines = sheet.top, [line for _, line in sheet.lines]
    is_plain_list = sheet.is_json and len(sheet.columns) <= 1 and not sheet.has_keys
    layout = Layout(None, {0: "text"}) if is_plain_list else clear_layout(top)
    chosen = sheet.chosen(columns)
    if layout is None and not chosen and not sheet.is_json:
        is_narrow = sum(len(row.cells) > 1 for row in top) * 2 <= len(top)
        is_prose = lines and not any(map(_SEPARATOR_OUTSIDE_PROSE.search, lines))
        has_header = sheet.separator and any(kind_named(cell) for row in top for cell in row.cells.values())
        if any(map(is_list_marker, lines)) or (
            (is_narrow or is_prose) and not has_header and _is_column(sheet)
        ):
            return None
    header, roles = layout or one_kind_layout(top)
    return Layout(top[0] if sheet.has_keys else header, chosen or roles)


def _is_column(sheet: Sheet) -> bool:
    return bool(sheet.lines) or all(len(row.cells) == 1 for row in sheet.rows)


def _read_table(sheet: Sheet, layout: Layout, cards: Collector) -> None:
    roles, notes, own_kind = dict(layout.roles), cards.notes, kind_named(sheet.title)
    column_of = {role: column for column, role in roles.items()}
    for row in sheet.below(layout.header, roles, notes):
        place = sheet.at(number=row.number)
        for column in sorted(column for column in row.cells if roles.get(column) in KINDS):
            text, cell = row.cells[column], Remark("cell", row=place, column=letters(column))
            if (kind := kind_named(text)) and (is_plural(text) or len(roles) == 1) and not sheet.is_json:
                roles[column] = kind
                notes.add("heading", cell, text=excerpt(text))
            else:
                cards.add(roles[column], text, cell)
        if "text" not in column_of:
            continue
        label, text = row.cells.get(column_of.get("type", -1), ""), row.cells.get(column_of["text"], "")
        if kind_named(label) or own_kind or (not label and (cards.kind or "type" not in column_of)):
            cards.add(kind_named(label) or own_kind, text, place)
        elif not text:
            notes.add("no_text", place, text=row.quoted)
        else:
            raise Unreadable("bad_type" if label else "no_type", place, text=excerpt(label or text))
