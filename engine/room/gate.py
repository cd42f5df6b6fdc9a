"""Who may send what, and when. The same table admits a message and tells each client what it may do."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, get_args

from buzzroom.engine.evening import asking, playlist, turns
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.table import Table
from buzzroom.engine.messages import requests
from buzzroom.engine.messages.base import Message, Refusal, Sender, type_of
from buzzroom.engine.messages.events import Phase

Who = Callable[[Evening, Table], Collection[str | None]]
"""Gives guests' ids, or roles."""

ALWAYS: tuple[Phase, ...] = get_args(Phase)
BETWEEN_GAMES: tuple[Phase, ...] = ("lobby", "over")
IN_GAME: tuple[Phase, ...] = ("playing",)


class Grant(NamedTuple):
    who: Who
    phases: tuple[Phase, ...] = ALWAYS


def host(evening: Evening, table: Table) -> Collection[str | None]:
    return (evening.hosting.chief,)


def host_or_stand_in(evening: Evening, table: Table) -> Collection[str | None]:
    return evening.hosting.chief, evening.hosting.stand_in


def _roles(*roles: requests.Role) -> Who:
    return lambda evening, table: roles


def _only_person(evening: Evening, table: Table) -> Collection[str]:
    people = [guest.id for guest in evening.players if guest.kind != "bot" and not guest.left]
    return people if len(people) == 1 and not evening.public else ()


def _if_teams(who: Who) -> Who:
    return lambda evening, table: who(evening, table) if table.teams else ()


def _team_namers(evening: Evening, table: Table) -> Collection[str]:
    return () if evening.settings.generated_names or evening.public else ("player",)


def _host_of_a_quiz(evening: Evening, table: Table) -> Collection[str | None]:
    return host(evening, table) if table.has_packs else ()


def _latecomers(evening: Evening, table: Table) -> Collection[str]:
    """They pick once, so that nobody changes teams to answer twice."""
    late = (guest for guest in evening.players if guest.joined_in_game == evening.games)
    return [guest.id for guest in late if not guest.has_picked_team]


def _phones_offered_the_controls(evening: Evening, table: Table) -> Collection[str]:
    return ("player",) if asking.has_controls_on_offer(evening) else ()


def _screen_without_its_controls(evening: Evening, table: Table) -> Collection[str | None]:
    return (evening.hosting.owner,) if evening.hosting.deputy else ()


def _anyone_who_may_be_the_host(evening: Evening, table: Table) -> Collection[str]:
    return ("player", "spectator") if asking.has_lost_host(evening) else ()


def _voters(evening: Evening, table: Table) -> Collection[str]:
    return evening.hosting.ask.undecided(evening.guests) if evening.hosting.ask else ()


def _host_of_a_cup_with_latecomers(evening: Evening, table: Table) -> Collection[str | None]:
    return (
        host(evening, table) if evening.settings.seating == "cup" and turns.draw(evening, table).late else ()
    )


def _whoever_keeps_a_playlist_moving(evening: Evening, table: Table) -> Collection[str | None]:
    return host_or_stand_in(evening, table) if evening.playlist and playlist.up_next(evening) else ()


def _host_of_an_evening_with_results(evening: Evening, table: Table) -> Collection[str | None]:
    return host(evening, table) if evening.past.games and not evening.is_closed else ()


def _host_of_a_room_with_screens(evening: Evening, table: Table) -> Collection[str | None]:
    has_screens = "screen" in {guest.kind for guest in evening.guests.values()}
    return (evening.hosting.chief,) if has_screens or evening.hosting.chosen_screen else ()


_HOST, _HOST_BETWEEN_GAMES = (Grant(host),), (Grant(host, BETWEEN_GAMES),)
_PEOPLE = _roles("player", "spectator")

# A message that is not here is for anyone at any time, or is a game's move.
POWERS: dict[str, tuple[Grant, ...]] = {
    "sit": (Grant(_roles("spectator")), Grant(_roles("player"), BETWEEN_GAMES)),
    "warm_up": (Grant(_roles("player", "spectator", "screen"), BETWEEN_GAMES),),
    "team": (Grant(_if_teams(_PEOPLE), BETWEEN_GAMES), Grant(_if_teams(_latecomers), IN_GAME)),
    "name_team": (Grant(_if_teams(_team_namers), BETWEEN_GAMES), Grant(_if_teams(host))),
    "showing": (Grant(_roles("screen")),),
    "take_controls": (Grant(_phones_offered_the_controls, ("lobby",)), Grant(_screen_without_its_controls)),
    "reclaim": (Grant(_anyone_who_may_be_the_host),),
    "vouch": (Grant(_voters),),
    # A stand-in only keeps play moving.
    "start": (Grant(host_or_stand_in, BETWEEN_GAMES),),
    "pause": (Grant(host_or_stand_in, IN_GAME), Grant(_only_person, IN_GAME)),
    **dict.fromkeys(("end_game", "door", "rename", "remove", "make_host"), _HOST),
    **dict.fromkeys(("give_seat", "handicap", "even_out"), _HOST),
    "assign_team": (Grant(_if_teams(host)),),
    **dict.fromkeys(
        ("configure", "use_deck", "arrange", "bench", "add_bot", "deal_teams"),
        _HOST_BETWEEN_GAMES,
    ),
    "choose_screen": (Grant(_host_of_a_room_with_screens),),
    "wrap_up": (Grant(host, IN_GAME),),
    "playlist": _HOST_BETWEEN_GAMES,
    "next_game": (Grant(_whoever_keeps_a_playlist_moving, BETWEEN_GAMES),),
    "close_evening": (Grant(_host_of_an_evening_with_results, BETWEEN_GAMES),),
    "use_pack": (Grant(_host_of_a_quiz, BETWEEN_GAMES),),
    "let_in": (Grant(_host_of_a_cup_with_latecomers, BETWEEN_GAMES),),
}
# The match says what becomes of a move that comes when no game is running.
_MOVES: dict[Sender, tuple[Grant, ...]] = {"host": _HOST, "stand_in": (Grant(host_or_stand_in),)}
_FOR_GUESTS = ("sit", "warm_up", "team", "name_team", "showing", "take_controls", "reclaim", "vouch")


def check(evening: Evening, table: Table, sender: str, message: Message) -> None:
    power = message.type
    if isinstance(message, requests.Team):
        is_assigned = message.id not in (None, sender) or sender == evening.hosting.chief
        power = "assign_team" if is_assigned else power
        if not table.teams and (power == "team" or sender == evening.hosting.chief):
            raise Refusal("no_such_team", f"{table.title} has no teams.", most=0)
    grants = POWERS.get(power) or _MOVES.get(message.sent_by)
    if isinstance(message, requests.SetRemote) and message.id not in (None, sender):
        grants = _HOST
    if grants is None:
        return
    names = {sender, evening.role(evening.guests[sender])}
    theirs = [grant for grant in grants if not names.isdisjoint(grant.who(evening, table))]
    if any(table.phase in grant.phases for grant in theirs):
        return
    if theirs:
        when = (
            "That has to wait until the game is over."
            if table.is_running
            else "That cannot be done just now."
        )
        raise Refusal("wrong_phase", when)
    if sender == evening.hosting.chief or power in _FOR_GUESTS:
        raise Refusal("not_allowed", "That is not on offer to you just now.")
    if sender == evening.hosting.stand_in:
        raise Refusal("not_allowed", "You are only standing in for the host, to keep the game moving.")
    raise Refusal("not_host", "Only the host can do that.")


def offers(evening: Evening, table: Table, moves: Sequence[type[Message]]) -> dict[str, list[str]]:
    """What each role, and each guest beyond their role, may send just now."""
    may: dict[str, dict[str, None]] = {}
    for power, grant in _grants(moves if table.is_running else ()):
        for who in filter(None, grant.who(evening, table)) if table.phase in grant.phases else ():
            may.setdefault(who, {})[power] = None
    # What a role may do is of no use to send while nobody has that role.
    watchers = {evening.guests[guest].kind == "screen" for guest in evening.guests.keys() - evening.seats}
    for role, is_screen in (("screen", True), ("spectator", False)):
        if is_screen not in watchers:
            may.pop(role, None)
    return {who: list(powers) for who, powers in may.items()}


def _grants(moves: Sequence[type[Message]]) -> list[tuple[str, Grant]]:
    of_moves = {type_of(move): _MOVES.get(move.sent_by, ()) for move in moves}
    return [(power, grant) for power, grants in (POWERS | of_moves).items() for grant in grants]
