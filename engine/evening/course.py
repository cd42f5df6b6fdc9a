"""The course of an evening: what follows from any change, and what a game's start and end leave behind."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from buzzroom.engine.evening import arrivals, hosting, playlist, seating
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import Guest, Presence, Turn
from buzzroom.engine.evening.results import Attendance, Ending, placed
from buzzroom.engine.evening.table import Table
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Result, ResultRow

# Results are never dropped, so this bounds what one room can store: 10,000 games of six, or 120 of 500.
MOST_RESULT_ROWS = 60_000
# This bounds a game that strangers keep joining and leaving.
MOST_ATTENDING = 2000


def settle(evening: Evening, table: Table, seq: int, now_us: int) -> tuple[Evening, int | None]:
    """Draws the consequences of a change, or of time passing. Also says when time next matters."""
    evening, aging_us = arrivals.age(evening, table, now_us)
    if not evening.public:
        evening = _settle_hosting(evening, table, now_us)
    evening = seating.settle(evening, table)
    if evening.cued:
        evening = playlist.follow(evening, table)
    if table.is_running:
        evening = _take_attendance(evening, seq)
    elif evening.lesson and not evening.lesson.is_counting:
        is_ready = all(
            evening.game in each.taught for each in evening.players if each.kind != "bot" and not each.absent
        )
        if is_ready or now_us >= evening.lesson.due_us:
            evening = replace(evening, lesson=evening.lesson.counting_down(now_us))
    times = (aging_us, evening.hosting.due_us, evening.lesson.due_us if evening.lesson else None)
    return arrivals.forget_leavers(evening), min(filter(None, times), default=None)


def needs_lesson(evening: Evening) -> bool:
    """Whether this game is new to someone at the table."""
    is_new = any(guest.kind != "bot" and evening.game not in guest.played for guest in evening.players)
    return is_new and evening.settings.lesson and evening.settings.pace == "party"


def taught(evening: Evening, guests: Sequence[Guest]) -> Evening:
    untaught = (guest for guest in guests if evening.game not in guest.taught)
    return evening.with_guests(*(replace(guest, taught=(*guest.taught, evening.game)) for guest in untaught))


def check_can_start(evening: Evening, table: Table) -> None:
    if len(evening.seats) < table.least:
        message = f"{table.title} needs {table.least} players. Wait for more, or add a bot."
        raise Refusal("too_few_players", message, least=table.least)
    if evening.past.rows >= MOST_RESULT_ROWS:
        raise Refusal("too_large", "This room holds all the results that it can. Start a new room.")


def begin(evening: Evening, seq: int) -> Evening:
    """A game has started. Even one that is abandoned uses up a turn, and a benching lasts for one game."""
    if evening.lesson:
        evening = taught(
            evening, [guest for guest in evening.players if guest.connected and guest.kind != "bot"]
        )
    guests = evening.guests.values()
    unbenched = (
        replace(guest, turn=replace(guest.turn, benched=False)) for guest in guests if guest.turn.benched
    )
    evening = replace(
        evening.with_guests(*unbenched), games=evening.games + 1, attendance={}, lesson=None, is_closed=False
    )
    return _take_attendance(evening, seq)


def wait_afresh(evening: Evening, now_us: int) -> Evening:
    """After a restart or an outage, the first one back must not start without the others."""
    away = [guest.id for guest in evening.players if guest.is_inside and not guest.connected]
    return arrivals.drop(evening, away, now_us)


def end(evening: Evening, reactions_us: Mapping[str, Sequence[int]]) -> Evening:
    """A game has ended, or was abandoned. How quick each player was outlasts it."""
    guests = evening.guests
    quick = (guests[player].reacted(times) for player, times in reactions_us.items() if player in guests)
    return replace(evening.with_guests(*quick), attendance={})


def finish(evening: Evening, table: Table, ending: Ending) -> tuple[Evening, Result]:
    """The result of the game that has just ended, and the evening that counts it."""
    seated, rows = set(evening.seats), []
    for player, attendance in evening.attendance.items():
        guest = evening.guests[player]
        is_left = guest.left or player not in seated
        # Where no bot plays, a guest's points are their own however long their phone slept.
        is_bots_play = (
            table.has_bots and guest.kind != "bot" and (is_left or attendance.missed_most(ending.seq))
        )
        runs_it = not table.host_plays and player == evening.hosting.chief
        if runs_it and player not in ending.scores:
            continue
        row = ResultRow(
            id=player,
            name=guest.name,
            team=guest.team,
            place=0,
            score=ending.scores.get(player),
            bot=guest.kind == "bot",
            left=is_left,
            barred=is_bots_play or runs_it or player in evening.removed or player in evening.merged,
            record=ending.records.get(player),
        )
        rows.append(row)
    winners, rows = placed(rows, ending.winners)
    heat = evening.cup.playing if evening.cup else None
    result = Result(
        number=evening.games,
        game=evening.game,
        winners=winners,
        players=rows,
        seats=[player for player in evening.seats if player in evening.attendance],
        closest=ending.closest,
        heat=heat,
        # A whole cup is one entry.
        entry=evening.cued if heat is None or heat.final else None,
        team_names=evening.team_names if any(row.team for row in rows) else {},
    )
    # The store may drop the uploads of an entry that has been played.
    bare = {"deck": None, "pack": None}
    entries = (each.model_copy(update=bare) if each.id == result.entry else each for each in evening.playlist)
    return replace(evening, past=evening.past.plus(result), playlist=tuple(entries)), result


def _settle_hosting(evening: Evening, table: Table, now_us: int) -> Evening:
    before, guests = evening.hosting, evening.guests
    if before.deputy and not evening.settings.phone_host:
        before = replace(before, deputy=None)
    in_line = (guests[guest] for guest in (*evening.seats, *evening.queue, *guests))
    heirs = (guest.id for guest in in_line if guest.connected and guest.kind in ("person", "screen"))
    # A game that its host runs waits for its host, since a stand-in would be a contestant.
    after = hosting.settle(before, guests, next(heirs, None), table.host_plays, now_us)
    return evening if after == evening.hosting else replace(evening, hosting=after)


def _take_attendance(evening: Evening, seq: int) -> Evening:
    before, seated = evening.attendance, set(evening.seats)
    newcomers = [guest for guest in evening.players if guest.id not in before]
    everyone = before | {guest.id: Attendance(seq) for guest in newcomers}
    after = {
        player: attendance.seen(player in seated and evening.guests[player].presence is Presence.HERE, seq)
        for player, attendance in everyone.items()
    }
    for player in [player for player in after if player not in seated][: max(len(after) - MOST_ATTENDING, 0)]:
        del after[player]
    if after == before:
        return evening
    counted = (
        replace(
            guest,
            turn=Turn(guest.turn.games + 1, evening.games),
            played=tuple(dict.fromkeys((*guest.played, evening.game))),
        )
        for guest in newcomers
    )
    return replace(evening.with_guests(*counted), attendance=after)
