"""The room's side of `Stage`: what a game's requests for timers, races and endings do to the room."""

from dataclasses import dataclass, field

from buzzroom.engine.chance import Chance
from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import PausedBy, ScoredTap, Verdict
from buzzroom.engine.referee import Referee
from buzzroom.engine.room import records
from buzzroom.engine.room.outbox import Outbox
from buzzroom.engine.room.state import RoomState

NO_DECK = Deck()


@dataclass(slots=True)
class RoomStage:
    state: RoomState
    outbox: Outbox
    referee: Referee
    deck: Deck = NO_DECK
    tv: str | None = None

    # What the game's current call has done, for the room to act on afterwards.
    view_changed: bool = False
    room_changed: bool = False
    revealed: int = 0
    # The race that the game is being asked to decide.
    taps: list[ScoredTap] = field(default_factory=list)
    first_in: str | None = None
    last_won: bool = False

    @property
    def now_us(self) -> int:
        play = self.state.play
        return (play.paused_at_us if play.paused else self.state.now_us) - play.paused_for_us

    @property
    def players(self) -> list[str]:
        return [member.id for member in self.state.players]

    @property
    def first(self) -> str:
        players = self.players
        return self.state.first if self.state.first in players else players[0]

    @property
    def host(self) -> str | None:
        return self.state.host

    @property
    def chance(self) -> Chance:
        return self.state.chance

    @property
    def flip(self) -> int:
        return self.state.play.flip

    @property
    def live(self) -> bool:
        return self.referee.live

    def is_absent(self, player: str) -> bool:
        member = self.state.member(player)
        return member is None or member.absent

    def has_left(self, player: str) -> bool:
        member = self.state.member(player)
        return member is None or member.left

    def paced(self, low_us: int, high_us: int | None = None) -> int:
        if self.state.settings.pace == "instant":
            return 0
        return low_us if high_us is None else self.state.jitter.between(low_us, high_us)

    def set_timer(self, name: str, delay_us: int) -> None:
        self.state.play.timers[name] = self.now_us + delay_us

    def cancel_timers(self) -> None:
        self.state.play.timers.clear()

    def open_race(self) -> None:
        self.state.play.flip += 1
        self.revealed, self.state.play.race_open = self.flip, True
        self.referee.reveal(self.revealed, self.state.now_us, on_tv=self.tv is not None)

    def close_race(self) -> None:
        self.state.play.race_open = False
        self.referee.close()

    def is_current(self, flip: int) -> bool:
        play = self.state.play
        if flip > max(play.flip, play.earlier_flip):
            raise Refusal("future_flip", f"Flip {flip} has not happened; the last one was {play.flip}.")
        return flip == play.flip

    def declare(self, verdict: Verdict) -> None:
        taps, self.taps = self.taps, []
        verdict.game, verdict.flip = self.state.game, self.flip
        if taps and verdict.outcome != "void":
            best = taps[0]
            verdict.flip, verdict.by, verdict.action, verdict.taps = best.flip, best.id, best.action, taps
            verdict.margin_us, verdict.overturned = records.margin_us(taps), best.id != self.first_in
        else:
            self.referee.close()
        self.state.play.race_open, self.last_won = False, verdict.outcome == "won"
        records.note_verdict(self.state, verdict)
        self.outbox.announce(verdict)

    def quiet(self) -> None:
        self.view_changed = False

    def wait_for_anyone(self) -> None:
        self.pause("idle")

    def finish(self, winners: list[str]) -> None:
        self.pause(None)
        self.cancel_timers()
        if self.live:
            self.close_race()
        self.state.phase, self.state.play.winners, self.room_changed = "over", winners, True
        for member in self.state.members:
            member.wins += member.id in winners

    def pause(self, reason: PausedBy | None) -> None:
        """Stops the game's clock for this reason, or with None starts it again."""
        play = self.state.play
        if reason and not play.paused:
            play.paused_at_us = self.state.now_us
        elif play.paused and not reason:
            play.paused_for_us += self.state.now_us - play.paused_at_us
            # Countdowns on the screens ran on during the pause.
            self.view_changed = True
        self.room_changed |= reason != play.paused
        play.paused = reason
