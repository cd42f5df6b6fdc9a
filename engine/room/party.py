"""A room's live parts, and `settle`, which after every input draws the consequences and sends the views."""

from collections.abc import Mapping

from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import CloseCode, LinkGrade, Links, Welcome
from buzzroom.engine.referee import Entrant, Referee
from buzzroom.engine.room import roster
from buzzroom.engine.room.outbox import Connection, Outbox
from buzzroom.engine.room.play import Play
from buzzroom.engine.room.stage import RoomStage
from buzzroom.engine.room.state import Member, RoomState
from buzzroom.engine.room.views import room_view
from buzzroom.engine.scoring import Lag, grade


class DeckNeeded(Exception):
    """The input needs an uploaded deck that only the store has. Put it, or None, in `Party.uploads`."""

    def __init__(self, deck_id: str) -> None:
        self.deck_id = deck_id


class Party:
    __slots__ = (
        *("_grades", "_greeted", "_leavers", "_wait_us", "builtin_deck", "games", "outbox", "play"),
        *("referee", "showing", "stage", "state", "uploads"),
    )

    def __init__(
        self, state: RoomState, game: Game | None, games: Mapping[str, type[Game]], deck: Deck
    ) -> None:
        self.state, self.games, self.builtin_deck = state, games, deck
        self.outbox = Outbox(state)
        self.referee = Referee(state.settings.timing)
        self.stage = RoomStage(state, self.outbox, self.referee)
        self.play = Play(game, self.stage) if game else None
        self.uploads: dict[str, Deck | None] = {}
        self.showing: list[str] = []
        """The screens that are ready to show live cards, the longest-serving first."""
        self._greeted: list[Member] = []
        self._leavers: list[str] = []
        """Those whose seats stay only for as long as the game holds them."""
        self._grades: dict[str, LinkGrade] = {}
        self._wait_us: int | None = None

    @property
    def kind(self) -> type[Game]:
        return self.games[self.state.game]

    @property
    def running(self) -> Game | None:
        return self.play.game if self.play and self.state.phase == "playing" else None

    @property
    def has_free_seat(self) -> bool:
        return len(self.state.players) < (self.running.capacity() if self.running else self.kind.max_players)

    def changed(self) -> None:
        """Something in the `room` message may have changed."""
        self.stage.room_changed = True

    def upload(self, deck_id: str) -> Deck:
        if deck_id not in self.uploads:
            raise DeckNeeded(deck_id)
        deck = self.uploads.pop(deck_id)
        if deck is None:
            raise Refusal("no_such_deck", "That deck is not in this room. Upload it again.")
        return deck

    def greet(self, member: Member, connection: Connection) -> None:
        """Gives a member to a connection, taking them from any other."""
        replaced = Refusal("replaced", "This seat was opened in another tab or on another device.")
        self.outbox.dismiss(member.id, CloseCode.REPLACED, replaced)
        self.outbox.bind(member.id, connection)
        self.referee.lags.pop(member.id, None)
        if member.id in self.showing:
            self.showing.remove(member.id)
        self._greeted.append(member)
        self.changed()

    def lose(self, link: int) -> None:
        if member := self.state.member(self.outbox.members.get(link)):
            self.outbox.unbind(member.id)
            member.away_since_us = self.state.now_us
            self.changed()

    def measure(self, link: int, lag: Lag) -> None:
        if member := self.outbox.members.get(link):
            self.referee.lags[member] = lag
            if grade(self.referee.timing, lag) != self._grades.get(member, "good"):
                self._send_grades()

    def interrupt(self) -> None:
        if self.play and self.running and self.referee.live:
            self.play.interrupt()

    def recover(self) -> None:
        for member in self.state.members:
            if member.present:
                member.away_since_us = self.state.now_us
        if self.play and self.running and self.state.play.race_open:
            self.play.interrupt()
        self.changed()

    def settle(self) -> None:
        stage = self.stage
        if self._wait_us is not None and self.state.now_us >= self._wait_us:
            roster.mark_absent(self.state)
            self.changed()
        while True:
            if stage.room_changed:
                self._settle_room()
            elif self.play and stage.view_changed:
                self.play.send_views()
                if self._leavers and not all(map(self.play.game.holds, self._leavers)):
                    self.changed()
            elif not (self.play and self.play.step()):
                return

    def deadline_us(self) -> int | None:
        game_us = self.play.deadline_us() if self.play else None
        if game_us is None or self._wait_us is None:
            return self._wait_us if game_us is None else game_us
        return min(game_us, self._wait_us)

    def _settle_room(self) -> None:
        state, stage, play = self.state, self.stage, self.play
        # A game's last view comes before the news that it is over.
        if play and stage.view_changed and state.phase == "over":
            play.send_views()
        roster.fill_seats(state, self.kind, self.running)
        self._leavers = [member.id for member in state.members if member.left and self.running]
        roster.choose_host(state)
        if self.running:
            self._pause_if_deserted()
        self._wait_us = roster.next_wait_us(state)
        self._brief_referee()
        greeted, self._greeted = self._greeted, []
        for member in greeted:
            token = self.outbox.connections[member.id].token
            self.outbox.tell([member.id], Welcome(you=member.id, token=token, role=member.role))
        self.outbox.announce(room_view(state, self.kind, stage.tv))
        if state.phase != "playing" and len(state.game_ends) < len(state.game_starts):
            state.game_ends.append(state.journal_length)
        stage.room_changed = False
        if play:
            play.roster_changed()
            for member in greeted if not stage.view_changed else ():
                self.outbox.tell([member.id], play.view(member.id))
        self._send_grades(always=bool(greeted))

    def _brief_referee(self) -> None:
        state, referee, players = self.state, self.referee, self.state.players
        referee.timing, referee.false_starts = state.settings.timing, state.settings.pace == "party"
        referee.entrants = {
            member.id: Entrant(member.handicap_ms * MS, remote=member.present)
            for member in players
            if member.connected or member.absent
        }
        referee.lags = {
            member: lag for member, lag in referee.lags.items() if member in self.outbox.connections
        }
        self.showing = [screen for screen in self.showing if screen in self.outbox.connections]
        wants_tv = state.settings.display == "tv" or any(m.keyboard and m.connected for m in players)
        # A guest's screen that turns up in mid-game must not take the cards from everyone's phones.
        game = len(state.game_starts) if self.running else None
        late = [m.id for m in state.members if m.joined_in_game == game and m.id != state.host]
        screens = [screen for screen in self.showing if screen not in late]
        self.stage.tv = screens[0] if screens and wants_tv else None

    def _pause_if_deserted(self) -> None:
        paused = self.state.play.paused
        people = [member for member in self.state.players if not member.bot and not member.left]
        if paused == "host" or (paused == "idle" and people):
            return
        is_attended = any(member.connected for member in people) if people else bool(self.outbox.connections)
        self.stage.pause(None if is_attended else "empty")
        if is_attended and paused == "empty":
            # After a restart or an outage, the first one back must not start without the others.
            for member in people:
                if not member.connected:
                    member.away_since_us, member.absent = self.state.now_us, False

    def _send_grades(self, always: bool = False) -> None:
        graded = ((member, grade(self.referee.timing, lag)) for member, lag in self.referee.lags.items())
        grades: dict[str, LinkGrade] = {member: mark for member, mark in graded if mark != "good"}
        if grades != self._grades or (grades and always):
            self._grades = grades
            self.outbox.tell_all(Links(grades=grades))
