"""Unpacks a workbook's zip archive within limits, before any XML parser sees it."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from buzzroom.server.decks.limits import MAX_UNPACKED_BYTES, MAX_WORKBOOK_PARTS, MAX_WORKBOOK_TAGS
from buzzroom.server.decks.reading import Unreadable


def unpacked(data: bytes) -> bytes:
    """The same archive, uncompressed, so that nothing in it can inflate any further."""
    result = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(result, "w") as target:
        parts = {part.filename: part for part in source.infolist()}
        if "[Content_Types].xml" not in parts or not any(name.startswith("xl/") for name in parts):
            raise Unreadable("not_xlsx")
        size = sum(part.file_size for part in parts.values())
        if size > MAX_UNPACKED_BYTES or len(parts) > MAX_WORKBOOK_PARTS:
            raise Unreadable("large_workbook")
        tags = 0
        for name, part in parts.items():
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Unreadable("damaged_workbook")
            with source.open(part) as stream:
                # Asking for the declared size stops a part that lies about it from inflating in full.
                content = stream.read(part.file_size)
            tags += content.count(b"<")
            if tags > MAX_WORKBOOK_TAGS:
                raise Unreadable("large_workbook")
            target.writestr(name, content)
    return result.getvalue()
