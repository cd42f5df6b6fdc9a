"""A room as stored bytes, and back.

It is two lines of JSON, so that a move in a game does not rewrite the guest list: the match, and the evening.
Each result is stored once, beside them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pydantic_core import from_json

from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.standings import Past
from buzzroom.engine.game import Game
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.match.storing import adapter
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Result, SidelineScore
from buzzroom.engine.room import migrations
from buzzroom.engine.room.journal import Journal, Span

FORMAT = 3
NEWER_ROOM = "A newer Buzzroom stored this room. Upgrade the server to open it."


@dataclass(frozen=True, slots=True)
class Record:
    """The second line."""

    code: str
    evening: Evening
    spans: tuple[Span, ...] = ()
    sideline: dict[str, SidelineScore] = field(default_factory=dict)


class Snapshot(NamedTuple):
    record: Record
    match: MatchState
    game: Game | None
    now_us: int
    journal_space: int
    journal_length: int = 0
    unsaved_results: Sequence[Result] = ()
    """Those that a migration has made."""

    @property
    def code(self) -> str:
        return self.record.code

    @property
    def evening(self) -> Evening:
        return self.record.evening


_match_json, _record_json = adapter(MatchState).serializer.to_json, adapter(Record).serializer.to_json


def dump_match(now_us: int, journal: Journal, match: MatchState, game: bytes) -> bytes:
    head = (FORMAT, now_us, journal.space, journal.length, _match_json(match, exclude_defaults=True), game)
    return b'{"format":%d,"now_us":%d,"journal":[%d,%d],"match":%b,"game":%b}' % head


def dump_record(record: Record) -> bytes:
    return _record_json(record, exclude_defaults=True)


def load(snapshot: bytes, games: Mapping[str, type[Game]], results: Iterable[bytes] = ()) -> Snapshot:
    """Without its results, a room can be looked at and not run."""
    try:
        first, _, second = snapshot.partition(b"\n")
        head: dict[str, Any] = from_json(first)
        if head["format"] > FORMAT:
            raise Refusal("unreadable_room", NEWER_ROOM)
        made: list[Result] = []
        if head["format"] < FORMAT:
            head, second, made = migrations.to_format_3(head)
        record = adapter(Record).validate_json(second)
        evening = record.evening
        if evening.game not in games:
            raise Refusal("unreadable_room", f"This room plays {evening.game}, which the server lacks.")
        game = None if head["game"] is None else adapter(games[evening.game]).validate_python(head["game"])
        past = Past.of([*made, *map(Result.model_validate_json, results)], evening.counted_after)
        record = replace(record, evening=replace(evening, past=past))
        match = adapter(MatchState).validate_python(head["match"])
        space, length = head["journal"]
        return Snapshot(record, match, game, head["now_us"], space, length, made)
    except (ValueError, KeyError, TypeError) as error:
        raise Refusal("unreadable_room", "This room's stored state is damaged. Start a new room.") from error
