"""The one reader: from a file's bytes to sheets of rows. The file's name plays no part."""

import re
from collections.abc import Callable

from buzzroom.server.files.json_sheets import json_sheets, looks_like_json
from buzzroom.server.files.remarks import COLOUR_CODE, Notes, Unreadable
from buzzroom.server.files.sheet import Sheet
from buzzroom.server.files.text import text_sheet

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Code fences from a chat, and what some programs put at either end of a file.
_DEBRIS = re.compile(r"^```\w* *$|\A\ufeff+|\x1a\Z", re.MULTILINE)
# UTF-16 and UTF-32 have these plain names only when a byte-order mark proves them.
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")


def read_sheets(
    data: bytes, is_known: Callable[[str], object], notes: Notes, encoding: str | None = None
) -> list[Sheet]:
    """`is_known` says whether a cell is a word of the caller's, such as a header."""
    if data.startswith((ZIP, OLD_OFFICE)):
        from buzzroom.server.files.workbook import workbook_sheets  # openpyxl is slow to import

        return workbook_sheets(data, notes)
    text = _DEBRIS.sub("", COLOUR_CODE.sub("", re.sub(r"\r+\n?", "\n", _decoded(data, notes, encoding))))
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise Unreadable("not_text")
    return json_sheets(text, notes) if looks_like_json(text) else [text_sheet(text, is_known)]


def _decoded(data: bytes, notes: Notes, chosen: str | None) -> str:
    encoding = chosen or _guess(data)
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        raise Unreadable("bad_encoding") from None
    except UnicodeError:
        raise Unreadable("damaged_text" if encoding else "not_text") from None
    if encoding and not chosen and encoding.lower() not in _CERTAIN:
        notes.encoding = encoding
        notes.add("guessed", encoding=encoding)
    return text


def _guess(data: bytes) -> str | None:
    from chardet import EncodingEra, detect

    return detect(data, encoding_era=EncodingEra.MODERN_WEB, max_bytes=len(data) or 1)["encoding"]
