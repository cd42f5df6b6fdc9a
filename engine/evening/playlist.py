"""The games that the host has lined up. Which of them have been played is read from the results."""

from dataclasses import replace

from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.table import Table
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import PlaylistEntry

MOST_TO_COME = 30
# Older ones are forgotten. Their results stay.
MOST_PLAYED = 20
NO_SUCH_ENTRY = ("no_such_entry", "That game is no longer waiting in the playlist.")


def to_come(evening: Evening) -> list[PlaylistEntry]:
    return [entry for entry in evening.playlist if entry.id not in evening.past.entries]


def up_next(evening: Evening) -> PlaylistEntry | None:
    """The first that is to come, unless its lobby is open already."""
    return next((entry for entry in to_come(evening)[:1] if entry.id != evening.cued), None)


def entry_of(evening: Evening, entry_id: int) -> PlaylistEntry:
    if entry := next((entry for entry in to_come(evening) if entry.id == entry_id), None):
        return entry
    raise Refusal(*NO_SUCH_ENTRY)


def keep(evening: Evening, ids: list[int]) -> Evening:
    played = [entry for entry in evening.playlist if entry.id in evening.past.entries][-MOST_PLAYED:]
    kept = [entry_of(evening, entry_id) for entry_id in dict.fromkeys(ids)]
    return replace(evening, playlist=(*played, *kept), cued=evening.cued if evening.cued in ids else None)


def add(evening: Evening, entry: PlaylistEntry) -> Evening:
    if len(ids := [each.id for each in to_come(evening)]) >= MOST_TO_COME:
        raise Refusal("playlist_full", f"A playlist holds at most {MOST_TO_COME} games.", most=MOST_TO_COME)
    evening, number = keep(evening, ids), evening.entries_ever + 1
    numbered = entry.model_copy(update={"id": number})
    return replace(evening, playlist=(*evening.playlist, numbered), entries_ever=number)


def follow(evening: Evening, table: Table) -> Evening:
    """The cued entry keeps what the host changes in its lobby. Another game is played outside the list."""
    cued = next((entry for entry in to_come(evening) if entry.id == evening.cued), None)
    if cued is None or cued.game != evening.game:
        return replace(evening, cued=None)
    changes = {
        "settings": evening.game_settings.get(evening.game, {}),
        "deck": evening.deck if table.has_decks else None,
        "pack": evening.pack if table.has_packs else None,
    }
    if (changed := cued.model_copy(update=changes)) == cued:
        return evening
    return replace(evening, playlist=tuple(changed if entry is cued else entry for entry in evening.playlist))
