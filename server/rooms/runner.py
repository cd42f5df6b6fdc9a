"""The one writer of one room. An input goes through it once: queue, room, store, and then the sockets.

An input is applied at once, unless its sender is over budget or others are waiting. Either way the room sees
it at the time when it was read, so waiting costs nobody a race.
"""

import asyncio
import logging
from collections.abc import Sequence
from typing import Protocol

from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import Notice, Synced, Verdict
from buzzroom.engine.room.inputs import Connected, Dropped, Input, LinkInput, Received, Stalled, Tick
from buzzroom.engine.room.publisher import Send
from buzzroom.engine.room.room import Room
from buzzroom.engine.room.uploads import Upload, UploadNeeded
from buzzroom.server.limits import over_limit
from buzzroom.server.rooms.queue import HOLD_AT, Entry, InputQueue
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.logs import event_fields
from buzzroom.server.runtime.work import BYTES_PER_US, Visitor, WorkBudget
from buzzroom.server.sockets.framing import text_frame
from buzzroom.server.sockets.ports import Link, error_frame
from buzzroom.server.stores import Claim, Commit

log = logging.getLogger(__name__)

# A change that nobody was told of may wait for the room's next timer, if that comes this soon after the last
# commit. A request to flip thus shares the commit of its reveal.
QUIET_CHANGE_US = 3 * SECOND
TURN_US = 2 * MS
# So many frames may wait for a commit. Then the room's inputs wait too.
MOST_HELD_FRAMES = 2000
# An input is charged once, when it is applied, so what it costs before and after is charged at a flat rate.
READ_FEE_US, WRITE_FEE_US, COMMIT_FEE_US = 20, 10, 60

# A probe's answer that waits longer than this says so, or the wait would skew a phone's clock.
NOTICED_WAIT_US = MS
_NO_LINK = 0
_TICK = Tick()
_THE_SERVER = Visitor("", unlimited=True)
_TOO_FAST = ("rate_limited", "The room cannot keep up with your messages, and dropped this one. Send fewer.")
_ROOM_FAULT = error_frame(Refusal("game_fault", "The room failed, and is back as it was a moment ago."))


class Registry(Protocol):
    """What a runner needs of its node."""

    clock: Clock
    work: WorkBudget
    is_busy: bool

    def commit_soon(self, runner: "Runner") -> None: ...

    def may_record(self, sponsor: Visitor, size_bytes: int) -> bool:
        """Whether a journal may grow by so much."""

    def report_public(self, room: Room) -> None: ...

    def fetch_upload(self, runner: "Runner", upload_id: str, visitor: Visitor) -> None:
        """Reads an uploaded deck or pack, and then calls `take_upload`."""

    def drop(self, runner: "Runner", faulty: bool = False) -> None:
        """Stops the runner. Its links find the room again, as it was last stored."""


class Runner:
    def __init__(self, registry: Registry, room: Room, claim: Claim) -> None:
        self._registry, self._clock, self._work, self._room = registry, registry.clock, registry.work, room
        self.code, self.epoch, self._seq = room.code, claim.epoch, claim.seq
        self.links: dict[int, Link] = {}
        self.is_running = True
        self.stored_us = self._input_us = self._changed_us = self._in_flight_us = self._clock.now_us()
        self.is_warned = False
        """Its guests have been told, since it was last stored, that it is about to expire."""
        self._offset_us = room.now_us - self._input_us
        self._timer_us: int | None = None
        self._sponsor = _THE_SERVER
        """Timer and journal costs are charged to the first client's address."""
        self._queue: InputQueue | None = None
        """There is one only while inputs wait."""
        self._turns: set[bool] = set()
        """The turns that it has asked for: True in the slow lane, and False on the event loop."""
        self._upload: Upload | None = None
        self._awaits_upload = False
        self._unanswered: set[int] = set()
        self._held: list[Send] = []
        """What waits for the next commit, or behind the one in flight."""
        self._held_frames = 0
        self._in_flight: list[Send] | None = None
        self._is_unsaved = self._awaits_commit = False
        self._commit_fee_us = COMMIT_FEE_US

    @property
    def is_idle(self) -> bool:
        """Whether nobody is here, and nothing is unsaved or waiting to happen."""
        is_saving = self._awaits_commit or self._in_flight is not None
        return not (self.links or is_saving or self._queue or self._timer_us is not None)

    # The queue.

    def enter(self, link: Link, connected: Connected) -> None:
        self.links[connected.link] = link
        self._unanswered.add(connected.link)
        if self._sponsor is _THE_SERVER:
            self._sponsor = link.visitor
        self.submit(connected, self._clock.now_us())

    def submit(self, event: LinkInput, read_us: int) -> None:
        link = self.links.get(event.link)
        if type(event) is Dropped:
            self.links.pop(event.link, None)
            self._unanswered.discard(event.link)
        visitor, clock = link.visitor if link else self._sponsor, self._clock
        if self._registry.is_busy and type(event) is Received:
            clock.gather(self._take, event, read_us, visitor, event.link)
            return
        if clock.gathered:
            clock.run_gathered()
        self._take(event, read_us, visitor, event.link)

    def notify(self, event: Input) -> None:
        """For an input that no link sent."""
        self._take(event, self._clock.now_us(), self._sponsor, _NO_LINK)

    def announce(self, notice: Notice) -> None:
        frame = text_frame(encode(notice))
        for number, link in self.links.items():
            if number not in self._unanswered:
                link.send(frame)

    def take_upload(self, upload: Upload) -> None:
        self._upload, self._awaits_upload = upload, False
        self._take_turn(is_slow=False)

    def stop(self) -> list[Link]:
        """Ends the runner and gives up its links. Whatever was not yet stored is never sent."""
        self.is_running, self._queue = False, None
        self._set_timer(None)
        links, self.links = list(self.links.values()), {}
        return links

    def _take(self, event: Input, read_us: int, visitor: Visitor, number: int) -> None:
        if not self.is_running:
            return
        must_wait = (
            self._queue or self._held_frames > MOST_HELD_FRAMES or self._work.is_over(visitor, read_us)
        )
        if not must_wait and self._run(event, read_us, visitor, read_us):
            return
        queue, link = self._queue or InputQueue(), self.links.get(number)
        self._queue = queue
        if queue.add(Entry(event, read_us, visitor, number)):
            if link and queue.waiting(number) == HOLD_AT:
                link.hold(True)
            self._ask_for_turn(is_slow=self._work.is_over(visitor, read_us))
        # Any frame from the room counts as the answer to a join, so none may overtake that answer.
        elif link and number not in self._unanswered:
            link.send(error_frame(over_limit(*_TOO_FAST)))

    def _ask_for_turn(self, is_slow: bool) -> None:
        if self._queue and is_slow not in self._turns:
            self._turns.add(is_slow)
            if is_slow:
                self._work.put_off(
                    self._queue.entries[0].visitor, lambda: self._take_turn(True), is_room=True
                )
            else:
                asyncio.get_running_loop().call_soon(self._take_turn, False)

    def _take_turn(self, is_slow: bool) -> None:
        """Applies waiting inputs for a moment. An upload or a commit that it waits for gives it a turn."""
        self._turns.discard(is_slow)
        began_us = now_us = self._clock.now_us()
        while (queue := self._queue) and not self._awaits_upload and self._held_frames <= MOST_HELD_FRAMES:
            if now_us - began_us >= TURN_US:
                self._ask_again(now_us)
                return
            event, read_us, visitor, number = queue.entries[0]
            if not self._run(event, read_us, visitor, now_us):
                return
            now_us, was_waiting = self._clock.now_us(), queue.waiting(number)
            queue.remove_first(now_us)
            if was_waiting == 1 and (link := self.links.get(number)):
                link.hold(False)
            if not queue.entries:
                self._queue = None

    def _ask_again(self, now_us: int) -> None:
        """Nobody who is within their budget waits in the slow lane, even behind someone who is not."""
        if self._queue:
            self._ask_for_turn(is_slow=all(self._work.is_over(each, now_us) for each in self._queue.visitors))

    def _on_timer(self) -> None:
        self._timer_us = None
        self._take(_TICK, self._clock.now_us(), self._sponsor, _NO_LINK)

    # The room.

    def _run(self, event: Input, read_us: int, visitor: Visitor, began_us: int) -> bool:
        """Applies an input, and charges for it. False if it must wait for an upload."""
        try:
            fee_us = READ_FEE_US
            if self._clock.stalled_since(self._input_us, began_us):
                fee_us += self._step(Stalled(), read_us)
            fee_us += self._step(event, read_us)
        except UploadNeeded as needed:
            self._awaits_upload = True
            self._registry.fetch_upload(self, needed.upload_id, visitor)
            return False
        except Exception:
            self._fail()
        if not visitor.unlimited:
            now_us = self._clock.now_us()
            self._work.charge(visitor, now_us - began_us + fee_us, now_us)
        return True

    def _step(self, event: Input, read_us: int) -> int:
        """Returns the fee for the commit and the writes that it leads to."""
        if read_us > self._input_us:
            self._input_us = read_us
        sends, faults, self._is_unsaved, must_save, due_us = self._room.apply(
            event, self._input_us + self._offset_us, self._upload
        )
        if type(event) is not Stalled:
            self._upload = None
        for fault in faults:
            self._log_fault("The game %s failed in room %s", fault)
        timer_us = None if due_us is None else due_us - self._offset_us
        if timer_us != self._timer_us:
            self._set_timer(timer_us)
        fee_us = frames = 0
        for send in sends:
            frames += len(send.links)
            fee_us += len(send.links) * (WRITE_FEE_US + len(send.payload) // BYTES_PER_US)
        if must_save or self._held or self._in_flight is not None:
            self._held += sends
            self._held_frames += frames
        elif sends:
            self._deliver(sends)
        can_wait = timer_us is not None and timer_us <= self.stored_us + QUIET_CHANGE_US
        if self._is_unsaved and not self._awaits_commit and (must_save or not can_wait):
            self.save_soon()
            fee_us += self._commit_fee_us
        return fee_us

    def _set_timer(self, at_us: int | None) -> None:
        if self._timer_us is not None:
            self._clock.forget(self._timer_us, self._on_timer)
        if at_us is not None:
            self._clock.call_at(at_us, self._on_timer)
        self._timer_us = at_us

    def _fail(self) -> None:
        self._log_fault("The %s room %s failed, and goes back to how it was last stored", True)
        for link in self.links.values():
            link.send(_ROOM_FAULT)
        self._registry.drop(self, faulty=True)

    def _log_fault(self, message: str, fault: BaseException | bool) -> None:
        game = self._room.evening.game
        log.error(
            message,
            game,
            self.code,
            exc_info=fault,
            extra=event_fields("room_faulted", room=self.code, game=game),
        )

    # The store.

    def save_soon(self) -> None:
        """Asks for a commit if anything is unsaved."""
        if self._is_unsaved and not self._awaits_commit:
            self._awaits_commit, self._changed_us = True, self._input_us
            self._registry.commit_soon(self)

    def begin_commit(self) -> Commit | None:
        """None if the room has stopped, or cannot be saved."""
        if not self.is_running:
            return None
        self._in_flight, self._held = self._held, []
        self._is_unsaved = self._awaits_commit = False
        self._seq, self._in_flight_us, size_bytes = (
            self._seq + 1,
            self._changed_us,
            self._room.journal.unsaved_bytes,
        )
        try:
            saved = self._room.save(not size_bytes or self._registry.may_record(self._sponsor, size_bytes))
        except Exception:
            self._fail()
            return None
        self._commit_fee_us = (
            COMMIT_FEE_US + 2 * (len(saved.snapshot) + len(saved.evening or b"")) // BYTES_PER_US
        )
        return Commit(self.code, self.epoch, self._seq, *saved)

    def end_commit(self, now_us: int) -> None:
        sends, self._in_flight, self.stored_us = self._in_flight or [], None, now_us
        self.is_warned = False
        if not self._awaits_commit:
            sends, self._held = sends + self._held, []
        self._held_frames = sum(len(send.links) for send in self._held) if self._held else 0
        self._deliver(sends)
        if self._queue:
            self._ask_again(now_us)
        if self._room.evening.public:
            self._registry.report_public(self._room)
        metrics.ACTION_LATENCY.observe((now_us - self._in_flight_us) / SECOND)

    # The sockets.

    def _deliver(self, sends: Sequence[Send]) -> None:
        links, is_strict = self.links, self._room.evening.settings.timing == "strict"
        frame = b""
        for after, (numbers, message, payload, reveal, close) in enumerate(sends, 1):
            if isinstance(message, Verdict):
                metrics.TAPS.inc(len(message.taps))
                metrics.CLAMPED_TAPS.inc(sum(tap.clamped for tap in message.taps))
            elif type(message) is Synced:
                held_us = self._clock.now_us() + self._offset_us - message.room_us
                if held_us > NOTICED_WAIT_US:
                    payload = b'%b,"held_us":%d}' % (payload[:-1], held_us)
            frame += text_frame(payload) if payload and numbers else b""
            # A verdict and the view behind it go out in one write.
            if after < len(sends) and sends[after].links is numbers and not (reveal or close):
                continue
            if self._unanswered:
                self._unanswered.difference_update(numbers)
            for number in numbers:
                if number in links:
                    if frame:
                        links[number].send(frame, reveal, is_strict)
                    if close:
                        links.pop(number).close(close)
            frame = b""
