"""Reads typed lists: cards under `Challengers:` headings, and `twist: text` lines."""

import re
from collections.abc import Iterable

from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.vocabulary import Kind, kind_named

_BULLET = re.compile(r"(?:[-*+–—]|\d{1,5}[.)])(?:\s+|$)|[•◦▪‣·●]\s*")


def is_list_marker(line: str) -> bool:
    """Whether the line is a heading or a labelled card, and not the header row of a table."""
    label, colon, _ = _without_bullet(line.strip()).partition(":")
    return kind_named(label) is not None and (bool(colon) or not re.search(r"[,;\t|]", label))


def read_list(
    lines: Iterable[tuple[int, str]], cards: Collector, line_name: str = "Line", heading: Kind | None = None
) -> None:
    for number, line in lines:
        line = line.strip()
        if not line:
            continue
        place = f"{line_name} {number}"
        text = _without_bullet(line)
        label, colon, rest = text.partition(":")
        kind = kind_named(label)
        if kind and rest.strip(" *_"):
            cards.add(kind, rest.removeprefix("** "), place)
        elif kind and (colon or text == line or heading is None):
            heading = kind
        elif heading is None:
            cards.note(f"{place}: skipped {excerpt(line)}, which has no heading or type.")
        elif not line.strip("-=_*"):
            cards.note(f"{place}: skipped a dividing line.")
        else:
            if text == line and line.endswith(":"):
                cards.note(f"{place}: {excerpt(line)} is not a known heading, so it is among the {heading}.")
            cards.add(heading, text, place)


def _without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line
