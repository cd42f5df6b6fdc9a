"""One room: takes an input and its time, and gives back what to send. It is deterministic, with no I/O."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from buzzroom.engine.chance import Chance
from buzzroom.engine.deck import Deck
from buzzroom.engine.evening import arrivals, asking, course, screens
from buzzroom.engine.evening.door import Door
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import Presence, digest
from buzzroom.engine.evening.hosting import Hosting
from buzzroom.engine.evening.results import Ending
from buzzroom.engine.evening.table import Table
from buzzroom.engine.game import Game
from buzzroom.engine.match import records
from buzzroom.engine.match.bots import has_bots
from buzzroom.engine.match.match import Match
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import (
    CloseCode,
    Knocking,
    Result,
    RoomSettings,
    RoomView,
    SidelineScore,
    Synced,
    error_for,
)
from buzzroom.engine.messages.requests import Painted, Pass, RaceAlong, React, Sync
from buzzroom.engine.pack import NO_PACK, Pack
from buzzroom.engine.parsing import parser_for
from buzzroom.engine.room import commands, gate, settings, snapshot, uploads, views
from buzzroom.engine.room.auto_host import AutoHost
from buzzroom.engine.room.commands import COMMANDS, Context
from buzzroom.engine.room.inputs import (
    Connected,
    Dropped,
    Input,
    LatencyUpdated,
    Received,
    Recovered,
    Stalled,
)
from buzzroom.engine.room.journal import Journal
from buzzroom.engine.room.publisher import FLEETING, Connection, Publisher, Send
from buzzroom.engine.room.reactions import Reactions
from buzzroom.engine.room.sideline import Sideline
from buzzroom.engine.room.snapshot import Record, Snapshot
from buzzroom.engine.room.uploads import Upload
from buzzroom.engine.scoring import grade

NEVER = 2**62
_CLOSES = {
    "bad_token": CloseCode.BAD_GUESS,
    "wrong_password": CloseCode.BAD_GUESS,
    "removed": CloseCode.REMOVED,
}
_NOT_VOUCHED_FOR = ("not_vouched_for", "The others did not say that you should host.")


@dataclass(frozen=True, slots=True)
class RoomConfig:
    """What a server gives all its rooms."""

    games: Mapping[str, type[Game]]
    deck: Deck
    max_watchers: int
    max_journal_bytes: int
    decks: Mapping[str, Deck] = field(default_factory=dict)
    """The built-in decks by language. `deck` is for any other."""
    merges_rooms: bool = True
    """Whether, in a crowd, a `room` message waits a moment for more changes."""
    packs: Mapping[str, Pack] = field(default_factory=dict)
    """The built-in questions by language."""

    def deck_for(self, evening: Evening) -> Deck:
        return self.decks.get(evening.settings.language, self.deck)


class Step(NamedTuple):
    """What one input comes to."""

    sends: list[Send]
    faults: Sequence[Exception]
    is_unsaved: bool
    """The room differs from what was last saved."""
    must_save: bool
    """The sends may tell of that, so none may go out until a `save` made after this step is stored."""
    deadline_us: int | None
    """When the room next needs a `Tick`."""


class Saved(NamedTuple):
    snapshot: bytes
    first_entry: int
    entries: list[bytes]
    evening: bytes | None
    """None if it is as last saved."""
    results: Sequence[tuple[int, bytes]]


class Room:
    def __init__(self, config: RoomConfig, stored: Snapshot) -> None:
        self._config, self.code, self.now_us = config, stored.code, stored.now_us
        evening = self.evening = stored.evening
        self.journal = Journal(stored.journal_space, stored.journal_length, stored.record.spans)
        self._publisher = Publisher(self.journal)
        lineup = (
            views.last_lineup(evening) if stored.match.phase == "over" else views.lineup_of(evening, None)
        )
        self.match: Match = Match(stored.match, stored.game, lineup, self._publisher, stored.now_us)
        self._sideline = Sideline(stored.record.sideline, self.match, self._publisher)
        self._reactions = Reactions(self._publisher)
        self._auto_host = AutoHost() if evening.public else None
        self._parse = parser_for(tuple(self._kind.moves))
        self._upload: Upload | None = None
        """The deck or pack that came with this input, or that the lesson's game will need."""
        self._leavers: list[str] = []
        """Those whose seats stay only for as long as the game holds them."""
        # An evening is frozen, so each of these is up to date for exactly as long as it is `evening` itself.
        self._settled: Evening | None = None
        self._published: Evening | None = None
        self._saved: Record | None = None
        self._settled_revision = self._published_revision = self._saved_version = 0
        self._settle_us = NEVER
        self._unsaved_results: list[Result] = [*stored.unsaved_results]

    @classmethod
    def create(
        cls,
        config: RoomConfig,
        code: str,
        game: str,
        chosen: Mapping[str, Any],
        host_token: str,
        seed: str,
        public: bool = False,
    ) -> Self:
        token = digest(host_token)
        evening = Evening(game, RoomSettings(), Hosting(token), Door(token), public=public)
        record = Record(code, settings.choose(evening, config.games, game, chosen))
        match = MatchState(Chance(seed), Chance(f"{seed}~"))
        return cls(config, Snapshot(record, match, None, 0, config.max_journal_bytes))

    @classmethod
    def load(cls, config: RoomConfig, stored: bytes, results: Sequence[bytes] = ()) -> Self:
        """A stored room. Its first input must be `Recovered`."""
        return cls(config, snapshot.load(stored, config.games, results))

    def apply(self, event: Input, now_us: int, upload: Upload | None = None) -> Step:
        """Raises `UploadNeeded`, having changed nothing, if the input needs another `upload`."""
        publisher, match = self._publisher, self.match
        self.now_us = publisher.now_us = now_us
        match.set_time(now_us)
        self._upload = upload or self._upload
        if type(event) is Received:
            self._receive(event)
        else:
            self._handle(event)
        self._settle()
        sends, faults, saved = publisher.sends, publisher.faults, self._saved
        if sends or faults:
            publisher.sends, publisher.faults = [], []
        if self._upload and not self.evening.lesson:
            self._upload = None
        is_unsaved = (
            match.version != self._saved_version
            or saved is None
            or saved.evening is not self.evening
            or saved.sideline is not self._sideline.scores
            or bool(self.journal.unsaved)
        )
        must_save = is_unsaved and not FLEETING.issuperset([type(send.message) for send in sends])
        return Step(sends or [], faults or (), is_unsaved, must_save, self.deadline_us())

    def save(self, may_record: bool = True) -> Saved:
        """Without `may_record`, the games that have unsaved journal entries get no replay."""
        journal, saved, scores = self.journal, self._saved, self._sideline.scores
        game = self.match.stored_game()
        first_entry, entries = journal.take_unsaved(may_record)
        head = snapshot.dump_match(self.now_us, journal, self.match.state, game)
        self._saved_version = self.match.version
        if (
            saved
            and saved.evening is self.evening
            and saved.spans is journal.spans
            and saved.sideline is scores
        ):
            return Saved(head, first_entry, entries, None, ())
        self._saved = Record(self.code, self.evening, journal.spans, scores)
        results, self._unsaved_results = [(each.number, encode(each)) for each in self._unsaved_results], []
        return Saved(head, first_entry, entries, snapshot.dump_record(self._saved), results)

    def whole(self) -> bytes:
        """Both lines of a new room, for a store to create it from."""
        head = snapshot.dump_match(self.now_us, self.journal, self.match.state, self.match.stored_game())
        return b"%b\n%b" % (head, snapshot.dump_record(Record(self.code, self.evening)))

    def deadline_us(self) -> int | None:
        match_us = self.match.deadline_us()
        due_us = self._settle_us if match_us is None or self._settle_us < match_us else match_us
        if self._published is not self.evening or self._publisher.is_stale:
            due_us = min(due_us, self._publisher.next_room_us)
        if self._sideline.board_due_us is not None:
            due_us = min(due_us, self._sideline.board_due_us)
        if self._auto_host:
            due_us = min(due_us, self._auto_host.deadline_us(self.evening) or NEVER)
        return None if due_us == NEVER else due_us

    @property
    def is_published(self) -> bool:
        """False while, in a crowd, the next `room` message waits to be merged with others."""
        return self._published is self.evening and not self._publisher.is_stale

    @property
    def sideline_scores(self) -> Mapping[str, SidelineScore]:
        return self._sideline.scores

    @property
    def table(self) -> Table:
        kind, match = self._kind, self.match
        rules = (
            kind.max_teams,
            settings.host_plays(self.evening, kind),
            bool(kind.actions),
            has_bots(kind) and kind.stand_ins,
            kind.uses_pack,
            kind.uses_deck,
        )
        seats = self.evening.seats
        play = (match.state.phase, match.capacity(kind), lambda guest: guest in seats and match.holds(guest))
        return Table(kind.title, kind.min_players, kind.max_players, *rules, *play)

    def view(self) -> RoomView:
        kind, showing = self._kind, self._publisher.showing
        is_on_every_screen = kind.room_clock or any(move.is_answer for move in kind.moves)
        tv = None if is_on_every_screen else screens.choose_tv(self.evening, showing, self.match.is_running)
        return views.room_view(
            self.code, self.evening, self.table, self._config.games, self.match, tv, self.now_us
        )

    @property
    def _kind(self) -> type[Game]:
        return self._config.games[self.evening.game]

    def _context(self) -> Context:
        config, evening = self._config, self.evening
        content = config.deck_for(evening), config.packs.get(evening.settings.language, NO_PACK), self._upload
        return Context(evening, self.table, self.now_us, self.match, self._publisher, config.games, *content)

    # Inputs.

    def _receive(self, received: Received) -> None:
        publisher = self._publisher
        sender = publisher.guests.get(received.link)
        if sender is None:
            return
        try:
            message = self._parse(received.frame)
            if type(message) is Sync:
                answer = Synced(sent_us=message.sent_us, room_us=self.now_us - received.stamp.waited_us)
                if sender in publisher.behind:
                    publisher.behind[sender].append(answer)
                else:
                    publisher.reply(received.link, answer)
                return
            if sender not in publisher.viewers and self.evening.guests[sender].presence is Presence.OUTSIDE:
                raise Refusal("not_joined", "Wait until you are let in.")
            if command := COMMANDS.get(type(message)):
                context = self._context()
                gate.check(self.evening, context.table, sender, message)
                self.evening = command(context, self.evening.guests[sender], message)
                if sender in publisher.connections:
                    publisher.behind.setdefault(sender, [])
                return
            if sender in publisher.behind:
                # The game must know of a guest before it hears from them.
                self._publish()
            if type(message) is Painted:
                self.match.painted(sender, message, received.stamp)
            elif type(message) is RaceAlong:
                self._sideline.take(sender, message, received.stamp, self.evening.games)
            elif type(message) is React:
                self._reactions.take(sender, message, self.evening.door.reactions, self.now_us)
            else:
                if message.sent_by != "anyone" and not self.match.lets(sender, message):
                    gate.check(self.evening, self.table, sender, message)
                # A page passes by itself, so that shows nothing of its player.
                if self._auto_host and type(message) is not Pass:
                    self._auto_host.note_move(sender, self.now_us)
                self.match.take(sender, message, received.stamp)
        except Refusal as refusal:
            publisher.refuse(received.link, refusal)

    def _handle(self, event: Input) -> None:
        evening, publisher = self.evening, self._publisher
        if type(event) is LatencyUpdated and (guest := publisher.guests.get(event.link)):
            self.match.note_lag(guest, event.lag)
            publisher.note_grade(guest, grade(evening.settings.timing, event.lag))
        elif type(event) is Connected:
            self._admit(event)
        elif type(event) is Dropped and (guest := publisher.guests.get(event.link)):
            publisher.disconnect(guest)
            self.evening = arrivals.drop(evening, [guest], self.now_us)
        elif type(event) is Stalled:
            self.match.interrupt()
        elif type(event) is Recovered:
            if evening.lesson and evening.deck and self._kind.uses_deck:
                uploads.content_of(self._upload, evening.deck.id)
            # With its pack lost, a game has no more questions.
            with suppress(Refusal):
                if evening.lesson or self.match.is_running:
                    self.match.state.pack = commands.pack_of(self._context())
            linked = (Presence.HERE, Presence.OUTSIDE)
            lost = [
                guest.id
                for guest in evening.guests.values()
                if guest.presence in linked and guest.kind != "bot"
            ]
            self.evening = arrivals.drop(evening, lost, self.now_us)
            self.match.recover()

    def _admit(self, connected: Connected) -> None:
        link, join, token = connected.link, connected.join, connected.fresh_token
        try:
            evening, guest = arrivals.admit(
                self.evening, self.table, join, token, self._config.max_watchers, self.now_us
            )
            if is_outside := evening.guests[guest].presence is Presence.OUTSIDE:
                evening = asking.reclaim(evening, evening.guests[guest], self.now_us)
        except Refusal as refusal:
            self._publisher.refuse(link, refusal, _CLOSES.get(refusal.code, CloseCode.REFUSED))
            return
        self.evening = evening
        self._publisher.connect(
            guest, Connection(link, join.token or token, join.brief and join.role != "screen")
        )
        if is_outside:
            self._publisher.unwelcomed.remove(guest)
            self._publisher.reply(link, Knocking())

    # Consequences.

    def _settle(self) -> None:
        """Draws an input's consequences, and sends the views, until nothing more is due."""
        match, publisher, sideline = self.match, self._publisher, self._sideline
        while True:
            is_revised = match.revision != self._settled_revision
            if is_revised or self.evening is not self._settled or self.now_us >= self._settle_us:
                self._settle_evening()
            elif publisher.unwelcomed:
                guest = self.evening.guests[publisher.unwelcomed.pop(0)]
                publisher.welcome(guest.id, self.evening.role(guest))
            elif match.revision != self._published_revision or (
                (publisher.is_stale or self.evening is not self._published)
                and self.now_us >= publisher.next_room_us
            ):
                self._publish()
            elif match.send_views():
                if self._leavers and not all(map(match.holds, self._leavers)):
                    self._settled = None
            elif not match.step():
                if self._auto_host:
                    self.evening = self._auto_host.run(self._context())
                if self.evening is self._settled:
                    break
        if publisher.behind and self.is_published:
            publisher.send_deferred()
        if sideline.awaiting_verdict or sideline.board_due_us is not None:
            sideline.settle()

    def _settle_evening(self) -> None:
        match, now_us = self.match, self.now_us
        self._settled_revision = match.revision
        if self.evening.games > len(self.journal.spans):
            self.journal.begin_game()
        if match.scores is not None:
            self._make_result(match.scores)
        if self.evening.hosting.ask:
            self._answer_ask()
        if match.is_running:
            self._check_attendance()
        evening, due_us = course.settle(self.evening, self.table, match.state.seq, now_us)
        self.evening = self._settled = evening
        self._settle_us, self._parse = due_us or NEVER, parser_for(tuple(self._kind.moves))
        self._leavers = [guest.id for guest in evening.players if guest.left]
        self._sideline.follow(evening)
        if evening.lesson and evening.lesson.is_counting and now_us >= evening.lesson.due_us:
            try:
                self.evening = commands.start_game(self._context())
            except Refusal as refusal:
                self.evening = replace(evening, lesson=None)
                self._publisher.send([evening.hosting.host or ""], error_for(refusal))

    def _make_result(self, scores: dict[str, int]) -> None:
        match, state = self.match, self.match.state
        raced = self.evening.attendance if self._kind.actions else ()
        race_records = {player: records.record_of(state, player) for player in raced}
        ending = Ending(state.seq, state.winners, scores, race_records, state.closest)
        evening, result = course.finish(self.evening, self.table, ending)
        self.evening = course.end(evening, match.reactions_us())
        if kept := match.settings_to_keep():
            with suppress(Refusal):
                self.evening = settings.choose(self.evening, self._config.games, evening.game, kept)
        self._unsaved_results.append(result)
        match.crown(result.winners, views.last_lineup(self.evening))

    def _answer_ask(self) -> None:
        evening, publisher = self.evening, self._publisher
        is_granted = asking.outcome(evening, self.match.state.phase == "lobby", self.now_us)
        ask, hosting = evening.hosting.ask, replace(evening.hosting, ask=None)
        if is_granted is None or ask is None:
            return
        self.evening, asker = replace(evening, hosting=hosting), evening.guests[ask.guest]
        if is_granted and ask.kind == "controls":
            self.evening = replace(evening, hosting=replace(hosting, deputy=asker.id))
            return
        try:
            if not is_granted:
                raise Refusal(*_NOT_VOUCHED_FOR)
            self.evening = commands.merge(self._context(), evening.guests[hosting.chief or ""], asker)
        except Refusal as refusal:
            if asker.presence is Presence.OUTSIDE:
                publisher.dismiss(asker.id, CloseCode.REFUSED, refusal)
                self.evening = arrivals.leave(self.evening, asker, self.now_us)
            else:
                publisher.send([asker.id], error_for(refusal))

    def _check_attendance(self) -> None:
        """Pauses a game that nobody attends. One that its host runs goes on while the host is there."""
        evening = self.evening
        people = [guest for guest in evening.players if guest.kind != "bot" and not guest.left]
        is_attended = (
            any(guest.connected for guest in people) if people else bool(self._publisher.connections)
        )
        if is_attended and self.match.state.paused == "empty":
            self.evening = course.wait_afresh(evening, self.now_us)
        is_run = (
            not settings.host_plays(evening, self._kind)
            and evening.hosting.chief in self._publisher.connections
        )
        self.match.attend(is_attended or is_run, has_people=bool(people))

    def _publish(self) -> None:
        evening, match, publisher = self.evening, self.match, self._publisher
        self._published, self._published_revision = evening, match.revision
        # A game's last view comes before the news that it is over.
        if match.state.phase == "over":
            match.send_views()
        room = self.view()
        inside = [guest for guest in publisher.connections if evening.guests[guest].is_inside]
        newcomers = publisher.show_room(room, (evening.hosting.chief, *room.screens), inside)
        if not self._config.merges_rooms:
            publisher.next_room_us = 0
        if not match.is_running:
            self.journal.end_game()
        match.seat(views.lineup_of(evening, room.tv))
        match.catch_up(newcomers)
        self._sideline.show(newcomers)
        publisher.send_deferred()
