"""What a server has done `apart` for packs. Large things pass through a folder, and not through memory."""

from pathlib import Path
from typing import Any
from zipfile import ZipFile

from buzzroom.engine.messages.base import encode
from buzzroom.engine.pack import Pack
from buzzroom.server.files.limits import MAX_STORED_BYTES
from buzzroom.server.files.remarks import FileError, Remark, Unreadable
from buzzroom.server.packs import media
from buzzroom.server.packs.export import Format, export_pack
from buzzroom.server.packs.reading import read_pack

# The folder holds this file, and beside it one for each blob, named by its id.
FILE = "file"


def read(data: bytes, language: str, folder: str, **choices: Any) -> bytes:
    """The reading without its questions and, on a second line, the pack as it is stored."""
    with Path(folder, FILE).open("rb") as file:
        reading = read_pack(
            file, language, keep=lambda id, blob: Path(folder, id).write_bytes(blob), **choices
        )
    if len(pack := encode(Pack(questions=reading.questions))) > MAX_STORED_BYTES:
        raise FileError(Remark("heavy").words(language))
    return b"%b\n%b" % (reading.model_dump_json(exclude={"questions"}).encode(), pack)


def convert(data: bytes, language: str, folder: str) -> bytes:
    """The id of one picture or sound."""
    data = Path(folder, FILE).read_bytes()
    try:
        blobs = (media.sound if media.is_sound(data) else media.picture)(data)
    except Unreadable as cause:
        raise FileError(cause.words(language)) from None
    for media_id, blob in blobs.items():
        Path(folder, media_id).write_bytes(blob)
    return next(iter(blobs)).encode()


def export(stored: bytes, language: str, format: Format) -> bytes:
    return export_pack(Pack.model_validate_json(stored), format, language)


def export_zip(stored: bytes, language: str, folder: str) -> bytes:
    """Writes `FILE`, with each picture and sound named after the first question that has it."""
    pack, names = Pack.model_validate_json(stored), dict[str, str]()
    with ZipFile(Path(folder, FILE), "w") as archive:
        for number, question in enumerate(pack.questions, 1):
            for media_id in (question.picture, question.sound):
                if media_id and media_id not in names and Path(folder, media_id).exists():
                    blob = Path(folder, media_id).read_bytes()
                    names[media_id] = f"{number}.{media.extension_of(media_id, blob)}"
                    archive.writestr(names[media_id], blob)
        archive.writestr("pack.xlsx", export_pack(pack, "xlsx", language, names))
    return b""
