"""Runs one game in a room: hands it moves, timers and races, plays its bots, and sends out its views."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Message, Refusal
from buzzroom.engine.messages.events import GameView, Photo
from buzzroom.engine.messages.requests import BotLevel, Pass, Tap
from buzzroom.engine.referee import NO_LAG
from buzzroom.engine.room import records
from buzzroom.engine.room.stage import RoomStage
from buzzroom.engine.room.state import Member
from buzzroom.engine.scoring import Stamp

STAND_IN_LEVEL: BotLevel = "easy"
BOT_STAMP = Stamp({}, NO_LAG)


class _Intent(NamedTuple):
    due_us: int
    move: Message


@dataclass(slots=True)
class Play:
    game: Game
    stage: RoomStage
    _bots: dict[str, BotLevel] = field(default_factory=dict)
    _intents: dict[str, _Intent] = field(default_factory=dict)

    def take(self, sender: Member, move: Message, stamp: Stamp) -> None:
        """A tap, a pass or one of the game's own moves."""
        state = self.stage.state
        if isinstance(move, (Tap, Pass)):
            self._check_racer(sender, move)
        if state.play.paused == "idle" and sender.role == "player":
            self.stage.pause(None)
            # Whoever wakes the table need not be the one whose turn it is.
            with suppress(Refusal):
                self.take(sender, move, stamp)
        elif isinstance(move, Tap):
            self._tap(sender.id, move, stamp)
        elif isinstance(move, Pass):
            self.stage.referee.pass_on(sender.id, move.flip)
        elif state.phase == "playing" and not state.play.paused:
            self._call(self.game.move, sender.id, move)
        elif move.quiet_when_late:
            return
        elif state.play.paused:
            raise Refusal("paused", "The game is paused.")
        else:
            raise Refusal("wrong_phase", "The game is over.")

    def step(self) -> bool:
        """Does one thing that is due, and says whether there was any."""
        stage = self.stage
        racing, play = stage.referee.racing, stage.state.play
        if racing and self._run_race():
            return True
        if play.paused:
            return False
        now_us = stage.now_us
        if play.timers and not racing:
            name = min(play.timers, key=play.timers.__getitem__)
            if play.timers[name] <= now_us:
                del play.timers[name]
                self._call(self.game.timer, name)
                return True
        if self._intents:
            bot = min(self._intents, key=lambda bot: self._intents[bot].due_us)
            if self._intents[bot].due_us <= now_us:
                self._play_bot(bot, self._intents.pop(bot).move)
                return True
        return False

    def deadline_us(self) -> int | None:
        race_us, play = self.stage.referee.deadline_us(), self.stage.state.play
        if play.paused:
            return race_us
        due = list(play.timers.values()) if race_us is None else [race_us - play.paused_for_us]
        if self._intents:
            due += [intent.due_us for intent in self._intents.values()]
        return min(due) + play.paused_for_us if due else None

    def interrupt(self) -> None:
        """Voids whatever race the last reveal may have begun."""
        self._call(self.game.interrupt, self.stage.referee.racing)

    def roster_changed(self) -> None:
        self._bots = {
            member.id: member.bot or STAND_IN_LEVEL
            for member in self.stage.state.players
            if member.bot or member.absent
        }
        self._intents = {bot: intent for bot, intent in self._intents.items() if bot in self._bots}
        if self.stage.state.phase == "playing" and not self.stage.state.play.paused:
            self._call(self.game.roster_changed)
            self._plan_bots([bot for bot in self._bots if bot not in self._intents])

    def view(self, viewer: str | None) -> GameView:
        state = self.stage.state
        view = self.game.view(self.stage, viewer)
        view.__dict__.update(game=state.game, seq=state.seq, winners=state.play.winners)
        return view

    def send_views(self) -> None:
        stage, outbox = self.stage, self.stage.outbox
        stage.state.seq += 1
        reveal, stage.revealed, stage.view_changed = stage.revealed, 0, False
        if self.game.has_secrets:
            outbox.record(self.view(None))
            for member in outbox.connections:
                outbox.tell([member], self.view(member), reveal)
        else:
            outbox.announce(self.view(None), reveal)
        if self._bots:
            earlier = self._intents
            self._intents = {bot: intent for bot, intent in earlier.items() if self._will_land(intent)}
            self._plan_bots([bot for bot in self._bots if bot not in self._intents], earlier)

    def _will_land(self, intent: _Intent) -> bool:
        """A hand that is already moving lands, in the race or in its photo finish, whatever it sees next."""
        stage = self.stage
        if not isinstance(intent.move, Tap) or intent.move.flip != stage.flip:
            return False
        return stage.live or stage.referee.in_photo(
            stage.flip, intent.due_us + stage.state.play.paused_for_us
        )

    def _call(self, method: Callable[..., None], *arguments: Any) -> None:
        stage, changed_before = self.stage, self.stage.view_changed
        stage.view_changed = True
        try:
            method(stage, *arguments)
        except Refusal:
            stage.view_changed = False
            raise
        finally:
            stage.view_changed |= changed_before

    def _check_racer(self, sender: Member, move: Tap | Pass) -> None:
        if isinstance(move, Tap):
            if sender.role != "player":
                raise Refusal("not_playing", "Only a seated player can tap.")
            if move.action not in self.game.actions:
                known = ", ".join(self.game.actions) or "none"
                raise Refusal("no_such_action", f"The buzzers of this game are: {known}.")
        self.stage.is_current(move.flip)

    def _tap(self, player: str, tap: Tap, stamp: Stamp) -> None:
        stage, state = self.stage, self.stage.state
        # A race that began before a pause runs to its end, with the taps that are still on their way.
        counts = state.phase == "playing" and (stage.referee.racing or not state.play.paused)
        if counts and stage.referee.tap(player, tap, stamp, state.now_us):
            if stamp.stalled:
                self.interrupt()
        elif taps := stage.referee.straggle(player, tap, stamp, state.now_us):
            if stage.last_won:
                records.note_race(state, taps, new=[scored for scored in taps if scored.id == player])
                stage.room_changed |= state.phase == "over"
            stage.outbox.announce(Photo(flip=tap.flip, taps=taps, margin_us=records.margin_us(taps) or 0))

    def _run_race(self) -> bool:
        stage, referee = self.stage, self.stage.referee
        for closing, players in referee.ask(stage.state.now_us):
            stage.outbox.tell(players, closing)
        stage.first_in = referee.first_in()
        stage.taps = referee.decide(stage.state.now_us, stage.chance)
        if not stage.taps:
            return False
        self._call(self.game.decide, stage.taps[0])
        return True

    def _plan_bots(self, bots: list[str], earlier: Mapping[str, _Intent] | None = None) -> None:
        stage = self.stage
        for bot in bots if stage.state.phase == "playing" else ():
            plan = self.game.bot(self.view(bot), bot, self._bots[bot], stage.state.jitter)
            if plan is None:
                continue
            is_tap, before = isinstance(plan.move, Tap), (earlier or {}).get(bot)
            # Never at once, or bots at instant pace would play a whole game inside one input.
            due_us = stage.now_us + max(plan.delay_us if is_tap else stage.paced(plan.delay_us), 1)
            # Other people's fidgeting does not make a bot start thinking again.
            if before and before.move.type == plan.move.type and not is_tap:
                due_us = before.due_us
            self._intents[bot] = _Intent(due_us, plan.move)

    def _play_bot(self, bot: str, move: Message) -> None:
        if member := self.stage.state.member(bot):
            self.take(member, move, BOT_STAMP)
        if isinstance(move, Tap) and not self.stage.live:
            # It came after the verdict, so no new view will prompt this bot.
            self._plan_bots([bot])
