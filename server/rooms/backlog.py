"""The inputs that wait for a room, in a bounded queue for each link."""

from collections import deque
from dataclasses import dataclass, field

from buzzroom.engine.room.inputs import Input, Measured, Said, Tick
from buzzroom.server.runtime.work import Visitor

# It holds a whole burst of ordinary messages, so only a link that keeps on sending is refused.
MOST_BYTES = 96 * 1024
MOST_UNLIMITED_BYTES = 16 * 2**20
_OVERHEAD_BYTES = 400


@dataclass(slots=True)
class Backlog:
    visitor: Visitor
    _events: deque[Input] = field(default_factory=deque)
    _bytes: int = 0

    def __len__(self) -> int:
        return len(self._events)

    def add(self, event: Input) -> bool:
        """False if there is no space. An arrival or a drop, which comes once, always fits."""
        most = MOST_UNLIMITED_BYTES if self.visitor.unlimited else MOST_BYTES
        if isinstance(event, Said | Measured) and self._bytes + _size(event) > most:
            return False
        if not (isinstance(event, Tick) and self._events):
            self._events.append(event)
            self._bytes += _size(event)
        return True

    def take(self) -> Input:
        event = self._events.popleft()
        self._bytes -= _size(event)
        return event


def _size(event: Input) -> int:
    return _OVERHEAD_BYTES + (len(event.frame) if isinstance(event, Said) else 0)
