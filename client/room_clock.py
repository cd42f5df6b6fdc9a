"""The room's clock, estimated from `sync` probes in the same way as in the browser."""

from collections import deque

from buzzroom.engine.messages.events import Synced

SAMPLES_KEPT = 32


class RoomClock:
    """Each probe bounds the offset from both sides. The tightest bounds may come from different probes."""

    def __init__(self) -> None:
        self._bounds_us: deque[tuple[int, int]] = deque(maxlen=SAMPLES_KEPT)

    @property
    def samples(self) -> int:
        return len(self._bounds_us)

    def sample(self, answer: Synced, arrived_us: int) -> int:
        """Takes an answer in, and gives the room's time less ours."""
        self._bounds_us.append(
            (answer.room_us + answer.held_us - arrived_us, answer.room_us - answer.sent_us)
        )
        return (max(low for low, _ in self._bounds_us) + min(high for _, high in self._bounds_us)) // 2
