"""Writes a deck as a file that reads back to the same cards."""

from typing import Literal

from buzzroom.engine.deck import Deck
from buzzroom.server.files.remarks import catalogue
from buzzroom.server.files.writing import csv_file, xlsx_file

Format = Literal["csv", "xlsx", "json"]


def export_deck(deck: Deck, format: Format, language: str = "en") -> bytes:
    if format == "json":
        return deck.model_dump_json(indent=2).encode() + b"\n"
    label = catalogue(language)
    rows = [(label["type"], label["text"]), *((label[kind], text) for kind, texts in deck for text in texts)]
    return csv_file(rows, language) if format == "csv" else xlsx_file({"Deck": rows})


def export_stored(stored: bytes, language: str, format: Format) -> bytes:
    """A job for `apart`."""
    return export_deck(Deck.model_validate_json(stored), format, language)
