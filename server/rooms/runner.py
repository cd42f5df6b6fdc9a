"""The one writer of one room: applies its inputs in order, and holds each output back until it is stored."""

import logging
from typing import Protocol

from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Verdict
from buzzroom.engine.room.inputs import Arrived, Dropped, Input, Stalled, Tick
from buzzroom.engine.room.outbox import Send
from buzzroom.engine.room.room import Room
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.logs import event_fields
from buzzroom.server.sockets.framing import text_frame
from buzzroom.server.sockets.ports import Link, error_frame
from buzzroom.server.stores import Claim, Commit

log = logging.getLogger(__name__)

# A change that nobody was told of may wait for the room's next timer, if that comes this soon after the last
# commit. A request to flip thus shares the commit of its reveal.
QUIET_CHANGE_US = 3 * SECOND

_ROOM_FAULT = error_frame(Refusal("game_fault", "The room failed, and is back as it was a moment ago."))


class Registry(Protocol):
    """What a runner needs of its node."""

    clock: Clock

    def commit_soon(self, runner: "Runner") -> None: ...

    def fetch_deck(self, runner: "Runner", deck_id: str) -> None:
        """Reads an uploaded deck, and then submits `DeckFetched`."""

    def drop(self, runner: "Runner", faulty: bool = False) -> None:
        """Stops the runner. Its links find the room again, as it was last stored."""


class Runner:
    def __init__(self, registry: Registry, room: Room, claim: Claim) -> None:
        self._registry, self._room = registry, room
        self.code, self.epoch, self._seq = room.state.code, claim.epoch, claim.seq
        self.links: dict[int, Link] = {}
        self.is_running = True
        self.stored_us = self._input_us = self._changed_us = self._in_flight_us = registry.clock.now_us()
        self._offset_us = room.state.now_us - self._input_us
        self._queued: list[Send] = []
        self._in_flight: list[Send] | None = None
        self._awaits_commit = False
        self._timer_us: int | None = None

    @property
    def is_idle(self) -> bool:
        """Whether nobody is here, and nothing is unsaved or waiting to happen."""
        is_saving = self._awaits_commit or self._in_flight is not None
        return not (self.links or is_saving) and self._room.deadline_us() is None

    @property
    def _fault_fields(self) -> dict[str, object]:
        return event_fields("room_faulted", room=self.code, game=self._room.state.game)

    def enter(self, link: Link, arrived: Arrived) -> None:
        self.links[arrived.link] = link
        self.submit(arrived)

    def submit(self, event: Input) -> None:
        if not self.is_running:
            return
        if isinstance(event, Dropped):
            self.links.pop(event.link, None)
        clock = self._registry.clock
        now_us = clock.now_us()
        try:
            if clock.stalled_since(self._input_us, now_us):
                self._apply(Stalled(), now_us)
            self._apply(event, now_us)
        except Exception:
            self._fail()

    def save_soon(self) -> None:
        """Asks for a commit if anything is unsaved."""
        if not self._awaits_commit and (self._room.has_unsaved_news or self._room.has_quiet_change):
            self._awaits_commit, self._changed_us = True, self._input_us
            self._registry.commit_soon(self)

    def begin_commit(self) -> Commit | None:
        """None if the room has stopped, or cannot be saved."""
        if self.is_running:
            self._in_flight, self._queued, self._awaits_commit = self._queued, [], False
            self._seq, self._in_flight_us = self._seq + 1, self._changed_us
            try:
                return Commit(self.code, self.epoch, self._seq, *self._room.save())
            except Exception:
                self._fail()
        return None

    def end_commit(self) -> None:
        stored, self._in_flight = self._in_flight or [], None
        self._deliver(stored)
        self._deliver_if_stored()
        self.stored_us = self._registry.clock.now_us()
        metrics.ACTION_LATENCY.observe((self.stored_us - self._in_flight_us) / SECOND)

    def stop(self) -> list[Link]:
        """Ends the runner and gives up its links. Whatever was not yet stored is never sent."""
        self.is_running = False
        self._set_timer(None)
        links, self.links = list(self.links.values()), {}
        return links

    def _apply(self, event: Input, now_us: int) -> None:
        room, self._input_us = self._room, now_us
        output = room.apply(event, now_us + self._offset_us)
        for fault in output.faults:
            log.error(
                "The game %s failed in room %s",
                room.state.game,
                self.code,
                exc_info=fault,
                extra=self._fault_fields,
            )
        if output.deck_wanted:
            self._registry.fetch_deck(self, output.deck_wanted)
        deadline_us = room.deadline_us()
        self._set_timer(None if deadline_us is None else deadline_us - self._offset_us)
        if (
            room.has_unsaved_news
            or self._timer_us is None
            or self._timer_us > self.stored_us + QUIET_CHANGE_US
        ):
            self.save_soon()
        self._queued += output.sends
        self._deliver_if_stored()

    def _fail(self) -> None:
        log.exception(
            "Room %s failed, and goes back to how it was last stored", self.code, extra=self._fault_fields
        )
        for link in self.links.values():
            link.send(_ROOM_FAULT)
        self._registry.drop(self, faulty=True)

    def _deliver_if_stored(self) -> None:
        if self._queued and self._in_flight is None and not self._room.has_unsaved_news:
            queued, self._queued = self._queued, []
            self._deliver(queued)

    def _deliver(self, sends: list[Send]) -> None:
        is_strict = self._room.state.settings.timing == "strict"
        for send in sends:
            if isinstance(send.message, Verdict):
                metrics.TAPS.inc(len(send.message.taps))
                metrics.CLAMPED_TAPS.inc(sum(tap.clamped for tap in send.message.taps))
            frame = text_frame(send.payload) if send.payload and send.links else b""
            for number in send.links:
                if link := self.links.get(number):
                    if frame:
                        link.send(frame, send.reveal, ping=is_strict)
                    if send.close:
                        del self.links[number]
                        link.close(send.close)

    def _set_timer(self, at_us: int | None) -> None:
        if at_us != self._timer_us:
            if self._timer_us is not None:
                self._registry.clock.forget(self._timer_us, self._on_timer)
            if at_us is not None:
                self._registry.clock.call_at(at_us, self._on_timer)
            self._timer_us = at_us

    def _on_timer(self) -> None:
        self._timer_us = None
        self.submit(Tick())
