"""The only rules that move a guest between the queue and the table. Each keeps the table legal."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from buzzroom.engine.evening import names, turns
from buzzroom.engine.evening.cup import Cup
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import Guest, Presence, claim_of, named
from buzzroom.engine.evening.table import Table
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import CupGame
from buzzroom.engine.messages.requests import BotLevel


def settle(evening: Evening, table: Table) -> Evening:
    """Frees the seats that must be free, and fills them from the queue. People come before bots."""
    unfit = [
        guest.id
        for guest in evening.players
        if (guest.left or not turns.can_play(evening, guest, table)) and not table.holds(guest.id)
    ]
    evening = unseat(evening, unfit)
    if not table.is_running:
        evening = _fit(evening, table)
    seats = open_seats(evening, table)
    for guest in turns.waiting(evening, table) if seats else ():
        if len(evening.seats) >= seats:
            if (spare := _spare_seat(evening, table, guest)) is None:
                # Nobody has a better claim than a guest who is here, so a long queue is not searched.
                if guest.connected:
                    break
                continue
            evening = unseat(evening, [spare])
        evening = _seat(evening, guest.id, table)
    if evening.settings.seating == "auto" and len(evening.seats) >= table.most:
        people = sum(guest.is_expected for guest in evening.players) + len(turns.waiting(evening, table))
        if people > table.most:
            return replace(evening, settings=evening.settings.model_copy(update={"seating": "rotate"}))
    return evening


def open_seats(evening: Evening, table: Table) -> int:
    """How many seats the queue may fill. The table of a cup is drawn, unless it is the cup's only one."""
    seats = min(table.capacity, table.most) if table.is_running else table.most
    cup = evening.cup
    if cup is None or evening.settings.seating != "cup":
        return seats
    if table.phase == "lobby" and turns.champions(evening) is not None:
        return seats
    is_one_game = cup.playing.final if table.is_running and cup.playing else evening.lesson is None
    return seats if is_one_game and not turns.played(evening) else 0


def unseat(evening: Evening, players: Collection[str]) -> Evening:
    """People go to the back of the queue, and bots and leavers out of it."""
    if not players:
        return evening
    leaving = [evening.guests[player] for player in players]
    bots = {guest.id: replace(guest, presence=Presence.LEFT) for guest in leaving if guest.kind == "bot"}
    people = [guest.id for guest in leaving if guest.kind != "bot" and not guest.left]
    return replace(
        evening,
        guests=evening.guests | bots,
        seats=tuple(seat for seat in evening.seats if seat not in players),
        queue=(*(guest for guest in evening.queue if guest not in players), *people),
    )


def join_queue(evening: Evening, guest: Guest) -> Evening:
    if guest.id in evening.seats or guest.id in evening.queue:
        return evening
    return replace(evening.with_guests(turns.levelled(evening, guest)), queue=(*evening.queue, guest.id))


def sit_out(evening: Evening, guest: str) -> Evening:
    """Gives up a seat or a place in the queue."""
    seats, queue = (tuple(each for each in ids if each != guest) for ids in (evening.seats, evening.queue))
    return replace(evening, seats=seats, queue=queue)


def bench(evening: Evening, guest: Guest) -> Evening:
    """Sends a guest to the back of the queue. One who is away gives up their place until they return."""
    if guest.kind == "bot" or guest.left or not (guest.id in evening.seats or guest.id in evening.queue):
        raise Refusal("no_such_player", "Only a person who has a seat or waits for one can be benched.")
    presence = guest.presence if guest.connected else Presence.GONE
    benched = replace(guest, presence=presence, turn=replace(guest.turn, benched=True))
    return unseat(evening.with_guests(benched), [guest.id])


def arrange(evening: Evening, order: Sequence[str]) -> Evening:
    if sorted(order) != sorted(evening.seats):
        raise Refusal("no_such_player", "The order must name each seated player once.")
    return replace(evening, seats=tuple(order))


def add_bot(evening: Evening, table: Table, level: BotLevel) -> Evening:
    if len(evening.seats) >= table.most:
        raise Refusal("table_full", f"{table.title} seats at most {table.most}.", most=table.most)
    taken = {guest.name for guest in evening.guests.values() if guest.is_inside}
    name = names.bot_name(taken, evening.settings.language)
    bot = named(Guest(f"p{evening.guests_ever + 1}", name, "bot", level), name, evening.guests)
    return _seat(replace(evening.with_guests(bot), guests_ever=evening.guests_ever + 1), bot.id, table)


def without_bots(evening: Evening) -> Evening:
    return unseat(evening, [guest.id for guest in evening.players if guest.kind == "bot"])


def fill(evening: Evening, table: Table, seat: Guest, taker: Guest) -> Evening:
    """The taker sits where a bot, a leaver or someone who is away sat. Each stays who they were."""
    if seat.connected and seat.kind != "bot":
        raise Refusal("not_allowed", "That seat's player is still connected.")
    if not turns.can_play(evening, taker, table) or table.holds(taker.id):
        raise Refusal("not_allowed", "A seat can only go to a connected guest who is not in the game.")
    evening = sit_out(evening, taker.id)
    seats = tuple(taker.id if each == seat.id else each for each in evening.seats)
    # The host has replaced them, so they are not seated again until they return.
    evening = evening.with_guests(seat if seat.left else replace(seat, presence=Presence.GONE))
    return replace(unseat(evening, [seat.id]).with_guests(replace(taker, team=seat.team)), seats=seats)


def take_place_of(evening: Evening, kept: str, other: str, table: Table) -> Evening:
    """One guest's two entries keep the better of their places. A seat that the game needs is not given up."""
    if table.holds(other) and other in evening.seats and kept in evening.seats and table.holds(kept):
        return evening
    is_better = (other in evening.seats and (kept not in evening.seats or table.holds(other))) or (
        kept not in evening.seats and kept not in evening.queue
    )
    if not is_better:
        return sit_out(evening, other)
    evening = sit_out(evening, kept)
    seats, queue = (
        tuple(kept if each == other else each for each in ids) for ids in (evening.seats, evening.queue)
    )
    return replace(evening, seats=seats, queue=queue)


def next_table(evening: Evening, table: Table) -> Evening:
    """Seats those whose turn it is."""
    if evening.settings.seating == "cup":
        return _seat_heat(evening, table)
    evening = replace(evening, cup=None)
    if evening.settings.seating == "rotate":
        return _seat_only(evening, table, turns.rotation(evening, table))
    return evening


def let_in(evening: Evening, table: Table) -> Evening:
    cup, late = evening.cup, turns.draw(evening, table).late
    return replace(evening, cup=replace(cup, entrants=(*cup.entrants, *late))) if cup else evening


def _seat_heat(evening: Evening, table: Table) -> Evening:
    heats, byes, _ = turns.draw(evening, table)
    is_under_way = turns.champions(evening) is None and bool(turns.played(evening))
    cup = evening.cup if evening.cup and is_under_way else Cup(evening.games + 1)
    if not heats and is_under_way:
        raise Refusal("too_few_players", "Nobody who is still in the cup is here.", least=table.least)
    if not heats:
        return replace(evening, cup=None)
    heat = heats[0]
    if is_under_way and len(heat.players) == 1:
        return replace(evening, cup=replace(cup, walkover=heat.players[0]))
    first_round = [] if is_under_way and heat.round > 1 else [*evening.seats, *evening.queue]
    drawn = [player for each in heats for player in each.players]
    willing = [guest for guest in first_round if evening.guests[guest].is_expected]
    cup = replace(
        cup,
        entrants=tuple(dict.fromkeys([*cup.entrants, *drawn, *willing])),
        byes=tuple(dict.fromkeys([*cup.byes, *byes])),
        playing=CupGame(cup=cup.number, round=heat.round, final=heat.final),
    )
    # The host's own bots stay only if the whole cup is one game.
    evening = evening if heat.final and not is_under_way else without_bots(evening)
    evening = _seat_only(replace(evening, cup=cup), table, heat.players)
    evening = replace(
        evening, seats=(*heat.players, *(seat for seat in evening.seats if seat not in heat.players))
    )
    while table.has_bots and len(evening.seats) < table.least:
        evening = add_bot(evening, table, "normal")
    return evening


def _seat_only(evening: Evening, table: Table, people: Sequence[str]) -> Evening:
    chosen = set(people)
    evening = unseat(
        evening, [each.id for each in evening.players if each.kind != "bot" and each.id not in chosen]
    )
    for guest in [guest for guest in evening.queue if guest in chosen]:
        if len(evening.seats) >= table.most:
            evening = unseat(evening, [each.id for each in evening.players if each.kind == "bot"][-1:])
        evening = _seat(evening, guest, table)
    return evening


def _fit(evening: Evening, table: Table) -> Evening:
    """Cuts the table down to the game's seats and teams. Bots go first, and people head the queue."""
    if (excess := len(evening.seats) - table.most) > 0:
        order = sorted(evening.players, key=lambda guest: (guest.kind == "bot", not guest.is_expected))
        waited = evening.queue
        evening = unseat(replace(evening, queue=()), [guest.id for guest in order[-excess:]])
        evening = replace(evening, queue=(*evening.queue, *waited))
    teamless = (
        replace(each, team=None) for each in evening.guests.values() if (each.team or 0) > table.teams
    )
    return evening.with_guests(*teamless)


def _spare_seat(evening: Evening, table: Table, guest: Guest) -> str | None:
    """A bot gives up its seat for this guest. If the guest is here, so does someone long gone."""
    for player in reversed(evening.players):
        is_spare = (player.kind == "bot" and not table.is_running) or (
            player.presence is Presence.GONE and guest.connected
        )
        if is_spare and not table.holds(player.id):
            return player.id
    return None


def _seat(evening: Evening, guest_id: str, table: Table) -> Evening:
    guest = evening.guests[guest_id]
    if table.teams and guest.team is None and not guest.has_picked_team:
        evening = evening.with_guests(replace(guest, team=_team_for(evening, guest)))
    queue = tuple(each for each in evening.queue if each != guest_id)
    return replace(evening, seats=(*evening.seats, guest_id), queue=queue)


def _team_for(evening: Evening, guest: Guest) -> int | None:
    """That of the guest who they may be, or else the smallest team, if everyone is in one."""
    if claimed := claim_of(guest, evening.guests):
        return evening.guests[claimed].team
    sizes = Counter(player.team for player in evening.players)
    return None if None in sizes or len(sizes) < 2 else min(sizes, key=lambda team: (sizes[team], team))
