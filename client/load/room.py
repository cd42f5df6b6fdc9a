"""A room as a scenario file plays it. Every action is awaited, and timed as the seats' frames are read."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from buzzroom.client.clock import Alarm, now_us
from buzzroom.client.load.playbook import describe, read_playbook
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.table import BETWEEN_GAMES_US, Table
from buzzroom.client.load.tally import Recorder
from buzzroom.client.refused import Refused
from buzzroom.client.session import Session
from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import Answered, Error, GameView, Verdict
from buzzroom.engine.messages.requests import EndGame, Start

ANSWER_WITHIN_S = 10
AFTER_FAILURE_S = 1


class Room:
    """What `play` is given, once a game has started. A seat is named by its id."""

    def __init__(self, table: "PlayedTable") -> None:
        self._table = table
        self.host: str = table.host.id
        self.players: list[str] = list(table.seats)[table.screen_hosts :]

    @property
    def view(self) -> Any:
        """The host's latest `game` message, with the game's own fields as attributes."""
        return self.view_of(self.host)

    def view_of(self, seat: str) -> Any:
        return self._table.seats[seat].game

    async def think(self, least_s: float, most_s: float | None = None) -> None:
        """Waits as a person would, for a random time in this range. At instant pace it takes none."""
        await self._table.think(round(random.uniform(least_s, most_s or least_s) * SECOND))

    async def act(
        self,
        seat: str,
        move: Message | Mapping[str, object],
        until: Callable[[Any], object] = lambda view: True,
        private: bool = False,
    ) -> None:
        """Sends a move, and times it until the last seat has the first new view that fits `until`.

        A `private` move is one that only its sender sees. Raises `Refused` if the server refuses it.
        """
        await self._table.act(seat, move, until, private)

    async def answer(self, seat: str, move: Mapping[str, object]) -> bool:
        """Answers the question that everyone is asked, and times it until the server confirms it.

        False if that question was over by the time that the seat was back from a drop.
        """
        return await self._table.answer(seat, move)

    async def race(
        self, action: str, by: Sequence[str] | None = None, reaction_s: tuple[float, float] = (0.25, 0.9)
    ) -> Verdict:
        """Has these players, or all, tap after random reactions. Returns once all seats have the result."""
        return await self._table.race(action, self.players if by is None else by, reaction_s)

    async def wait_for(self, condition: Callable[[Any], object], within_s: float = 120) -> None:
        """Waits, untimed, until every seat's view fits: for the game's own timers."""
        table = self._table
        await table.until(lambda: all(each.game and condition(each.game) for each in table.here), within_s)


class _Unanswered(Exception):
    """It has been counted already."""


@dataclass(eq=False, slots=True)
class _Wait:
    is_over: Callable[[], object]
    ended: asyncio.Future[int]
    sender: str | None


@dataclass(eq=False, slots=True)
class _Action:
    kind: Literal["action", "verdict"]
    name: str
    since_us: int


class PlayedTable(Table):
    def __init__(self, scenario: Scenario, recorder: Recorder, file: Path, has_tv: bool = False) -> None:
        super().__init__(scenario, recorder, has_tv)
        self._file, self._playbook = file, read_playbook(file)
        self._task: asyncio.Task[None] | None = None
        self._waits: set[_Wait] = set()
        self._actions: set[_Action] = set()
        self._seqs: dict[str, int] = {}
        """The last `seq` of each seat that is here, and has been sent the game on its present socket."""
        self._verdict: Verdict | None = None
        self._verdicts: Counter[str] = Counter()
        self._settled: dict[str, int] = {}
        """How many verdicts each seat had been sent before its last view."""
        self._confirmed: set[str] = set()
        self._behind_us = self._overdue_us = 0

    @property
    def screen_hosts(self) -> bool:
        return self._playbook.host == "screen"

    @property
    def is_waiting(self) -> bool:
        return bool(self._actions)

    @property
    def here(self) -> list[Session]:
        return [self.seats[seat] for seat in self._seqs]

    def begin(self) -> None:
        self._task = asyncio.create_task(self._keep_playing())

    def hear(self, seat: str, event: Message) -> None:
        if isinstance(event, GameView):
            if event.seq <= (last := self._seqs.get(seat, -1)):
                self.recorder.tally.error("out_of_order", f"View {event.seq} came after view {last}.")
            self._seqs[seat], self._settled[seat] = event.seq, self._verdicts[seat]
        elif isinstance(event, Verdict):
            self._verdict = event
            self._verdicts[seat] += 1
        elif isinstance(event, Answered) and event.yours is not None:
            self._confirmed.add(seat)
        elif event.type == "welcome":
            self._seqs.pop(seat, None)
        elif isinstance(event, Error):
            for wait in self._waits:
                if wait.sender == seat and not wait.ended.done():
                    wait.ended.set_exception(Refused.from_error(event))
        self._end_waits()

    def lose(self, seat: str) -> None:
        self._seqs.pop(seat, None)
        self._end_waits()

    def give_up(self, sent_by_us: int) -> None:
        for action in [action for action in self._actions if action.since_us <= sent_by_us]:
            self._count_unanswered(action)
        self._actions.clear()
        if self._task:
            self._task.cancel()

    async def think(self, delay_us: int) -> None:
        if len(self._seqs) == len(self.seats) and not self._actions:
            self.drop_someone(lambda seat: seat == self.host.id)
        if self.scenario.pace == "instant":
            return await asyncio.sleep(0)
        # A slow answer does not put the schedule back: the next move is due sooner, or is overdue.
        delay_us, self._behind_us = delay_us - self._behind_us, 0
        self._overdue_us, due_us = max(-delay_us, 0), now_us() + max(delay_us, 0)
        await asyncio.sleep(delay_us / SECOND)
        return self.recorder.tally.lateness_us.append(now_us() - due_us)

    async def act(
        self, seat: str, move: Message | Mapping[str, object], fits: Callable[[Any], object], private: bool
    ) -> None:
        await self._wait_for_turn([seat])
        session, before, landed = self.seats[seat], self._seqs[seat], None

        def has_landed() -> bool:
            nonlocal landed
            if landed is None and self._seqs.get(seat, -1) > before and fits(session.game):
                landed = self._seqs[seat]
            return landed is not None and (private or min(self._seqs.values(), default=0) >= landed)

        name = move.type if isinstance(move, Message) else str(move.get("type"))
        action = _Action("action", name, now_us() - self._overdue_us)
        self._overdue_us = 0
        session.send(move)
        self.note_sent(seat, name, f"sent_{name}")
        self._behind_us = await self._time(action, has_landed, seat)

    async def answer(self, seat: str, move: Mapping[str, object]) -> bool:
        await self._wait_for_turn([seat])
        session, name = self.seats[seat], str(move.get("type"))
        if not getattr(session.game, "live", False):
            return False
        action = _Action("action", name, now_us() - self._overdue_us)
        self._overdue_us = 0
        self._confirmed.discard(seat)
        reaction_us = now_us() - session.revealed_us if session.revealed_us else None
        session.send({"flip": session.flip, "reaction_us": reaction_us, **move})
        self.note_sent(seat, name, f"sent_{name}")
        self._behind_us = await self._time(action, lambda: seat in self._confirmed, seat)
        return True

    async def race(self, action: str, by: Sequence[str], reaction_s: tuple[float, float]) -> Verdict:
        if not by:
            raise ValueError("a race needs at least one player")
        await self._wait_for_turn(by)
        hands = [self.seats[seat] for seat in by if seat in self._seqs]
        scale_us = SECOND if self.scenario.pace == "human" else 0
        first_us, *others_us = sorted(now_us() + round(random.uniform(*reaction_s) * scale_us) for _ in hands)
        first, *others = random.sample(hands, len(hands))
        flip, before = first.flip, self._verdicts.copy()
        await asyncio.sleep((first_us - now_us()) / SECOND)
        await self._wait_for_turn([first.id])
        timed = _Action("verdict", "tap", now_us())
        self._tap(first, action, flip)
        # A slower hand still lands after the verdict, as it does at a real table.
        for session, at_us in zip(others, others_us, strict=True):
            Alarm(at_us, partial(self._tap, session, action, flip))
        present = set(self._seqs)

        def is_decided() -> bool:
            present.intersection_update(self._seqs)
            return all(self._settled[seat] > before[seat] for seat in present)

        await self._time(timed, is_decided, first.id)
        if self._verdict is None:
            raise _Unanswered
        return self._verdict

    async def until(self, is_over: Callable[[], object], within_s: float, sender: str | None = None) -> int:
        """When it came true. The time is taken as the frame is read, and not when this task next runs."""
        wait = _Wait(is_over, asyncio.get_running_loop().create_future(), sender)
        self._waits.add(wait)
        try:
            self._end_waits()
            async with asyncio.timeout(within_s):
                return await wait.ended
        finally:
            self._waits.discard(wait)

    async def _keep_playing(self) -> None:
        while True:
            try:
                await self._start()
                await self._playbook.play(Room(self))
                self.recorder.tally.counts["games"] += 1
                await self.think(random.randint(*BETWEEN_GAMES_US))
                continue
            except (Refused, _Unanswered):
                # Each was counted as it happened.
                pass
            except Exception as error:
                kind = "check_failed" if isinstance(error, AssertionError) else "scenario_failed"
                self.recorder.tally.error(kind, describe(error, self._file))
            await asyncio.sleep(AFTER_FAILURE_S)

    async def _start(self) -> None:
        host, before = self.host, max(self._seqs.values(), default=-1)
        await self._stay_if_resting()
        await host.seated.wait()
        if host.room and host.room.phase == "playing":
            host.send(EndGame())
        games = host.room.games if host.room else 0
        host.send(Start())

        def has_started() -> bool:
            seats = [session for session in self.seats.values() if session.seated.is_set()]
            return host in seats and all(
                each.room and each.room.games > games and each.game and each.game.seq > before
                for each in seats
            )

        with suppress(TimeoutError):
            await self.until(has_started, ANSWER_WITHIN_S, host.id)
            return
        self.recorder.tally.error("unanswered", "A start was never answered.")
        raise _Unanswered

    async def _wait_for_turn(self, seats: Sequence[str]) -> None:
        """Until one of them is here."""
        if unknown := [seat for seat in seats if seat not in self.seats]:
            raise ValueError(f"{unknown[0]!r} is not the id of one of this room's seats")
        while not any(seat in self._seqs for seat in seats):
            await self.until(lambda: any(seat in self._seqs for seat in seats), 6 * ANSWER_WITHIN_S)
        await self._stay_if_resting()

    async def _stay_if_resting(self) -> None:
        if self.is_resting:
            await asyncio.Event().wait()

    async def _time(self, action: _Action, has_landed: Callable[[], object], sender: str) -> int:
        self._actions.add(action)
        try:
            return self._record(action, await self.until(has_landed, ANSWER_WITHIN_S, sender))
        except TimeoutError:
            self._count_unanswered(action)
            raise _Unanswered from None
        finally:
            self._actions.discard(action)

    def _tap(self, session: Session, action: str, flip: int) -> None:
        if not self.is_resting and self.tap(session, action, flip):
            self.note_sent(session.id, "tap", "sent_tap")

    def _record(self, action: _Action, landed_us: int) -> int:
        latency_us = landed_us - action.since_us
        self.recorder.tally.time(action.name, latency_us, is_race=action.kind == "verdict")
        return latency_us

    def _count_unanswered(self, action: _Action) -> None:
        self._actions.discard(action)
        self._record(action, now_us())
        self.recorder.tally.error("unanswered", f"A {action.name} was never answered.", action.name)

    def _end_waits(self) -> None:
        for wait in self._waits:
            try:
                if not wait.ended.done() and wait.is_over():
                    wait.ended.set_result(now_us())
            except Exception as error:
                # The scenario's own condition failed, which is for the scenario to hear.
                wait.ended.set_exception(error)
