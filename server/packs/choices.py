"""Which options of a choice are right, and the order in which they show."""

import re
from collections.abc import Sequence
from hashlib import blake2s
from typing import Literal

from buzzroom.server.files.remarks import Formatted, one_line
from buzzroom.server.files.sheet import label
from buzzroom.server.packs.draft import Draft

Counting = Literal["places", "texts"]

_PLACE = r"(?:(?:answer|option|antwort|respuesta|opci[oó]n) ?)?(\d|[a-j])\b"
_PLACES = re.compile(rf"{_PLACE}\)?(?:(?:[ ,;./&+]|and|und|y)+{_PLACE}\)?)*", re.IGNORECASE)
_LETTERED = re.compile(r"[a-j][.)]\s+", re.IGNORECASE)
_CLOSING = re.compile(
    r"(?:all|none|both|neither)(?: of)?(?: the)?(?: above| these| them| answers| options)?(?: are \w+)?|"
    r"(?:alles?|keine[rs]?|nichts|beides?)(?: davon| (?:der |oben )*(?:genannten|obigen)| antworten)?"
    r"(?: sind \w+)?|"
    r"(?:todas|todos|todo|ningun[ao]|ambas|ambos)(?: de)?(?: l[ao]s?)?(?: anterior(?:es)?)?(?: son \w+)?"
)
_REFERS_TO_PLACES = re.compile(r"(?:both |only |nur |solo )?[a-f](?: [a-f])* (?:and|or|und|oder|y|o) [a-f]")
_YES = ("true", "yes", "wahr", "richtig", "ja", "verdadero", "si")
_NO = ("false", "no", "falsch", "nein", "falso")


def by_place(cells: Sequence[str], options: Sequence[str], first: int = 1) -> set[int]:
    """The options that the cells name by number or letter. A spreadsheet has often made 1.3 of 1,3."""
    places = set()
    for cell in cells:
        if not _PLACES.fullmatch(cell.strip()) or (isinstance(cell, Formatted) and "-" in cell):
            return set()
        for mark in re.findall(rf"\b{_PLACE}", cell, re.IGNORECASE):
            places.add(int(mark) - first if mark.isdigit() else ord(mark.lower()) - ord("a"))
    return places if all(0 <= place < len(options) and options[place] for place in places) else set()


def by_text(cells: Sequence[str], options: Sequence[str]) -> set[int]:
    """The options that the cells spell out, alone or with commas between them."""
    places = set()
    for cell in cells:
        for parts in ([cell], [_LETTERED.sub("", cell, 1)], re.split(r"[,;|]", cell)):
            found = [_place_of(one_line(part), options) for part in parts]
            if None not in found:
                places |= {place for place in found if place is not None}
                break
        else:
            return set()
    return places


def counting_in(drafts: Sequence[Draft], first: int) -> Counting | None:
    """How a sheet names its right options, going by the rows that leave no doubt."""
    ways: set[Counting] = set()
    for draft in drafts:
        cells, options = draft.all("answer"), [*map(one_line, draft.cells.get("option", ()))]
        places, texts = by_place(cells, options, first), by_text(cells, options)
        if bool(places) != bool(texts):
            ways.add("places" if places else "texts")
    return ways.pop() if len(ways) == 1 else None


def mixed(question: str, options: Sequence[str]) -> tuple[str, ...]:
    """An order that does not depend on which is right, and that mixing again would not change."""
    if any(_REFERS_TO_PLACES.fullmatch(label(option)) for option in options):
        return tuple(options)
    if len(options) == 2 and all(label(option) in _YES + _NO for option in options):
        return tuple(sorted(options, key=lambda option: label(option) in _NO))
    closing = [option for option in options if _CLOSING.fullmatch(label(option))]
    others = (option for option in options if option not in closing)
    return (*sorted(others, key=lambda option: blake2s(f"{question}\n{option}".encode()).digest()), *closing)


def _place_of(text: str, options: Sequence[str]) -> int | None:
    if text and text in options:
        return options.index(text)
    alike = (place for place, option in enumerate(options) if option and option.casefold() == text.casefold())
    return next(alike, None)
