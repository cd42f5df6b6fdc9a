"""How long a playlist takes, and a playlist that fits the time there is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import ceil
from typing import Any

from buzzroom.engine.evening import playlist
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.game import Game
from buzzroom.engine.match.match import Match
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import PlaylistEntry, PlaylistView
from buzzroom.engine.room import settings

Games = Mapping[str, type[Game]]

# For the results, the next lobby and its lesson.
BREAK_MINUTES = 2
# A host may plan before anyone has come.
USUAL_GUESTS = 4
MOST_TABLES = 3
LONGEST_MINUTES = 25


def view(evening: Evening, games: Games, match: Match) -> PlaylistView:
    played = evening.past.entries
    entries = [
        entry.model_copy(
            update={"result": played[entry.id]}
            if entry.id in played
            else {"minutes": _minutes(evening, games, match, entry)}
        )
        for entry in evening.playlist
    ]
    minutes = _in_all([entry.minutes for entry in entries if entry.result is None])
    return PlaylistView(entries=entries, cued=evening.cued, minutes=minutes)


def listed(evening: Evening, games: Games, game: str, changes: Mapping[str, Any]) -> PlaylistEntry:
    """An entry with these settings. What the host has brought for the chosen game goes with its first one."""
    chosen = settings.choose(evening, games, game, changes)
    if others := changes.keys() - games[game].settings_model.model_fields.keys():
        raise Refusal("bad_settings", f"A playlist keeps only a game's own settings, not {min(others)}.")
    is_first = game == evening.game and all(each.game != game for each in playlist.to_come(evening))
    return PlaylistEntry(
        id=0,
        game=game,
        settings=chosen.game_settings[game],
        deck=evening.deck if games[game].uses_deck else None,
        pack=evening.pack if games[game].uses_pack and is_first else None,
    )


def planned(evening: Evening, games: Games, match: Match, minutes: int) -> Evening:
    """Goes round the games that suit these guests until they can fill the time, and fits their lengths."""
    evening, guests = playlist.keep(evening, []), _guests(evening)
    suitable = [
        name
        for name, kind in games.items()
        if kind.min_players <= guests <= kind.max_players * MOST_TABLES
        # A quiz that its host asks aloud needs questions, which the room cannot supply.
        and (kind.host_plays or (name == evening.game and evening.pack))
    ] or [evening.game]

    def length(entry: PlaylistEntry) -> int:
        return _minutes(evening, games, match, entry)

    slots: list[_Slot] = []
    for lap, name in product(range(playlist.MOST_TO_COME), suitable):
        if lap and (name not in suitable or not games[name].host_plays or _total(slots, -1) >= minutes):
            continue
        entry = listed(evening, games, name, {})
        tables = 1 if evening.settings.seating == "cup" else ceil(guests / games[name].max_players)
        # A pack is played once.
        slot = _Slot(
            _lengths(evening, games, entry.model_copy(update={"pack": None}) if lap else entry, length),
            tables,
        )
        has_space = sum(each.tables for each in (*slots, slot)) <= playlist.MOST_TO_COME
        if not slots or (has_space and _total([*slots, slot], 0) <= minutes + 1):
            slots.append(slot)
        elif lap:
            suitable = [each for each in suitable if each != name]
    while any(_lengthen(slots, slot, minutes) for slot in sorted(slots, key=lambda each: each.lengths[0][0])):
        pass
    for slot in slots:
        for _ in range(slot.tables):
            evening = playlist.add(evening, slot.lengths[0][1])
    return evening


class _Slot:
    def __init__(self, lengths: list[tuple[int, PlaylistEntry]], tables: int) -> None:
        self.lengths = lengths
        """The one that is chosen, and then the longer ones."""
        self.tables = tables
        """How often it is played, so that everyone gets a turn."""


def _total(slots: Sequence[_Slot], which: int) -> int:
    return _in_all([slot.lengths[which][0] for slot in slots for _ in range(slot.tables)])


def _lengthen(slots: Sequence[_Slot], slot: _Slot, minutes: int) -> bool:
    if len(slot.lengths) == 1:
        return False
    missing = minutes - _total(slots, 0)
    if is_nearer := (slot.lengths[1][0] - slot.lengths[0][0]) * slot.tables < 2 * missing:
        del slot.lengths[0]
    return is_nearer


def _lengths(
    evening: Evening, games: Games, entry: PlaylistEntry, length: Callable[[PlaylistEntry], int]
) -> list[tuple[int, PlaylistEntry]]:
    """The game's versions, the shortest first. Of equally long ones, the nearest to its defaults is kept."""
    kind = games[entry.game]
    fields, short = kind.settings_model.model_fields, dict(kind.when_short)
    usual = {name: fields[name].get_default() for name in short}
    others = [usual | {name: value} for name in [*short][:1] for value in fields[name].examples or ()]
    versions = (
        entry.model_copy(update={"settings": listed(evening, games, entry.game, changes).settings})
        for changes in (short, *others, usual)
    )
    shortest, *longer = sorted({length(version): version for version in versions}.items())
    return [shortest, *(each for each in longer if each[0] <= LONGEST_MINUTES)]


def _guests(evening: Evening) -> int:
    willing = (evening.guests[guest] for guest in (*evening.seats, *evening.queue))
    count = sum(guest.is_expected or guest.kind == "bot" for guest in willing)
    return count if count > 1 else USUAL_GUESTS


def _minutes(evening: Evening, games: Games, match: Match, entry: PlaylistEntry) -> int:
    if (kind := games.get(entry.game)) is None:
        return 0
    guests = _guests(evening)
    chosen = settings.of_game(replace(evening, game_settings={entry.game: entry.settings}), kind)
    players = min(max(guests, kind.min_players), kind.max_players)
    minutes = match.minutes(kind, chosen, players, entry.pack.questions if entry.pack else 0)
    is_cup = evening.settings.seating == "cup" and guests > players
    return _in_all([minutes] * (ceil(guests / players) + 1)) if is_cup else minutes


def _in_all(minutes: Sequence[int]) -> int:
    return sum(minutes) + BREAK_MINUTES * max(len(minutes) - 1, 0)
