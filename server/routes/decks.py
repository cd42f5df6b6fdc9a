"""A room's decks, in and out."""

import asyncio
from hashlib import sha256
from typing import get_args

from fastapi import APIRouter, Depends, Request, Response

from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import Language
from buzzroom.engine.room.uploads import NO_SUCH_DECK, shortage
from buzzroom.server.decks import MAX_DECK_BYTES, Reading, template
from buzzroom.server.decks.export import Format, export_stored
from buzzroom.server.decks.reading import stored_reading
from buzzroom.server.decks.vocabulary import ROLES, Kind
from buzzroom.server.files.apart import apart
from buzzroom.server.files.remarks import FileError
from buzzroom.server.routes import uploads
from buzzroom.server.routes.answers import file_of
from buzzroom.server.routes.dependencies import (
    HostsRoom,
    ThisNode,
    ThisVisitor,
    check_origin,
    read_body,
    stored_room,
)
from buzzroom.server.routes.uploads import IN_TURN, Columns, Encoding, UploadId

router = APIRouter()

_DECK_FILE = file_of(*(uploads.MEDIA_TYPES[format] for format in get_args(Format)))
_templates: dict[tuple[Format, Language], bytes] = {}


class Upload(Reading):
    id: str
    lacks: dict[str, int] | None
    """The cards that it is short of, if the room's game could not start with it alone."""


@router.post(
    "/api/rooms/{code}/decks",
    status_code=201,
    response_model=Upload,
    dependencies=[Depends(check_origin), IN_TURN],
    openapi_extra={"requestBody": file_of("application/octet-stream")},
)
async def upload_deck(
    request: Request,
    node: ThisNode,
    visitor: ThisVisitor,
    room: HostsRoom,
    kind: Kind | None = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> Response:
    """The body is a deck file as it is. `kind` is for the cards that it gives none."""
    chosen, language = uploads.chosen_columns(columns, ROLES), uploads.language_of(request)
    body = await read_body(request, MAX_DECK_BYTES, "A deck file")
    try:
        output = await apart(stored_reading, body, language, kind=kind, columns=chosen, encoding=encoding)
    except FileError as error:
        return uploads.refused("bad_deck", error)
    reading, _, stored = output.partition(b"\n")
    deck_id = sha256(stored).hexdigest()[:16]
    if await uploads.make_space(node, visitor, room.code, {deck_id: len(stored)}):
        await node.store.put_upload(room.code, deck_id, stored)
    await asyncio.sleep(0)
    # The table may have changed meanwhile.
    evening = (await stored_room(node, visitor, room.code)).evening
    refusal = shortage(evening, node.config.games[evening.game], Deck.model_validate_json(stored))
    facts = {"id": deck_id, "lacks": refusal.details if refusal else None}
    return uploads.created(b'{"deck":%b}' % stored, reading, facts)


@router.get("/api/rooms/{code}/deck.{extension}", dependencies=[IN_TURN], responses={200: _DECK_FILE})
async def download_deck(node: ThisNode, room: HostsRoom, extension: Format, id: UploadId = "") -> Response:
    """The upload of that `id`, or else the deck in use."""
    evening = room.evening
    deck_id = id or (evening.deck.id if evening.deck else None)
    stored = await node.store.get_upload(room.code, deck_id) if deck_id else None
    if id and not (stored and stored.startswith(b'{"challengers"')):
        raise Refusal(*NO_SUCH_DECK)
    stored = stored or encode(node.config.deck_for(evening))
    body = await uploads.written(export_stored, stored, evening.settings.language, format=extension)
    return Response(body, headers=uploads.attachment("deck", extension))


@router.get("/api/deck-template.{extension}", responses={200: _DECK_FILE})
async def download_template(
    node: ThisNode, visitor: ThisVisitor, extension: Format, language: Language = "en"
) -> Response:
    await node.limits.transfer_file(visitor)
    async with node.limits.queue("files", visitor):
        if (extension, language) not in _templates:
            deck = encode(template(language))
            _templates[extension, language] = await uploads.written(
                export_stored, deck, language, format=extension
            )
    return Response(_templates[extension, language], headers=uploads.attachment("deck-template", extension))
