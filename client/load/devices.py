"""What real pages send besides moves: clock probes, a TV's paints, and the audience's votes."""

import random
from functools import partial

from buzzroom.client.clock import Alarm, now_us
from buzzroom.client.room_clock import RoomClock
from buzzroom.client.session import Session
from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.games.showdown.messages import ShowdownView, Vote
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import GameView, RoomView, Synced
from buzzroom.engine.messages.requests import Painted, Showing, Sync

# The web client's own figures, from web/net/connection.js.
BURST_PROBES = 16
BURST_GAP_US = 150 * MS
CLOCK_PROBE_US = 2 * SECOND
QUIET_US = 4 * SECOND

FRAME_US = 16 * MS
VOTE_WITHIN_US = 2 * SECOND


class Page:
    """Probes as a page does: steadily if the room's clock is needed, and otherwise only after a silence."""

    def __init__(self, session: Session, is_instant: bool) -> None:
        self._session, self._is_instant = session, is_instant
        self._clock = RoomClock()
        self._keeps_time = False
        self._burst = self._probed_us = self._heard_us = 0
        self._alarm: Alarm | None = None

    def hear(self, event: Message) -> None:
        self._heard_us = now_us()
        if isinstance(event, Synced):
            self._session.room_offset_us = self._clock.sample(event, self._heard_us)
        elif event.type == "welcome":
            self._keeps_time = False
        elif isinstance(event, RoomView):
            keeps_time = bool(event.screens) or event.room_clock
            if keeps_time and not self._keeps_time:
                self._clock, self._burst = RoomClock(), BURST_PROBES
            self._keeps_time = keeps_time
            self._tick()

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None

    def _tick(self) -> None:
        self.stop()
        if now_us() >= self._due_us():
            self._probed_us, self._burst = now_us(), max(self._burst - 1, 0)
            self._session.send(Sync(sent_us=self._probed_us))
        self._alarm = Alarm(self._due_us(), self._tick)

    def _due_us(self) -> int:
        if self._keeps_time:
            return self._probed_us + (BURST_GAP_US if self._burst else CLOCK_PROBE_US)
        return max(self._probed_us, self._heard_us) + QUIET_US


class Tv(Page):
    _is_showing = False
    _flip = 0

    def hear(self, event: Message) -> None:
        super().hear(event)
        session = self._session
        if event.type == "welcome":
            self._is_showing = False
        elif isinstance(event, Synced) and not self._is_showing:
            self._is_showing = session.send(Showing(visible=True))
        elif isinstance(event, GameView) and session.flip != self._flip:
            self._flip = session.flip
            if getattr(event, "live", False) and session.room and session.room.tv == session.id:
                Alarm(now_us() + (0 if self._is_instant else FRAME_US), partial(self._paint, session.flip))

    def _paint(self, flip: int) -> None:
        if (offset_us := self._session.room_offset_us) is not None:
            self._session.send(Painted(flip=flip, at_us=now_us() + offset_us))


class Spectator(Page):
    """In Showdown it votes once a round, soon after the last pair is turned over."""

    _is_open_to_votes = False

    def hear(self, event: Message) -> None:
        super().hear(event)
        if isinstance(event, ShowdownView):
            was_open, self._is_open_to_votes = self._is_open_to_votes, event.step in ("case", "judge")
            if self._is_open_to_votes and not was_open:
                vote = Vote(round=event.round, pair=random.choice(event.pairs).id)
                delay_us = 0 if self._is_instant else random.randrange(VOTE_WITHIN_US)
                Alarm(now_us() + delay_us, partial(self._vote, vote))

    def _vote(self, vote: Vote) -> None:
        if self._is_open_to_votes and getattr(self._session.game, "round", None) == vote.round:
            self._session.send(vote)
