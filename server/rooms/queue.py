"""A room's one queue of inputs, in the order in which they were read.

A link has only a few places in it. The rest of what it sends waits, so no guest crowds out another.
"""

from collections import Counter, deque
from typing import Any, NamedTuple

from buzzroom.engine.room.inputs import Input, Received
from buzzroom.server.runtime.work import Visitor

PLACES_FOR_A_LINK = 3
# With so many more waiting, a link's socket is not read until they are gone.
HOLD_AT = 8
# A hold takes a moment to reach another node, so past this its messages are refused. It takes a whole burst.
MOST_WAITING_BYTES = 96 * 1024
_OVERHEAD_BYTES = 400


class Entry(NamedTuple):
    event: Input
    read_us: int
    visitor: Visitor
    link: int


class InputQueue:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque()
        self.visitors: Counter[Visitor] = Counter()
        """Whose inputs are in it."""
        self._places: Counter[int] = Counter()
        self._waiting: dict[int, deque[Entry]] = {}

    def waiting(self, link: int) -> int:
        return len(self._waiting.get(link, ()))

    def add(self, entry: Entry) -> bool:
        """False if there is no space. Only a message can be refused, since the other inputs are few."""
        if self._places[entry.link] < PLACES_FOR_A_LINK:
            self._admit(entry)
            return True
        waiting = self._waiting.setdefault(entry.link, deque())
        is_limited = isinstance(entry.event, Received) and not entry.visitor.unlimited
        if is_limited and len(waiting) >= HOLD_AT and sum(map(_size, waiting)) > MOST_WAITING_BYTES:
            return False
        waiting.append(entry)
        return True

    def remove_first(self, now_us: int) -> None:
        """Its place goes to the next input of the same link, which keeps the time at which it was read."""
        first = self.entries.popleft()
        for counts, key in ((self._places, first.link), (self.visitors, first.visitor)):
            _count_down(counts, key)
        if waiting := self._waiting.get(first.link):
            entry = waiting.popleft()
            if isinstance(entry.event, Received):
                entry.event.stamp.waited_us += now_us - entry.read_us
            self._admit(entry._replace(read_us=now_us))
            if not waiting:
                del self._waiting[first.link]

    def _admit(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._places[entry.link] += 1
        self.visitors[entry.visitor] += 1


def _count_down(counts: Counter[Any], key: object) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]


def _size(entry: Entry) -> int:
    return _OVERHEAD_BYTES + (len(entry.event.frame) if isinstance(entry.event, Received) else 0)
