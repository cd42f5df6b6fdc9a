"""Showdown in time: the steps of a round, who may do what in each, and how long each waits."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Self

from pydantic import ValidationError

from buzzroom.engine.chance import Chance
from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.game import Game, Plan, Stage
from buzzroom.engine.games.showdown import audit, bot
from buzzroom.engine.games.showdown.messages import (
    Advance,
    Argument,
    Authors,
    Case,
    Hand,
    Mark,
    Move,
    MoveOn,
    Pair,
    Pick,
    Play,
    Redraw,
    ShowdownSettings,
    ShowdownView,
    Step,
    Vote,
    Write,
)
from buzzroom.engine.games.showdown.table import (
    HAND_SIZE,
    MAX_PLAYERS,
    MIN_PLAYERS,
    Choice,
    Kind,
    Round,
    Seat,
    Table,
    pair_id,
    planned_rounds,
)
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.requests import BotLevel

THINKING_US = 60 * SECOND
SPEAKING_US = 20 * SECOND
TIMER_SCALE = {"short": 0.5, "normal": 1, "long": 2}
# The stage's own beats, which run with timers off too.
SECOND_THOUGHTS_US = 1500 * MS
TYPING_US = 8 * SECOND
SHUFFLE_US = 2 * SECOND
READING_US = 6 * SECOND
RESULT_US = 9 * SECOND
# For the lobby's estimate: what the slowest player usually takes, unless a timer runs out first.
USUAL_THINKING_US, USUAL_SPEECH_US, USUAL_TYPING_US = 30 * SECOND, 15 * SECOND, 45 * SECOND

STEPS_OF_MOVE: dict[type[Move], tuple[Step, ...]] = {
    Play: ("challenger", "twist"),
    Write: ("challenger", "twist"),
    Redraw: ("challenger", "twist"),
    Case: ("case",),
    Vote: ("case", "judge"),
    Pick: ("judge",),
    MoveOn: ("challenger", "twist", "case", "judge"),
    Advance: ("challenger", "twist", "reveal", "case", "judge", "result"),
}


@dataclass(slots=True)
class Showdown(Game):
    name = "showdown"
    title = "Showdown"
    min_players = MIN_PLAYERS
    max_players = MAX_PLAYERS
    web = ("buzzroom.web", "games/showdown")
    settings_model = ShowdownSettings
    view_model = ShowdownView
    moves = (*STEPS_OF_MOVE, Mark)
    has_secrets = True
    uses_deck = True
    when_apart = MappingProxyType({"cases": "typed"})
    when_short = MappingProxyType({"max_rounds": 3, "timers": "short"})

    settings: ShowdownSettings
    table: Table
    round: Round
    step: Step = "challenger"
    turned: int = 0
    """How many pairs are face up."""
    speakers: tuple[str, ...] = ()
    """Who has yet to argue."""
    wait: int = 0
    wait_us: int | None = None
    wait_ends_us: int = 0
    impatient: tuple[str, ...] = ()
    marks: dict[str, Mark] = field(default_factory=dict)
    """What each player has marked or typed, and not sent."""

    @classmethod
    def check(cls, settings: ShowdownSettings, players: int, deck: Deck) -> None:
        hands = HAND_SIZE * players
        needs = {
            "challengers": hands,
            "twists": hands,
            "contests": min(players, planned_rounds(settings, players)),
        }
        lacks = {kind: max(needs[kind] - len(cards), 0) for kind, cards in deck}
        if any(lacks.values()):
            lacking = ", ".join(
                f"{count} {kind[:-1] if count == 1 else kind}" for kind, count in lacks.items() if count
            )
            message = f"For {players} players the deck lacks {lacking}. Add some, or mix decks."
            raise Refusal("deck_too_small", message, **lacks)

    @classmethod
    def start(cls, stage: Stage, settings: ShowdownSettings) -> Self:
        place = stage.players.index(stage.first)
        table = Table.set_up(stage, settings, stage.players[place:] + stage.players[:place])
        game = cls(settings, table, table.open_round(1, [], stage.chance))
        stage.mark_seen(table.in_sight(game.round))
        game._enter(stage, "challenger", game._scaled(THINKING_US))
        return game

    def move(self, stage: Stage, sender: str, move: Move) -> None:
        if isinstance(move, Mark):
            self._mark(stage, sender, move)
            return
        if move.round != self.round.number:
            raise Refusal(
                "wrong_round", f"That was for round {move.round}; this is round {self.round.number}."
            )
        if self.step not in STEPS_OF_MOVE[type(move)]:
            raise Refusal("wrong_step", f"That cannot be done in the {self.step} step.")
        if stage.is_absent(sender) and isinstance(move, Play | Case):
            # A bot that stands in does not overrule what the player left behind.
            move = self._marked_move(sender) or move
        match move:
            case Play() | Write():
                self._choose(stage, sender, move)
            case Redraw():
                if not self._can_redraw(sender):
                    raise Refusal(
                        "not_allowed", "A hand is redrawn once a game, before picking, by house rule."
                    )
                self.table.redraw(sender, stage.chance)
                stage.mark_seen(self.table.in_sight(self.round))
                stage.quiet(but=[sender])
            case Case():
                self._argue(stage, sender, move)
            case Vote():
                if sender in self.table.seats:
                    raise Refusal("not_allowed", "Only the audience votes.")
                self.round.votes[sender] = pair_id(self._place_of(move.pair))
                stage.quiet(but=[sender])
            case Pick():
                if sender != self.round.judge:
                    raise Refusal("not_your_turn", "Only the judge picks.")
                self._award(stage, self._place_of(move.pair))
            case MoveOn():
                self._vote_to_move_on(stage, sender, move)
            case Advance():
                self._advance(stage, move)

    def lets(self, sender: str, move: Advance) -> bool:
        return sender == self.round.judge and self.step in ("reveal", "case", "result")

    def timer(self, stage: Stage, name: str) -> None:
        """Ends the current wait. Here is the whole course of a round."""
        match self.step:
            case "challenger":
                self._close_choosing(stage, "challenger")
                self._enter(stage, "twist", self._scaled(THINKING_US))
            case "twist":
                self._close_choosing(stage, "twist")
                self._enter(stage, "reveal", stage.paced(SHUFFLE_US))
            case "reveal" if self.turned < len(self.round.keepers):
                self.turned += 1
                self._enter(
                    stage, "reveal", stage.paced(int(READING_US * TIMER_SCALE.get(self.settings.timers, 2)))
                )
            case "reveal":
                self._hear(stage, tuple(self.round.contestants))
            case "case":
                self._enter_marked_cases(self._waiting())
                self._hear(stage, self.speakers[1:] if self.settings.cases == "spoken" else ())
            case "judge":
                self._award(stage, None)
            case "result":
                self._next_round(stage)

    def roster_changed(self, stage: Stage) -> None:
        if self.step == "judge" and stage.is_absent(self.round.judge):
            self._award(stage, None)
        else:
            stage.quiet()

    def merge(self, stage: Stage, kept: str, other: str) -> None:
        """The second entry's hand stays on the table until the round ends, played by a bot."""
        self.table.merge(kept, other)
        if (mark := self.marks.pop(other, None)) and kept in self._waiting():
            self.marks.setdefault(kept, mark)
        if kept not in {case.by for case in self.round.cases} and kept in self.speakers:
            for case in self.round.cases:
                if case.by == other:
                    self.marks[kept] = Mark(
                        round=self.round.number, step="case", text=case.text, pair=case.pair
                    )

    def wrap_up(self, stage: Stage) -> None:
        self.table.max_rounds = self.round.number

    def capacity(self) -> int:
        return self.table.capacity

    def holds(self, player: str) -> bool:
        return player in self.table.seats

    def view_key(self, viewer: str) -> Hashable:
        """The audience differs only in what it has voted for."""
        return viewer if viewer in self.table.seats else self.round.votes.get(viewer)

    def view(self, stage: Stage, viewer: str | None) -> ShowdownView:
        table, round, kind = self.table, self.round, self._choosing()
        seat, choice = table.seats.get(viewer or ""), round.choices.get(viewer or "")
        held = next((keeper for keeper in round.keepers if keeper.holder == viewer), None)
        won = None if round.winner is None else round.keepers[round.winner]
        hand = {
            kind: [pile.card(card) for card in seat.hand[kind]] if seat else []
            for kind, pile in table.piles.items()
        }
        return ShowdownView(
            round=round.number,
            rounds=table.rounds(round.number, self._gone(stage)),
            step=self.step,
            language=stage.language,
            judge=round.judge,
            contest=table.contests.card(round.contest),
            contestants=round.contestants,
            waiting=self._waiting(),
            wait=self.wait,
            impatient=list(self.impatient),
            wait_ms=None if self.wait_us is None else self.wait_us // MS,
            left_ms=None if self.wait_us is None else max(self.wait_ends_us - stage.now_us, 0) // MS,
            hand=Hand(challengers=hand["challenger"], twists=hand["twist"]),
            keeper=table.card("challenger", held.challenger) if held and kind == "twist" else None,
            picked=table.card(kind, choice) if kind and choice else None,
            can_redraw=self._can_redraw(viewer),
            can_write=self._can_write(viewer),
            pairs=[
                Pair(
                    id=pair_id(place),
                    challenger=table.card("challenger", keeper.challenger),
                    twist=table.card("twist", keeper.twist),
                )
                for place, keeper in enumerate(round.keepers[: self.turned])
                if keeper.twist
            ],
            cases=round.cases,
            argued=self._argued(),
            voted=round.votes.get(viewer or ""),
            # Counted in pair order, or the order of keys would tell who voted first for what.
            votes=Counter(sorted(round.votes.values())) if won else {},
            winner=None if round.winner is None else pair_id(round.winner),
            judged=round.judged,
            authors=Authors(challenger=won.challenger.by, twist=won.holder) if won else None,
            trophies={player: seat.trophies for player, seat in table.seats.items()},
        )

    @classmethod
    def bot(cls, view: ShowdownView, me: str, level: BotLevel, chance: Chance) -> Plan | None:
        return bot.plan(view, me, chance)

    @classmethod
    def audit(
        cls, before: ShowdownView, verdict: None, after: ShowdownView, present: list[str]
    ) -> str | None:
        return audit.difference(before, after, present)

    @classmethod
    def minutes(cls, settings: ShowdownSettings, players: int) -> int:
        scale, contestants = TIMER_SCALE.get(settings.timers, 2), players - 1
        thinking_us = min(USUAL_THINKING_US + SECOND_THOUGHTS_US, THINKING_US * scale)
        spoken_us = min(USUAL_SPEECH_US, SPEAKING_US * scale) * contestants
        cases_us = spoken_us if settings.cases == "spoken" else min(USUAL_TYPING_US, THINKING_US * scale)
        round_us = 3 * thinking_us + SHUFFLE_US + READING_US * scale * contestants + cases_us + RESULT_US
        return round(planned_rounds(settings, players) * round_us / (60 * SECOND))

    def _enter(self, stage: Stage, step: Step, wait_us: int | None) -> None:
        stage.cancel_timers()
        self.step, self.wait, self.wait_us, self.impatient = step, self.wait + 1, wait_us, ()
        if wait_us is not None:
            self.wait_ends_us = stage.now_us + wait_us
            stage.set_timer("wait", wait_us)

    def _scaled(self, wait_us: int) -> int | None:
        return None if self.settings.timers == "off" else int(wait_us * TIMER_SCALE[self.settings.timers])

    def _mark(self, stage: Stage, player: str, mark: Mark) -> None:
        argued = self._argued()
        if self._choosing():
            is_open = mark.step == self.step and self._can_write(player)
        elif player == self.round.judge:
            is_open = {mark.step, self.step} <= {"case", "judge"}
        else:
            is_open = mark.step == self.step == "case" and player in self.round.contestants
        if is_open and mark.round == self.round.number:
            if mark.pair is not None:
                self._place_of(mark.pair)
            is_typing = self._choosing() and mark.text and mark != self.marks.get(player)
            self.marks[player] = mark
            if is_typing and not self._waiting():
                stage.set_timer("all in", stage.paced(TYPING_US))
        if self._argued() == argued:
            stage.quiet()

    def _argued(self) -> str | None:
        is_speaking = self.step == "case" and self.settings.cases == "spoken" and self.speakers
        mark = self.marks.get(self.speakers[0]) if is_speaking else None
        return mark.pair if mark else None

    def _is_anyone_typing(self) -> bool:
        return any(mark.text for mark in self.marks.values())

    def _marked_move(self, player: str) -> Write | Case | None:
        """The move that a contestant's mark stands for, if it amounts to one."""
        mark = self.marks.get(player)
        if mark and self._choosing():
            with suppress(ValidationError):
                return Write(round=mark.round, text=mark.text or "")
        elif mark and (mark.text or mark.pair):
            return Case(round=mark.round, text=mark.text, pair=mark.pair)
        return None

    def _close_choosing(self, stage: Stage, kind: Kind) -> None:
        for player in self.round.contestants:
            if isinstance(write := self._marked_move(player), Write):
                self._note_choice(stage, player, write)
        self.marks = {}
        self.table.close_choosing(self.round, kind, stage.chance)

    def _enter_marked_cases(self, players: list[str]) -> None:
        heard = {case.by for case in self.round.cases}
        for player in players:
            if player not in heard and isinstance(case := self._marked_move(player), Case):
                self.round.cases.append(Argument(by=player, text=case.text or None, pair=case.pair))

    def _choose(self, stage: Stage, player: str, move: Play | Write) -> None:
        was_awaited = player not in self.round.choices
        self._note_choice(stage, player, move)
        if not was_awaited:
            stage.quiet(but=[player])
        elif not self._waiting():
            if pause_us := stage.paced(SECOND_THOUGHTS_US):
                stage.set_timer("all in", TYPING_US if self._is_anyone_typing() else pause_us)
            else:
                self.timer(stage, "all in")

    def _note_choice(self, stage: Stage, player: str, move: Play | Write) -> None:
        kind = self._choosing()
        if kind is None or player not in self.round.contestants:
            raise Refusal("not_your_turn", "You play no card in this round.")
        hand = {self.table.piles[kind].id_of(card): card for card in self.table.seats[player].hand[kind]}
        if isinstance(move, Write):
            if not self._can_write(player):
                raise Refusal("not_allowed", "A blank card is written once a game, by house rule.")
            choice = Choice(player, None, move.text)
        elif move.card in hand:
            choice = Choice(player, hand[move.card])
        else:
            raise Refusal("no_such_card", f"That card is not a {kind} in your hand.")
        self.round.choices[player] = choice
        self.marks.pop(player, None)

    def _argue(self, stage: Stage, player: str, case: Case) -> None:
        if player not in self._waiting():
            raise Refusal("not_your_turn", "It is not your turn to argue.")
        pair = None if case.pair is None else pair_id(self._place_of(case.pair))
        by_bot = stage.is_absent(player) and self._marked_move(player) is None
        self.round.cases.append(Argument(by=player, text=case.text or None, pair=pair, by_bot=by_bot))
        others = tuple(speaker for speaker in self.speakers if speaker != player)
        if others and self.settings.cases == "typed":
            self.speakers = others
        else:
            self._hear(stage, others)

    def _hear(self, stage: Stage, speakers: tuple[str, ...]) -> None:
        """Gives these speakers the floor or, when there are none, the judge."""
        self.speakers = speakers
        if speakers:
            self._enter(
                stage, "case", self._scaled(SPEAKING_US if self.settings.cases == "spoken" else THINKING_US)
            )
            return
        self._enter_marked_cases(self.round.contestants)
        if stage.is_absent(self.round.judge):
            self._award(stage, None)
        else:
            self._enter(stage, "judge", self._scaled(THINKING_US))

    def _advance(self, stage: Stage, advance: Advance) -> None:
        if advance.wait != self.wait:
            stage.quiet()
            return
        if advance.all and self.step == "reveal":
            self.turned = len(self.round.keepers)
        elif advance.all:
            self.speakers = ()
        self.timer(stage, "advance")

    def _vote_to_move_on(self, stage: Stage, sender: str, vote: MoveOn) -> None:
        """With no timer, the host may be the very one who has walked away."""
        voters = [player for player in self.table.seats if player not in self._waiting()]
        if self.wait_us is not None or sender not in voters:
            raise Refusal(
                "not_allowed", "Only players who are kept waiting, with timers off, can vote to go on."
            )
        if vote.wait != self.wait or sender in self.impatient:
            stage.quiet()
            return
        self.impatient += (sender,)
        if 2 * len(self.impatient) > len(voters):
            self.timer(stage, "vote")

    def _award(self, stage: Stage, picked: int | None) -> None:
        mark, self.marks = self.marks.get(self.round.judge), {}
        if picked is None and mark and mark.pair:
            picked = self._place_of(mark.pair)
        self.table.award(self.round, picked, stage.chance)
        self._enter(stage, "result", stage.paced(RESULT_US))

    def _next_round(self, stage: Stage) -> None:
        table, played, gone = self.table, self.round.number, self._gone(stage)
        newcomers = [
            player for player in stage.players if not (player in table.seats or stage.has_left(player))
        ]
        capped = table.max_rounds is not None and played >= table.max_rounds
        will_judge = [player for player in newcomers if table.turns_left(table.former.get(player, Seat()))]
        if capped or not (will_judge or table.rounds(played, gone) > played):
            scores = {player: seat.trophies for player, seat in (table.former | table.seats).items()}
            stage.finish(table.leaders(gone), scores)
            return
        table.discard(self.round)
        table.reseat(newcomers, gone)
        self.round, self.turned = table.open_round(played + 1, gone, stage.chance), 0
        stage.mark_seen(table.in_sight(self.round))
        self._enter(stage, "challenger", self._scaled(THINKING_US))

    def _gone(self, stage: Stage) -> list[str]:
        return [player for player in self.table.seats if stage.has_left(player)]

    def _choosing(self) -> Kind | None:
        return self.step if self.step in ("challenger", "twist") else None

    def _waiting(self) -> list[str]:
        if self._choosing():
            return [player for player in self.round.contestants if player not in self.round.choices]
        if self.step == "case":
            return list(self.speakers[:1] if self.settings.cases == "spoken" else self.speakers)
        return [self.round.judge] if self.step == "judge" else []

    def _can_redraw(self, player: str | None) -> bool:
        if not (self.settings.redraw and self._choosing() and player in self._waiting()):
            return False
        has_spares = any(pile.stock or pile.discards for pile in self.table.piles.values())
        return has_spares and not self.table.seats[player].has_redrawn

    def _can_write(self, player: str | None) -> bool:
        if not (self.settings.blank_card and self._choosing() and player in self.round.contestants):
            return False
        return not self.table.seats[player].has_written

    def _place_of(self, pair: str) -> int:
        for place in range(len(self.round.keepers)):
            if pair_id(place) == pair:
                return place
        raise Refusal("no_such_pair", "No pair on the table has that id.")
