"""A pack's file with its pictures and sounds: a zip of them all, or a sheet alone."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from buzzroom.server.files.archive import content, is_workbook
from buzzroom.server.files.limits import MAX_SHEETS, MB
from buzzroom.server.files.reader import ZIP
from buzzroom.server.files.remarks import Notes, Remark, Unreadable, excerpt
from buzzroom.server.packs import media

MAX_SHEET_BYTES = 10 * MB
# A hundred photos from a phone are about 500 MB.
MAX_ZIP_BYTES = 1024 * MB
MAX_ZIP_PARTS = 3000
MAX_MEDIA_BYTES = 100 * MB
_SHEET_NAME = re.compile(r"\.(csv|tsv|txt|xlsx|xlsm|xls|ods|json|md)$", re.IGNORECASE)
_ADDRESS = re.compile(r"\w+://|data:|www\.", re.IGNORECASE)
# The end of a zip says how large its list of parts is, which is read whole before any part can be counted.
_ZIP_END = b"PK\x05\x06"
_MAX_LIST_BYTES = 300 * MAX_ZIP_PARTS


class Bundle:
    def __init__(
        self, file: BinaryIO, notes: Notes, keep: Callable[[str, bytes], object], stored: Collection[str] = ()
    ) -> None:
        """`keep` is given each blob once. A cell may also name media that are `stored` already."""
        self._file, self._notes, self._keep, self._stored = file, notes, keep, stored
        self._parts: list[ZipInfo] = []
        self._by_name: dict[str, list[ZipInfo]] = {}
        self._ids: dict[tuple[str, str], str] = {}
        self._kept_bytes = 0
        self._zip = self._open()

    def sheets(self) -> Iterator[tuple[str, bytes]]:
        """Each file that may hold questions, after its name."""
        if self._zip is None:
            self._file.seek(0)
            yield "", _within_limit(self._file.read(MAX_SHEET_BYTES + 1))
            return
        parts = [part for part in self._parts if _SHEET_NAME.search(part.filename)]
        if not parts:
            raise Unreadable("no_sheet")
        if len(parts) > MAX_SHEETS or sum(part.file_size for part in parts) > MAX_SHEET_BYTES:
            raise Unreadable("large_file", most=MAX_SHEET_BYTES // MB)
        for part in sorted(parts, key=lambda part: _in_counting_order(part.filename)):
            yield _SHEET_NAME.sub("", _base(part.filename)), self._content(part)

    def find(self, role: str, cell: str, place: Remark) -> str:
        if cell in self._stored and cell[0] == role[0]:
            return cell
        parts = next(filter(None, map(self._by_name.get, _names(cell))), [])
        if _ADDRESS.match(cell):
            self._notes.add("media_address", place, text=excerpt(cell))
        elif len(parts) != 1:
            self._notes.add("media_twice" if parts else "media_missing", place, text=excerpt(cell))
        elif (role, name := parts[0].filename) in self._ids:
            return self._ids[role, name]
        else:
            self._ids[role, name] = self._convert(role, parts[0], place)
            return self._ids[role, name]
        return ""

    def _convert(self, role: str, part: ZipInfo, place: Remark) -> str:
        try:
            if part.file_size > media.MAX_PICTURE_BYTES:
                raise Unreadable("large_picture")
            blobs = (media.picture if role == "picture" else media.sound)(self._content(part))
        except Unreadable as cause:
            self._notes.add("media_left_out", place, text=excerpt(_base(part.filename)), why=cause)
            return ""
        self._kept_bytes += sum(map(len, blobs.values()))
        if self._kept_bytes > MAX_MEDIA_BYTES:
            raise Unreadable("heavy_media", place, most=MAX_MEDIA_BYTES // MB)
        for media_id, blob in blobs.items():
            self._keep(media_id, blob)
        return next(iter(blobs))

    def _open(self) -> ZipFile | None:
        if self._file.read(len(ZIP)) != ZIP:
            return None
        size = self._file.seek(0, 2)
        self._file.seek(max(size - 2**16 - 22, 0))
        list_bytes = int.from_bytes(self._file.read().rpartition(_ZIP_END)[2][8:12], "little")
        if size > MAX_ZIP_BYTES or _MAX_LIST_BYTES < list_bytes < 2**32 - 1:
            raise Unreadable("large_zip")
        try:
            archive = ZipFile(self._file)
        except (BadZipFile, ValueError, NotImplementedError, OSError):
            raise Unreadable("damaged_zip") from None
        if is_workbook(archive):
            return None
        parts = archive.infolist()
        if len(parts) > MAX_ZIP_PARTS or sum(part.file_size for part in parts) > MAX_ZIP_BYTES:
            raise Unreadable("large_zip")
        # macOS and Office leave files of their own beside the real ones.
        self._parts = [
            part for part in parts if not part.is_dir() and not _base(part.filename).startswith((".", "~$"))
        ]
        for part in self._parts:
            for name in _names(part.filename):
                self._by_name.setdefault(name, []).append(part)
        return archive

    def _content(self, part: ZipInfo) -> bytes:
        assert self._zip
        try:
            return content(self._zip, part)
        except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
            raise Unreadable("damaged_zip") from None


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_SHEET_BYTES:
        raise Unreadable("large_file", most=MAX_SHEET_BYTES // MB)
    return data


def _base(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _names(path: str) -> list[str]:
    """The ways in which a cell may name a file, the most exact first. Zip programs mangle accents."""
    path = unicodedata.normalize("NFC", path.replace("\\", "/").strip()).casefold()
    folder_and_name, name = "/".join(path.split("/")[-2:]), _base(path)
    stem = name.rpartition(".")[0] or name
    return [f"/{folder_and_name}", name, f"stem/{stem}", f"plain/{re.sub('[^ -~]', '', stem)}"]


def _in_counting_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name.casefold())
