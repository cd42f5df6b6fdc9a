"""How much a file may hold. The limits on cards and questions themselves are the engine's."""

from buzzroom.server.files.remarks import Unreadable

MB = 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 16_384
MAX_CELLS = 1_000_000

MAX_UNPACKED_BYTES = 20 * MB
MAX_WORKBOOK_PARTS = 500
MAX_WORKBOOK_TAGS = 600_000
MAX_SHEETS = 50

# A workbook is compressed, so its texts can be far larger than it is.
MAX_STORED_BYTES = 5 * MB // 2


def check_extent(rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise Unreadable("large_table")
