"""The one owner of a room's phase, pause and timers, and the only caller of its game."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS
from buzzroom.engine.game import Game
from buzzroom.engine.match import records
from buzzroom.engine.match.bots import Bots, Intent, has_bots
from buzzroom.engine.match.lineup import Audience, Lineup, Scorekeeper
from buzzroom.engine.match.lockout import Lockout
from buzzroom.engine.match.referee import NO_LAG, Cue, Entrant, Referee, Result
from buzzroom.engine.match.stage import NO_DECK, CallStage, CloseRace, Finish, OpenRace, WaitForAnyone
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.match.storing import dump_game, load_game
from buzzroom.engine.messages.base import Message, Refusal, Settings
from buzzroom.engine.messages.events import GameView, PausedBy, Photo, ScoredTap, Verdict, error_for
from buzzroom.engine.messages.requests import Painted, Pass, RaceAlong, Tap
from buzzroom.engine.scoring import Lag, Stamp

T = TypeVar("T")

# Real games take a few dozen steps for one input. More than this is a timer that keeps setting itself.
MOST_STEPS = 500
BOT_STAMP = Stamp({}, NO_LAG)
FAILED_MOVE = ("game_fault", "The game failed on that, and is back as it was before.")
HALTED = error_for(Refusal("game_fault", "The game failed, and is paused. The host can resume it or end it."))


class Match:
    """Others may read `state`, `game` and `lineup`, and change them only through these methods."""

    def __init__(
        self, state: MatchState, game: Game | None, lineup: Lineup, audience: Audience, keeper: Scorekeeper
    ) -> None:
        self.state, self.game, self.lineup = state, game, lineup
        self.revision = 0
        """Grows whenever something that the `room` message shows of it changes."""
        self.stored_game = dump_game(game) if game else b"null"
        """The game as its last successful call left it."""
        self.calls_that_changed = 0
        self._audience, self._keeper = audience, keeper
        self._referee, self._lockout, self._bots = Referee(lineup.settings.timing), Lockout(), Bots()
        self._room_us = self._steps = self._unsent_reveal = 0
        self._views_due = self._last_race_won = False
        self._private_views_due: list[str] = []
        self._public_view: GameView | None = None
        self._raced_view: GameView | None = None
        """What the public saw when the last race was decided."""
        self._raced_taps: list[ScoredTap] = []

    @property
    def is_running(self) -> bool:
        return self.state.phase == "playing"

    # What the room tells it.

    def set_time(self, room_us: int) -> None:
        """Comes before each input."""
        self._room_us, self._steps = room_us, 0

    def check(self, kind: type[Game], settings: Settings, deck: Deck, lineup: Lineup) -> None:
        """Refuses a game that could not start."""
        self._attempt(kind.check, settings, len(lineup.players), deck)

    def start(
        self, kind: type[Game], settings: Settings, deck: Deck, lineup: Lineup, mixed_in: Deck = NO_DECK
    ) -> None:
        state = self.state.cleared()
        stage = replace(self._stage(state), lineup=lineup, deck=deck, mixed_in=mixed_in, live=False)
        self.check(kind, settings, deck, lineup)
        game = self._attempt(kind.start, stage, settings)
        stored = self._attempt(dump_game, game)
        self.end()
        self.game, self.lineup, self.state.phase = game, lineup, "playing"
        self._apply(stage, stored)
        self._views_due = True

    def end(self) -> None:
        self.state, self.game, self.stored_game = self.state.cleared(), None, b"null"
        self._bots, self._views_due, self._unsent_reveal, self._raced_taps = Bots(), False, 0, []
        self._referee.close()
        self.revision += 1

    def pause(self, paused: bool) -> None:
        """The host's pause, or its end."""
        if not self.is_running:
            raise Refusal("wrong_phase", "No game is running.")
        was_halted = self.state.paused == "fault"
        if paused:
            self._void_unanswered_reveal()
        self._set_pause("host" if paused else None)
        if was_halted:
            self.recover()

    def attend(self, is_attended: bool, has_people: bool) -> None:
        """Pauses a game that everyone has left, and resumes it when someone is back."""
        if not is_attended and not self.state.paused:
            self._void_unanswered_reveal()
        is_held = self.state.paused in ("host", "fault") or (self.state.paused == "idle" and has_people)
        if self.is_running and not is_held:
            self._set_pause(None if is_attended else "empty")

    def seat(self, lineup: Lineup, lags: Mapping[str, Lag], newcomers: Iterable[str]) -> None:
        """Takes the room as it now is. Newcomers get the present view, unless a new one is due anyway."""
        self.lineup, referee = lineup, self._referee
        referee.timing, referee.lags = lineup.settings.timing, lags
        referee.false_starts = lineup.settings.pace == "party"
        referee.entrants = {
            player: Entrant(
                person.handicap_ms * MS, person.connected and not person.bot, stand_in=person.absent
            )
            for player in lineup.players
            if (person := lineup.people[player]).connected or person.absent
        }
        if self.game is None:
            return
        if has_bots(type(self.game)):
            self._bots.seat(lineup)
        if self.is_running and not self.state.paused:
            self._call_or_halt(self.game.roster_changed)
            self._plan_bots(self._bots.idle)
        for member in () if self._views_due else newcomers:
            self._ask(None, lambda m: self._audience.tell([m], self.view(m)), member)

    def take(self, sender: str, move: Message, stamp: Stamp) -> None:
        """A tap, a pass or one of the game's own moves."""
        game, state, is_racing_move = self.game, self.state, isinstance(move, Tap | Pass)
        if game is None:
            if not (state.seq and (move.quiet_when_late or is_racing_move)):
                raise Refusal("wrong_phase", "No game is running.")
            return
        if isinstance(move, Tap | Pass):
            self._check_racer(game, sender, move)
        if state.paused == "idle" and sender in self.lineup.players:
            self._set_pause(None)
            # Whoever wakes the table need not be the one whose turn it is.
            with suppress(Refusal):
                self.take(sender, move, stamp)
        elif isinstance(move, Tap):
            self._tap(game, sender, move, stamp)
        elif isinstance(move, Pass):
            self._referee.pass_on(sender, move.flip)
        elif self.is_running and not state.paused:
            self._call(game.move, sender, move)
        elif state.paused and not move.quiet_when_late:
            raise Refusal("paused", "The game is paused.")
        elif not move.quiet_when_late:
            raise Refusal("wrong_phase", "The game is over.")

    def painted(self, screen: str, report: Painted) -> None:
        if screen == self.lineup.tv:
            self._referee.painted(report.flip, report.at_us, self._room_us)

    def interrupt(self) -> None:
        """The last reveal can no longer be timed fairly."""
        if self.game and self.is_running and self._referee.live:
            self._call_or_halt(self.game.interrupt, self._referee.racing)

    def recover(self) -> None:
        """Voids a race that was open when the referee was lost, to a restart or a fault."""
        if self.game and self.is_running and self.state.race_open:
            self._call_or_halt(self.game.interrupt, False)

    # What the room asks of it.

    def capacity(self, kind: type[Game]) -> int:
        """How many seats may be filled just now."""
        return self._ask(0, self.game.capacity) if self.game and self.is_running else kind.max_players

    def holds(self, player: str) -> bool:
        """Whether a running game needs this seat."""
        return self.game is not None and self.is_running and self._ask(True, self.game.holds, player)

    def awaits(self, player: str) -> bool:
        """Whether the game waits for this player, going by whether a bot in their seat would move."""
        game, state = self.game, self.state
        if game is None or not self.is_running or state.paused:
            return state.paused == "idle"
        return bool(self._ask(None, lambda: game.bot(self.view(player), player, "hard", state.jitter.copy())))

    def minutes(self, kind: type[Game], settings: Settings, players: int) -> int:
        return self._ask(Game.minutes(settings, players), kind.minutes, settings, players)

    def try_aside(self, guest: str, move: RaceAlong, stamp: Stamp) -> ScoredTap | None:
        """What a tap would have scored from a seat, or None if there is no race. It changes nothing."""
        game, referee = self.game, self._referee
        if game is None or self.state.paused:
            return None
        if not game.reflex or move.action not in game.actions:
            raise Refusal("no_such_action", "This game has no such buzzer to race along with.")
        if move.seat not in (None, *self.lineup.players):
            raise Refusal("no_such_player", "That guest has no seat.")
        tap = referee.time_aside(
            guest, Tap(**move.model_dump(exclude={"type", "seat"})), stamp, self._room_us
        )
        if tap is None:
            return None
        view = self._public_view if referee.live else self._raced_view
        seats = [move.seat] if move.seat else self.lineup.players
        fouls = [self._ask(None, game.foul, view, tap.model_copy(update={"id": seat})) for seat in seats]
        return tap.model_copy(update={"foul": fouls[0]}) if fouls and all(fouls) else tap

    def fair_taps(self, flip: int) -> list[ScoredTap] | None:
        """The players' taps that could have won this flip, best first. None while its race is open."""
        if self._referee.live and flip == self.state.flip:
            return None
        return [tap for tap in self._raced_taps if tap.flip == flip and not tap.foul]

    def shuffled(self, items: list[T]) -> list[T]:
        return self.state.jitter.shuffled(items)

    def deadline_us(self) -> int | None:
        race_us, state = self._referee.deadline_us(), self.state
        if state.paused:
            return race_us
        due = list(state.timers.values()) if race_us is None else [race_us - state.paused_for_us]
        due += [intent.due_us for intent in self._bots.intents.values()]
        return min(due) + state.paused_for_us if due else None

    def send_views(self) -> bool:
        """Sends the views if any are due, and says whether they were."""
        private, self._private_views_due = self._private_views_due, []
        if not (self.game and (self._views_due or private)):
            return False
        self.state.seq += 1
        if not self._views_due:
            for viewer in dict.fromkeys(private):
                self._ask(None, lambda member: self._audience.confide(member, self.view(member)), viewer)
            self._plan_bots([bot for bot in self._bots.idle if bot in private])
            return True
        reveal, self._unsent_reveal, self._views_due = self._unsent_reveal, 0, False
        self._ask(None, self._publish, self.game, reveal)
        if self._bots.levels:
            earlier = self._bots.intents
            self._bots.intents = {bot: intent for bot, intent in earlier.items() if self._will_land(intent)}
            self._plan_bots(self._bots.idle, earlier)
        return True

    def step(self) -> bool:
        """Does one thing that is due, and says whether there was any."""
        game, state, is_racing = self.game, self.state, self._referee.racing
        if game is None:
            return False
        if is_racing and self._run_race(game):
            return True
        if state.paused:
            return False
        self._steps += 1
        timer = None if is_racing else min(state.timers, key=state.timers.__getitem__, default=None)
        if self._steps == MOST_STEPS:
            self._audience.report(
                RuntimeError(f"The timer {timer!r} keeps running out with no time passing.")
            )
            self._halt()
        elif timer is not None and state.timers[timer] <= self._game_us(state):
            stage = self._stage(state)
            stage.cancel_timer(timer)
            self._call_or_halt(game.timer, timer, stage=stage)
        elif due := self._bots.take_due(self._game_us(state)):
            self._play_bot(*due)
        else:
            return False
        return True

    # Calling the game.

    def _stage(self, state: MatchState) -> CallStage:
        chance, jitter = state.chance.copy(), state.jitter.copy()
        now_us, timers, live = self._game_us(state), dict(state.timers), self._referee.live
        return CallStage(
            self.lineup, now_us, chance, jitter, timers, state.flip, state.earlier_flip, live, state.seen
        )

    def _attempt(self, function: Callable[..., T], *arguments: Any) -> T:
        """Runs a game's code. Whatever it raises comes out as a `Refusal`, with the game as it was."""
        try:
            return function(*arguments)
        except Exception as error:
            self._undo()
            if isinstance(error, Refusal):
                raise
            self._audience.report(error)
            raise Refusal(*FAILED_MOVE) from None

    def _undo(self) -> None:
        if self.game is None:
            return
        with suppress(Exception):
            if dump_game(self.game) == self.stored_game:
                return
        self.game = load_game(type(self.game), self.stored_game)

    def _call(
        self,
        method: Callable[..., None],
        *arguments: Any,
        stage: CallStage | None = None,
        race: Result | None = None,
    ) -> None:
        stage = stage or self._stage(self.state)
        stage.taps = list(race.taps) if race else []
        self._attempt(method, stage, *arguments)
        self._apply(stage, self._attempt(dump_game, self.game), race)

    def _call_or_halt(self, method: Callable[..., None], *arguments: Any, **options: Any) -> None:
        """For a call that nobody asked for, so that nobody can be refused."""
        try:
            self._call(method, *arguments, **options)
        except Refusal as refusal:
            self._halt(refusal)

    def _ask(self, default: T, function: Callable[..., T], *arguments: Any) -> T:
        """For a call that only reads the game."""
        try:
            return self._attempt(function, *arguments)
        except Refusal as refusal:
            self._halt(refusal)
            return default

    def _halt(self, refusal: Refusal | None = None) -> None:
        """Stops a game that cannot go on, until the host resumes or ends it."""
        if refusal and refusal.code != FAILED_MOVE[0]:
            self._audience.report(refusal)
        self._referee.close()
        if not self.is_running:
            self.state.timers.clear()
        elif self.state.paused != "fault":
            self._audience.tell(self._audience.viewers, HALTED)
            self._set_pause("fault")

    def _apply(self, stage: CallStage, stored_game: bytes, race: Result | None = None) -> None:
        """Makes a successful call's effects real, in the order that the game asked for them."""
        state = self.state
        self.calls_that_changed += (stored_game, stage.timers) != (self.stored_game, state.timers)
        self.stored_game, state.timers = stored_game, stage.timers
        state.chance, state.jitter, state.seen = stage.chance, stage.jitter, stage.seen
        self._views_due |= not stage.is_quiet
        self._private_views_due += stage.told
        for effect in stage.effects:
            match effect:
                case OpenRace(without, wait_us, line):
                    self._unsent_reveal = state.flip = state.flip + 1
                    state.race_open = True
                    self._referee.reveal(state.flip, self._room_us, self._cue(), without, wait_us, line)
                case CloseRace():
                    state.race_open = False
                    self._referee.close()
                case Verdict():
                    self._declare(effect, race)
                    race = None
                case WaitForAnyone():
                    self._set_pause("idle")
                case Finish(winners, scores):
                    self._set_pause(None)
                    state.phase, state.winners = "over", winners
                    self.revision += 1
                    self._keeper.note_result(scores, winners, records.credited(state, winners))

    # Time.

    def _game_us(self, state: MatchState) -> int:
        """The game's clock, which is the room's less every pause."""
        return (state.paused_at_us if state.paused else self._room_us) - state.paused_for_us

    def _set_pause(self, reason: PausedBy | None) -> None:
        state = self.state
        if reason and not state.paused:
            state.paused_at_us = self._room_us
        elif state.paused and not reason:
            state.paused_for_us += self._room_us - state.paused_at_us
            # Countdowns on the screens ran on during the pause.
            self._views_due = True
        self.revision += reason != state.paused
        state.paused = reason

    # Races.

    def _cue(self) -> Cue:
        if self.game and self.game.room_clock:
            return Cue.ROOM
        return Cue.TV if self.lineup.tv else Cue.PHONE

    def _void_unanswered_reveal(self) -> None:
        """A reveal could be studied during a pause. A race that already has a tap runs to its end."""
        if not self._referee.racing:
            self.interrupt()

    def _check_racer(self, game: Game, sender: str, move: Tap | Pass) -> None:
        if isinstance(move, Tap) and sender not in self.lineup.players:
            raise Refusal("not_playing", "Only a seated player can tap.")
        if isinstance(move, Tap) and move.action not in game.actions:
            raise Refusal(
                "no_such_action", f"The buzzers of this game are: {', '.join(game.actions) or 'none'}."
            )
        if move.flip > self.state.flip:
            self._stage(self.state).is_current(move.flip)

    def _tap(self, game: Game, player: str, tap: Tap, stamp: Stamp) -> None:
        referee = self._referee
        counts = self.is_running and (referee.racing or not self.state.paused)
        if (lock_us := game.early_lock_us) and self._lockout.stops(
            player, tap, stamp.lag, referee.open_reveal(tap), self._room_us, lock_us
        ):
            return
        if counts and referee.tap(player, tap, stamp, self._room_us):
            if stamp.stalled:
                self.interrupt()
        elif counts and (lined := referee.line_up(player, tap, stamp, self._room_us)):
            self._call_or_halt(game.follow, lined)
        elif taps := referee.add_to_photo(player, tap, stamp, self._room_us):
            taps = self._raced_taps = self._marked(game, taps)
            if self._last_race_won:
                new = [each for each in taps if each.id == player]
                records.note_race(self.state, taps, new)
                self._note_reactions(new)
                self.revision += not self.is_running
            margin_us, too_close = records.margin_us(taps), records.is_too_close(taps)
            self._audience.announce(Photo(flip=tap.flip, taps=taps, margin_us=margin_us, too_close=too_close))

    def _run_race(self, game: Game) -> bool:
        for closing, players in self._referee.ask(self._room_us):
            self._audience.tell(players, closing)
        if race := self._referee.decide(self._room_us, self.state.chance):
            self._raced_view = self._public_view
            self._raced_taps = self._marked(game, race.taps)
            race = race._replace(taps=self._raced_taps)
            self._call_or_halt(game.decide, race.taps[0], race=race)
        return race is not None

    def _marked(self, game: Game, taps: list[ScoredTap]) -> list[ScoredTap]:
        fouls = (self._ask(None, game.foul, self._raced_view, tap) for tap in taps)
        return [
            tap.model_copy(update={"foul": foul}) if foul else tap
            for tap, foul in zip(taps, fouls, strict=True)
        ]

    def _note_reactions(self, taps: list[ScoredTap]) -> None:
        for tap in taps if self.game and self.game.reflex else ():
            if (reacted_us := records.reaction_of(tap)) is not None:
                self._keeper.note_reaction(tap.id, reacted_us)

    def _declare(self, verdict: Verdict, race: Result | None) -> None:
        facts: dict[str, Any] = {"game": self.game and self.game.name, "flip": self.state.flip}
        if race and verdict.outcome != "void":
            best = race.taps[0]
            facts |= {"flip": best.flip, "by": best.id, "action": best.action, "taps": race.taps}
            facts |= {"margin_us": records.margin_us(race.taps), "overturned": best.id != race.first_in}
            facts["too_close"] = records.is_too_close(race.taps)
        else:
            self._referee.close()
        verdict = verdict.model_copy(update=facts)
        self.state.race_open, self._last_race_won = self._referee.lining, verdict.outcome == "won"
        records.note_verdict(self.state, verdict)
        self._note_reactions(verdict.taps if self._last_race_won else [])
        self._audience.announce(verdict)

    # Views and bots.

    def view(self, viewer: str | None) -> GameView:
        assert self.game
        facts = {"game": self.game.name, "seq": self.state.seq, "winners": self.state.winners}
        return self.game.view(self._stage(self.state), viewer).model_copy(update=facts)

    def _publish(self, game: Game, reveal: int) -> None:
        """Builds each view once, for all who share it."""
        groups: dict[Hashable, list[str]] = {}
        for viewer in self._audience.viewers:
            groups.setdefault(game.view_key(viewer), []).append(viewer)
        self._public_view = self.view(None)
        self._audience.announce(self._public_view, reveal, to=groups.pop(None, ()))
        for viewers in groups.values():
            self._audience.tell(viewers, self.view(viewers[0]), reveal)

    def _will_land(self, intent: Intent) -> bool:
        """A hand that is already moving lands, in the race or its photo finish, whatever it sees next."""
        flip = self.state.flip
        if not isinstance(intent.move, Tap) or intent.move.flip != flip:
            return False
        return self._referee.live or self._referee.in_photo(flip, intent.due_us + self.state.paused_for_us)

    def _plan_bots(self, bots: list[str], earlier: Mapping[str, Intent] | None = None) -> None:
        for bot in bots if self.is_running else ():
            self._ask(None, self._plan_bot, bot, (earlier or {}).get(bot))

    def _plan_bot(self, bot: str, before: Intent | None) -> None:
        assert self.game
        if plan := self.game.bot(self.view(bot), bot, self._bots.levels[bot], self.state.jitter):
            is_tap = isinstance(plan.move, Tap)
            delay_us = plan.delay_us if is_tap or self.lineup.settings.pace == "party" else 0
            # A bot never moves at once, or bots at instant pace would play a whole game inside one input.
            due_us = self._game_us(self.state) + max(delay_us, 1)
            # Other people's fidgeting does not make a bot start thinking again.
            if before and before.move.type == plan.move.type and not is_tap:
                due_us = before.due_us
            self._bots.intents[bot] = Intent(due_us, plan.move)

    def _play_bot(self, bot: str, move: Message) -> None:
        if not self.lineup.people[bot].bot and bot not in self.state.stood_in_for:
            self.state.stood_in_for.append(bot)
            self.revision += 1
        with suppress(Refusal):
            self.take(bot, move, BOT_STAMP)
        if isinstance(move, Tap) and not self._referee.live:
            # The tap came after the verdict, so no new view will prompt this bot.
            self._plan_bots([bot])
