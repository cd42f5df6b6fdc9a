"""A table of texts, whichever kind of file it came from, and the host's word on its columns."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel, Field

from buzzroom.server.files.remarks import Notes, Remark, Unreadable, excerpt, one_line, shortened

HEADER_SEARCH_ROWS = 100
MOST_COLUMNS_READ = 100
PREVIEW_ROWS = 6
_ASIDE_OR_ACCENT = re.compile(r"\(.*?\)|\s[-–]\s.*|[\u0300-\u036f]", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+|\d+|#")
_LONGEST_HEADER = 200

Roles = dict[int, str]
"""What each column holds."""


class Number(str):
    """A cell that its file stores as a number, so that a point in it is a decimal point."""


class Row(NamedTuple):
    """A row that is not empty. Only its filled cells are kept, by column from 0."""

    number: int
    cells: dict[int, str]
    width: int

    @classmethod
    def of(cls, number: int, cells: Sequence[str]) -> "Row":
        filled = {column: type(cell)(text) for column, cell in enumerate(cells) if (text := cell.strip())}
        return cls(number, filled, len(cells))

    @property
    def quoted(self) -> str:
        return excerpt(", ".join(self.cells.values()))


class Table(BaseModel):
    """The first rows of a table, so that a host can say what its columns hold."""

    title: str
    columns: list[str] = Field(description="Each column's name for `?column=NAME=ROLE`.")
    roles: list[str | None] = Field(description="What each was taken for.")
    rows: list[list[str]]


class Sheet(NamedTuple):
    rows: list[Row]
    at: Callable[..., Remark]
    """`at(number=3)` is the place of row 3."""
    title: str = ""
    lines: Sequence[tuple[Remark, str]] = ()
    """Of plain text, which may be a list and no table."""
    separator: str = ""
    is_json: bool = False
    has_keys: bool = False
    """The first row holds the keys of JSON objects."""

    @property
    def top(self) -> list[Row]:
        """Where a header may be."""
        rows = self.rows[:HEADER_SEARCH_ROWS]
        return [row._replace(cells=dict([*row.cells.items()][:MOST_COLUMNS_READ])) for row in rows]

    @property
    def columns(self) -> list[int]:
        return sorted({column for row in self.top for column in row.cells})[:MOST_COLUMNS_READ]

    def chosen(self, choices: Mapping[str, str]) -> Roles:
        """The roles that the host gave, to `B`, to `Sheet!B`, or to a sheet of one column."""
        given = {name.casefold(): role for name, role in choices.items()}
        roles = {}
        for column in self.columns if given else ():
            names = (self._name(column), letters(column), self.title if len(self.columns) == 1 else "")
            if role := next(filter(None, (given.get(name.casefold()) for name in names)), None):
                roles[column] = role
        return roles

    def preview(self, roles: Roles, header: Row | None) -> Table:
        rows = [row for row in self.top if not header or row.number >= header.number][:PREVIEW_ROWS]
        columns = self.columns
        return Table(
            title=shortened(self.title),
            columns=[self._name(column) for column in columns],
            roles=[roles.get(column) for column in columns],
            rows=[[shortened(row.cells.get(column, "")) for column in columns] for row in rows],
        )

    def below(self, header: Row | None, roles: Roles, notes: Notes) -> Iterator[Row]:
        """The rows under the header, with a note for titles, repeated headers and spare columns."""
        width = header.width if header else min((row.width for row in self.rows if row.width > 1), default=1)
        spare: dict[int, Row] = {}
        for row in self.rows:
            place = self.at(number=row.number)
            if header and row.number < header.number:
                notes.add("above_header", place, text=row.quoted)
            elif header and row.number > header.number and row.cells == header.cells:
                notes.add("header", place, text=row.quoted)
            elif not header or row.number > header.number:
                # A row that is wider than its table probably has a text that the separator has cut in two.
                if (last := max(row.cells)) >= width and self.separator not in ("", "\t"):
                    raise Unreadable(
                        "split_cell", place, text=excerpt(row.cells[last]), separator=self.separator
                    )
                spare |= {column: row for column in row.cells if column not in roles and column not in spare}
                yield row
        for column, row in sorted(spare.items()):
            title = excerpt((header and header.cells.get(column)) or row.cells[column])
            if self.is_json:
                notes.add("spare_key", once=title, text=title)
            else:
                notes.add("spare_column", self.at(number=row.number), column=letters(column), text=title)

    def _name(self, column: int) -> str:
        return f"{one_line(self.title)[:60]}!{letters(column)}" if self.title else letters(column)


def letters(column: int) -> str:
    """A column as spreadsheets name it: A, B, ..., Z, AA."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def label(cell: str) -> str:
    """A header without its case, accents, punctuation or asides."""
    if len(cell) > _LONGEST_HEADER:
        return ""
    return " ".join(_WORD.findall(_ASIDE_OR_ACCENT.sub("", unicodedata.normalize("NFKD", cell).casefold())))


def read_choices(choices: Sequence[str], roles: Sequence[str]) -> dict[str, str]:
    """Takes texts such as `B=text`."""
    pairs = {name: role.lower() for name, _, role in (choice.rpartition("=") for choice in choices)}
    if "" in pairs or not set(pairs.values()) <= set(roles):
        raise ValueError(f"Write a column as NAME=ROLE, such as A={roles[0]}. Roles: {', '.join(roles)}.")
    return pairs
