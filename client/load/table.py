"""One room under load: seats its players, plays game after game on a schedule, and times each action."""

import asyncio
import random
from functools import partial
from typing import NamedTuple

from buzzroom.client.clock import Alarm, now_us
from buzzroom.client.decoding import decode
from buzzroom.client.load.audit import Audit
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.scripts import script_for
from buzzroom.client.load.tally import Recorder
from buzzroom.client.refused import Refused
from buzzroom.client.rooms import create_room
from buzzroom.client.session import Session
from buzzroom.engine.chance import Chance
from buzzroom.engine.durations import SECOND
from buzzroom.engine.game import Plan
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import Error, GameView, Verdict, Welcome
from buzzroom.engine.messages.requests import Join, Start, Tap

AWAY_S = (0.5, 3.0)
BETWEEN_GAMES_US = (3 * SECOND, 8 * SECOND)


class _Intent(NamedTuple):
    move: Message
    before: GameView
    send_us: int
    overdue_us: int


class _Sent(NamedTuple):
    move: Message
    before: GameView
    since_us: int
    """When it would have been sent, had the server kept to the schedule."""


class Table:
    def __init__(self, scenario: Scenario, recorder: Recorder) -> None:
        self._scenario, self._recorder = scenario, recorder
        self._script = script_for(scenario)
        self._audit = Audit(self._script, recorder)
        self._chance = Chance(str(random.getrandbits(64)))
        self._sessions: list[Session] = []
        self._seats: dict[str, Session] = {}
        self._drops_us: dict[str, int] = {}
        self._moment: object = None
        self._planned: dict[str, _Intent] = {}
        self._sent: dict[str, _Sent] = {}
        self._behind_us = 0
        self._resting = False
        self._last_frame = b""
        self._last_event = Message(type="")

    @property
    def connections(self) -> int:
        return sum(session.seated.is_set() for session in self._sessions)

    @property
    def is_waiting(self) -> bool:
        return bool(self._sent)

    async def open(self) -> None:
        scenario = self._scenario
        pace = "party" if scenario.pace == "human" else "instant"
        room = await create_room(scenario.urls[0], scenario.game, {"pace": pace}, scenario.key)
        for place in range(scenario.players):
            session = Session(
                scenario.url_for(place),
                room.code,
                Join(name=f"Load {place + 1}", host_token=None if place else room.host_token),
                partial(self._hear, place),
                key=scenario.key,
                on_break=partial(self._break, place),
                decoder=self._decode,
            )
            session.ended.add_done_callback(self._ended)
            self._sessions.append(session)
            await session.open()
            self._seats[session.id] = session
            if random.random() < scenario.drop_share:
                self._drops_us[session.id] = now_us() + int(random.random() * scenario.drop_every_s * SECOND)
        if scenario.playing:
            self._sessions[0].send(Start())

    def rest(self) -> None:
        """Makes no more moves."""
        self._resting = True

    async def close(self) -> None:
        self.rest()
        for sent in self._sent.values():
            # Leaving it out would hide the very worst wait.
            self._record(sent, now_us() - sent.since_us)
            self._recorder.tally.error("unanswered", f"A {sent.move.type} was never answered.")
        self._sent.clear()
        await asyncio.gather(*(session.close() for session in self._sessions))
        # Sessions point back here, and a cycle would wait for a full collection.
        self._sessions.clear()
        self._seats.clear()

    def _decode(self, frame: bytes) -> Message:
        """Seats are mostly sent the same bytes, one after another, which need parsing only once."""
        if frame != self._last_frame:
            self._last_frame, self._last_event = frame, decode(frame)
        return self._last_event

    def _hear(self, place: int, event: Message) -> None:
        seat, tally, kind = self._sessions[place].id, self._recorder.tally, event.type
        tally.counts["frames"] += 1
        if kind == "game" and isinstance(event, GameView):
            self._audit.see(seat, event)
            self._advance()
        elif kind == "verdict" and place == 0 and isinstance(event, Verdict):
            tally.counts["void_races" if event.outcome == "void" else "races"] += 1
        elif kind == "welcome" and isinstance(event, Welcome):
            tally.counts["resumes"] += seat in self._seats
            self._audit.arrive(seat)
        elif kind == "error" and isinstance(event, Error):
            tally.error(event.code, event.message)

    def _break(self, place: int, code: int) -> None:
        seat = self._sessions[place].id
        self._recorder.tally.error("disconnected", f"The server closed a socket with code {code}.")
        self._audit.depart(seat)
        # What it had sent may be lost, so on its return it moves again. The first sending is what is timed.
        self._planned.pop(seat, None)

    def _ended(self, ended: asyncio.Future[Refused | None]) -> None:
        if refusal := ended.result():
            self._recorder.tally.error("seat_lost", str(refusal))

    def _advance(self) -> None:
        for view in self._audit.settle():
            self._land(view)
        if self._audit.in_step and not self._resting:
            self._plan()

    def _land(self, view: GameView) -> None:
        for seat, sent in list(self._sent.items()):
            pause_us = self._script.pause_us(seat, sent.move, sent.before, view)
            if pause_us is not None or view.winners:
                del self._sent[seat]
                self._record(sent, now_us() - sent.since_us - (pause_us or 0))
        moment = "over" if view.winners else self._script.moment(view)
        if moment != self._moment:
            self._moment = moment
            self._recorder.tally.counts["games"] += bool(view.winners)
            self._planned.clear()

    def _record(self, sent: _Sent, latency_us: int) -> None:
        tally, latency_us = self._recorder.tally, max(latency_us, 0)
        if isinstance(sent.move, Tap):
            tally.verdict_us.append(latency_us)
        else:
            tally.action_us.append(latency_us)
            self._behind_us = latency_us

    def _plan(self) -> None:
        views = self._audit.views
        if self._moment == "over":
            host = self._sessions[0].id
            plans = {host: Plan(Start(), self._chance.between(*BETWEEN_GAMES_US))} if host in views else {}
        elif self._planned and self._script.moves_exclude:
            plans = {}
        else:
            plans = self._script.plans(views, self._chance)
        for seat, plan in plans.items():
            if seat not in self._planned:
                self._schedule(seat, plan)
        if self._drops_us:
            self._drop_someone()

    def _schedule(self, seat: str, plan: Plan) -> None:
        due_us = planned_us = now_us()
        if self._scenario.pace == "human":
            # A slow answer does not put the schedule back: the next move is due sooner, or is overdue.
            due_us += plan.delay_us - (0 if isinstance(plan.move, Tap) else self._behind_us)
        send_us = max(due_us, planned_us)
        intent = self._planned[seat] = _Intent(plan.move, self._audit.views[seat], send_us, send_us - due_us)
        Alarm(send_us, partial(self._move, seat, intent))

    def _move(self, seat: str, intent: _Intent) -> None:
        (move, before, send_us, overdue_us), current = intent, self._planned.get(seat) is intent
        # A slower hand still lands after the verdict, as it does at a real table.
        if self._resting or not (current or isinstance(move, Tap)):
            return
        session, tally, sent_us = self._seats[seat], self._recorder.tally, now_us()
        tally.lateness_us.append(sent_us - send_us)
        if not (session.tap(move.action, move.flip) if isinstance(move, Tap) else session.send(move)):
            self._planned.pop(seat, None)
        elif not isinstance(move, Start):
            tally.counts["actions"] += 1
            tally.counts[f"{move.type}s"] += 1
            # A race is timed once, from its first tap.
            if current and not (isinstance(move, Tap) and self._sent):
                self._sent.setdefault(seat, _Sent(move, before, sent_us - overdue_us))

    def _drop_someone(self) -> None:
        """One seat at a time, and never with a move under way, whose loss would be the tester's doing."""
        if len(self._audit.views) < len(self._seats):
            return
        for seat, drop_us in self._drops_us.items():
            if drop_us <= now_us() and seat not in self._planned and seat not in self._sent:
                self._drops_us[seat] = now_us() + int(self._scenario.drop_every_s * SECOND)
                self._recorder.tally.counts["drops"] += 1
                self._audit.depart(seat)
                self._seats[seat].drop(random.uniform(*AWAY_S))
                return
