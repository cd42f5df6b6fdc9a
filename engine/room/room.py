"""One room: takes an input and its time, and gives back what to send. It is deterministic, with no I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from buzzroom.engine.chance import Chance
from buzzroom.engine.deck import Deck
from buzzroom.engine.game import Game
from buzzroom.engine.match.match import Match
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.messages.base import Message, Refusal
from buzzroom.engine.messages.events import (
    CloseCode,
    LinkGrade,
    Links,
    RoomSettings,
    Synced,
    Welcome,
    error_for,
)
from buzzroom.engine.messages.requests import Painted, Pass, RaceAlong, React, Sync, Tap
from buzzroom.engine.parsing import parse_request
from buzzroom.engine.room import roster, screens, seating, settings, snapshot
from buzzroom.engine.room.auto_host import AutoHost
from buzzroom.engine.room.commands import COMMANDS, Context, deck_needed, start_game
from buzzroom.engine.room.inputs import (
    Arrived,
    DeckFetched,
    Dropped,
    Input,
    Measured,
    Recovered,
    Said,
    Stalled,
    Tick,
)
from buzzroom.engine.room.journal import Journal
from buzzroom.engine.room.outbox import Connection, Outbox, Output
from buzzroom.engine.room.reactions import Reactions
from buzzroom.engine.room.scorekeeper import RoomScorekeeper
from buzzroom.engine.room.sideline import Sideline
from buzzroom.engine.room.snapshot import Snapshot
from buzzroom.engine.room.state import Member, RoomState, digest
from buzzroom.engine.room.views import lineup_of, room_view
from buzzroom.engine.scoring import Stamp, grade

_TIMED = (Tap, Pass, Painted, Sync)
_CLOSES = {
    "bad_token": CloseCode.BAD_GUESS,
    "wrong_password": CloseCode.BAD_GUESS,
    "removed": CloseCode.REMOVED,
}


@dataclass(frozen=True, slots=True)
class RoomConfig:
    """What a server gives all its rooms."""

    games: Mapping[str, type[Game]]
    deck: Deck
    max_watchers: int
    max_journal_bytes: int
    decks: Mapping[str, Deck] = field(default_factory=dict)
    """The built-in decks by language. `deck` is for any other."""

    def deck_for(self, state: RoomState) -> Deck:
        return self.decks.get(state.settings.language, self.deck)


class Saved(NamedTuple):
    snapshot: bytes
    first_entry: int
    entries: list[bytes]


class Room:
    def __init__(self, config: RoomConfig, stored: Snapshot) -> None:
        self._config, self.state = config, stored.room
        self._outbox = Outbox(self.state)
        lineup = lineup_of(self.state, self.state.members, tv=None)
        self.match = Match(stored.match, stored.game, lineup, self._outbox, RoomScorekeeper(self.state))
        self._sideline = Sideline(self.state, self.match, self._outbox)
        self._reactions = Reactions(self._outbox)
        self._auto_host = AutoHost(self.match, self._outbox, self._kind) if self.state.public else None
        self._grades: dict[str, LinkGrade] = {}
        self._held: list[Input] = []
        """The request that waits for a deck, and the inputs behind it."""
        self._leavers: list[str] = []
        """Those whose seats stay only for as long as the game holds them."""
        self._wait_us: int | None = None
        self._announced_revision = self._saved_calls = 0
        self._owes_room = False
        """Whether a `room` message has been put off, to be merged with the next."""

    @classmethod
    def create(
        cls, config: RoomConfig, code: str, game: str, chosen: Mapping[str, Any], host_token: str, seed: str
    ) -> Self:
        state = RoomState(code, game, RoomSettings(), digest(host_token), Journal(config.max_journal_bytes))
        settings.choose(state, config.games, game, chosen)
        return cls(config, Snapshot(state, MatchState(Chance(seed), Chance(f"{seed}~")), None))

    @classmethod
    def load(cls, config: RoomConfig, stored: bytes) -> Self:
        """A stored room. Its first input must be `Recovered`."""
        return cls(config, snapshot.load(stored, config.games))

    @property
    def has_unsaved_news(self) -> bool:
        """Whether it has told of a change, and so must be saved before anything more is sent."""
        return self._outbox.has_news

    @property
    def has_quiet_change(self) -> bool:
        """Whether its game has changed since it was saved, even if nobody was told."""
        return self.match.calls_that_changed != self._saved_calls

    def save(self) -> Saved:
        first_entry, entries = self.state.journal.take_unsaved()
        self._saved_calls, self._outbox.has_news = self.match.calls_that_changed, False
        return Saved(
            snapshot.dump(self.state, self.match.state, self.match.stored_game), first_entry, entries
        )

    def apply(self, event: Input, now_us: int, more: bool = False) -> Output:
        """With `more`, another input follows soon, and the two may share one `room` message."""
        self.state.now_us = now_us
        self.match.set_time(now_us)
        if isinstance(event, DeckFetched):
            (request, *others), self._held = self._held, []
            assert isinstance(request, Said)
            self._settle(self._hear(request, event))
            for other in others:
                self._take(other)
        else:
            self._take(event, more)
        return self._outbox.take()

    def answer_probe(self, said: Said, now_us: int) -> Synced | None:
        """The answer to a `sync` that can skip `apply`. With a TV, these are most of a room's inputs."""
        if (
            b'"sync"' not in said.frame
            or self._held
            or self._owes_room
            or said.link not in self._outbox.members
        ):
            return None
        try:
            probe = parse_request(said.frame)
        except Refusal:
            return None
        return Synced(sent_us=probe.sent_us, room_us=now_us) if isinstance(probe, Sync) else None

    def is_urgent(self, event: Input) -> bool:
        """Whether a race or a reveal could be the worse for this input waiting its turn."""
        if not isinstance(event, Said | Measured):
            return isinstance(event, Tick) and self.state.settings.pace == "party"
        sender, lineup = self._outbox.members.get(event.link), self.match.lineup
        if sender is None or not (sender in lineup.players or sender in (lineup.tv, lineup.host)):
            return False
        try:
            return isinstance(event, Measured) or isinstance(parse_request(event.frame), _TIMED)
        except Refusal:
            return False

    def deadline_us(self) -> int | None:
        """When the room next needs a `Tick`."""
        lesson_us = self.state.lesson.due_us if self.state.lesson else None
        start_us = self._auto_host.deadline_us() if self._auto_host else None
        due_us = (self.match.deadline_us(), self._wait_us, lesson_us, start_us, self._sideline.board_due_us)
        deadlines = [us for us in due_us if us is not None]
        return min(deadlines) if deadlines and not self._held else None

    @property
    def _kind(self) -> type[Game]:
        return self._config.games[self.state.game]

    @property
    def _running_game(self) -> int:
        return self.state.journal.games if self.match.is_running else 0

    def _take(self, event: Input, more: bool = False) -> None:
        if self._held:
            self._held.append(event)
            return
        if self._owes_room and not self._can_merge(event):
            self._settle(changed=True)
        changed = self._handle(event) or self._owes_room
        if changed and more and not self._held and self.match.revision == self._announced_revision:
            self._owes_room = True
            self._seat()
        else:
            self._settle(changed)

    def _can_merge(self, event: Input) -> bool:
        """A game must not run on a stale lineup, and a newcomer's first message must be `welcome`."""
        if not isinstance(event, Said):
            return isinstance(event, Arrived | Dropped)
        try:
            is_command = type(self._parse(event)) in COMMANDS
        except Refusal:
            is_command = True
        return is_command and self._outbox.members.get(event.link) not in self._outbox.newcomers

    def _parse(self, said: Said) -> Message:
        return parse_request(said.frame, tuple(self._kind.moves))

    def _handle(self, event: Input) -> bool:
        """Says whether the `room` message may have changed."""
        match event:
            case Said():
                return self._hear(event)
            case Measured(link, lag) if member_id := self._outbox.members.get(link):
                self._outbox.lags[member_id] = lag
                self._send_grades()
            case Arrived():
                return self._admit(event)
            case Dropped(link) if member := self.state.member(self._outbox.members.get(link)):
                self._outbox.disconnect(member.id)
                member.away_since_us = self.state.now_us
                return True
            case Stalled():
                self.match.interrupt()
            case Recovered():
                for member in self.state.members:
                    if member.present:
                        member.away_since_us = self.state.now_us
                self.match.recover()
                return True
        return False

    def _hear(self, said: Said, fetched: DeckFetched | None = None) -> bool:
        outbox = self._outbox
        sender = self.state.member(outbox.members.get(said.link))
        if sender is None:
            return False
        try:
            message = self._parse(said)
            command = COMMANDS.get(type(message))
            if command is None:
                self._pass_on(sender.id, message, said.stamp)
                return False
            context = self._context(sender)
            command.check(context)
            if fetched:
                context.upload = fetched.deck
            elif deck_id := deck_needed(context, message):
                self._held, outbox.output.deck_wanted = [said], deck_id
                return False
            command.handler(context, message)
        except Refusal as refusal:
            outbox.refuse(said.link, refusal)
            return False
        return context.changed

    def _pass_on(self, sender: str, message: Message, stamp: Stamp) -> None:
        if isinstance(message, RaceAlong):
            self._sideline.take(sender, message, stamp)
        elif isinstance(message, React):
            self._reactions.take(sender, message)
        else:
            # A page passes by itself, so that shows nothing of its player.
            if self._auto_host and not isinstance(message, Pass):
                self._auto_host.note_move(sender)
            self.match.take(sender, message, stamp)

    def _context(self, sender: Member, upload: Deck | None = None) -> Context:
        games, deck = self._config.games, self._config.deck_for(self.state)
        return Context(sender, self.state, self.match, self._outbox, games, deck, upload)

    def _admit(self, arrived: Arrived) -> bool:
        state, join, token = self.state, arrived.join, arrived.fresh_token
        can_play = join.role == "player" and bool(self._kind.actions or not join.keyboard)
        has_seat = can_play and len(state.players) < seating.open_seats(state, self._kind, self.match)
        try:
            member = roster.admit(state, join, token, self._config.max_watchers, has_seat, self._running_game)
        except Refusal as refusal:
            self._outbox.refuse(arrived.link, refusal, _CLOSES.get(refusal.code, CloseCode.REFUSED))
            return False
        self._outbox.connect(member.id, Connection(arrived.link, join.token or token))
        return True

    def _settle(self, changed: bool) -> None:
        """Draws an input's consequences, and sends the views, until nothing more is due."""
        match = self.match
        if self._wait_us is not None and self.state.now_us >= self._wait_us:
            roster.mark_absent(self.state)
            changed = True
        changed |= self._run_lesson()
        while True:
            if changed or match.revision != self._announced_revision:
                self._announce_room()
                changed = False
            elif match.send_views():
                changed = not all(map(match.holds, self._leavers))
            elif not match.step():
                changed = self._run_auto_host()
                if not changed:
                    return self._sideline.settle()

    def _run_auto_host(self) -> bool:
        return bool(self._auto_host and self._auto_host.run(lambda guest: start_game(self._context(guest))))

    def _run_lesson(self) -> bool:
        """Begins the countdown, or after it the game, if it is time. Says whether it did."""
        state, lesson = self.state, self.state.lesson
        if lesson is None:
            return False
        people = [member for member in state.players if not (member.bot or member.absent)]
        if not lesson.is_counting and (
            state.now_us >= lesson.due_us or all(m.id in lesson.ready for m in people)
        ):
            lesson.count_down(state.now_us)
            return True
        if state.now_us < lesson.due_us:
            return False
        state.lesson = None
        try:
            if host := state.member(state.host):
                start_game(self._context(host, lesson.upload))
                state.taught.append(state.game)
        except Refusal as refusal:
            self._outbox.tell([state.host or ""], error_for(refusal))
        return True

    def _announce_room(self) -> None:
        state, match, outbox = self.state, self.match, self._outbox
        # A game's last view comes before the news that it is over.
        if match.state.phase == "over":
            match.send_views()
        self._seat()
        self._owes_room = False
        self._leavers = [member.id for member in state.members if member.left and match.is_running]
        self._check_attendance()
        self._wait_us, tv = roster.next_wait_us(state), self._choose_tv()
        newcomers, outbox.newcomers = outbox.newcomers, []
        for member in filter(None, map(state.member, newcomers)):
            welcome = Welcome(you=member.id, token=outbox.connections[member.id].token, role=member.role)
            outbox.tell([member.id], welcome)
        outbox.announce(room_view(state, self._kind, match, tv))
        if not match.is_running:
            state.journal.end_game()
        self._announced_revision = match.revision
        match.seat(lineup_of(state, state.members, tv), outbox.lags, newcomers)
        self._send_grades(again=bool(newcomers))
        self._sideline.show(newcomers)

    def _seat(self) -> None:
        seating.fill_seats(self.state, self._kind, self.match)
        host = self.state.host
        roster.choose_host(self.state)
        if self.state.host != host and not self._kind.host_plays:
            seating.fill_seats(self.state, self._kind, self.match)

    def _check_attendance(self) -> None:
        people = [member for member in self.state.players if not member.bot and not member.left]
        is_attended = any(member.connected for member in people) if people else bool(self._outbox.connections)
        if is_attended and self.match.state.paused == "empty":
            # After a restart or an outage, the first one back must not start without the others.
            for member in people:
                if not member.connected:
                    member.away_since_us, member.absent = self.state.now_us, False
        self.match.attend(is_attended, has_people=bool(people))

    def _choose_tv(self) -> str | None:
        if self._kind.room_clock:
            return None
        return screens.choose_tv(self.state, self._outbox.showing, self._running_game)

    def _send_grades(self, again: bool = False) -> None:
        graded = (
            (member, grade(self.state.settings.timing, lag)) for member, lag in self._outbox.lags.items()
        )
        grades: dict[str, LinkGrade] = {member: mark for member, mark in graded if mark != "good"}
        if grades != self._grades or (grades and again):
            self._grades = grades
            self._outbox.tell(self._outbox.viewers, Links(grades=grades))
