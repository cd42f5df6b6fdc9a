"""The one writer of one room: applies its inputs in order, and holds each output back until it is stored.

While the room or a sender is over budget, each link's inputs wait in their order, and links take turns.
"""

import logging
from functools import partial
from typing import Protocol

from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import Verdict
from buzzroom.engine.room.inputs import Arrived, DeckFetched, Dropped, Input, Recovered, Said, Stalled, Tick
from buzzroom.engine.room.outbox import Send
from buzzroom.engine.room.room import Room
from buzzroom.server.limits import over_limit
from buzzroom.server.rooms.backlog import Backlog
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.logs import event_fields
from buzzroom.server.runtime.work import Visitor, WorkBudget, work_allowance
from buzzroom.server.sockets.framing import text_frame
from buzzroom.server.sockets.ports import Link, error_frame
from buzzroom.server.stores import Claim, Commit

log = logging.getLogger(__name__)

# A change that nobody was told of may wait for the room's next timer, if that comes this soon after the last
# commit. A request to flip thus shares the commit of its reveal.
QUIET_CHANGE_US = 3 * SECOND
ROOM_SHARE = 0.05
# Taps, clock probes and reveals have a budget of their own, which covers a race of a hundred hands.
URGENT_SHARE, URGENT_BURST_US = 0.05, 150 * MS
MERGE_US = 50 * MS
MOST_QUEUED_FRAMES = 1000

_TIMER = 0
_THE_SERVER = Visitor("", unlimited=True)
_TOO_FAST = ("rate_limited", "The room cannot keep up with your messages, and dropped this one. Send fewer.")

_ROOM_FAULT = error_frame(Refusal("game_fault", "The room failed, and is back as it was a moment ago."))


class Registry(Protocol):
    """What a runner needs of its node."""

    clock: Clock
    work: WorkBudget

    def commit_soon(self, runner: "Runner") -> None: ...

    def may_record(self, sponsor: Visitor, size_bytes: int) -> bool:
        """Whether a journal may grow by so much."""

    def report_public(self, room: Room) -> None: ...

    def fetch_deck(self, runner: "Runner", deck_id: str, visitor: Visitor) -> None:
        """Reads an uploaded deck, and then calls `take_deck`."""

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
        self._budget = work_allowance(ROOM_SHARE)
        self._urgent_budget = work_allowance(URGENT_SHARE, URGENT_BURST_US)
        self._sponsor = self._last_actor = _THE_SERVER
        """The first to enter answers for timers and the journal, and the last to act for commits."""
        self._backlogs: dict[int, Backlog] = {}
        self._unanswered: set[int] = set()
        self._parked: list[int] = []
        """The links whose turn came while the room was blocked."""
        self._merging_since_us: int | None = None
        self._queued_frames = 0
        self._awaits_deck = False

    @property
    def is_idle(self) -> bool:
        """Whether nobody is here, and nothing is unsaved or waiting to happen."""
        is_saving = self._awaits_commit or self._in_flight is not None
        return (
            not (self.links or is_saving or self._backlogs or self._awaits_deck)
            and self._room.deadline_us() is None
        )

    @property
    def _fault_fields(self) -> dict[str, object]:
        return event_fields("room_faulted", room=self.code, game=self._room.state.game)

    @property
    def _is_blocked(self) -> bool:
        return self._awaits_deck or self._queued_frames > MOST_QUEUED_FRAMES

    def enter(self, link: Link, arrived: Arrived) -> None:
        self.links[arrived.link] = link
        self._unanswered.add(arrived.link)
        if self._sponsor is _THE_SERVER:
            self._sponsor = link.visitor
        self.submit(arrived)

    def submit(self, event: Input) -> None:
        if not self.is_running:
            return
        now_us = self._registry.clock.now_us()
        if isinstance(event, Stalled | Recovered | DeckFetched):
            self._run(event, self._sponsor, now_us)
            return
        number = _TIMER if isinstance(event, Tick) else event.link
        link = self.links.get(number)
        if isinstance(event, Dropped):
            self.links.pop(number, None)
            self._unanswered.discard(number)
        visitor = link.visitor if link else self._sponsor
        if number in self._backlogs or self._awaits_deck:
            self._put_off(number, event, visitor)
        elif not (
            self._is_blocked or self._budget.is_spent(now_us) or self._registry.work.is_over(visitor, now_us)
        ):
            if not (link and isinstance(event, Said) and self._answer_probe(link, event, now_us)):
                self._run(event, visitor, now_us)
        elif (visitor.unlimited or not self._urgent_budget.is_spent(now_us)) and self._room.is_urgent(event):
            self._urgent_budget.charge(now_us, self._run(event, visitor, now_us))
        else:
            self._put_off(number, event, visitor)

    def take_deck(self, fetched: DeckFetched, visitor: Visitor) -> None:
        self._awaits_deck = False
        if self.is_running:
            self._run(fetched, visitor, self._registry.clock.now_us())
            self._unpark()

    def save_soon(self) -> None:
        """Asks for a commit if anything is unsaved."""
        if not self._awaits_commit and (self._room.has_unsaved_news or self._room.has_quiet_change):
            self._awaits_commit, self._changed_us = True, self._input_us
            self._registry.commit_soon(self)

    def begin_commit(self) -> Commit | None:
        """None if the room has stopped, or cannot be saved."""
        if self.is_running:
            began_us, journal = self._registry.clock.now_us(), self._room.state.journal
            self._in_flight, self._awaits_commit = self._take_queued(), False
            self._seq, self._in_flight_us = self._seq + 1, self._changed_us
            size_bytes = sum(map(len, journal.unsaved)) if journal.space >= 0 else 0
            if size_bytes and not self._registry.may_record(self._sponsor, size_bytes):
                journal.stop()
            try:
                commit = Commit(self.code, self.epoch, self._seq, *self._room.save())
            except Exception:
                self._fail()
            else:
                self._charge(self._last_actor, began_us)
                return commit
        return None

    def end_commit(self) -> None:
        stored, self._in_flight = self._in_flight or [], None
        began_us = self._registry.clock.now_us()
        self._deliver(stored)
        self._deliver_if_stored()
        if self._room.state.public:
            self._registry.report_public(self._room)
        self.stored_us = began_us + self._charge(self._last_actor, began_us)
        metrics.ACTION_LATENCY.observe((self.stored_us - self._in_flight_us) / SECOND)

    def stop(self) -> list[Link]:
        """Ends the runner and gives up its links. Whatever was not yet stored is never sent."""
        self.is_running = False
        self._set_timer(None)
        self._backlogs.clear()
        links, self.links = list(self.links.values()), {}
        return links

    def _put_off(self, number: int, event: Input, visitor: Visitor) -> None:
        if number not in self._backlogs:
            self._backlogs[number] = Backlog(visitor)
            self._ask_for_turn(number)
        is_taken = self._backlogs[number].add(event)
        if is_taken or not isinstance(event, Said):
            return
        # Any frame from the room counts as the answer to a join, so none may overtake that answer.
        if (link := self.links.get(number)) and number not in self._unanswered:
            link.send(error_frame(over_limit(*_TOO_FAST)))

    def _ask_for_turn(self, number: int) -> None:
        self._registry.work.put_off(self._backlogs[number].visitor, partial(self._take_turn, number))

    def _take_turn(self, number: int) -> None:
        if not self.is_running:
            return
        if self._is_blocked:
            self._parked.append(number)
            return
        backlog, now_us = self._backlogs[number], self._registry.clock.now_us()
        event = backlog.take()
        if backlog:
            self._ask_for_turn(number)
        else:
            del self._backlogs[number]
        since_us = now_us if self._merging_since_us is None else self._merging_since_us
        more = bool(self._backlogs) and now_us - since_us < MERGE_US
        self._merging_since_us = since_us if more else None
        self._run(event, backlog.visitor, now_us, more)

    def _unpark(self) -> None:
        while self._parked and self.is_running:
            self._ask_for_turn(self._parked.pop(0))

    def _run(self, event: Input, visitor: Visitor, now_us: int, more: bool = False) -> int:
        """Applies an input, and returns what that cost."""
        self._last_actor = visitor
        try:
            if self._registry.clock.stalled_since(self._input_us, now_us):
                self._apply(Stalled(), now_us)
            self._apply(event, now_us, more)
        except Exception:
            self._fail()
        return self._charge(visitor, now_us)

    def _answer_probe(self, link: Link, said: Said, now_us: int) -> bool:
        """False for any other message, and while the answer would overtake what waits for a commit."""
        if self._queued or self._in_flight:
            return False
        if synced := self._room.answer_probe(said, now_us + self._offset_us):
            link.send(text_frame(encode(synced)))
            self._charge(link.visitor, now_us)
        return synced is not None

    def _charge(self, visitor: Visitor, began_us: int) -> int:
        now_us = self._registry.clock.now_us()
        self._registry.work.charge(visitor, now_us - began_us, now_us, self._budget.is_spent(began_us))
        self._budget.charge(now_us, now_us - began_us)
        return now_us - began_us

    def _apply(self, event: Input, now_us: int, more: bool = False) -> None:
        room, self._input_us = self._room, now_us
        output = room.apply(event, now_us + self._offset_us, more)
        for fault in output.faults:
            log.error(
                "The game %s failed in room %s",
                room.state.game,
                self.code,
                exc_info=fault,
                extra=self._fault_fields,
            )
        if output.deck_wanted:
            self._awaits_deck = True
            self._registry.fetch_deck(self, output.deck_wanted, self._last_actor)
        deadline_us = room.deadline_us()
        self._set_timer(None if deadline_us is None else deadline_us - self._offset_us)
        for send in output.sends:
            self._queued.append(send)
            self._queued_frames += len(send.links)
        # The inputs of one burst share a commit.
        if (self._is_blocked or not more) and (
            room.has_unsaved_news
            or self._timer_us is None
            or self._timer_us > self.stored_us + QUIET_CHANGE_US
        ):
            self.save_soon()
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
            self._deliver(self._take_queued())

    def _take_queued(self) -> list[Send]:
        queued, self._queued, self._queued_frames = self._queued, [], 0
        self._unpark()
        return queued

    def _deliver(self, sends: list[Send]) -> None:
        is_strict = self._room.state.settings.timing == "strict"
        for send in sends:
            if isinstance(send.message, Verdict):
                metrics.TAPS.inc(len(send.message.taps))
                metrics.CLAMPED_TAPS.inc(sum(tap.clamped for tap in send.message.taps))
            frame = text_frame(send.payload) if send.payload and send.links else b""
            if self._unanswered:
                self._unanswered.difference_update(send.links)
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
