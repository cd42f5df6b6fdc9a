"""How much a deck file may hold. The limits on the cards themselves are the engine's."""

from buzzroom.server.decks.reading import DeckError

MAX_DECK_BYTES = 2 * 1024 * 1024
MAX_ROWS = 100_000
MAX_COLUMNS = 16_384
MAX_CELLS = 1_000_000
MAX_NOTES = 50

MAX_UNPACKED_BYTES = 20 * 1024 * 1024
MAX_WORKBOOK_PARTS = 500
MAX_WORKBOOK_TAGS = 600_000
MAX_SHEETS = 50


def check_size(data: bytes) -> None:
    if len(data) > MAX_DECK_BYTES:
        raise DeckError(f"The file is larger than {MAX_DECK_BYTES // 2**20} MB, the limit for a deck.")


def check_extent(rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise DeckError(
            f"The file spans more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells, counting empty ones. "
            "Copy just the cards into a new file."
        )
