"""The one owner of a room's phase, pause and timers, and the only caller of its game."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS
from buzzroom.engine.game import Game, Reply
from buzzroom.engine.match import records
from buzzroom.engine.match.bots import Bots, Intent, has_bots
from buzzroom.engine.match.lineup import Audience, Lineup
from buzzroom.engine.match.lockout import Lockout
from buzzroom.engine.match.poll import Poll, Pollster
from buzzroom.engine.match.referee import NO_LAG, Cue, Entrant, Referee, Result
from buzzroom.engine.match.stage import Ask, CallStage, CloseRace, Finish, OpenRace, StopAsking, WaitForAnyone
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.match.storing import KeptGame
from buzzroom.engine.messages.base import Message, Refusal, Settings
from buzzroom.engine.messages.events import (
    GameView,
    PausedBy,
    Photo,
    ReportEntry,
    Reseated,
    ScoredTap,
    Verdict,
    error_for,
)
from buzzroom.engine.messages.requests import Answer, Painted, Pass, RaceAlong, Tap
from buzzroom.engine.pack import Pack
from buzzroom.engine.scoring import Lag, Stamp

T = TypeVar("T")

# Real games take a few dozen steps for one input. More than this is a timer that keeps setting itself.
MOST_STEPS = 500
_RACING_MOVES = (Tap, Pass)
BOT_STAMP = Stamp({}, NO_LAG)
FAILED_MOVE = ("game_fault", "The game failed on that, and is back as it was before.")
HALTED = error_for(Refusal("game_fault", "The game failed, and is paused. The host can resume it or end it."))


class Match:
    """Others may read `state`, `game` and `lineup`, and change them only through these methods."""

    def __init__(
        self, state: MatchState, game: Game | None, lineup: Lineup, audience: Audience, room_us: int
    ) -> None:
        self.state, self.lineup, self.kept = state, lineup, KeptGame(game) if game else None
        self.is_running = state.phase == "playing"
        self.version = 0
        """Grows whenever something that is stored of it changes."""
        self.revision = 0
        """Grows whenever something that the `room` message shows of it changes."""
        self.scores: dict[str, int] | None = None
        """Those of a game that has just finished, until the room has made its result."""
        self._audience = audience
        self._referee, self._lockout, self._bots = Referee(lineup.settings.timing), Lockout(), Bots()
        self._room_us = room_us
        self._steps = self._unsent_reveal = self._closed_us = 0
        self._views_due = self._last_race_won = False
        self._is_roster_new = True
        """Whether the game has yet to hear of the lineup, which it does not during a pause."""
        self._private_views_due: list[str] = []
        self._public_view: GameView | None = None
        self._raced_view: GameView | None = None
        """What the public saw when the last race was decided."""
        self._raced_taps: list[ScoredTap] = []
        self._pollster = Pollster(state.poll, audience, self._game_us(state), True) if state.poll else None

    @property
    def game(self) -> Game | None:
        return self.kept.game if self.kept else None

    # What the room tells it.

    def set_time(self, room_us: int) -> None:
        """Comes before each input."""
        self._room_us, self._steps = room_us, 0

    def check(self, kind: type[Game], settings: Settings, deck: Deck, players: int) -> None:
        """Refuses a game that could not start."""
        self._attempt(kind.check, settings, players, deck)

    def start(
        self, kind: type[Game], settings: Settings, deck: Deck, lineup: Lineup, mixed_in: Deck, pack: Pack
    ) -> None:
        stage = self._stage(state := self.state.cleared())
        stage.lineup, stage.deck, stage.mixed_in, stage.live = lineup, deck, mixed_in, False
        state.pack = pack
        self.check(kind, settings, deck, len(lineup.players))
        kept = self._attempt(KeptGame, self._attempt(kind.start, stage, settings))
        self.end()
        self.state, self.kept, self.lineup, self.is_running = state, kept, lineup, True
        state.phase, self._is_roster_new = "playing", True
        self._apply(stage)
        self._views_due = True

    def end(self) -> None:
        self.state, self.kept, self.is_running = self.state.cleared(), None, False
        self._bots, self._views_due, self._unsent_reveal, self._raced_taps = Bots(), False, 0, []
        self._pollster = None
        self._referee.close()
        self._revise()

    def crown(self, winners: list[str], lineup: Lineup) -> None:
        """Takes the result's table, and its winners, since it bars some whom a game may name."""
        self.lineup = lineup._replace(tv=self.lineup.tv)
        named, self.state.winners, self.scores = self.state.winners, winners, None
        self.state.winners_on_paper = None if named == winners else named

    def reseat(self, old: str, new: str, is_same: bool, has_both: bool) -> None:
        """Gives `new` all that `old` has in the running game. With `has_both`, both have played in it."""
        assert self.kept
        if has_both:
            self._call("merge", new, old)
        else:
            self._attempt(self.kept.rename, old, new)
        if is_same:
            records.merge(self.state, new, old)
        self._referee.rename(old, new)
        if self.state.poll:
            self.state.poll.rename(old, new)
        self._audience.broadcast(Reseated(old=old, new=new, same=is_same))
        self._views_due = True
        self._revise()

    def note_lag(self, guest: str, lag: Lag) -> None:
        self._referee.note_lag(guest, lag)

    def stored_game(self) -> bytes:
        if self.kept is None:
            return b"null"
        if self.kept.unchecked:
            self._ask(None, self.kept.store)
        return self.kept.stored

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

    def wrap_up(self) -> None:
        """Has the game end after its present round, which a pause would hold up."""
        if not self.state.is_wrapping_up:
            self._call("wrap_up")
            self.state.is_wrapping_up = True
            self._revise()
        if self.state.paused in ("host", "idle"):
            self._set_pause(None)

    def attend(self, is_attended: bool, has_people: bool) -> None:
        """Pauses a game that everyone has left, and resumes it when someone is back."""
        if not is_attended and not self.state.paused:
            self._void_unanswered_reveal()
        is_held = self.state.paused in ("host", "fault") or (self.state.paused == "idle" and has_people)
        if self.is_running and not is_held:
            self._set_pause(None if is_attended else "empty")

    def seat(self, lineup: Lineup) -> None:
        """Takes the room as it now is. A finished game keeps the table that it ended with."""
        is_new, referee = lineup != self.lineup, self._referee
        if self.state.phase == "over":
            return
        self.lineup, referee.timing, referee.afar = lineup, lineup.settings.timing, lineup.remote
        referee.false_starts = lineup.settings.pace == "party"
        referee.lags = {guest: lag for guest, lag in referee.lags.items() if guest in lineup.people}
        referee.seat(
            {
                player: Entrant(
                    person.handicap_ms * MS, person.connected and not person.bot, stand_in=person.absent
                )
                for player in lineup.players
                if (person := lineup.people[player]).connected or person.absent
            }
        )
        if self.game is None:
            return
        if has_bots(type(self.game)):
            self._bots.seat(lineup, self.game.stand_ins)
        if self._pollster:
            self._pollster.seat(lineup, self._game_us(self.state))
        self._is_roster_new |= is_new
        if not self.state.paused:
            if self._is_roster_new:
                self._is_roster_new = False
                self._call_or_halt("roster_changed")
            self._plan_bots(self._bots.idle)

    def catch_up(self, newcomers: list[str]) -> None:
        """Sends them the present view, unless a new one is due anyway."""
        if self.game and newcomers and not self._views_due:
            self._ask(None, self._publish, self.game, 0, newcomers)
        if self._pollster:
            self._pollster.tell(newcomers)

    def lets(self, sender: str, move: Message) -> bool:
        return self.game is not None and self.is_running and self._ask(False, self.game.lets, sender, move)

    def take(self, sender: str, move: Message, stamp: Stamp) -> None:
        """A tap, a pass or one of the game's own moves."""
        kept, state, is_racing_move = self.kept, self.state, isinstance(move, _RACING_MOVES)
        if kept is None:
            if not (state.seq and (move.quiet_when_late or is_racing_move)):
                raise Refusal("wrong_phase", "No game is running.")
            return
        if is_racing_move:
            self._check_racer(kept.game, sender, move)  # type: ignore[arg-type]
        if state.paused == "idle" and sender in self.lineup.players:
            self._set_pause(None)
            # Whoever wakes the table need not be the one whose turn it is.
            with suppress(Refusal):
                self.take(sender, move, stamp)
        elif type(move) is Tap:
            self._tap(kept.game, sender, move, stamp)
        elif type(move) is Pass:
            self._referee.pass_on(sender, move.flip)
        elif move.is_answer and self.is_running and not state.paused:
            self._answer(kept.game, sender, move, stamp)  # type: ignore[arg-type]
        # A host can still bring a game to its end when its players have all gone.
        elif self.is_running and (not state.paused or (state.paused == "empty" and move.sent_by == "host")):
            self._call("move", sender, move)
        elif state.paused and not move.quiet_when_late:
            raise Refusal("paused", "The game is paused.")
        elif not move.quiet_when_late:
            raise Refusal("wrong_phase", "The game is over.")

    def painted(self, sender: str, report: Painted, stamp: Stamp) -> None:
        if sender == self.lineup.tv:
            self._referee.painted(report.flip, report.at_us, self._room_us)
        else:
            self._referee.phone_painted(sender, report.flip, stamp)

    def interrupt(self) -> None:
        """The last reveal can no longer be timed fairly."""
        if self.game and self.is_running and self._referee.live:
            self._call_or_halt("interrupt", self._referee.racing)

    def recover(self) -> None:
        """Voids a race that was open when the referee was lost, to a restart or a fault."""
        if self.game and self.is_running and self.state.race_open:
            self._call_or_halt("interrupt", False)

    # What the room asks of it.

    def capacity(self, kind: type[Game]) -> int:
        """How many seats may be filled just now."""
        return self._ask(0, self.game.capacity) if self.game and self.is_running else kind.max_players

    def settings_to_keep(self) -> Mapping[str, Any]:
        return self._ask({}, self.game.settings_to_keep) if self.game else {}

    def holds(self, player: str) -> bool:
        """Whether a running game needs this seat."""
        return self.game is not None and self.is_running and self._ask(True, self.game.holds, player)

    def awaits(self, player: str) -> bool:
        """Whether the game waits for this player, going by whether a bot in their seat would move."""
        game, state = self.game, self.state
        if game is None or not self.is_running or state.paused:
            return state.paused == "idle"
        return bool(self._ask(None, lambda: game.bot(self.view(player), player, "hard", state.jitter.copy())))

    def minutes(self, kind: type[Game], settings: Settings, players: int, questions: int = 0) -> int:
        usual = self._ask(Game.minutes(settings, players), kind.minutes, settings, players)
        return self._ask(usual, kind.minutes_for_pack, settings, players, questions) if questions else usual

    def reactions_us(self) -> dict[str, list[int]]:
        """How quick each player has been in this game, if its races take no thought."""
        tallies = self.state.tallies if self.game and self.game.reflex else {}
        return {player: tally.reactions_us for player, tally in tallies.items() if tally.reactions_us}

    def score_spectator_tap(self, guest: str, move: RaceAlong, stamp: Stamp) -> ScoredTap | None:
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
        # Whoever pressed before the verdict reached them is heard within a round trip of it.
        if not referee.live and self._room_us - stamp.waited_us > self._closed_us + stamp.lag.least_us:
            return tap.model_copy(update={"foul": "too_late"})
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
        self.version += 1
        return self.state.jitter.shuffled(items)

    def deadline_us(self) -> int | None:
        state, intents = self.state, self._bots.intents
        race_us = self._referee.deadline_us() if self._referee.racing else None
        if state.paused:
            return race_us
        due = [*state.timers.values()] if race_us is None else [race_us - state.paused_for_us]
        if intents:
            due += [intent.due_us for intent in intents.values()]
        if self._pollster:
            due.append(self._pollster.deadline_us)
        return min(due) + state.paused_for_us if due else None

    def send_views(self) -> bool:
        """Sends the views if any are due, and says whether they were."""
        if not (self._views_due or self._private_views_due):
            return False
        private, self._private_views_due = self._private_views_due, []
        if self.kept is None:
            return False
        self.state.seq += 1
        self.version += 1
        if not self._views_due:
            for viewer in dict.fromkeys(private):
                self._ask(None, lambda guest: self._audience.send([guest], self.view(guest)), viewer)
            self._plan_bots([bot for bot in self._bots.idle if bot in private])
            return True
        reveal, self._unsent_reveal, self._views_due = self._unsent_reveal, 0, False
        self._ask(None, self._publish, self.kept.game, reveal)
        if self._bots.levels:
            earlier = self._bots.intents
            self._bots.intents = {bot: intent for bot, intent in earlier.items() if self._will_land(intent)}
            self._plan_bots(self._bots.idle, earlier)
        return True

    def step(self) -> bool:
        """Does one thing that is due, and says whether there was any."""
        kept, state, is_racing = self.kept, self.state, self._referee.racing
        if kept is None:
            return False
        if is_racing and self._run_race(kept.game):
            return True
        if state.paused:
            return False
        self._steps += 1
        timers, game_us = state.timers, self._room_us - state.paused_for_us
        timer = min(timers, key=timers.__getitem__) if timers and not is_racing else None
        if self._steps == MOST_STEPS:
            self._audience.report(
                RuntimeError(f"The timer {timer!r} keeps running out with no time passing.")
            )
            self._halt()
        elif timer is not None and timers[timer] <= game_us:
            stage = self._stage(state)
            del stage.timers[timer]
            self._call_or_halt("timer", timer, stage=stage)
        elif self._bots.intents and (due := self._bots.take_due(game_us)):
            self._play_bot(*due)
        else:
            return self._pollster is not None and self._run_poll(kept.game, self._pollster, game_us)
        return True

    # Calling the game.

    def _stage(self, state: MatchState) -> CallStage:
        now_us = (state.paused_at_us if state.paused else self._room_us) - state.paused_for_us
        return CallStage(self.lineup, state, now_us, self._referee.live)

    def _attempt(self, function: Callable[..., T], *arguments: Any) -> T:
        """Runs a game's code. Whatever it raises comes out as a `Refusal`, with the game as it was."""
        try:
            return function(*arguments)
        except Exception as error:
            raise self._undone(error) from None

    def _undone(self, error: Exception) -> Refusal:
        if self.kept:
            self.kept.undo()
        if isinstance(error, Refusal):
            return error
        self._audience.report(error)
        return Refusal(*FAILED_MOVE)

    def _call(
        self, method: str, *arguments: Any, stage: CallStage | None = None, race: Result | None = None
    ) -> None:
        assert self.kept
        stage = stage or self._stage(self.state)
        if race:
            stage.taps = list(race.taps)
        try:
            self.version += self.kept.call(method, stage, arguments)
        except Exception as error:
            raise self._undone(error) from None
        self._apply(stage, race)

    def _call_or_halt(self, method: str, *arguments: Any, **options: Any) -> None:
        """For a call that nobody asked for, so that nobody can be refused."""
        try:
            self._call(method, *arguments, **options)
        except Refusal as refusal:
            self._halt(refusal)

    def _ask(self, default: T, function: Callable[..., T], *arguments: Any) -> T:
        """For a call that only reads the game."""
        try:
            return function(*arguments)
        except Exception as error:
            self._halt(self._undone(error))
            return default

    def _halt(self, refusal: Refusal | None = None) -> None:
        """Stops a game that cannot go on, until the host resumes or ends it."""
        if refusal and refusal.code != FAILED_MOVE[0]:
            self._audience.report(refusal)
        self._referee.close()
        if not self.is_running:
            self.state.timers = {}
            self.version += 1
        elif self.state.paused != "fault":
            self._audience.send(self._audience.viewers, HALTED)
            self._set_pause("fault")

    def _apply(self, stage: CallStage, race: Result | None = None) -> None:
        """Makes a successful call's effects real, in the order that the game asked for them."""
        state = self.state
        self.version += stage.keep()
        self._views_due |= not stage.is_quiet
        self._private_views_due += stage.told
        for effect in stage.effects:
            if type(effect) is OpenRace:
                self._unsent_reveal = state.flip = state.flip + 1
                state.race_open = True
                self._referee.reveal(state.flip, self._room_us, self._cue(), *effect)
            elif isinstance(effect, Verdict):
                self._declare(effect, race)
                race = None
            elif isinstance(effect, CloseRace):
                state.race_open = False
                self._referee.close()
            elif isinstance(effect, WaitForAnyone):
                self._set_pause("idle")
            elif isinstance(effect, Ask):
                self._open_poll(effect.within_us)
            elif isinstance(effect, StopAsking) and self._pollster:
                self._pollster.stop()
            elif isinstance(effect, ReportEntry):
                self._audience.record(effect)
            elif isinstance(effect, Finish) and self.is_running:
                self._set_pause(None)
                state.phase, self.is_running, self._views_due = "over", False, True
                state.winners, self.scores = effect
                state.poll = self._pollster = None
                self._revise()

    def _revise(self) -> None:
        self.revision += 1
        self.version += 1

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
        if reason != state.paused:
            self._revise()
        state.paused = reason

    # Races.

    def _cue(self) -> Cue:
        if self.kept and self.kept.game.room_clock:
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
            player, tap, stamp.lag, referee.open_reveal(tap), self._room_us - stamp.waited_us, lock_us
        ):
            return
        if counts and referee.tap(player, tap, stamp, self._room_us):
            if stamp.stalled:
                self.interrupt()
        elif counts and (lined := referee.line_up(player, tap, stamp, self._room_us)):
            self._call_or_halt("follow", lined)
        elif taps := referee.add_to_photo(player, tap, stamp, self._room_us):
            taps = self._raced_taps = self._marked(game, taps)
            if self._last_race_won and self.is_running:
                records.note_race(self.state, taps, [each for each in taps if each.id == player])
            self.version += 1
            margin_us, too_close = records.margin_us(taps), records.is_too_close(taps)
            self._audience.broadcast(
                Photo(flip=tap.flip, taps=taps, margin_us=margin_us, too_close=too_close)
            )

    def _run_race(self, game: Game) -> bool:
        for closing, players in self._referee.ask(self._room_us):
            self._audience.send(players, closing)
        if race := self._referee.decide(self._room_us, self.state.chance):
            self._raced_view, self._closed_us = self._public_view, self._room_us
            self._raced_taps = self._marked(game, race.taps)
            race = race._replace(taps=self._raced_taps)
            self._call_or_halt("decide", race.taps[0], race=race)
        return race is not None

    def _marked(self, game: Game, taps: list[ScoredTap]) -> list[ScoredTap]:
        fouls = (self._ask(None, game.foul, self._raced_view, tap) for tap in taps)
        return [
            tap.model_copy(update={"foul": foul}) if foul else tap
            for tap, foul in zip(taps, fouls, strict=True)
        ]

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
        self._closed_us = self._room_us
        self._audience.broadcast(verdict)

    # Everyone answers.

    def _open_poll(self, within_us: int) -> None:
        state, game_us = self.state, self._game_us(self.state)
        self._unsent_reveal = state.flip = state.flip + 1
        state.poll = Poll(state.flip, game_us, within_us, list(self.lineup.players))
        self._pollster = Pollster(state.poll, self._audience, game_us)
        self._pollster.seat(self.lineup, game_us)

    def _answer(self, game: Game, player: str, answer: Answer, stamp: Stamp) -> None:
        if player not in self.lineup.players:
            raise Refusal("not_playing", "Only a seated player can answer.")
        if not (self._stage(self.state).is_current(answer.flip) and self._pollster):
            raise Refusal("wrong_step", "That question is over.")
        game_us = self._game_us(self.state)
        time_us = self._pollster.time_of(player, answer, stamp, self.lineup, game_us, self._room_us)
        self._attempt(game.check_answer, answer)
        self._pollster.take(player, answer, time_us, game_us)
        self.version += 1

    def _run_poll(self, game: Game, pollster: Pollster, game_us: int) -> bool:
        if not pollster.is_over(self.lineup, self._referee.lags, game_us):
            self.version += pollster.keep_up(game_us)
            return False
        poll, model = pollster.poll, next(move for move in game.moves if move.is_answer)
        self.state.poll = self._pollster = None
        try:
            replies = [
                Reply(player, self._attempt(model.model_validate, fields | {"flip": poll.flip}), time_us)
                for player, (time_us, fields) in sorted(poll.answers.items(), key=lambda each: each[1][0])
            ]
            self._call("collect", replies)
        except Refusal as refusal:
            # The answers are kept for when the host resumes the game.
            self.state.poll, self._pollster = poll, pollster
            self._halt(refusal)
        self.version += 1
        return True

    # Views and bots.

    def view(self, viewer: str | None) -> GameView:
        assert self.kept
        game, state = self.kept.game, self.state
        view = game.view(self._stage(state), viewer)
        vars(view).update(
            game=game.name, seq=state.seq, winners=state.winners, winners_on_paper=state.winners_on_paper
        )
        return view

    def _publish(self, game: Game, reveal: int, newcomers: list[str] | None = None) -> None:
        """Builds each view once, for all who share it."""
        groups: dict[Hashable, list[str]] = {}
        public = newcomers
        if game.has_secrets or type(game).view_key is not Game.view_key:
            for viewer in newcomers or self._audience.viewers:
                groups.setdefault(game.view_key(viewer), []).append(viewer)
            public = groups.pop(None, [])
        if public or not newcomers:
            self._public_view = self.view(None)
            self._audience.show(self._public_view, reveal, public, not newcomers, game)
        for viewers in groups.values():
            self._audience.send(viewers, self.view(viewers[0]), reveal)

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
        self.version += 1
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
            self._revise()
        with suppress(Refusal):
            self.take(bot, move, BOT_STAMP)
        if isinstance(move, Tap) and not self._referee.live:
            # The tap came after the verdict, so no new view will prompt this bot.
            self._plan_bots([bot])
