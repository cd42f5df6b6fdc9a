"""A room's files: decks in and out, and replays."""

import asyncio
from hashlib import sha256
from typing import Literal

from fastapi import APIRouter, Depends, Request, Response

from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.replay import replay_file
from buzzroom.server.decks import MAX_DECK_BYTES, TEMPLATE, DeckError, Reading, export_deck, read_deck_apart
from buzzroom.server.routes.dependencies import (
    HostsRoom,
    MembersRoom,
    ThisNode,
    ThisVisitor,
    check_origin,
    read_body,
    stored_room,
)

router = APIRouter()

MAX_REPLAY_ENTRIES = 20_000

Format = Literal["csv", "xlsx", "json"]
_MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}


class Upload(Reading):
    id: str


@router.post("/api/rooms/{code}/decks", status_code=201, dependencies=[Depends(check_origin)])
async def upload_deck(request: Request, node: ThisNode, visitor: ThisVisitor, room: HostsRoom) -> Upload:
    """The body is a deck file as it is."""
    try:
        reading = await read_deck_apart(await read_body(request, MAX_DECK_BYTES, "A deck file"))
    except DeckError as error:
        raise Refusal("bad_deck", str(error)) from None
    # The host may have picked another deck meanwhile.
    in_use, stored = (await stored_room(node, visitor, room.code)).room.deck, encode(reading.deck)
    deck_id = sha256(stored).hexdigest()[:16]
    await node.store.put_deck(room.code, deck_id, stored, keep=in_use.id if in_use else None)
    return Upload(id=deck_id, deck=reading.deck, notes=reading.notes)


@router.get("/api/rooms/{code}/deck.{extension}")
async def download_deck(node: ThisNode, room: HostsRoom, extension: Format) -> Response:
    stored = await node.store.get_deck(room.code, room.deck.id) if room.deck else None
    return await _deck_file(
        Deck.model_validate_json(stored) if stored else node.config.deck, "deck", extension
    )


@router.get("/api/deck-template.{extension}")
async def download_template(node: ThisNode, visitor: ThisVisitor, extension: Format) -> Response:
    node.limits.transfer_file(visitor)
    return await _deck_file(TEMPLATE, "deck-template", extension)


@router.get("/api/rooms/{code}/replays/{number}")
async def download_replay(node: ThisNode, room: MembersRoom, number: int) -> Response:
    ended = len(room.journal.game_ends)
    if not 1 <= number <= ended:
        raise Refusal("no_such_replay", f"{ended} games have ended in this room, numbered from 1.")
    start, stop = room.journal.game_starts[number - 1], room.journal.game_ends[number - 1]
    if stop - start > MAX_REPLAY_ENTRIES:
        raise Refusal("too_large", f"A replay may have at most {MAX_REPLAY_ENTRIES:,} entries.")
    entries = await node.store.journal(room.code, start, stop)
    if len(entries) < stop - start:
        raise Refusal("too_large", "This room's journal is full. Start a new room to record more games.")
    return _attachment(replay_file(entries), f"buzzroom-replay-{number}", "json")


async def _deck_file(deck: Deck, name: str, extension: Format) -> Response:
    return _attachment(await asyncio.to_thread(export_deck, deck, extension), name, extension)


def _attachment(body: bytes, name: str, extension: Format) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{extension}"'}
    return Response(body, media_type=_MEDIA_TYPES[extension], headers=headers)
