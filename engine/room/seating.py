"""Who sits at the table, who waits for a seat, and the players' teams."""

from collections import Counter

from buzzroom.engine.game import Game
from buzzroom.engine.match.match import Match
from buzzroom.engine.room import roster
from buzzroom.engine.room.state import Member, RoomState


def fill_seats(state: RoomState, kind: type[Game], match: Match) -> None:
    """Seats whoever is queued while there is room. Between games, people come before bots."""
    capacity = match.capacity(kind)
    # A leaver stays on a finished game's podium.
    if match.state.phase != "over":
        state.members = [member for member in state.members if not member.left or match.holds(member.id)]
    if not match.is_running:
        for member in state.players:
            if not _can_play(member, kind):
                _send_to_queue(member)
            elif member.team and member.team > kind.max_teams:
                member.team = None
        while len(state.players) > capacity and not _unseat_bot(state):
            _send_to_queue(state.players[-1])
    for member in [m for m in state.members if m.queued and m.connected and _can_play(m, kind)]:
        if len(state.players) >= capacity and (match.is_running or not _unseat_bot(state)):
            break
        member.team = team_for_newcomer(state)
        member.role, member.queued = "player", False
        state.members.remove(member)
        state.members.append(member)


def hand_over(state: RoomState, seat: Member, taker: Member, is_dealt_in: bool) -> None:
    """The taker becomes the seat's player, under the seat's id, and leaves any seat of their own."""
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


def _can_play(member: Member, kind: type[Game]) -> bool:
    """A keyboard seat is only buzzers, so it cannot hold a hand."""
    return bool(kind.actions) or not member.keyboard


def _send_to_queue(member: Member) -> None:
    member.role, member.queued = "spectator", True


def _unseat_bot(state: RoomState) -> bool:
    """Frees the last seat that has no person in it, if there is one."""
    bots = [member for member in state.players if member.bot or member.left]
    if bots:
        state.members.remove(bots[-1])
    return bool(bots)
