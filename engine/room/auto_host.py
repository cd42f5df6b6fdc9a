"""Does a host's job in a public room: starts each game, fills the table with bots, and frees idle seats."""

from collections.abc import Callable

from buzzroom.engine.durations import SECOND
from buzzroom.engine.game import Game
from buzzroom.engine.match.match import Match
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import CloseCode
from buzzroom.engine.room import roster, seating
from buzzroom.engine.room.outbox import Outbox
from buzzroom.engine.room.state import Member

SETTINGS = {"timing": "strict", "apart": True, "seating": "rotate"}
WAIT_FOR_OTHERS_US = 15 * SECOND
FULL_TABLE_US = 5 * SECOND
RESULTS_US = 12 * SECOND
# In Caper, this is into a third turn that has gone by with no flip.
IDLE_US = 20 * SECOND
IDLE = ("idle", "The table kept waiting for you, so your seat went to someone else.")


class AutoHost:
    def __init__(self, match: Match, outbox: Outbox, kind: type[Game]) -> None:
        self._state, self._match, self._outbox, self._kind = outbox.state, match, outbox, kind
        self._waited_us: dict[str, int] = {}
        """How long the game has waited for each player since they last moved."""
        self._awaited: list[str] = []
        self._looked_us = 0
        self._looked_at: object = None

    def deadline_us(self) -> int | None:
        if self._state.starts_us is not None or not self._awaited:
            return self._state.starts_us
        return self._looked_us + IDLE_US - max(self._waited_us.get(player, 0) for player in self._awaited)

    def note_move(self, player: str) -> None:
        self._count_waits()
        self._waited_us.pop(player, None)

    def run(self, start: Callable[[Member], None]) -> bool:
        """Does what is due, and says whether the `room` message has changed."""
        self._count_waits()
        changed = self._free_seats() or self._clear_table() or self._count_down(start)
        self._look()
        return changed

    @property
    def _people(self) -> list[Member]:
        return [member for member in self._state.players if not (member.bot or member.left)]

    def _count_waits(self) -> None:
        for player in self._awaited:
            self._waited_us[player] = self._waited_us.get(player, 0) + self._state.now_us - self._looked_us
        self._looked_us = self._state.now_us

    def _look(self) -> None:
        match, people = self._match, [member.id for member in self._people if member.connected]
        if (situation := (match.state.seq, match.revision, people)) != self._looked_at:
            self._looked_at, self._awaited = situation, list(filter(match.awaits, people))

    def _free_seats(self) -> bool:
        idle = [member for member in self._people if self._waited_us.get(member.id, 0) >= IDLE_US]
        gone = [member for member in self._state.members if member.absent and not member.left]
        for member in {member.id: member for member in (*idle, *gone)}.values():
            self._waited_us.pop(member.id, None)
            self._outbox.dismiss(member.id, CloseCode.REMOVED, Refusal(*IDLE))
            roster.depart(self._state, member, self._match.holds(member.id))
        return bool(idle or gone)

    def _clear_table(self) -> bool:
        """Nobody should have to watch bots finish a game, and the next visitors get a clean room."""
        state = self._state
        if self._people or self._match.state.phase == "lobby":
            return False
        self._match.end()
        state.members = [member for member in state.members if not (member.bot or member.left)]
        state.standings, state.sideline, state.starts_us, self._waited_us = {}, {}, None, {}
        return True

    def _count_down(self, start: Callable[[Member], None]) -> bool:
        state, before_us = self._state, self._state.starts_us
        here = [member for member in self._people if member.connected]
        if self._match.is_running or not here:
            state.starts_us = None
        elif before_us is not None and state.now_us >= before_us:
            state.starts_us = None
            state.members = [member for member in state.members if not member.bot]
            for _ in range(self._kind.min_players - len(self._people)):
                seating.add_bot(state, "normal")
            start(here[0])
        else:
            is_full = len(here) >= self._kind.max_players
            in_lobby_us = FULL_TABLE_US if is_full else WAIT_FOR_OTHERS_US
            due_us = state.now_us + (RESULTS_US if self._match.state.phase == "over" else in_lobby_us)
            state.starts_us = due_us if before_us is None else min(before_us, due_us)
        return state.starts_us != before_us
