"""Reads a deck in JSON: an object with a list for each kind, or one list of cards."""

import json
import re

from buzzroom.server.decks.collector import Collector, excerpt
from buzzroom.server.decks.reading import Remark, Unreadable
from buzzroom.server.decks.vocabulary import TEXT_HEADERS, TYPE_HEADERS, Kind, column_headed, kind_named

# JSON below a comment, or with bare keys, is broken JSON. Read as a list, its brackets would become cards.
_JSON = re.compile(
    r"""\A\s*+(?:\{|\[\s*+[\[\]{"])|^[ \t]*+[\[{] *+$|^[ \t{]*+["']?\w++["']? *+: *+\[ *+(?:["'{\]]|$)""",
    re.MULTILINE,
)


def looks_like_json(text: str) -> bool:
    return bool(_JSON.search(text))


def read_json(text: str, cards: Collector) -> None:
    try:
        # An object is a tuple of members, since a dict would lose a repeated key. A card may be "42".
        document = json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable("bad_json", Remark("line", number=error.lineno), column=error.colno) from None
    except RecursionError:
        raise Unreadable("deep_json") from None
    if isinstance(document, list):
        for number, item in enumerate(document, 1):
            _read_card(item, None, cards, Remark("item", number=number))
        return
    for key, items in document:
        if not (kind := kind_named(key)):
            cards.note("spare_key", once=key, text=excerpt(key))
        elif not isinstance(items, list | None):
            raise Unreadable("not_a_list", text=excerpt(key))
        else:
            for number, item in enumerate(items or (), 1):
                _read_card(item, kind, cards, Remark("item_of", number=number, list=excerpt(key)))


def _read_card(item: object, kind: Kind | None, cards: Collector, place: Remark) -> None:
    if isinstance(item, tuple):
        keys = {position: key for position, (key, _) in enumerate(item)}
        type_at, text_at = column_headed(keys, TYPE_HEADERS), column_headed(keys, TEXT_HEADERS)
        label = "" if type_at is None else str(item[type_at][1])
        if label and not (kind := kind_named(label) or kind):
            raise Unreadable("bad_type", place, text=excerpt(label))
        for position, key in keys.items():
            if position != text_at and not (position == type_at and kind_named(label)):
                cards.note("spare_key", once=key, text=excerpt(key))
        item = item if text_at is None else item[text_at][1]
    if not isinstance(item, str | None):
        raise Unreadable("not_a_card", place)
    cards.add(kind, item or "", place)
