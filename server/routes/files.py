"""A room's decks, in and out."""

import asyncio
import json
from collections.abc import AsyncIterator
from hashlib import sha256
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Depends, Query, Request, Response

from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import Language
from buzzroom.engine.room.decks import shortage
from buzzroom.server.decks import MAX_DECK_BYTES, DeckError, Reading, template
from buzzroom.server.decks.apart import export_deck_apart, import_deck_apart
from buzzroom.server.decks.vocabulary import Kind
from buzzroom.server.limits import over_limit
from buzzroom.server.routes.answers import file_of
from buzzroom.server.routes.dependencies import (
    HostsRoom,
    ThisNode,
    ThisVisitor,
    check_origin,
    read_body,
    stored_room,
)

router = APIRouter()

Format = Literal["csv", "xlsx", "json"]
_MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
_DECK_FILE = file_of(*_MEDIA_TYPES.values())
_templates: dict[tuple[Format, Language], bytes] = {}


class Upload(Reading):
    id: str
    lacks: dict[str, int] | None
    """The cards that it is short of, if the room's game could not start with it alone."""


async def _in_turn(node: ThisNode, visitor: ThisVisitor, room: HostsRoom) -> AsyncIterator[None]:
    """A deck is in memory until its answer has been read, so an address has few under way."""
    async with node.limits.queue("decks", visitor):
        yield


@router.post(
    "/api/rooms/{code}/decks",
    status_code=201,
    response_model=Upload,
    dependencies=[Depends(check_origin), Depends(_in_turn)],
    openapi_extra={"requestBody": file_of("application/octet-stream")},
)
async def upload_deck(
    request: Request, node: ThisNode, visitor: ThisVisitor, room: HostsRoom, kind: Kind | None = None
) -> Response:
    """The body is a deck file as it is. `kind` is for the cards that it gives none."""
    body = await read_body(request, MAX_DECK_BYTES, "A deck file")
    try:
        stored, notes = await import_deck_apart(body, kind, _language_of(request))
    except DeckError as error:
        raise Refusal(
            "bad_deck", str(error), **({"untyped": error.untyped} if error.untyped else {})
        ) from None
    if node.store_watch.is_low:
        raise over_limit("server_full", "This server has no space left for decks. Play the built-in one.")
    if not node.limits.store(visitor, len(stored)):
        raise over_limit("rate_limited", "This address has stored all that it may today.")
    # The host may have picked another deck meanwhile.
    evening, deck_id = (await stored_room(node, visitor, room.code)).evening, sha256(stored).hexdigest()[:16]
    await node.store.put_deck(room.code, deck_id, stored, keep=evening.deck.id if evening.deck else None)
    await asyncio.sleep(0)
    refusal = shortage(evening, node.config.games[evening.game], Deck.model_validate_json(stored))
    rest = json.dumps({"id": deck_id, "notes": notes, "lacks": refusal.details if refusal else None})
    # The deck is JSON already, and encoding it again would be most of the work.
    return Response(b'{"deck":%b,%b' % (stored, rest[1:].encode()), 201, media_type="application/json")


@router.get(
    "/api/rooms/{code}/deck.{extension}", dependencies=[Depends(_in_turn)], responses={200: _DECK_FILE}
)
async def download_deck(
    node: ThisNode, room: HostsRoom, extension: Format, id: Annotated[str, Query(pattern=r"^\w{0,32}$")] = ""
) -> Response:
    """The upload of that `id`, or else the deck in use."""
    evening = room.evening
    deck_id = id or (evening.deck.id if evening.deck else None)
    stored = await node.store.get_deck(room.code, deck_id) if deck_id else None
    if id and not stored:
        raise Refusal("no_such_deck", "That deck is not in this room. Upload it again.")
    body = await _exported(
        stored or encode(node.config.deck_for(evening)), extension, evening.settings.language
    )
    return Response(body, headers=_attachment("deck", extension))


@router.get("/api/deck-template.{extension}", responses={200: _DECK_FILE})
async def download_template(
    node: ThisNode, visitor: ThisVisitor, extension: Format, language: Language = "en"
) -> Response:
    await node.limits.transfer_file(visitor)
    async with node.limits.queue("decks", visitor):
        if (extension, language) not in _templates:
            _templates[extension, language] = await _exported(encode(template(language)), extension, language)
    return Response(_templates[extension, language], headers=_attachment("deck-template", extension))


def _language_of(request: Request) -> str:
    """The first of the request's languages that the importer speaks."""
    tags = (tag.strip()[:2].lower() for tag in request.headers.get("accept-language", "").split(","))
    return next((tag for tag in tags if tag in get_args(Language)), "en")


async def _exported(stored: bytes, extension: Format, language: Language) -> bytes:
    try:
        return await export_deck_apart(stored, extension, language)
    except DeckError:
        raise over_limit(
            "server_full", "The server is too busy to write that file. Try again soon."
        ) from None


def _attachment(name: str, extension: Format) -> dict[str, str]:
    disposition = f'attachment; filename="{name}.{extension}"'
    return {"Content-Type": _MEDIA_TYPES[extension], "Content-Disposition": disposition}
