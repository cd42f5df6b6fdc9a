"""What a room's games leave behind: their results and their replays."""

import re
from collections.abc import AsyncIterator
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from buzzroom.engine import replay
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Result
from buzzroom.server.routes.answers import EndedGame
from buzzroom.server.routes.dependencies import MembersRoom, ThisNode, ThisVisitor

router = APIRouter()

MAX_REPLAY_ENTRIES = 20_000
NAMED_WINNERS = 4
NOT_RECORDED = ("too_large", "That game was not recorded, since the room's journal or the store was full.")
# Inside a text every quotation mark is escaped, so nothing that a guest typed can match this.
_NAMED = re.compile(
    rb'\{"id":"(\w+)",("place":\d+,"games":\d+,"wins":\d+,|"games":\d+,"wins":\d+,)?"name":"(?:[^"\\]|\\.)*"'
)


@router.get("/api/rooms/{code}/results", response_model=list[EndedGame])
async def list_games(node: ThisNode, visitor: ThisVisitor, room: MembersRoom) -> list[dict[str, Any]]:
    """Every game that has ended or was abandoned, in order."""
    games: dict[int, dict[str, Any]] = {
        number: {"number": number, "game": None, "winners": [], "heat": None, "has_replay": span.is_whole}
        for number, span in enumerate(room.record.spans, 1)
        if span.stop is not None
    }
    for stored in [*await node.store.results(room.code), *map(to_json, room.unsaved_results)]:
        await node.work.turn(visitor)
        result = room.evening.shown(Result.model_validate_json(stored))
        winners = [row.name for row in result.players if row.id in result.winners[:NAMED_WINNERS]]
        if result.number in games:
            games[result.number] |= {"game": result.game, "winners": winners, "heat": result.heat}
    return list(games.values())


@router.get("/api/rooms/{code}/results/{number}")
async def read_result(node: ThisNode, room: MembersRoom, number: int) -> Result:
    """The room's nth game, once it has ended."""
    stored = await node.store.result(room.code, number)
    migrated = (result for result in room.unsaved_results if result.number == number)
    result = Result.model_validate_json(stored) if stored else next(migrated, None)
    if result is None or number < 1:
        raise Refusal("no_such_result", "That game has no result. It has not ended, or it was abandoned.")
    return room.evening.shown(result)


@router.get("/api/rooms/{code}/replays/{number}")
async def download_replay(
    node: ThisNode, visitor: ThisVisitor, room: MembersRoom, number: int
) -> StreamingResponse:
    ended = [span for span in room.record.spans if span.stop is not None]
    if not 1 <= number <= len(ended):
        raise Refusal("no_such_replay", f"{len(ended)} games have ended in this room, numbered from 1.")
    start, stop, is_whole = ended[number - 1]
    assert stop is not None
    if is_whole and stop - start > MAX_REPLAY_ENTRIES:
        raise Refusal("too_large", f"A replay may have at most {MAX_REPLAY_ENTRIES:,} entries.")
    pages = node.store.journal(room.code, start, stop)
    async with node.limits.queue("replays", visitor, at_once=1):
        # Older formats did not mark the games that they lost, which lack their last entries.
        if not (is_whole and [page async for page in node.store.journal(room.code, stop - 1, stop)]):
            raise Refusal(*NOT_RECORDED)
        first: list[bytes] = await anext(pages, [])

    async def pieces() -> AsyncIterator[bytes]:
        yield replay.opening(first) + _with_names_hidden(replay.SEPARATOR.join(first), room.evening)
        async for page in pages:
            yield _with_names_hidden(replay.SEPARATOR.join([b"", *page]), room.evening)
        yield replay.CLOSING

    disposition = f'attachment; filename="buzzroom-replay-{number}.json"'
    return StreamingResponse(
        pieces(), headers={"Content-Disposition": disposition}, media_type="application/json"
    )


def _with_names_hidden(entries: bytes, evening: Evening) -> bytes:
    """A removed guest's name is hidden here too. A journal is too long to parse for that."""
    hidden = to_json(evening.hidden_name)

    def hide(found: re.Match[bytes]) -> bytes:
        is_removed = evening.resolve(found[1].decode()) in evening.removed
        return b'{"id":"%b",%b"name":%b' % (found[1], found[2] or b"", hidden) if is_removed else found[0]

    return _NAMED.sub(hide, entries) if evening.removed else entries
