"""Reads typed lists: cards under `Challengers:` headings, `twist: text` lines, and bare lists."""

import re
from collections.abc import Iterable

from buzzroom.server.decks.collector import Collector
from buzzroom.server.decks.vocabulary import Kind, is_header, is_plural, kind_named
from buzzroom.server.files.remarks import Remark, excerpt

_BULLET = re.compile(r"^(?:(?:[-*+–—]|\d{1,5}[.)])(?:\s+|$)|[•◦▪‣·●]\s*)")
_MOST_WORDS_IN_A_HEADING = 4


def is_list_marker(line: str) -> bool:
    """Whether the line is a heading or a labelled card, and not the header row of a table."""
    label, colon, _ = _BULLET.sub("", line.strip()).partition(":")
    return kind_named(label) is not None and (bool(colon) or not re.search(r"[,;\t|]", label))


def read_list(lines: Iterable[tuple[Remark, str]], cards: Collector, heading: Kind | None = None) -> None:
    section: list[tuple[Remark, str]] = []
    # Under "Contests:", a bare "Twist" is a card. Under a bare "Contest", it is the next heading.
    takes_bare_words = heading is None
    for place, line in lines:
        text = _BULLET.sub("", line)
        label, colon, rest = text.partition(":")
        rest = rest.removeprefix("** ") if rest.strip(" *_") else ""
        kind = kind_named(label) or (_kind_in_heading(label) if colon and not rest else None)
        is_marked = bool(colon) or not label[:1].isalpha() or (is_plural(label) and text == line)
        if kind and (is_marked or (takes_bare_words and (text == line or heading is None))):
            _read_section(section, heading, cards)
            section = []
            if rest:
                cards.add(kind, rest, place)
            if not rest or is_plural(label):
                heading, takes_bare_words = kind, not is_marked
        elif line.strip("-=_*"):
            section.append((place, line))
    _read_section(section, heading, cards)


def _kind_in_heading(label: str) -> Kind | None:
    """As in "Our twists:"."""
    words = label.split()
    kinds = [kind_named(word) for word in words if is_plural(word)]
    return kinds[0] if len(kinds) == 1 and len(words) <= _MOST_WORDS_IN_A_HEADING else None


def _read_section(lines: list[tuple[Remark, str]], kind: Kind | None, cards: Collector) -> None:
    if len(lines) > 1 and is_header(lines[0][1]):
        cards.notes.add("header", lines[0][0], text=excerpt(lines[0][1]))
        lines = lines[1:]
    # Among lines that have none, a number belongs to its card, as in "3. Advent".
    is_numbered = 2 * sum(bool(_BULLET.match(line)) for _, line in lines) > len(lines)
    for place, line in lines:
        text = _BULLET.sub("", line) if is_numbered or not line[0].isdigit() else line
        if text == line and line.endswith(":") and kind:
            cards.notes.add("odd_heading", place, text=excerpt(line))
        elif text != line and line[0].isdigit() and len(lines) == 1:
            cards.notes.add("numbered", place, text=excerpt(line))
        cards.add(kind, line if text == line else text, place)
