"""A room's question packs, with their pictures and sounds, in and out."""

import asyncio
import re
from hashlib import sha256
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.responses import FileResponse

from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Language
from buzzroom.engine.pack import Pack
from buzzroom.engine.room.uploads import NO_SUCH_PACK, PACK_MARK
from buzzroom.server.files.apart import apart
from buzzroom.server.files.remarks import FileError
from buzzroom.server.limits import Visitor
from buzzroom.server.node import Node
from buzzroom.server.packs import export, jobs, media
from buzzroom.server.packs.bundle import MAX_SHEET_BYTES, MAX_ZIP_BYTES
from buzzroom.server.packs.reading import Reading
from buzzroom.server.packs.vocabulary import ROLES
from buzzroom.server.rooms.codes import read_code
from buzzroom.server.routes import uploads
from buzzroom.server.routes.answers import Answer, file_of
from buzzroom.server.routes.dependencies import HostsRoom, ThisNode, ThisVisitor, check_origin
from buzzroom.server.routes.scratch import Scratch, ThisScratch
from buzzroom.server.routes.uploads import IN_TURN, Columns, Encoding, UploadId

router = APIRouter()

Format = Literal["csv", "xlsx", "json", "zip"]

# Each of a hundred photos takes a few tenths of a second.
ZIP_CPU_SECONDS = 180.0
_ANY_FILE = {"requestBody": file_of("application/octet-stream")}
_PACK_FILE = file_of(*(uploads.MEDIA_TYPES[format] for format in get_args(Format)))
_MEDIA_IN_PACK = re.compile(rf'"(?:picture|sound)":"({media.MEDIA_ID})"'.encode())
_templates: dict[tuple[str, Language], bytes] = {}


class PackUpload(Reading):
    id: str


class MediaUpload(Answer):
    id: str


@router.post(
    "/api/rooms/{code}/packs",
    status_code=201,
    response_model=PackUpload,
    dependencies=[Depends(check_origin), IN_TURN],
    openapi_extra=_ANY_FILE,
)
async def upload_pack(
    request: Request,
    node: ThisNode,
    visitor: ThisVisitor,
    room: HostsRoom,
    scratch: ThisScratch,
    columns: Columns = None,
    encoding: Encoding = None,
) -> Response:
    """The body is a question file as it is, or a zip of one with its pictures and sounds."""
    chosen = uploads.chosen_columns(columns, ROLES)
    await scratch.receive(request, jobs.FILE, MAX_SHEET_BYTES, MAX_ZIP_BYTES)
    known = [name for name in await node.store.upload_sizes(room.code) if re.fullmatch(media.MEDIA_ID, name)]
    try:
        output = await apart(
            jobs.read,
            b"",
            uploads.language_of(request),
            cpu_s=ZIP_CPU_SECONDS if scratch.size_bytes > MAX_SHEET_BYTES else 0,
            folder=str(scratch.folder),
            columns=chosen,
            encoding=encoding,
            stored=known,
        )
    except FileError as error:
        return uploads.refused("bad_pack", error)
    reading, _, stored = output.partition(b"\n")
    pack_id = PACK_MARK + sha256(stored).hexdigest()[:16]
    await _store(node, visitor, room.code, scratch, {pack_id: stored})
    return uploads.created(stored, reading, {"id": pack_id})


@router.post(
    "/api/rooms/{code}/media",
    status_code=201,
    response_model=MediaUpload,
    dependencies=[Depends(check_origin), IN_TURN],
    openapi_extra=_ANY_FILE,
)
async def upload_media(
    request: Request, node: ThisNode, visitor: ThisVisitor, room: HostsRoom, scratch: ThisScratch
) -> Response:
    """The body is one picture or sound. A pack that is uploaded later can name its id."""
    await scratch.receive(request, jobs.FILE, media.MAX_PICTURE_BYTES)
    try:
        media_id = await apart(jobs.convert, b"", uploads.language_of(request), folder=str(scratch.folder))
    except FileError as error:
        return uploads.refused("bad_pack", error)
    await _store(node, visitor, room.code, scratch, {})
    return uploads.created({"id": media_id.decode()})


@router.get(
    "/api/rooms/{code}/media/{id}", responses={200: file_of("image/jpeg", *media.SOUND_TYPES.values())}
)
async def download_media(
    node: ThisNode, code: str, id: Annotated[str, Path(pattern=f"^{media.MEDIA_ID}({media.SMALL})?$")]
) -> Response:
    """Its id cannot be guessed, and is all that it takes. With `-small`, a picture is a phone's size."""
    blob = await node.store.get_upload(true_code, id) if (true_code := read_code(code)) else None
    if blob is None:
        raise Refusal("not_found", "There is no such picture or sound.")
    media_type = media.SOUND_TYPES.get(media.extension_of(id, blob), "image/jpeg")
    return Response(
        blob, media_type=media_type, headers={"Cache-Control": "private, max-age=86400, immutable"}
    )


@router.get("/api/rooms/{code}/pack.{extension}", dependencies=[IN_TURN], responses={200: _PACK_FILE})
async def download_pack(
    node: ThisNode,
    visitor: ThisVisitor,
    room: HostsRoom,
    scratch: ThisScratch,
    extension: Format,
    id: UploadId = "",
) -> Response:
    """The upload of that `id`, or else the pack in use. Only a zip has its pictures and sounds."""
    pack_id = id or (room.evening.pack.id if room.evening.pack else "")
    stored = await node.store.get_upload(room.code, pack_id) if pack_id.startswith(PACK_MARK) else None
    if stored is None:
        raise Refusal(*NO_SUCH_PACK)
    language, headers = room.evening.settings.language, uploads.attachment("questions", extension)
    if extension != "zip":
        return Response(
            await uploads.written(jobs.export, stored, language, format=extension), headers=headers
        )
    for media_id in uploads.media_of(Pack.model_validate_json(stored)):
        await node.work.turn(visitor)
        if blob := await node.store.get_upload(room.code, media_id):
            await scratch.add(media_id, blob)
    await uploads.written(jobs.export_zip, stored, language, folder=str(scratch.folder))
    return FileResponse(scratch.folder / jobs.FILE, headers=headers)


@router.get("/api/pack-template.{extension}", responses={200: _PACK_FILE})
async def download_pack_template(
    node: ThisNode, visitor: ThisVisitor, extension: export.Format, language: Language = "en"
) -> Response:
    await node.limits.transfer_file(visitor)
    async with node.limits.queue("files", visitor):
        if (extension, language) not in _templates:
            _templates[extension, language] = await uploads.written(
                export.template, b"", language, format=extension
            )
    return Response(
        _templates[extension, language], headers=uploads.attachment("questions-template", extension)
    )


async def _store(node: Node, visitor: Visitor, code: str, scratch: Scratch, pack: dict[str, bytes]) -> None:
    """Stores the folder's blobs one at a time, and then the pack that names them."""
    folder = scratch.folder
    sizes = await asyncio.to_thread(
        lambda: {file.name: file.stat().st_size for file in folder.iterdir() if file.name != jobs.FILE}
    )
    sizes |= {name: len(stored) for name, stored in pack.items()}
    named = [found.decode() for stored in pack.values() for found in _MEDIA_IN_PACK.findall(stored)]
    for name in await uploads.make_space(node, visitor, code, sizes, named):
        blob = pack.get(name) or await asyncio.to_thread((folder / name).read_bytes)
        await node.work.turn(visitor)
        await node.store.put_upload(code, name, blob)
