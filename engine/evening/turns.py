"""Whose turn it is to play when there are more guests than seats. It moves nobody."""

from dataclasses import replace

from buzzroom.engine.evening import cup as cups
from buzzroom.engine.evening.cup import Bye, Cup, Draw, Played
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import Guest, Turn
from buzzroom.engine.evening.table import Table
from buzzroom.engine.messages.events import Heat


def can_play(evening: Evening, guest: Guest, table: Table) -> bool:
    """A keyboard seat is only buzzers, so it cannot hold a hand."""
    runs_it = not table.host_plays and guest.id == evening.hosting.chief
    return not runs_it and guest.kind != "screen" and (table.has_buzzers or guest.kind != "keyboard")


def waiting(evening: Evening, table: Table) -> list[Guest]:
    """Those who want a seat and have not gone, the next first."""
    queued = (evening.guests[guest] for guest in evening.queue)
    people = [guest for guest in queued if guest.is_expected and can_play(evening, guest, table)]
    return _by_turn(evening, people) if evening.settings.seating == "rotate" else people


def rotation(evening: Evening, table: Table) -> list[str]:
    """The people at the next table. While a game runs, a seat is kept back for its winner."""
    people = [guest for guest in evening.players if guest.kind != "bot" and not guest.left]
    order = _by_turn(evening, [*people, *waiting(evening, table)])
    return [guest.id for guest in order[: table.most - table.is_running]]


def levelled(evening: Evening, guest: Guest) -> Guest:
    """Whoever joins the queue starts level with those who have played least, and behind them."""
    others = (evening.guests[other] for other in (*evening.seats, *evening.queue) if other != guest.id)
    least = min((other.turn.games for other in others if other.is_expected), default=0)
    return replace(guest, turn=Turn(max(guest.turn.games, least), evening.games))


def played(evening: Evening) -> list[Played]:
    """The games of the cup that have ended."""
    cup, resolve, games = evening.cup, evening.resolve, []
    for result in evening.past.latest:
        if cup and result.heat and result.heat.cup == cup.number:
            # The rows are best first, so of one guest's two entries the better counts.
            marks = {resolve(row.id): (row.place, -(row.score or 0)) for row in reversed(result.players)}
            heat = Heat(
                round=result.heat.round,
                final=result.heat.final,
                players=list(dict.fromkeys(map(resolve, [*result.seats, *marks]))),
                winners=[resolve(winner) for winner in result.winners],
                played=True,
                result=result.number if result.number > 0 else None,
            )
            games.append(Played(heat, {player: marks[player] for player in heat.players}))
    return games


def champions(evening: Evening) -> list[str] | None:
    """None unless the evening's last cup has ended."""
    if evening.cup and evening.cup.walkover:
        return [evening.resolve(evening.cup.walkover)]
    games = played(evening)
    return games[-1].heat.winners if games and games[-1].heat.final else None


def draw(evening: Evening, table: Table) -> Draw:
    """The cup's games to come. Once a cup has ended, they are those of the next."""
    cup, games = Cup(0), []
    if evening.cup and champions(evening) is None:
        cup, games = evening.cup, played(evening)
        if table.is_running and (playing := _playing(evening)):
            games.append(Played(playing, {}))
    entrants = tuple(dict.fromkeys(map(evening.resolve, cup.entrants)))
    byes = tuple(Bye(bye.round, evening.resolve(bye.guest)) for bye in cup.byes)
    seated = [guest for guest in evening.players if guest.is_expected and can_play(evening, guest, table)]
    willing = dict.fromkeys(guest.id for guest in (*seated, *waiting(evening, table)))
    here = [guest for guest in dict.fromkeys([*entrants, *willing]) if guest in willing]
    least = 2 if table.has_bots else max(table.least, 2)
    return cups.draw(replace(cup, entrants=entrants, byes=byes), games, here, max(table.most, 1), least)


def bracket(evening: Evening, table: Table) -> list[Heat]:
    """A finished cup stays on show until the next game, whatever the seating is by then."""
    heats = [each.heat for each in played(evening)]
    if champions(evening) is not None:
        return heats
    if evening.settings.seating != "cup":
        return []
    playing = _playing(evening) if table.is_running else None
    return [*heats, *([playing] if playing else []), *draw(evening, table).heats]


def up_next(evening: Evening, table: Table) -> list[str]:
    if evening.settings.seating == "cup":
        heats = draw(evening, table).heats
        return heats[0].players if heats else []
    queued = [guest.id for guest in waiting(evening, table)]
    if evening.settings.seating == "rotate" and queued:
        return [guest for guest in rotation(evening, table) if guest in queued or not table.is_running]
    return queued


def promised(evening: Evening, table: Table) -> set[str]:
    """Those who have earned a place or been told of one, and so keep it however long their phone sleeps."""
    if evening.settings.seating == "rotate" and evening.games:
        return set(up_next(evening, table))
    if evening.settings.seating != "cup" or evening.cup is None or champions(evening) is not None:
        return set()
    to_come = draw(evening, table)
    # Until a round ends, anyone who has played in it may yet be among the best placed.
    is_open = table.is_running or not (to_come.heats and to_come.heats[0].final)
    still_in = map(evening.resolve, evening.cup.entrants) if is_open else ()
    return {*still_in, *(player for heat in to_come.heats for player in heat.players)}


def _playing(evening: Evening) -> Heat | None:
    game = evening.cup.playing if evening.cup else None
    return Heat(round=game.round, final=game.final, players=list(evening.seats)) if game else None


def _by_turn(evening: Evening, people: list[Guest]) -> list[Guest]:
    """The winner, then those who have played least, and of those whoever has waited longest."""
    last = evening.past.last
    # If the whole table stayed on, nobody else would play.
    stays_on = last and last.number == evening.games and len(last.winners) < len(last.seats)
    winners = set(map(evening.resolve, last.winners)) if last and stays_on else set()

    def turn(guest: Guest) -> tuple[int, ...]:
        mine = guest.turn
        return not guest.is_expected, mine.benched, guest.id not in winners, mine.games, mine.last_game

    return sorted(people, key=turn)
