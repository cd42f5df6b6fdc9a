"""The one writer of one room: applies its inputs in order, and holds each output back until it is stored."""

import logging
from typing import Protocol

from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Verdict
from buzzroom.engine.room.inputs import Arrived, Dropped, Input, Recovered, Said, Stalled, Tick
from buzzroom.engine.room.outbox import Send
from buzzroom.engine.room.party import DeckNeeded
from buzzroom.engine.room.room import Room
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.sockets.framing import text_frame
from buzzroom.server.sockets.ports import Link, encode, error_frame
from buzzroom.server.stores import Claim, Commit

log = logging.getLogger(__name__)

_TICK = Tick()
_GAME_FAULT = error_frame(Refusal("game_fault", "The game failed on that, and is back as it was before."))


class Owner(Protocol):
    """What a runner needs of its node."""

    clock: Clock

    def commit_soon(self, runner: "Runner") -> None: ...

    def fetch_deck(self, runner: "Runner", deck_id: str) -> None:
        """Reads an uploaded deck, and then calls `supply_deck`."""

    def drop(self, runner: "Runner", faulty: bool = False) -> None:
        """Stops the runner. Its links find the room again, as it was last stored."""


_Ready = tuple[Send, bytes]


class Runner:
    __slots__ = (
        *("_changed_us", "_flight_us"),
        *("_held", "_in_flight", "_input_us", "_journal", "_offset_us", "_owner", "_queued"),
        *("_room", "_seq", "_timer_us", "code", "epoch", "is_running", "links", "stored_us"),
    )

    def __init__(self, owner: Owner, room: Room, claim: Claim) -> None:
        self._owner, self._room = owner, room
        self.code, self.epoch, self._seq = room.state.code, claim.epoch, claim.seq
        self.links: dict[int, Link] = {}
        self.is_running = True
        self.stored_us = self._input_us = self._changed_us = self._flight_us = owner.clock.now_us()
        self._offset_us = room.state.now_us - self._input_us
        self._journal: list[bytes] = []
        self._queued: list[_Ready] = []
        self._in_flight: list[_Ready] | None = None
        self._held: list[Input] | None = None
        self._timer_us: int | None = None

    @property
    def is_idle(self) -> bool:
        """Nobody is here, and nothing is unsaved or waiting to happen."""
        return not (self.links or self._queued or self._in_flight) and self._room.deadline_us() is None

    def start(self) -> None:
        self.submit(Recovered())

    def enter(self, link: Link, arrived: Arrived) -> None:
        self.links[arrived.link] = link
        self.submit(arrived)

    def submit(self, event: Input) -> None:
        if not self.is_running:
            return
        if self._held is not None:
            self._held.append(event)
            return
        if isinstance(event, Dropped):
            self.links.pop(event.link, None)
        clock = self._owner.clock
        now_us = clock.now_us()
        try:
            if clock.stalled_since(self._input_us, now_us):
                self._input_us = now_us
                self._apply(Stalled(), now_us)
            self._input_us = now_us
            self._apply(event, now_us)
        except DeckNeeded as needed:
            self._held = [event]
            self._owner.fetch_deck(self, needed.deck_id)
        except Exception:
            log.exception("Room %s failed on a %s input", self.code, type(event).__name__)
            if isinstance(event, Said) and event.link in self.links:
                self.links[event.link].send(_GAME_FAULT)
            self._owner.drop(self, faulty=True)
        else:
            self._arm(self._room.deadline_us())

    def supply_deck(self, deck_id: str, deck: Deck | None) -> None:
        self._room.party.uploads[deck_id] = deck
        held, self._held = self._held or [], None
        for event in held:
            self.submit(event)

    def begin_commit(self) -> Commit:
        entries, self._journal = self._journal, []
        self._in_flight, self._queued = self._queued, []
        self._seq, self._flight_us = self._seq + 1, self._changed_us
        first_entry = self._room.state.journal_length - len(entries)
        kept = self._room.fit_in_journal(entries)
        return Commit(self.code, self.epoch, self._seq, self._room.dump(), first_entry, kept)

    def end_commit(self) -> None:
        stored, self._in_flight = self._in_flight or [], None
        for send, frame in stored:
            self._deliver(send, frame)
        if self._queued and not self._journal:
            self._deliver_queued()
        self.stored_us = self._owner.clock.now_us()
        metrics.ACTION_LATENCY.observe((self.stored_us - self._flight_us) / SECOND)

    def stop(self) -> list[Link]:
        """Ends the runner, with whatever was not yet stored unsaid, and gives up its links."""
        self.is_running = False
        self._arm(None)
        links, self.links = list(self.links.values()), {}
        return links

    def _apply(self, event: Input, now_us: int) -> None:
        room_us = now_us + self._offset_us
        sends = self._room.apply(event, room_us)
        if not sends:
            return
        was_clean = not self._journal
        for send in sends:
            payload = encode(send.message) if send.message else b""
            if send.journal:
                self._journal.append(b'{"at_us":%d,"message":%b}' % (room_us, payload))
            if isinstance(send.message, Verdict):
                metrics.TAPS.inc(len(send.message.taps))
                metrics.CLAMPED_TAPS.inc(sum(tap.clamped for tap in send.message.taps))
            self._queue(send, text_frame(payload) if payload and send.links else b"")
        if self._journal and was_clean:
            self._changed_us = now_us
            self._owner.commit_soon(self)
        elif not self._journal and self._in_flight is None:
            self._deliver_queued()

    def _queue(self, send: Send, frame: bytes) -> None:
        """Frames for the same links go in one write, such as a verdict and its view."""
        last = self._queued[-1][0] if self._queued else None
        if last and last.links == send.links and not (last.reveal or last.close):
            frame = self._queued.pop()[1] + frame
        self._queued.append((send, frame))

    def _deliver_queued(self) -> None:
        queued, self._queued = self._queued, []
        for send, frame in queued:
            self._deliver(send, frame)

    def _deliver(self, send: Send, frame: bytes) -> None:
        ping = bool(send.reveal) and self._room.state.settings.timing == "strict"
        for number in send.links:
            if link := self.links.get(number):
                if frame:
                    link.send(frame, send.reveal, ping)
                if send.close:
                    del self.links[number]
                    link.close(send.close)

    def _arm(self, deadline_us: int | None) -> None:
        at_us, clock = None if deadline_us is None else deadline_us - self._offset_us, self._owner.clock
        if at_us != self._timer_us:
            if self._timer_us is not None:
                clock.forget(self._timer_us, self._on_timer)
            if at_us is not None:
                clock.call_at(at_us, self._on_timer)
            self._timer_us = at_us

    def _on_timer(self) -> None:
        self._timer_us = None
        self.submit(_TICK)
