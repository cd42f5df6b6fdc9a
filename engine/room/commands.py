"""What each of the room's own messages does, in one table. A handler refuses before it changes anything."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS
from buzzroom.engine.game import Game
from buzzroom.engine.match.bots import has_bots
from buzzroom.engine.match.lineup import Lineup
from buzzroom.engine.match.match import Match
from buzzroom.engine.match.records import usual_us
from buzzroom.engine.messages import requests
from buzzroom.engine.messages.base import Message, Refusal, Settings
from buzzroom.engine.messages.events import CloseCode, DeckInUse, Synced
from buzzroom.engine.room import decks, door, roster, seating, settings
from buzzroom.engine.room.lesson import LONGEST_LESSON_US, Lesson
from buzzroom.engine.room.outbox import Outbox
from buzzroom.engine.room.state import Member, RoomState
from buzzroom.engine.room.views import lineup_of

_STANDING_IN = ("not_allowed", "This room is someone else's, and you are only standing in.")


@dataclass(slots=True)
class Context:
    """What a handler works on. It is made anew for each message."""

    sender: Member
    state: RoomState
    match: Match
    outbox: Outbox
    games: Mapping[str, type[Game]]
    builtin_deck: Deck
    upload: Deck | None = None
    """The deck that `deck_needed` named, if the store has it."""
    changed: bool = True
    """A handler clears this if the `room` message need not be sent again."""

    @property
    def kind(self) -> type[Game]:
        return self.games[self.state.game]

    def member(self, member_id: str) -> Member:
        if member := self.state.member(member_id):
            return member
        raise Refusal("no_such_player", "Nobody in this room has that id.")

    def player(self, member_id: str) -> Member:
        if (member := self.member(member_id)).role == "player":
            return member
        raise Refusal("no_such_player", "That guest has no seat.")

    def uploaded_deck(self) -> Deck:
        if self.upload is None:
            raise Refusal("no_such_deck", "That deck is not in this room. Upload it again.")
        return self.upload

    @property
    def is_owner(self) -> bool:
        """Whether the room is the sender's, or nobody's."""
        return self.state.owner in (None, self.sender.id)

    def check_not_standing_in(self) -> None:
        """Anyone may come to host in the owner's absence, so they may only keep the game moving."""
        if not self.is_owner and self.sender.id != self.state.deputy:
            raise Refusal(*_STANDING_IN)

    def check_host(self) -> None:
        if self.sender.id != self.state.host:
            raise Refusal("not_host", "Only the host can do that.")

    def check_between_games(self) -> None:
        if self.match.is_running:
            raise Refusal("wrong_phase", "That has to wait until the game is over.")


class Command(NamedTuple):
    handler: Callable[[Context, Any], None]
    host_only: bool = False
    between_games: bool = False

    def check(self, context: Context) -> None:
        if self.host_only:
            context.check_host()
        if self.between_games:
            context.check_between_games()


def deck_needed(context: Context, message: Message) -> str | None:
    """The id of the uploaded deck that must be fetched before this message is handled."""
    in_use = context.state.deck.id if context.state.deck else None
    if isinstance(message, requests.UseDeck) and (message.deck != in_use or not message.mixed):
        return message.deck
    return in_use if isinstance(message, requests.Start) and context.kind.uses_deck else None


def _join(context: Context, join: requests.Join) -> None:
    raise Refusal("already_joined", "This socket has joined already.")


def _leave(context: Context, leave: requests.Leave) -> None:
    context.outbox.dismiss(context.sender.id, CloseCode.DONE)
    roster.depart(context.state, context.sender, context.match.holds(context.sender.id))


def _sit(context: Context, sit: requests.Sit) -> None:
    sender = context.sender
    if sender.role == "screen":
        raise Refusal("not_allowed", "A big screen takes no seat. Join as a player.")
    context.changed = sit.seated != (sender.queued or sender.role == "player")
    if context.changed:
        if sender.role == "player":
            context.check_between_games()
        seating.send_to_queue(context.state, sender)
        sender.queued = sit.seated


def _bench(context: Context, bench: requests.Bench) -> None:
    member = context.member(bench.id)
    if member.bot or member.left or not (member.role == "player" or member.queued):
        raise Refusal("no_such_player", "Only a person who has a seat or waits for one can be benched.")
    seating.send_to_queue(context.state, member)
    member.benched = True


def _sync(context: Context, sync: requests.Sync) -> None:
    context.outbox.tell([context.sender.id], Synced(sent_us=sync.sent_us, room_us=context.state.now_us))
    context.changed = False


def _showing(context: Context, showing: requests.Showing) -> None:
    screen, screens = context.sender, context.outbox.showing
    if screen.role != "screen":
        raise Refusal("not_allowed", "Only a big screen can show live cards to the room.")
    context.changed = showing.visible != (screen.id in screens)
    if context.changed:
        (screens.append if showing.visible else screens.remove)(screen.id)


def _painted(context: Context, painted: requests.Painted) -> None:
    context.match.painted(context.sender.id, painted)
    context.changed = False


def _warm_up(context: Context, warm_up: requests.WarmUp) -> None:
    context.state.note_reaction(context.sender.id, warm_up.reaction_us)


def _team(context: Context, team: requests.Team) -> None:
    if team.id not in (None, context.sender.id):
        context.check_host()
    _check_teams(context.kind, team.team or 0)
    context.player(team.id or context.sender.id).team = team.team


def _deal_teams(context: Context, deal: requests.DealTeams) -> None:
    _check_teams(context.kind, deal.teams)
    for place, player in enumerate(context.match.shuffled(context.state.players)):
        player.team = place % deal.teams + 1 if deal.teams else None


def _check_teams(kind: type[Game], teams: int) -> None:
    if teams > kind.max_teams:
        raise Refusal(
            "no_such_team", f"{kind.title} has at most {kind.max_teams} teams.", most=kind.max_teams
        )


def _start(context: Context, start: requests.Start) -> None:
    state = context.state
    if state.lesson:
        state.lesson.count_down(state.now_us)
    elif state.settings.lesson and state.settings.pace == "party" and state.game not in state.taught:
        with seating.next_table(state, context.kind):
            context.match.check(*_game_to_start(context))
        context.match.end()
        state.lesson = Lesson(context.upload, state.now_us + LONGEST_LESSON_US)
    else:
        start_game(context)


def start_game(context: Context) -> None:
    state, first_entry = context.state, context.state.journal.length
    mixed_in = context.upload if state.deck and state.deck.mixed else None
    with seating.next_table(state, context.kind):
        context.match.start(*_game_to_start(context), mixed_in or Deck())
    state.members = [member for member in state.members if not member.left]
    state.journal.game_starts.append(first_entry)
    seating.note_start(state)


def _game_to_start(context: Context) -> tuple[type[Game], Settings, Deck, Lineup]:
    state, kind, deck = context.state, context.kind, context.builtin_deck
    if state.deck and kind.uses_deck:
        deck = context.uploaded_deck().mixed_with(deck if state.deck.mixed else Deck())
    lineup = lineup_of(
        state, [member for member in state.members if not member.left], context.match.lineup.tv
    )
    if len(lineup.players) < kind.min_players:
        message = f"{kind.title} needs {kind.min_players} players. Wait for more, or add a bot."
        raise Refusal("too_few_players", message, least=kind.min_players)
    return kind, settings.of_game(state, kind), deck, lineup


def _got_it(context: Context, got_it: requests.GotIt) -> None:
    lesson, sender = context.state.lesson, context.sender
    speaks_for = [
        m.id for m in context.state.players if m is sender or (m.keyboard and sender.role == "screen")
    ]
    news = [player for player in speaks_for if lesson and player not in lesson.ready]
    context.changed = bool(news)
    if lesson:
        lesson.ready += news


def _end_game(context: Context, end: requests.EndGame) -> None:
    context.state.lesson = None
    context.match.end()


def _pause(context: Context, pause: requests.Pause) -> None:
    people = [member for member in context.state.players if not (member.bot or member.left)]
    if context.state.public or people != [context.sender]:
        context.check_host()
    context.match.pause(pause.paused)


def _configure(context: Context, configure: requests.Configure) -> None:
    before = context.state.game
    settings.choose(context.state, context.games, configure.game or before, configure.settings)
    if context.state.settings.seating != "cup":
        context.state.cup = None
    if context.state.game != before:
        if not (context.kind.host_plays or has_bots(context.kind)):
            context.state.members = [member for member in context.state.members if not member.bot]
        context.state.lesson = None
        context.match.end()


def _use_deck(context: Context, use: requests.UseDeck) -> None:
    state = context.state
    if state.lesson:
        raise Refusal("wrong_phase", "That has to wait until the game is over.")
    if context.upload and not use.mixed:
        decks.check_alone(state, context.kind, use.deck, context.upload)
    if use.deck is None:
        state.deck = None
    elif state.deck and state.deck.id == use.deck:
        state.deck = state.deck.model_copy(update={"mixed": use.mixed})
    else:
        counts = {kind: len(cards) for kind, cards in context.uploaded_deck()}
        state.deck = DeckInUse(id=use.deck, mixed=use.mixed, **counts)


def _door(context: Context, change: requests.Door) -> None:
    context.check_not_standing_in()
    door.change(context.state, change)


def _choose_screen(context: Context, choose: requests.ChooseScreen) -> None:
    context.check_not_standing_in()
    if choose.id is not None and context.member(choose.id).role != "screen":
        raise Refusal("no_such_player", "That guest is no big screen.")
    context.state.chosen_screen = choose.id


def _arrange(context: Context, arrange: requests.Arrange) -> None:
    state, order = context.state, arrange.order
    if order is not None and sorted(order) != sorted(player.id for player in state.players):
        raise Refusal("no_such_player", "The order must name each seated player once.")
    if "first" in arrange.model_fields_set:
        state.first = None if arrange.first is None else context.player(arrange.first).id
    if order is not None:
        state.members.sort(key=lambda member: order.index(member.id) if member.id in order else -1)


def _rename(context: Context, rename: requests.Rename) -> None:
    if rename.id != context.sender.id:
        context.check_not_standing_in()
    roster.rename(context.state, context.member(rename.id), rename.name)


def _remove(context: Context, remove: requests.Remove) -> None:
    member = context.member(remove.id)
    if member.id == context.state.owner and not context.is_owner:
        raise Refusal(*_STANDING_IN)
    if member.present:
        context.check_not_standing_in()
    context.outbox.dismiss(member.id, CloseCode.REMOVED, Refusal(*door.REMOVED))
    door.keep_out(context.state, member)
    context.state.standings.pop(member.id, None)
    roster.depart(context.state, member, context.match.holds(member.id))


def _make_host(context: Context, make_host: requests.MakeHost) -> None:
    state, member = context.state, context.member(make_host.id)
    if not member.present or member.keyboard:
        raise Refusal("not_allowed", "The new host must be connected, on a device of their own.")
    if not context.is_owner:
        # A stand-in can pass on only what they have.
        state.host, state.deputy = member.id, state.deputy and member.id
    else:
        state.owner = member.id


def _take_controls(context: Context, take: requests.TakeControls) -> None:
    state, sender, host = context.state, context.sender, context.state.member(context.state.host)
    is_offered = state.settings.phone_host and not state.hide_code and host and host.role == "screen"
    if sender.id == state.owner:
        state.deputy = None
    elif is_offered and sender.role == "player" and not sender.keyboard:
        state.deputy = sender.id
    else:
        raise Refusal("not_allowed", "The controls are not on offer.")


def _give_seat(context: Context, give: requests.GiveSeat) -> None:
    taker = context.member(give.to)
    is_claimed = roster.claim_of(context.state, taker) == give.seat
    seat = context.member(give.seat) if is_claimed else context.player(give.seat)
    is_dealt_in = taker.role == "player" and context.match.holds(taker.id)
    if seat.present:
        raise Refusal("not_allowed", "That seat's player is still connected.")
    if not taker.present or taker.role == "screen" or (is_dealt_in and not is_claimed):
        raise Refusal("not_allowed", "A seat can only go to a connected guest who is not in the game.")
    if not (context.is_owner or seat.bot or seat.left):
        # A second tab under the absent player's name would get their hand, or the whole room.
        if context.kind.has_secrets or seat.id == context.state.owner:
            context.check_not_standing_in()
        if not is_claimed or taker.device == context.sender.device:
            raise Refusal(*_STANDING_IN)
    seating.hand_over(context.state, seat, taker, is_dealt_in)
    if connection := context.outbox.disconnect(taker.id):
        context.outbox.connect(seat.id, connection)


def _add_bot(context: Context, add: requests.AddBot) -> None:
    state, most = context.state, context.kind.max_players
    if len(state.players) >= most:
        raise Refusal("table_full", f"{context.kind.title} seats at most {most}.", most=most)
    seating.add_bot(state, add.level)


def _handicap(context: Context, handicap: requests.Handicap) -> None:
    context.player(handicap.id).handicap_ms = handicap.ms


def _even_out(context: Context, even_out: requests.EvenOut) -> None:
    usual = [(m, us) for m in context.state.players if (us := usual_us(m.reactions_us)) is not None]
    if len(usual) < 2:
        raise Refusal("no_reactions", "Two players must have warmed up or raced before it can be evened out.")
    slowest_us = max(us for _, us in usual)
    for member, us in usual:
        member.handicap_ms = min((slowest_us - us) // MS, requests.MAX_HANDICAP_MS)


COMMANDS: dict[type[Message], Command] = {
    requests.Join: Command(_join),
    requests.Leave: Command(_leave),
    requests.Sit: Command(_sit),
    requests.Sync: Command(_sync),
    requests.Showing: Command(_showing),
    requests.Painted: Command(_painted),
    requests.GotIt: Command(_got_it),
    requests.TakeControls: Command(_take_controls),
    requests.WarmUp: Command(_warm_up, between_games=True),
    requests.Team: Command(_team, between_games=True),
    requests.EndGame: Command(_end_game, host_only=True),
    requests.Pause: Command(_pause),
    requests.Door: Command(_door, host_only=True),
    requests.ChooseScreen: Command(_choose_screen, host_only=True),
    requests.Rename: Command(_rename, host_only=True),
    requests.Remove: Command(_remove, host_only=True),
    requests.MakeHost: Command(_make_host, host_only=True),
    requests.GiveSeat: Command(_give_seat, host_only=True),
    requests.Handicap: Command(_handicap, host_only=True),
    requests.EvenOut: Command(_even_out, host_only=True),
    requests.Start: Command(_start, host_only=True, between_games=True),
    requests.Configure: Command(_configure, host_only=True, between_games=True),
    requests.UseDeck: Command(_use_deck, host_only=True, between_games=True),
    requests.Arrange: Command(_arrange, host_only=True, between_games=True),
    requests.Bench: Command(_bench, host_only=True, between_games=True),
    requests.AddBot: Command(_add_bot, host_only=True, between_games=True),
    requests.DealTeams: Command(_deal_teams, host_only=True, between_games=True),
}
