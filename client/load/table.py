"""One room under load: makes it, connects its seats, TV and audience, and deletes it. A subclass plays."""

import asyncio
import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from buzzroom.client.clock import now_us
from buzzroom.client.decoding import decode
from buzzroom.client.load.devices import Page, Spectator, Tv
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.tally import Recorder
from buzzroom.client.refused import Refused
from buzzroom.client.rooms import NewRoom, create_room, delete_room
from buzzroom.client.session import Session
from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import Error, Verdict
from buzzroom.engine.messages.requests import Join, Tap

AWAY_S = (0.5, 3.0)
BETWEEN_GAMES_US = (3 * SECOND, 8 * SECOND)
# A vote that crosses the end of its step is nobody's fault, and a page does not show it either.
MERELY_LATE = ("wrong_step", "wrong_round", "wrong_phase")


class Table(ABC):
    def __init__(self, scenario: Scenario, recorder: Recorder, has_tv: bool = False) -> None:
        self.scenario, self.recorder, self._has_tv = scenario, recorder, has_tv
        self.seats: dict[str, Session] = {}
        """By id: the players, after the screen that hosts if there is one."""
        self.is_resting = False
        self._making: asyncio.Task[NewRoom] | None = None
        self._sessions: list[Session] = []
        self._pages: dict[int, Page] = {}
        self._drops_us: dict[str, int] = {}
        self._last_moves: dict[str, str] = {}
        """The type of each seat's last move, to which a refusal is put down."""
        self._last_frame = b""
        self._last_event = Message(type="")

    @property
    def connections(self) -> int:
        return sum(session.seated.is_set() for session in self._sessions)

    @property
    def host(self) -> Session:
        return self._sessions[0]

    @property
    def is_left_behind(self) -> bool:
        """Whether a room was made that should be deleted."""
        making = self._making
        return bool(making and making.done() and not (making.exception() or self.scenario.keep_rooms))

    @property
    def screen_hosts(self) -> bool:
        return False

    @property
    @abstractmethod
    def is_waiting(self) -> bool:
        """Whether an action is under way."""

    @abstractmethod
    def begin(self) -> None:
        """Starts play, once everyone is in."""

    @abstractmethod
    def hear(self, seat: str, event: Message) -> None: ...

    @abstractmethod
    def lose(self, seat: str) -> None:
        """The seat's socket has gone. It will resume."""

    @abstractmethod
    def give_up(self, sent_by_us: int) -> None:
        """Ends play, and counts whatever was sent by then and never answered."""

    async def open(self) -> None:
        scenario = self.scenario
        settings = {**scenario.settings, "pace": "party" if scenario.pace == "human" else "instant"}
        # A run that ends just now must still learn which room to delete.
        self._making = asyncio.create_task(
            create_room(scenario.urls[0], scenario.game, settings, scenario.key)
        )
        room = await asyncio.shield(self._making)
        if self.screen_hosts:
            await self._join(room, Join(role="screen", host_token=room.host_token), Tv, is_seat=True)
        for place in range(scenario.players):
            join = Join(name=f"Load {place + 1}", host_token=None if self.seats else room.host_token)
            page = Page if self._has_tv or self.screen_hosts else None
            session = await self._join(room, join, page, is_seat=True)
            if session.room and all(player.id != session.id for player in session.room.players):
                raise Refused("table_full", f"{scenario.game} seats {place}. Give fewer --players.")
            if random.random() < scenario.drop_share:
                self._drops_us[session.id] = now_us() + int(random.random() * scenario.drop_every_s * SECOND)
        if self._has_tv and not self.screen_hosts:
            await self._join(room, Join(role="screen"), Tv, is_seat=False)
        for place in range(scenario.spectators):
            await self._join(room, Join(name=f"Fan {place + 1}", role="spectator"), Spectator, is_seat=False)
        self.begin()

    def rest(self) -> None:
        """Makes no more moves."""
        self.is_resting = True

    async def close(self, at_once: bool = False) -> None:
        self.rest()
        self.give_up(sent_by_us=now_us())
        await asyncio.gather(*(session.close(at_once) for session in self._sessions))
        for page in self._pages.values():
            page.stop()
        # Sessions point back here, and a cycle would wait for a full collection.
        self._sessions.clear()
        self._pages.clear()
        self.seats.clear()

    async def delete(self) -> None:
        if self._making and not self.scenario.keep_rooms:
            await asyncio.wait([self._making])
            try:
                if not self._making.exception():
                    await delete_room(self.scenario.urls[0], self._making.result(), self.scenario.key)
            except (Refused, ConnectionError) as error:
                self.recorder.tally.rooms_left += getattr(error, "code", "") != "no_such_room"

    def note_sent(self, seat: str, move: str, count_name: str) -> None:
        tally, self._last_moves[seat] = self.recorder.tally, move
        tally.counts["actions"] += 1
        tally.counts[count_name] += 1
        tally.moves_sent[move] += 1

    def tap(self, session: Session, action: str, flip: int) -> bool:
        """Claims the time as a phone would: on the room's clock if the cue is not on the phone."""
        room, offset_us = session.room, session.room_offset_us
        if room and (room.tv or room.room_clock) and offset_us is not None:
            return session.send(Tap(flip=flip, action=action, at_us=now_us() + offset_us))
        return session.tap(action, flip)

    def drop_someone(self, is_busy: Callable[[str], bool]) -> None:
        """Never a seat with a move under way, whose loss would be the tester's doing."""
        for seat, drop_us in self._drops_us.items():
            if drop_us <= now_us() and not is_busy(seat):
                self._drops_us[seat] = now_us() + int(self.scenario.drop_every_s * SECOND)
                self.recorder.tally.counts["drops"] += 1
                self.seats[seat].drop(random.uniform(*AWAY_S))
                self.lose(seat)
                return

    async def _join(self, room: NewRoom, join: Join, page: type[Page] | None, is_seat: bool) -> Session:
        scenario, place = self.scenario, len(self._sessions)
        session = Session(
            scenario.url_for(place),
            room.code,
            join,
            partial(self._hear, place, is_seat),
            key=scenario.key,
            on_break=partial(self._break, place, is_seat),
            decoder=self._decode,
        )
        session.ended.add_done_callback(self._ended)
        self._sessions.append(session)
        if page:
            self._pages[place] = page(session, scenario.pace == "instant")
        await session.open()
        if is_seat:
            self.seats[session.id] = session
        return session

    def _decode(self, frame: bytes) -> Message:
        """Seats are mostly sent the same bytes, one after another, which need parsing only once."""
        if frame != self._last_frame:
            self._last_frame, self._last_event = frame, decode(frame)
        return self._last_event

    def _hear(self, place: int, is_seat: bool, event: Message) -> None:
        seat, tally, kind = self._sessions[place].id, self.recorder.tally, event.type
        tally.counts["frames"] += 1
        self.recorder.frames += 1
        if page := self._pages.get(place):
            page.hear(event)
        if kind == "synced":
            tally.counts["probes"] += 1
            return
        if kind == "verdict" and place == 0 and isinstance(event, Verdict):
            tally.counts["void_races" if event.outcome == "void" else "races"] += 1
        elif kind == "welcome":
            tally.counts["resumes"] += seat in self.seats
        elif kind == "error" and isinstance(event, Error) and (is_seat or event.code not in MERELY_LATE):
            tally.error(event.code, event.message, self._last_moves.pop(seat, None))
        if is_seat:
            self.hear(seat, event)

    def _break(self, place: int, is_seat: bool, code: int) -> None:
        self.recorder.tally.error("disconnected", f"The server closed a socket with code {code}.")
        if is_seat:
            self.lose(self._sessions[place].id)

    def _ended(self, ended: asyncio.Future[Refused | None]) -> None:
        if refusal := ended.result():
            self.recorder.tally.error("seat_lost", str(refusal))
