"""Reads typed lists: cards under `Challengers:` headings, `twist: text` lines, and bare lists."""

import re
from collections.abc import Iterable

from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.reading import Remark
from buzzroom.server.decks.vocabulary import TEXT_HEADERS, Kind, column_headed, kind_named

_BULLET = re.compile(r"^(?:(?:[-*+–—]|\d{1,5}[.)])(?:\s+|$)|[•◦▪‣·●]\s*)")


def is_list_marker(line: str) -> bool:
    """Whether the line is a heading or a labelled card, and not the header row of a table."""
    label, colon, _ = _BULLET.sub("", line.strip()).partition(":")
    return kind_named(label) is not None and (bool(colon) or not re.search(r"[,;\t|]", label))


def read_list(lines: Iterable[tuple[Remark, str]], cards: Collector, heading: Kind | None = None) -> None:
    section: list[tuple[Remark, str]] = []
    for place, line in lines:
        text = _BULLET.sub("", line := line.strip())
        label, colon, rest = text.partition(":")
        kind = kind_named(label)
        if kind and (rest.strip(" *_") or colon or text == line or heading is None):
            _read_section(section, heading, cards)
            section = []
            if rest.strip(" *_"):
                cards.add(kind, rest.removeprefix("** "), place)
            else:
                heading = kind
        elif line.strip("-=_*"):
            section.append((place, line))
    _read_section(section, heading, cards)


def _read_section(lines: list[tuple[Remark, str]], kind: Kind | None, cards: Collector) -> None:
    if len(lines) > 1 and column_headed({0: lines[0][1]}, TEXT_HEADERS) is not None:
        cards.note("header", lines[0][0], text=excerpt(lines[0][1]))
        lines = lines[1:]
    # Among lines that have none, a number belongs to its card, as in "3. Advent".
    is_numbered = 2 * sum(bool(_BULLET.match(line)) for _, line in lines) > len(lines)
    for place, line in lines:
        text = _BULLET.sub("", line) if is_numbered or not line[0].isdigit() else line
        if text == line and line.endswith(":") and kind:
            cards.note("odd_heading", place, text=excerpt(line))
        elif text != line and line[0].isdigit() and len(lines) == 1:
            cards.note("numbered", place, text=excerpt(line))
        cards.add(kind, text, place)
