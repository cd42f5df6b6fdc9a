"""Whose turn it is to play when there are more guests than seats. It moves nobody."""

from buzzroom.engine.game import Game
from buzzroom.engine.messages.events import Heat
from buzzroom.engine.room.cup import Cup
from buzzroom.engine.room.state import Member, RoomState, Tally

_NO_GAMES = Tally()


def can_play(state: RoomState, member: Member, kind: type[Game]) -> bool:
    """A keyboard seat is only buzzers, so it cannot hold a hand."""
    runs_it = not kind.host_plays and member.id in (state.host, state.owner)
    return not runs_it and (bool(kind.actions) or not member.keyboard)


def queue(state: RoomState, kind: type[Game]) -> list[Member]:
    """Those who are here and want a seat, the next first."""
    waiting = [m for m in state.members if m.queued and m.connected and can_play(state, m, kind)]
    return _by_turn(state, waiting) if state.settings.seating == "rotate" else waiting


def rotation(state: RoomState, kind: type[Game], is_running: bool = False) -> list[Member]:
    """The people at the next table. While a game runs, a seat is kept back for its winner."""
    people = _by_turn(state, [*_seated(state), *queue(state, kind)], is_running)
    return people[: kind.max_players - is_running]


def cup_to_play(state: RoomState) -> Cup:
    """The cup that the next game is part of."""
    return state.cup if state.cup and not state.cup.champions else Cup()


def heats_to_come(state: RoomState, kind: type[Game], cup: Cup, is_running: bool = False) -> list[Heat]:
    here = [member.id for member in (*_seated(state), *queue(state, kind)) if member.connected]
    return cup.to_come(here, max(kind.max_players, 1), cup.playing if is_running else None)


def bracket(state: RoomState, kind: type[Game], is_running: bool) -> list[Heat]:
    if state.settings.seating != "cup":
        return []
    cup = state.cup or Cup()
    playing = [cup.playing] if cup.playing and is_running else []
    return [*cup.played, *playing, *heats_to_come(state, kind, cup, is_running)]


def up_next(state: RoomState, kind: type[Game], is_running: bool) -> list[str]:
    waiting = queue(state, kind)
    if state.settings.seating == "cup":
        heats = heats_to_come(state, kind, cup_to_play(state), is_running)
        return heats[0].players if heats else []
    if state.settings.seating == "rotate" and waiting:
        return [m.id for m in rotation(state, kind, is_running) if m.queued or not is_running]
    return [member.id for member in waiting]


def _seated(state: RoomState) -> list[Member]:
    return [member for member in state.players if not (member.bot or member.left)]


def _by_turn(state: RoomState, people: list[Member], is_running: bool = False) -> list[Member]:
    """The winner, then those who have played least, and of those whoever has waited longest."""

    def turn(member: Member) -> tuple[int, ...]:
        tally, plays = state.standings.get(member.id, _NO_GAMES), is_running and not member.queued
        return (
            not member.connected,
            member.benched,
            member.id not in state.last_winners,
            tally.games + plays,
            member.last_game,
        )

    return sorted(people, key=turn)
