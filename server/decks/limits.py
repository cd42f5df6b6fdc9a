"""How much a deck file may hold. The limits on the cards themselves are the engine's."""

from buzzroom.server.decks.reading import Unreadable

MAX_DECK_BYTES = 2 * 1024 * 1024
# A workbook is compressed, so its cards can be far larger than it is.
MAX_STORED_BYTES = 5 * 512 * 1024
MAX_ROWS = 100_000
MAX_COLUMNS = 16_384
MAX_CELLS = 1_000_000
MAX_NOTES = 50

MAX_UNPACKED_BYTES = 20 * 1024 * 1024
MAX_WORKBOOK_PARTS = 500
MAX_WORKBOOK_TAGS = 600_000
MAX_SHEETS = 50


def check_extent(rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise Unreadable("large_table")
