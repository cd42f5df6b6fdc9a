"""What a reader says of a file: notes, or a refusal. Their words are in `locales/`."""

import json
import re
import unicodedata
from collections.abc import Hashable
from functools import cache
from importlib.resources import files
from typing import Any

MAX_NOTES = 50
# A terminal's colour codes, also as JSON spells them.
COLOUR_CODE = re.compile(r"(?:\x1b|\\u001[bB])\[[0-9;]*[A-Za-z]")
# Controls, surrogates, direction overrides and zero-width spaces. Joiners stay: emoji and Persian need them.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_MARKUP = re.compile(r"&#?\w{2,8};|</?(?:a|b|br|div|em|i|p|span|strong|u)(?: [^<>]*|/)?>", re.IGNORECASE)
_EXCERPT_LENGTH = 40
# Normalising a long run of accents is quadratic, and no text that long is kept.
_LONGEST_NORMALISED = 4000


class Formatted(str):
    """A number or a date that its spreadsheet may show in another way."""


@cache
def catalogue(language: str) -> dict[str, str]:
    return dict(json.loads(files("buzzroom.server.files").joinpath(f"locales/{language}.json").read_bytes()))


def one_line(text: str) -> str:
    line = " ".join(_UNPRINTABLE.sub("", " ".join(COLOUR_CODE.sub("", text).split())).split())
    return unicodedata.normalize("NFC", line) if len(line) <= _LONGEST_NORMALISED else line


def shortened(text: str) -> str:
    shown = one_line(text)
    return f"{shown[:_EXCERPT_LENGTH]}..." if len(shown) > _EXCERPT_LENGTH else shown


def excerpt(text: str) -> str:
    """The start of something from the file, quoted and safe to put in a message."""
    return f'"{shortened(text)}"'


class Remark:
    """A catalogue's text with its values, after the place in the file that it is about."""

    def __init__(self, key: str, place: "Remark | None" = None, **values: object) -> None:
        self.key, self.place, self.values = key, place, values

    def words(self, language: str) -> str:
        values = {name: v.words(language) if isinstance(v, Remark) else v for name, v in self.values.items()}
        text = catalogue(language)[self.key].format_map(values)
        return f"{self.place.words(language)}: {text}" if self.place else text


class Unreadable(Remark, Exception):
    """Why the reading stops. It leaves the reader as a `FileError` in the host's language."""


class FileError(Exception):
    """A file cannot be read. The message is for the person who brought it."""

    def __init__(self, message: str, untyped: int = 0, tables: list[Any] | None = None) -> None:
        super().__init__(message)
        self.untyped = untyped
        """How many cards a bare list has. Naming their kind makes it readable."""
        self.tables = tables or []
        """Previews of the file's tables, if naming their columns may make it readable."""


class Notes:
    """Everything in a file that was guessed at or not taken."""

    def __init__(self) -> None:
        self._remarks: dict[Hashable, Remark] = {}
        self.encoding: str | None = None
        """The one that was guessed, if any."""

    def add(self, key: str, place: Remark | None = None, once: str | None = None, **values: object) -> None:
        """Of the notes with the same key and `once`, only the first is kept."""
        self._remarks.setdefault((key, once or len(self._remarks)), Remark(key, place, **values))

    def clean(self, cell: str, place: Remark) -> str:
        """The cell as one printable line, with a note if it may not be what its author saw."""
        text = one_line(cell)
        if _UNPRINTABLE.search(" ".join(COLOUR_CODE.sub("", cell).split())):
            self.add("controls", place)
        if isinstance(cell, Formatted):
            self.add("formatted", place, text=excerpt(text))
        if markup := _MARKUP.search(text):
            self.add("markup", place, once=markup[0], text=excerpt(markup[0]))
        return text

    def words(self, language: str) -> list[str]:
        remarks = list(self._remarks.values())
        if len(remarks) > MAX_NOTES:
            remarks[MAX_NOTES:] = [Remark("more", count=len(remarks) - MAX_NOTES)]
        return [remark.words(language) for remark in remarks]
