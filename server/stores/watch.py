"""How the store is doing, and so what must be given up: journals first, then new rooms, and play last."""

import asyncio
import logging
import sys
from collections import deque

from buzzroom.engine.durations import MS
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.settings import ServerSettings
from buzzroom.server.stores import Store

log = logging.getLogger(__name__)

LOOK_EVERY_S = 0.5
LOW = 0.8
FULL = 0.9
SLOW_US = 100 * MS
SLOW_LOOKS = 3


class StoreWatch:
    def __init__(self, store: Store, settings: ServerSettings, clock: Clock) -> None:
        self._store, self._clock = store, clock
        self._budget_bytes = sys.maxsize if settings.testing else settings.max_store_bytes
        self._fullness = 0.0
        self._waits_us = deque([0] * SLOW_LOOKS, SLOW_LOOKS)
        self._logged: list[str] = []

    @property
    def is_low(self) -> bool:
        return self._fullness >= LOW

    @property
    def is_full(self) -> bool:
        return self._fullness >= FULL

    @property
    def is_slow(self) -> bool:
        return min(self._waits_us) >= SLOW_US

    @property
    def troubles(self) -> list[str]:
        troubles = []
        if self.is_low:
            stopped = "journals, decks and new rooms" if self.is_full else "journals and decks"
            state = "full" if self.is_full else "low on space"
            troubles.append(f"The store is {state}, so {stopped} have stopped. {self._store.SPACE_ADVICE}")
        if self.is_slow:
            troubles.append(f"The store is slow: it takes over {SLOW_US // MS} ms to answer, and play waits.")
        return troubles + self._store.warnings

    async def look(self) -> None:
        began_us = self._clock.now_us()
        self._fullness = await self._store.fullness(self._budget_bytes)
        self._waits_us.append(self._clock.now_us() - began_us)
        metrics.STORE_FULLNESS.set(self._fullness)
        if (troubles := self.troubles) != self._logged:
            self._logged = troubles
            log.warning("%s", " ".join(troubles) or "The store is well again.")

    async def keep_looking(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            await self.look()
