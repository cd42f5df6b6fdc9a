"""Moves guests between the queue and the table, and keeps the players' teams."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from buzzroom.engine.game import Game
from buzzroom.engine.match.bots import has_bots
from buzzroom.engine.match.match import Match
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.requests import BotLevel
from buzzroom.engine.room import names, roster, standings, turns
from buzzroom.engine.room.state import Member, RoomState


def open_seats(state: RoomState, kind: type[Game], match: Match) -> int:
    """How many seats the queue may fill. The table of a cup is drawn, unless it is the cup's only one."""
    cup = state.cup
    if cup and match.is_running:
        is_drawn = bool(cup.played or (cup.playing and not cup.playing.final))
    else:
        is_past = bool(cup and cup.champions and match.state.phase == "lobby")
        is_drawn = cup is not None and bool(cup.played or state.lesson) and not is_past
    return 0 if is_drawn else match.capacity(kind)


def fill_seats(state: RoomState, kind: type[Game], match: Match) -> None:
    """Seats whoever is queued while there is room. Between games, people come before bots."""
    # A leaver stays on a finished game's podium.
    if match.state.phase != "over":
        state.members = [member for member in state.members if not member.left or match.holds(member.id)]
    if not match.is_running:
        for member in state.players:
            if not turns.can_play(state, member, kind):
                member.role, member.queued = "spectator", True
            elif member.team and member.team > kind.max_teams:
                member.team = None
        while len(state.players) > kind.max_players and not _unseat_bot(state):
            last = state.players[-1]
            last.role, last.queued = "spectator", True
    elif not kind.host_plays:
        # One who only stands in keeps their seat, since the host may be back in a moment.
        for member in state.players:
            if member.id in (state.owner, state.deputy) and not match.holds(member.id):
                send_to_queue(state, member)
    seats = open_seats(state, kind, match)
    for member in turns.queue(state, kind) if seats else ():
        if len(state.players) >= seats and (match.is_running or not _unseat_bot(state)):
            break
        _seat(state, member)


@contextmanager
def next_table(state: RoomState, kind: type[Game]) -> Iterator[None]:
    """Seats those whose turn it is. If the game then refuses to start, everyone goes back."""
    before = [replace(member) for member in state.members], state.members_ever, state.cup
    try:
        if state.settings.seating == "rotate":
            _seat_only(state, kind, [member.id for member in turns.rotation(state, kind)])
        elif state.settings.seating == "cup":
            _seat_heat(state, kind)
        yield
    except Refusal:
        state.members, state.members_ever, state.cup = before
        raise


def note_start(state: RoomState) -> None:
    """A win and a benching count for one game only."""
    state.last_winners = []
    for member in state.members:
        member.benched = False
        if member.role == "player":
            member.last_game = state.journal.games


def send_to_queue(state: RoomState, member: Member) -> None:
    """The members' order is the queue's too, so they go to its back."""
    member.role, member.queued = "spectator", True
    _move_last(state, member)


def add_bot(state: RoomState, level: BotLevel) -> None:
    taken, team = {member.name for member in state.members}, team_for_newcomer(state)
    bot = roster.add(state, names.bot_name(taken, state.settings.language), "player")
    bot.bot, bot.team = level, team


def hand_over(state: RoomState, seat: Member, taker: Member, is_dealt_in: bool) -> None:
    """The taker becomes the seat's player, under the seat's id, and leaves any seat of their own."""
    standings.hand_over(state, seat, taker)
    if seat.bot or seat.left:
        seat.name, seat.reactions_us = taker.name, taker.reactions_us
    seat.token_digest, seat.keyboard, seat.bot = taker.token_digest, taker.keyboard, None
    seat.device = taker.device
    seat.away_since_us, seat.absent, seat.left = None, False, False
    if state.owner == taker.id:
        state.owner = seat.id
    if state.host == taker.id:
        state.host = seat.id
    if state.deputy == taker.id:
        state.deputy = seat.id
    roster.depart(state, taker, is_dealt_in)


def team_for_newcomer(state: RoomState) -> int | None:
    """The smallest team, if everyone else is in one."""
    sizes = Counter(player.team for player in state.players)
    return None if None in sizes or len(sizes) < 2 else min(sizes, key=lambda team: (sizes[team], team))


def _seat_heat(state: RoomState, kind: type[Game]) -> None:
    cup = turns.cup_to_play(state)
    heats = turns.heats_to_come(state, kind, cup)
    if not heats and cup.played:
        raise Refusal("too_few_players", "Nobody who is still in the cup is here.", least=kind.min_players)
    state.cup = replace(cup, playing=heats[0]) if heats else None
    if not heats:
        return
    # The host's own bots stay only if the whole cup is one game.
    if cup.played or len(heats) > 1:
        state.members = [member for member in state.members if not member.bot]
    _seat_only(state, kind, heats[0].players)
    # The later heats are drawn from the queue, so it takes their order.
    places = {player: place for place, player in enumerate(p for heat in heats for p in heat.players)}
    state.members.sort(key=lambda member: places.get(member.id, len(places)))
    while has_bots(kind) and sum(not member.left for member in state.players) < kind.min_players:
        add_bot(state, "normal")


def _seat_only(state: RoomState, kind: type[Game], people: list[str]) -> None:
    for member in state.players:
        if member.id not in people and not (member.bot or member.left):
            send_to_queue(state, member)
    for member in [member for member in state.members if member.queued and member.id in people]:
        if len(state.players) >= kind.max_players:
            _unseat_bot(state)
        _seat(state, member)


def _seat(state: RoomState, member: Member) -> None:
    member.team = team_for_newcomer(state)
    member.role, member.queued = "player", False
    _move_last(state, member)


def _move_last(state: RoomState, member: Member) -> None:
    state.members = [*(other for other in state.members if other is not member), member]


def _unseat_bot(state: RoomState) -> bool:
    """Frees the last seat that has no person in it, if there is one."""
    bots = [member for member in state.players if member.bot or member.left]
    if bots:
        state.members.remove(bots[-1])
    return bool(bots)
