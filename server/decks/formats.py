"""Tells a deck's format from its content and hands it to the right reader."""

import re

from buzzroom.server.decks.collector import COLOUR_CODE, Collector
from buzzroom.server.decks.json_deck import looks_like_json, read_json
from buzzroom.server.decks.limits import MAX_DECK_BYTES
from buzzroom.server.decks.plain_text import read_plain_text
from buzzroom.server.decks.reading import DeckError, Reading, Unreadable
from buzzroom.server.decks.vocabulary import Kind

# Code fences from a chat, and what some programs put at either end of a file.
_DEBRIS = re.compile(r"^```\w* *$|\A\ufeff+|\x1a\Z", re.MULTILINE)


def read_deck(data: bytes, kind: Kind | None = None, language: str = "en") -> Reading:
    """Read a deck, or raise DeckError. This can take seconds: on an event loop, use import_deck_apart.

    `kind` is for the cards that the file gives none, and `language` for the notes and the refusal.
    """
    cards = Collector(kind)
    try:
        if len(data) > MAX_DECK_BYTES:
            raise Unreadable("large_file")
        if data.startswith(b"PK\x03\x04"):
            from buzzroom.server.decks.workbook import read_workbook  # openpyxl is slow to import

            read_workbook(data, cards)
        else:
            text = _DEBRIS.sub("", COLOUR_CODE.sub("", re.sub(r"\r+\n?", "\n", _text(data, cards))))
            (read_json if looks_like_json(text) else read_plain_text)(text, cards)
    except Unreadable as cause:
        raise DeckError(cause.words(language)) from None
    return cards.reading(language)


def _text(data: bytes, cards: Collector) -> str:
    import chardet

    # A short text with colour codes would pass for a binary file.
    sample = data.replace(b"\x1b[", b" [")
    encoding = chardet.detect(sample, max_bytes=MAX_DECK_BYTES, exclude_encodings=("utf-7", "hz"))["encoding"]
    if encoding is None or data.startswith(b"{\\rtf"):
        raise Unreadable("not_text")
    # UTF-16 and UTF-32 have these plain names only when a byte-order mark proves them.
    if not re.fullmatch("ascii|utf-8(-sig)?|utf-16|utf-32", encoding, re.IGNORECASE):
        cards.note("guessed", encoding=encoding)
    try:
        return data.decode(encoding)
    except UnicodeError:
        raise Unreadable("damaged_text") from None
