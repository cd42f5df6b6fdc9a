"""A room's files: decks in and out, and replays."""

import asyncio
from hashlib import sha256
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Depends, Query, Request, Response

from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import Language
from buzzroom.engine.replay import replay_file
from buzzroom.engine.room.decks import shortage
from buzzroom.server.decks import MAX_DECK_BYTES, DeckError, Reading, export_deck, read_deck_apart, template
from buzzroom.server.decks.vocabulary import Kind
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
    lacks: dict[str, int] | None
    """The cards that it is short of, if the room's game could not start with it alone."""


@router.post("/api/rooms/{code}/decks", status_code=201, dependencies=[Depends(check_origin)])
async def upload_deck(
    request: Request, node: ThisNode, visitor: ThisVisitor, room: HostsRoom, kind: Kind | None = None
) -> Upload:
    """The body is a deck file as it is. `kind` is for the cards that it gives none."""
    body = await read_body(request, MAX_DECK_BYTES, "A deck file")
    try:
        reading = await read_deck_apart(body, kind, _language_of(request))
    except DeckError as error:
        raise Refusal(
            "bad_deck", str(error), **({"untyped": error.untyped} if error.untyped else {})
        ) from None
    # The host may have picked another deck meanwhile.
    room, stored = (await stored_room(node, visitor, room.code)).room, encode(reading.deck)
    deck_id = sha256(stored).hexdigest()[:16]
    await node.store.put_deck(room.code, deck_id, stored, keep=room.deck.id if room.deck else None)
    refusal = shortage(room, node.config.games[room.game], reading.deck)
    return Upload(
        id=deck_id, deck=reading.deck, notes=reading.notes, lacks=refusal.details if refusal else None
    )


@router.get("/api/rooms/{code}/deck.{extension}")
async def download_deck(
    node: ThisNode, room: HostsRoom, extension: Format, id: Annotated[str, Query(pattern=r"^\w{0,32}$")] = ""
) -> Response:
    """The upload of that `id`, or else the deck in use."""
    deck_id = id or (room.deck.id if room.deck else None)
    stored = await node.store.get_deck(room.code, deck_id) if deck_id else None
    if id and not stored:
        raise Refusal("no_such_deck", "That deck is not in this room. Upload it again.")
    deck = Deck.model_validate_json(stored) if stored else node.config.deck_for(room)
    return await _deck_file(deck, "deck", extension, room.settings.language)


@router.get("/api/deck-template.{extension}")
async def download_template(
    node: ThisNode, visitor: ThisVisitor, extension: Format, language: Language = "en"
) -> Response:
    node.limits.transfer_file(visitor)
    return await _deck_file(template(language), "deck-template", extension, language)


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


def _language_of(request: Request) -> str:
    """The first of the request's languages that the importer speaks."""
    tags = (tag.strip()[:2].lower() for tag in request.headers.get("accept-language", "").split(","))
    return next((tag for tag in tags if tag in get_args(Language)), "en")


async def _deck_file(deck: Deck, name: str, extension: Format, language: Language) -> Response:
    return _attachment(await asyncio.to_thread(export_deck, deck, extension, language), name, extension)


def _attachment(body: bytes, name: str, extension: Format) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{extension}"'}
    return Response(body, media_type=_MEDIA_TYPES[extension], headers=headers)
