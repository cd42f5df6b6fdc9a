"""A room's files: decks in and out, and replays."""

import asyncio
from hashlib import sha256
from typing import Literal

from fastapi import APIRouter, Request, Response

from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.replay import replay_file
from buzzroom.server.decks import MAX_DECK_BYTES, TEMPLATE, DeckError, Reading, export_deck, read_deck_apart
from buzzroom.server.routes.access import check_origin, node_of, read_body, room_of_bearer, visitor_of
from buzzroom.server.sockets.ports import encode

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


@router.post("/api/rooms/{code}/decks")
async def upload_deck(request: Request, code: str) -> Response:
    check_origin(request)
    await room_of_bearer(request, code, host_only=True)
    try:
        reading = await read_deck_apart(await read_body(request, MAX_DECK_BYTES, "A deck file"))
    except DeckError as error:
        raise Refusal("bad_deck", str(error)) from None
    # Read again, since the host may have picked another deck meanwhile.
    state, stored = await room_of_bearer(request, code, host_only=True), encode(reading.deck)
    deck_id = sha256(stored).hexdigest()[:16]
    await node_of(request).store.put_deck(
        state.code, deck_id, stored, keep=state.deck.id if state.deck else None
    )
    upload = Upload(id=deck_id, deck=reading.deck, notes=reading.notes)
    return Response(encode(upload), 201, media_type="application/json")


@router.get("/api/rooms/{code}/deck.{extension}")
async def download_deck(request: Request, code: str, extension: Format) -> Response:
    node, state = node_of(request), await room_of_bearer(request, code, host_only=True)
    stored = await node.store.get_deck(state.code, state.deck.id) if state.deck else None
    return await _deck_file(
        Deck.model_validate_json(stored) if stored else node.house.deck, "deck", extension
    )


@router.get("/api/deck-template.{extension}")
async def download_template(request: Request, extension: Format) -> Response:
    node_of(request).limits.transfer_file(visitor_of(request))
    return await _deck_file(TEMPLATE, "deck-template", extension)


@router.get("/api/rooms/{code}/replays/{number}")
async def download_replay(request: Request, code: str, number: int) -> Response:
    state = await room_of_bearer(request, code, host_only=False)
    if not 1 <= number <= len(state.game_ends):
        raise Refusal(
            "no_such_replay", f"{len(state.game_ends)} games have ended in this room, numbered from 1."
        )
    start, stop = state.game_starts[number - 1], state.game_ends[number - 1]
    if stop - start > MAX_REPLAY_ENTRIES:
        raise Refusal("too_large", f"A replay may have at most {MAX_REPLAY_ENTRIES:,} entries.")
    entries = await node_of(request).store.journal(state.code, start, stop)
    if len(entries) < stop - start:
        raise Refusal("too_large", "This room's journal is full. Start a new room to record more games.")
    return _attachment(replay_file(entries), f"buzzroom-replay-{number}", "json")


async def _deck_file(deck: Deck, name: str, extension: Format) -> Response:
    return _attachment(await asyncio.to_thread(export_deck, deck, extension), name, extension)


def _attachment(body: bytes, name: str, extension: Format) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{extension}"'}
    return Response(body, media_type=_MEDIA_TYPES[extension], headers=headers)
