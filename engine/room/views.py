"""The evening as others see it: the `room` message for clients, and the lineup for the match."""

from collections.abc import Iterable, Mapping
from typing import Literal

from buzzroom.engine.durations import MS
from buzzroom.engine.evening import seating, turns
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.finale import finale
from buzzroom.engine.evening.guests import Guest, claim_of
from buzzroom.engine.evening.standings import standings
from buzzroom.engine.evening.table import Table
from buzzroom.engine.game import Game
from buzzroom.engine.match import records
from buzzroom.engine.match.lineup import Lineup, Person
from buzzroom.engine.match.match import Match
from buzzroom.engine.messages.events import AskView, LessonView, Player, RaceRecord, RoomView, Spectator
from buzzroom.engine.room import gate, planning, settings


def lineup_of(evening: Evening, tv: str | None) -> Lineup:
    seated = set(evening.seats)
    people = {
        each.id: Person(
            *(each.name, each.connected, each.absent, each.left, each.level, each.handicap_ms, each.team),
            is_screen=each.kind == "screen",
        )
        for each in evening.guests.values()
        if each.is_inside or each.id in seated
    }
    remote = frozenset([each.id for each in evening.guests.values() if each.remote])
    return Lineup(evening.settings, people, evening.seats, evening.first, evening.hosting.chief, tv, remote)


def last_lineup(evening: Evening) -> Lineup:
    """The table that the last game ended with, from its result."""
    assert evening.past.last
    result = evening.shown(evening.past.last)
    people = {row.id: Person(row.name, True, row.left, row.left, None, 0, row.team) for row in result.players}
    return Lineup(evening.settings, people, tuple(result.seats), evening.first, evening.hosting.chief, None)


def usual_reactions_us(evening: Evening, match: Match) -> dict[str, int]:
    """Of each player who has warmed up or raced."""
    latest = match.reactions_us() if match.is_running else {}
    players = (guest.reacted(latest[guest.id]) if guest.id in latest else guest for guest in evening.players)
    return {guest.id: us for guest in players if (us := records.usual_us(guest.reactions_us)) is not None}


def room_view(
    code: str,
    evening: Evening,
    table: Table,
    games: Mapping[str, type[Game]],
    match: Match,
    tv: str | None,
    now_us: int,
) -> RoomView:
    kind = games[evening.game]
    hosting, door, guests, seated = evening.hosting, evening.door, evening.guests, set(evening.seats)
    watchers = [guest for guest in guests.values() if guest.is_inside and guest.id not in seated]
    listed = seated | {guest.id for guest in watchers}
    ranked = standings(evening.past, evening.carried, evening.resolve, listed, evening.removed)
    wins, usual_us = {each.id: each.wins for each in ranked}, usual_reactions_us(evening, match)
    game_settings, queued = settings.of_game(evening, kind), set(evening.queue)
    result = evening.shown(evening.past.last) if table.phase == "over" and evening.past.last else None
    rows = {row.id: row for row in result.players} if result else {}
    bracket, is_cup = turns.bracket(evening, table), evening.settings.seating == "cup"
    mentioned = [*evening.attendance, *(player for heat in bracket for player in heat.players)]
    mentioned += filter(None, (claim_of(guests[guest], guests) for guest in listed))
    questions = evening.pack.questions if evening.pack and kind.uses_pack else 0
    return RoomView(
        code=code,
        game=evening.game,
        phase=table.phase,
        host=hosting.host,
        players=[
            Player(
                id=guest.id,
                name=guest.name,
                connected=guest.connected,
                bot=guest.level,
                held=guest.absent,
                keyboard=guest.kind == "keyboard",
                remote=guest.remote,
                handicap_ms=guest.handicap_ms,
                reaction_us=usual_us.get(guest.id),
                wins=wins.get(guest.id, 0),
                team=guest.team,
                untaught=kind.has_lesson and _is_untaught(evening, guest),
                claims=claim_of(guest, guests),
                bot_played=guest.id in match.state.stood_in_for,
            )
            for guest in evening.players
        ],
        spectators=[
            Spectator(
                id=guest.id,
                name=guest.name,
                connected=guest.connected,
                queued=guest.id in queued,
                remote=guest.remote,
                team=guest.team,
                untaught=kind.has_lesson and _is_untaught(evening, guest),
                claims=claim_of(guest, guests),
            )
            for guest in watchers
            if guest.kind != "screen"
        ],
        screens=[guest.id for guest in watchers if guest.kind == "screen" and guest.connected],
        tv=tv,
        first=evening.first,
        settings=evening.settings.model_dump() | game_settings.model_dump(mode="json"),
        deck=evening.deck,
        pack=evening.pack,
        minutes=match.minutes(kind, game_settings, max(len(seated), kind.min_players), questions),
        paused=match.state.paused,
        locked=door.locked,
        has_password=door.password is not None,
        hide_code=door.hide_code,
        games=evening.games,
        records=[
            RaceRecord(id=player, **vars(record))
            for player in (result.seats if result else ())
            if (record := rows[player].record)
        ],
        closest=result.closest if result else None,
        lesson=_lesson(evening, now_us),
        owner=None if hosting.owner == hosting.host else hosting.owner,
        removed=len(door.barred),
        barred=list(door.barred_guests.values()),
        room_clock=kind.room_clock,
        reactions=door.reactions,
        public=evening.public,
        starts_in_ms=None if evening.starts_us is None else max((evening.starts_us - now_us) // MS, 1),
        host_plays=table.host_plays,
        stand_ins=table.has_bots,
        standings=ranked,
        up_next=turns.up_next(evening, table),
        bracket=bracket,
        champions=turns.champions(evening) or [],
        late=list(turns.draw(evening, table).late) if is_cup else [],
        result=result,
        may=gate.offers(evening, table, kind.moves),
        standing_in=hosting.stand_in is not None,
        ask=_ask(evening),
        team_names=evening.team_names,
        wrapping_up=match.state.is_wrapping_up and table.is_running,
        playlist=planning.view(evening, games, match) if evening.playlist else None,
        finale=finale(evening, ranked, [name for name in games if games[name].reflex])
        if evening.is_closed
        else None,
        no_seat=_why_no_seat(evening, table, kind),
        names=_names(evening, (guest for guest in sorted(set(mentioned)) if guest not in listed)),
    )


def _is_untaught(evening: Evening, guest: Guest) -> bool:
    return evening.settings.lesson and guest.kind != "bot" and evening.game not in guest.taught


def _lesson(evening: Evening, now_us: int) -> LessonView | None:
    lesson = evening.lesson
    if lesson is None:
        return None
    return LessonView(
        ready=[guest.id for guest in evening.players if evening.game in guest.taught],
        starts_in_ms=(lesson.due_us - now_us) // MS if lesson.is_counting else None,
        waits_ms=0 if lesson.is_counting else (lesson.due_us - now_us) // MS,
    )


def _ask(evening: Evening) -> AskView | None:
    ask, guests = evening.hosting.ask, evening.guests
    if ask is None:
        return None
    return AskView(
        kind=ask.kind, id=ask.guest, name=guests[ask.guest].name, yes=len(ask.yes), needs=ask.needs(guests)
    )


def _why_no_seat(
    evening: Evening, table: Table, kind: type[Game]
) -> Literal["table_full", "in_game", "too_few_cards", "cup"] | None:
    if not turns.waiting(evening, table):
        return None
    if evening.cup and evening.settings.seating == "cup" and not seating.open_seats(evening, table):
        return "cup"
    if len(evening.seats) >= table.most:
        return "table_full"
    return "too_few_cards" if kind.uses_deck and table.capacity else "in_game"


def _names(evening: Evening, guests: Iterable[str]) -> dict[str, str]:
    """The latest that is known of each: from the guest list, or else from the results."""
    known = {row.id: row.name for result in evening.past.latest for row in result.players}
    return {
        guest: evening.hidden_name
        if guest in evening.removed
        else evening.guests[guest].name
        if guest in evening.guests
        else known.get(guest, evening.hidden_name)
        for guest in guests
    }
