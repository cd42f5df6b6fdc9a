"""Tells a deck's format from its content and hands it to the right reader."""

import re

from buzzroom.server.decks.collector import Collector
from buzzroom.server.decks.decoding import decode
from buzzroom.server.decks.json_deck import looks_like_json, read_json
from buzzroom.server.decks.limits import check_size
from buzzroom.server.decks.plain_text import read_plain_text
from buzzroom.server.decks.reading import DeckError, Reading

# Code fences from a chat and colour codes from a terminal.
_PASTE_DEBRIS = re.compile(r"^```\w* *$|\x1b\[[0-9;]*m", re.MULTILINE)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
}


def read_deck(data: bytes) -> Reading:
    """Read a deck, or raise DeckError. This can take seconds: on an event loop, use read_deck_apart."""
    check_size(data)
    for signature, name in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise DeckError(f"This is {name}. Save the deck as xlsx or CSV, or paste its text.")
    cards = Collector()
    if data.startswith(b"PK\x03\x04"):
        from buzzroom.server.decks.workbook import read_workbook  # openpyxl is slow to import

        read_workbook(data, cards)
    else:
        text = _PASTE_DEBRIS.sub("", decode(data, cards))
        read = read_json if looks_like_json(text) else read_plain_text
        read(text, cards)
    return cards.reading()
