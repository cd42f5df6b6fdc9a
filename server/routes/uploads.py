"""What the routes for decks, packs and reports share: turns, refusals, downloads and a room's space."""

import json
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from typing import Annotated, Any, get_args

from fastapi import Depends, Query, Request, Response
from pydantic_core import to_json

from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Language, error_for
from buzzroom.engine.pack import Pack
from buzzroom.engine.room.uploads import Upload
from buzzroom.server.files.apart import apart
from buzzroom.server.files.limits import MB
from buzzroom.server.files.remarks import FileError
from buzzroom.server.files.sheet import read_choices
from buzzroom.server.limits import Visitor, over_limit
from buzzroom.server.node import Node
from buzzroom.server.packs.media import SMALL
from buzzroom.server.routes.dependencies import HostsRoom, ThisNode, ThisVisitor, stored_room

MAX_ROOM_BYTES = 128 * MB
MAX_ROOM_UPLOADS = 4000
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
    "zip": "application/zip",
    "html": "text/html; charset=utf-8",
}

Columns = Annotated[
    list[str] | None, Query(alias="column", max_length=200, description="`NAME=ROLE`, for each that counts.")
]
Encoding = Annotated[str | None, Query(max_length=40, description="Of a text, if the guess is wrong.")]
UploadId = Annotated[str, Query(pattern=r"^\w{0,32}$")]


async def _in_turn(node: ThisNode, visitor: ThisVisitor, room: HostsRoom) -> AsyncIterator[None]:
    """A file takes memory or disk until its answer has been read, so an address has few under way."""
    async with node.limits.queue("files", visitor):
        yield


IN_TURN = Depends(_in_turn)


def chosen_columns(columns: list[str] | None, roles: Sequence[str]) -> dict[str, str]:
    try:
        return read_choices(columns or [], roles)
    except ValueError as error:
        raise Refusal("malformed", str(error)) from None


def language_of(request: Request) -> str:
    """The first of the request's languages that the reader speaks."""
    tags = (tag.strip()[:2].lower() for tag in request.headers.get("accept-language", "").split(","))
    return next((tag for tag in tags if tag in get_args(Language)), "en")


def refused(code: str, error: FileError) -> Response:
    """An `error`, with the tables whose columns the host could name."""
    refusal = Refusal(code, str(error), **({"untyped": error.untyped} if error.untyped else {}))
    body = error_for(refusal).model_dump() | {"tables": error.tables}
    return Response(to_json(body), 422, media_type="application/json")


def created(*objects: bytes | Mapping[str, Any]) -> Response:
    """Joins JSON objects. Some are encoded already, and encoding them again would be most of the work."""
    members = (each if isinstance(each, bytes) else json.dumps(each).encode() for each in objects)
    return Response(b"{%b}" % b",".join(each[1:-1] for each in members), 201, media_type="application/json")


async def written(job: Callable[..., bytes], data: bytes, language: str, **options: Any) -> bytes:
    try:
        return await apart(job, data, language, **options)
    except FileError:
        raise over_limit(
            "server_full", "The server is too busy to write that file. Try again soon."
        ) from None


def attachment(name: str, extension: str) -> dict[str, str]:
    disposition = f'attachment; filename="{name}.{extension}"'
    return {"Content-Type": MEDIA_TYPES[extension], "Content-Disposition": disposition}


def media_of(pack: Pack) -> set[str]:
    return {media for question in pack.questions for media in (question.picture, question.sound) if media}


async def make_space(
    node: Node, visitor: Visitor, code: str, wanted: Mapping[str, int], needs: Collection[str] = ()
) -> list[str]:
    """Takes the sizes of what is to be stored, and gives the ids that are not stored yet.

    A room that would be too full first loses the uploads that neither it nor the new one `needs`.
    """
    sizes = await node.store.upload_sizes(code)
    new = {name: size for name, size in wanted.items() if name not in sizes}
    if new and node.store_watch.is_low:
        raise over_limit("server_full", "This server has no space left for uploads. Play what is built in.")
    spare: list[str] = []
    if not _fits(sizes | new):
        kept = {*wanted, *needs, *await _in_use(node, visitor, code)}
        spare = [name for name in sizes if name.removesuffix(SMALL) not in kept]
        if not _fits({name: size for name, size in (sizes | new).items() if name not in spare}):
            raise over_limit(
                "too_large", f"A room holds {MAX_ROOM_BYTES // MB} MB of uploads. Stop using another first."
            )
    if not node.limits.store(visitor, sum(new.values())):
        raise over_limit("rate_limited", "This address has stored all that it may today.")
    for name in spare:
        await node.store.drop_upload(code, name)
        await node.work.turn(visitor)
    return list(new)


def _fits(sizes: Mapping[str, int]) -> bool:
    return sum(sizes.values()) <= MAX_ROOM_BYTES and len(sizes) <= MAX_ROOM_UPLOADS


async def _in_use(node: Node, visitor: Visitor, code: str) -> set[str]:
    used = (await stored_room(node, visitor, code)).evening.uploads_in_use
    for upload_id in list(used):
        await node.work.turn(visitor)
        content = Upload.of(upload_id, await node.store.get_upload(code, upload_id)).content
        used |= media_of(content) if isinstance(content, Pack) else set()
    return used
