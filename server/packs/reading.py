"""Says what the sheets of a file mean as a question pack."""

import re
from collections.abc import Callable, Collection, Mapping
from io import BytesIO
from typing import BinaryIO

from pydantic import BaseModel, Field

from buzzroom.engine.pack import Question
from buzzroom.server.files.reader import read_sheets
from buzzroom.server.files.remarks import FileError, Notes, Remark, Unreadable, excerpt
from buzzroom.server.files.sheet import Sheet, Table
from buzzroom.server.packs import tables, typed
from buzzroom.server.packs.bundle import Bundle
from buzzroom.server.packs.draft import Draft
from buzzroom.server.packs.questions import Questions
from buzzroom.server.packs.vocabulary import is_known

_UNNAMED_SHEET = re.compile(r"(sheet|tabelle|hoja) ?\d*|questions|results", re.IGNORECASE)


class Reading(BaseModel):
    """What was understood, with a note for everything in the file that was guessed at or not taken."""

    questions: tuple[Question, ...]
    notes: list[str]
    tables: list[Table] = Field(default_factory=list)
    encoding: str | None = Field(None, description="The one that was guessed, if any.")


def read_pack(
    file: bytes | BinaryIO,
    language: str = "en",
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    keep: Callable[[str, bytes], object] = lambda media_id, blob: None,
    stored: Collection[str] = (),
) -> Reading:
    """Reads a pack, or raises `FileError`. This can take a minute, so a server runs it `apart`."""
    notes, previews = Notes(), list[Table]()
    found: list[tuple[Sheet, list[Draft]]] = []
    unsure: list[Sheet] = []
    try:
        bundle = Bundle(BytesIO(file) if isinstance(file, bytes) else file, notes, keep, stored)
        for sheet in _sheets(bundle, notes, encoding):
            layout, lines = tables.layout_of(sheet, columns or {}), sheet.lines or _as_lines(sheet)
            if not (layout.is_sure and (layout.header or columns)) and typed.are_notes(lines):
                found.append((sheet, list(typed.drafts_in_notes(lines, notes))))
                continue
            if len(sheet.columns) > 1:
                previews.append(sheet.preview(layout.roles, layout.header))
            if layout.is_sure:
                found.append((sheet, list(tables.drafts_in(sheet, layout, notes))))
            else:
                unsure.append(sheet)
        questions = Questions(notes, language, bundle.find)
        for sheet, drafts in found:
            is_round = len(found) > 1 and not _UNNAMED_SHEET.fullmatch(sheet.title)
            questions.add(drafts, sheet.title if is_round else "", sheet.is_json)
    except Unreadable as cause:
        raise FileError(cause.words(language), tables=previews) from None
    if read := questions.all():
        for sheet in unsure:
            notes.add("unsure_sheet", Remark("sheet", sheet=excerpt(sheet.title)))
        return Reading(questions=read, notes=notes.words(language), tables=previews, encoding=notes.encoding)
    if any(len(sheet.columns) > 1 for sheet in unsure):
        raise FileError(Remark("which_columns").words(language), tables=previews)
    reasons = notes.words(language)[:2]
    raise FileError(" ".join([Remark("no_questions").words(language), *reasons]), tables=previews)


def _sheets(bundle: Bundle, notes: Notes, encoding: str | None) -> list[Sheet]:
    sheets = []
    for name, data in bundle.sheets():
        try:
            in_file = [sheet for sheet in read_sheets(data, is_known, notes, encoding) if sheet.rows]
        except Unreadable as cause:
            # GIFT has lines that look like broken JSON or CSV.
            if cause.key in ("bad_json", "open_quote") and typed.is_gift(data):
                raise Unreadable("gift") from None
            raise
        is_text = any(sheet.lines and not tables.layout_of(sheet, {}).header for sheet in in_file)
        if is_text and typed.is_gift(data) and not typed.are_notes(in_file[0].lines):
            raise Unreadable("gift")
        sheets += [sheet._replace(title=name) if name and len(in_file) == 1 else sheet for sheet in in_file]
    return sheets


def _as_lines(sheet: Sheet) -> list[tuple[Remark, str]]:
    """Notes may have been typed down one column of a workbook."""
    if sheet.is_json or len(sheet.columns) > 1:
        return []
    return [(sheet.at(number=row.number), cell) for row in sheet.rows for cell in row.cells.values()]
