"""Unpacks zip archives within limits, before any parser sees what is in them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from buzzroom.server.files.limits import MAX_UNPACKED_BYTES, MAX_WORKBOOK_PARTS, MAX_WORKBOOK_TAGS
from buzzroom.server.files.remarks import Unreadable


def is_workbook(archive: ZipFile) -> bool:
    return not {"[Content_Types].xml", "mimetype", "content.xml"}.isdisjoint(archive.namelist())


def content(archive: ZipFile, part: ZipInfo) -> bytes:
    if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("damaged_zip")
    with archive.open(part) as stream:
        # Asking for the declared size stops a part that lies about it from inflating in full.
        return stream.read(part.file_size)


def unpacked(data: bytes) -> bytes:
    """The same workbook, uncompressed, so that nothing in it can inflate any further."""
    result = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(result, "w") as target:
        parts = {part.filename: part for part in source.infolist()}
        size = sum(part.file_size for part in parts.values())
        if size > MAX_UNPACKED_BYTES or len(parts) > MAX_WORKBOOK_PARTS:
            raise Unreadable("large_workbook")
        is_ods = "mimetype" in parts and b"spreadsheet" in content(source, parts["mimetype"])
        if not (is_ods or any(name.startswith("xl/") for name in parts)):
            raise Unreadable("not_workbook")
        tags = 0
        for name, part in parts.items():
            tags += (inflated := content(source, part)).count(b"<")
            if tags > MAX_WORKBOOK_TAGS:
                raise Unreadable("large_workbook")
            target.writestr(name, inflated)
    return result.getvalue()
