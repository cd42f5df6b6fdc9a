"""Plays Caper or Showdown at a table, game after game on a schedule, and times each action."""

import random
from functools import partial
from typing import NamedTuple

from buzzroom.client.clock import Alarm, now_us
from buzzroom.client.load.audit import Audit
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.scripts import script_for
from buzzroom.client.load.table import BETWEEN_GAMES_US, Table
from buzzroom.client.load.tally import Recorder
from buzzroom.engine.chance import Chance
from buzzroom.engine.game import Plan
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import GameView
from buzzroom.engine.messages.requests import Start, Tap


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


class ScheduledTable(Table):
    def __init__(self, scenario: Scenario, recorder: Recorder, has_tv: bool = False) -> None:
        super().__init__(scenario, recorder, has_tv)
        self._script = script_for(scenario)
        self._audit = Audit(self._script, recorder)
        self._chance = Chance(str(random.getrandbits(64)))
        self._moment: object = None
        self._planned: dict[str, _Intent] = {}
        self._sent: dict[str, _Sent] = {}
        self._behind_us = 0

    @property
    def is_waiting(self) -> bool:
        return bool(self._sent)

    def begin(self) -> None:
        self.host.send(Start())

    def hear(self, seat: str, event: Message) -> None:
        if event.type == "game" and isinstance(event, GameView):
            self._audit.see(seat, event)
            self._advance()
        elif event.type == "welcome":
            # The room may have moved to another node, and lost a move on the way.
            self._planned.pop(seat, None)
            self._audit.arrive(seat)

    def lose(self, seat: str) -> None:
        self._audit.depart(seat)
        # What it had sent may be lost, so on its return it moves again. The first sending is what is timed.
        self._planned.pop(seat, None)

    def give_up(self, sent_by_us: int) -> None:
        for sent in self._sent.values():
            if sent.since_us <= sent_by_us:
                # Leaving it out would hide the very worst wait.
                self._record(sent, now_us() - sent.since_us)
                move = sent.move.type
                self.recorder.tally.error("unanswered", f"A {move} was never answered.", move)
        self._sent.clear()

    def _advance(self) -> None:
        for view in self._audit.settle():
            self._land(view)
        if self._audit.in_step and not self.is_resting:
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
            self.recorder.tally.counts["games"] += bool(view.winners)
            self._planned.clear()

    def _record(self, sent: _Sent, latency_us: int) -> None:
        latency_us, is_race = max(latency_us, 0), isinstance(sent.move, Tap)
        self.recorder.tally.time(sent.move.type, latency_us, is_race)
        if not is_race:
            self._behind_us = latency_us

    def _plan(self) -> None:
        views = self._audit.views
        if self._moment == "over":
            host = self.host.id
            plans = {host: Plan(Start(), self._chance.between(*BETWEEN_GAMES_US))} if host in views else {}
        elif self._planned and self._script.moves_exclude:
            plans = {}
        else:
            plans = self._script.plans(views, self._chance)
        for seat, plan in plans.items():
            if seat not in self._planned:
                self._schedule(seat, plan)
        # One seat is away at a time.
        if self.scenario.drop_share and len(views) == len(self.seats):
            self.drop_someone(lambda seat: seat in self._planned or seat in self._sent)

    def _schedule(self, seat: str, plan: Plan) -> None:
        due_us = planned_us = now_us()
        if self.scenario.pace == "human":
            # A slow answer does not put the schedule back: the next move is due sooner, or is overdue.
            due_us += plan.delay_us - (0 if isinstance(plan.move, Tap) else self._behind_us)
        send_us = max(due_us, planned_us)
        intent = self._planned[seat] = _Intent(plan.move, self._audit.views[seat], send_us, send_us - due_us)
        Alarm(send_us, partial(self._move, seat, intent))

    def _move(self, seat: str, intent: _Intent) -> None:
        (move, before, send_us, overdue_us), current = intent, self._planned.get(seat) is intent
        # A slower hand still lands after the verdict, as it does at a real table.
        if self.is_resting or not (current or isinstance(move, Tap)):
            return
        session, tally, sent_us = self.seats[seat], self.recorder.tally, now_us()
        tally.lateness_us.append(sent_us - send_us)
        if not (self.tap(session, move.action, move.flip) if isinstance(move, Tap) else session.send(move)):
            self._planned.pop(seat, None)
        elif not isinstance(move, Start):
            self.note_sent(seat, move.type, f"{move.type}s")
            # A race is timed once, from its first tap.
            if current and not (isinstance(move, Tap) and self._sent):
                self._sent.setdefault(seat, _Sent(move, before, sent_us - overdue_us))
