"""The order in which a room deals written cards: unseen ones first, and the host's own as half of those."""

from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest
from zlib import crc32

from buzzroom.engine.chance import Chance

# What a room has seen is one text: a mark of four characters for each card, oldest first. Two cards seldom
# share a mark, and then one of them is merely dealt later.
MARK_LENGTH = 4
MOST_SEEN = 1500
OWN_AGAIN_EVERY = 4


def draw_pile(
    cards: Sequence[str], count: int, chance: Chance, seen: str, own: Collection[str]
) -> dict[int, str]:
    """Up to `count` cards, in dealing order. Their numbers are shuffled, and so give none of it away."""
    ages = {int.from_bytes(b64decode(mark)): age for age, mark in enumerate(_marks(seen))}
    stale = {card: ages[number] for card in cards if (number := _number(card)) in ages} if ages else {}
    if not stale and not own:
        texts = chance.sample(cards, count)
        return {number: texts[number] for number in reversed(chance.shuffled(range(len(texts))))}
    fresh = [card for card in cards if card not in stale]
    ours = chance.sample((card for card in fresh if card in own), count)
    others = chance.sample((card for card in fresh if card not in own), count)
    pairs = (chance.shuffled(pair) for pair in zip_longest(ours, others))
    order = [card for pair in pairs for card in pair if card is not None]
    oldest = sorted(stale, key=stale.__getitem__)
    # A deck that is mixed in must never vanish from the game, even once the room has seen all of it.
    again = [card for card in oldest if card in own][: len(order) // OWN_AGAIN_EVERY]
    for number, card in enumerate(again):
        order.insert(2 * len(ours) + OWN_AGAIN_EVERY * number + chance.between(0, OWN_AGAIN_EVERY - 1), card)
    order = order[:count]
    order += chance.shuffled([card for card in oldest if card not in again][: count - len(order)])
    return dict(zip(chance.shuffled(range(len(order))), order, strict=True))


def with_seen(seen: str, cards: Iterable[str]) -> str:
    newest = dict.fromkeys(map(_mark, cards))
    return "".join([*(mark for mark in _marks(seen) if mark not in newest), *newest][-MOST_SEEN:])


def _number(card: str) -> int:
    return crc32(card.encode("utf-8", "replace")) >> 8


def _mark(card: str) -> str:
    return b64encode(_number(card).to_bytes(3)).decode()


def _marks(seen: str) -> list[str]:
    return [seen[start : start + MARK_LENGTH] for start in range(0, len(seen), MARK_LENGTH)]
