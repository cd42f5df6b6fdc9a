"""Reactions: pictures from a fixed set, shown to everyone, and neither stored nor journalled."""

from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Reaction
from buzzroom.engine.messages.requests import React
from buzzroom.engine.room.publisher import Publisher

GUEST_GAP_US = SECOND
ROOM_GAP_US = 200 * MS
ROOM_BURST = 12


class Reactions:
    def __init__(self, publisher: Publisher) -> None:
        self._publisher = publisher
        self._next_us: dict[str, int] = {}
        self._quiet_at_us = 0

    def take(self, sender: str, react: React, are_on: bool, now_us: int) -> None:
        if not are_on:
            raise Refusal("not_allowed", "The host has turned reactions off.")
        self._next_us = {guest: at_us for guest, at_us in self._next_us.items() if at_us > now_us}
        if sender in self._next_us:
            raise Refusal("rate_limited", "A guest may react once a second.")
        self._next_us[sender] = now_us + GUEST_GAP_US
        message = Reaction(id=sender, reaction=react.reaction)
        # No screen could show a whole hall's, so past the room's rate only the sender sees theirs.
        if self._quiet_at_us - now_us >= ROOM_BURST * ROOM_GAP_US:
            self._publisher.send([sender], message)
        else:
            self._quiet_at_us = max(self._quiet_at_us, now_us) + ROOM_GAP_US
            self._publisher.send(self._publisher.viewers, message)
