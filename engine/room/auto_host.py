"""Does a host's job in a public room: starts each game, fills the table with bots, and frees idle seats."""

from contextlib import suppress
from dataclasses import replace

from buzzroom.engine.durations import SECOND
from buzzroom.engine.evening import arrivals, course, seating
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import Guest
from buzzroom.engine.evening.standings import Past
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import CloseCode
from buzzroom.engine.room.commands import Context, start_game

SETTINGS = {"timing": "strict", "apart": True, "seating": "rotate"}
WAIT_FOR_OTHERS_US = 15 * SECOND
FULL_TABLE_US = 5 * SECOND
RESULTS_US = 12 * SECOND
# In Caper, this is into a third turn that has gone by with no flip.
IDLE_US = 20 * SECOND
IDLE = ("idle", "The table kept waiting for you, so your seat went to someone else.")


class AutoHost:
    def __init__(self) -> None:
        self._waited_us: dict[str, int] = {}
        """How long the game has waited for each player since they last moved."""
        self._awaited: list[str] = []
        self._looked_us = 0
        self._looked_at: object = None

    def deadline_us(self, evening: Evening) -> int | None:
        if evening.starts_us is not None or not self._awaited:
            return evening.starts_us
        return self._looked_us + IDLE_US - max(self._waited_us.get(player, 0) for player in self._awaited)

    def note_move(self, player: str, now_us: int) -> None:
        self._count_waits(now_us)
        self._waited_us.pop(player, None)

    def run(self, context: Context) -> Evening:
        """Does one thing that is due, if any is."""
        self._count_waits(context.now_us)
        people = [guest for guest in context.evening.players if guest.kind != "bot" and not guest.left]
        here, match = [guest.id for guest in people if guest.connected], context.match
        evening = (
            self._free_seats(context, people)
            or self._clear_table(context, people)
            or _count_down(context, people)
        )
        if (situation := (match.state.seq, match.revision, here)) != self._looked_at:
            self._looked_at, self._awaited = situation, list(filter(match.awaits, here))
        return evening

    def _count_waits(self, now_us: int) -> None:
        for player in self._awaited:
            self._waited_us[player] = self._waited_us.get(player, 0) + now_us - self._looked_us
        self._looked_us = now_us

    def _free_seats(self, context: Context, people: list[Guest]) -> Evening | None:
        evening = context.evening
        idle = [guest for guest in people if self._waited_us.get(guest.id, 0) >= IDLE_US]
        gone = [guest for guest in evening.guests.values() if guest.absent and not guest.left]
        for guest in (*idle, *gone):
            self._waited_us.pop(guest.id, None)
            context.publisher.dismiss(guest.id, CloseCode.REMOVED, Refusal(*IDLE))
            evening = arrivals.leave(evening, guest, context.now_us)
        return evening if idle or gone else None

    def _clear_table(self, context: Context, people: list[Guest]) -> Evening | None:
        """Nobody should have to watch bots finish a game, and the next visitors get a clean room."""
        if people or context.table.phase == "lobby":
            return None
        context.match.end()
        evening, self._waited_us = course.end(seating.unseat(context.evening, context.evening.seats), {}), {}
        staying = {guest.id: guest for guest in evening.guests.values() if not guest.left}
        past = Past(rows=evening.past.rows)
        return replace(
            evening, guests=staying, starts_us=None, past=past, carried={}, counted_after=evening.games
        )


def _count_down(context: Context, people: list[Guest]) -> Evening:
    evening, table, before_us = context.evening, context.table, context.evening.starts_us
    here = sum(guest.connected for guest in people)
    if table.is_running or not here:
        return evening if before_us is None else replace(evening, starts_us=None)
    if before_us is not None and context.now_us >= before_us:
        evening = replace(seating.without_bots(evening), starts_us=None)
        for _ in range(table.least - len(evening.seats)):
            evening = seating.add_bot(evening, table, "normal")
        with suppress(Refusal):
            return start_game(context._replace(evening=evening))
        return replace(context.evening, starts_us=None)
    in_lobby_us = FULL_TABLE_US if here >= table.most else WAIT_FOR_OTHERS_US
    due_us = context.now_us + (RESULTS_US if table.phase == "over" else in_lobby_us)
    return evening if before_us is not None and before_us <= due_us else replace(evening, starts_us=due_us)
