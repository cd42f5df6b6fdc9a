"""Finds the questions in a table: where its header is, what its columns hold, and which rows head a round."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from buzzroom.engine.pack import MAX_ROUND_LENGTH
from buzzroom.server.files.remarks import Notes, excerpt
from buzzroom.server.files.sheet import Roles, Row, Sheet
from buzzroom.server.packs.draft import Draft
from buzzroom.server.packs.vocabulary import role_of, roles_in

# A longer text with no answer is more likely a question that lacks one.
_MOST_WORDS_IN_A_HEADING = 4
_COUNTING = re.compile(r"[QFP#]?\s*\d{1,5}[.):]?", re.IGNORECASE)


class Layout(NamedTuple):
    header: Row | None
    roles: Roles

    @property
    def is_sure(self) -> bool:
        found = {*self.roles.values()}
        return "question" in found and not found.isdisjoint(("answer", "place"))


def layout_of(sheet: Sheet, columns: Mapping[str, str]) -> Layout:
    top = sheet.top[:1] if sheet.has_keys else sheet.top
    headed = [Layout(row, roles_in(row)) for row in top if len(row.cells) > 1]
    headed = [each for each in headed if each.is_sure or _is_mostly_known(each) or sheet.has_keys]
    layout = max(headed, key=lambda each: (each.is_sure, len(each.roles)), default=None) or _unheaded(top)
    if not (chosen := sheet.chosen(columns)):
        return layout
    header = layout.header or _unknown_header(top, next((c for c in chosen if chosen[c] == "question"), 0))
    return Layout(header, chosen)


def drafts_in(sheet: Sheet, layout: Layout, notes: Notes) -> Iterator[Draft]:
    header, roles = layout
    # Open Trivia DB writes its texts for a web page.
    is_escaped = sheet.is_json and header is not None and "incorrect_answers" in header.cells.values()
    counted = dict.fromkeys(_counting_columns(sheet.top, header), "number") | roles
    heading = ""
    for row in sheet.below(header, counted, notes):
        draft, filled = Draft(sheet.at(number=row.number)), row.cells
        for column, role in sorted(roles.items()):
            cell = filled.get(column, "")
            draft.cells.setdefault(role, []).append(html.unescape(cell) if is_escaped else cell)
        words = [cell for column, cell in filled.items() if roles.get(column) not in ("seconds", "type")]
        words = [cell for cell in words if not _COUNTING.fullmatch(cell)]
        if not words and not draft.one("question"):
            continue
        if len(filled) == 1 and _is_heading(words[0] if words else "") and not sheet.is_json:
            heading = words[0]
            notes.add("round", draft.place, text=excerpt(heading))
            continue
        draft.cells.setdefault("round", []).append(heading)
        heading = ""
        yield draft


def _is_mostly_known(layout: Layout) -> bool:
    assert layout.header
    return "question" in layout.roles.values() and 2 * len(layout.roles) >= len(layout.header.cells)


def _is_heading(text: str) -> bool:
    is_short = len(text.split()) <= _MOST_WORDS_IN_A_HEADING or role_of(text.split()[0]) == "round"
    return 0 < len(text) <= MAX_ROUND_LENGTH and is_short and "?" not in text and not text.startswith("#")


def _counting_columns(top: list[Row], header: Row | None) -> list[int]:
    """Those that number the rows. An answer is never the first of three columns."""
    rows = [row for row in top if len(row.cells) > 2 and (not header or row.number > header.number)]
    first = min((min(row.cells) for row in rows), default=0)
    return [first] if rows and all(_COUNTING.fullmatch(row.cells.get(first, "")) for row in rows) else []


def _unheaded(top: list[Row]) -> Layout:
    """Only two columns leave no doubt, as in a flashcard export."""
    rows = [row for row in top if len(row.cells) > 1]
    columns = sorted({column for row in rows for column in row.cells} - {*_counting_columns(top, None)})
    if len(columns) != 2 or 2 * len(rows) < len(top):
        return Layout(None, {})
    question, answer = sorted(columns, key=lambda c: -sum("?" in row.cells.get(c, "") for row in rows))
    return Layout(_unknown_header(top, question), {question: "question", answer: "answer"})


def _unknown_header(top: list[Row], question: int) -> Row | None:
    """A first row of single words, above rows that all ask something."""
    rows = [row for row in top if len(row.cells) > 1]
    if len(rows) < 2 or any("?" in cell or " " in cell for cell in rows[0].cells.values()):
        return None
    return rows[0] if all("?" in row.cells.get(question, "?") for row in rows[1:]) else None
