"""Reads a deck in JSON: an object with a list for each kind, or a list of typed cards."""

import json
import re

from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.layout import Row
from buzzroom.server.decks.reading import DeckError
from buzzroom.server.decks.vocabulary import TEXT_HEADERS, TYPE_HEADERS, Kind, column_headed, kind_named

_START = re.compile(r'\s*(?:\{|\[\s*[\[\]{"])')
# JSON below a comment or a greeting is still broken JSON. Read as a list, its brackets would become cards.
_LIST_MEMBER = re.compile(r'^[ \t{]*+"\w++" *+: *+\[', re.MULTILINE)


class _Members(tuple[tuple[str, object], ...]):
    """An object's members in order. A dict would silently lose a repeated key."""


def looks_like_json(text: str) -> bool:
    return bool(_START.match(text) or _LIST_MEMBER.search(text))


def read_json(text: str, cards: Collector) -> None:
    try:
        # Numbers stay as they were written, because a card may be "42".
        document = json.loads(text, object_pairs_hook=_Members, parse_int=str, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        raise DeckError(
            f"Line {error.lineno}, column {error.colno}: this is not valid JSON ({error.msg})."
        ) from None
    except RecursionError:
        raise DeckError("The JSON is nested too deeply to be a deck.") from None
    if isinstance(document, list):
        for number, item in enumerate(document, 1):
            _read_typed_card(item, cards, f"Item {number}")
        return
    for key, value in document:
        if kind := kind_named(key):
            _read_texts(kind, value, cards)
        else:
            cards.note(f"Ignored {excerpt(key)}, which is not a type of card.")


def _read_texts(kind: Kind, texts: object, cards: Collector) -> None:
    if texts is None:
        return
    if not isinstance(texts, list):
        raise DeckError(f'"{kind}" must be a list of texts, such as ["one card", "another"].')
    for number, text in enumerate(texts, 1):
        place = f'Item {number} of "{kind}"'
        if not isinstance(text, str | None):
            raise DeckError(f"{place}: a card must be a text in quotation marks.")
        cards.add(kind, text or "", place)


def _read_typed_card(item: object, cards: Collector, place: str) -> None:
    members = item if isinstance(item, _Members) else _Members()
    keys = Row.of(0, [key for key, _ in members]).cells
    type_at, text_at = column_headed(keys, TYPE_HEADERS), column_headed(keys, TEXT_HEADERS)
    label = None if type_at is None else members[type_at][1]
    text = None if text_at is None else members[text_at][1]
    if not isinstance(label, str) or not isinstance(text, str):
        raise DeckError(f'{place}: a card in a list must look like {{"type": "twist", "text": "on stilts"}}.')
    kind = kind_named(label)
    if kind is None:
        raise DeckError(f"{place}: {excerpt(label)} is not a type of card. Use challenger, twist or contest.")
    cards.add(kind, text, place)
    for position, key in keys.items():
        if position not in (type_at, text_at):
            cards.note(f"{place}: ignored {excerpt(key)}.")
