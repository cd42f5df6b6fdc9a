"""The record of what a room has announced in its games. The store holds its entries, and this counts them."""

from typing import NamedTuple


class Span(NamedTuple):
    """One game's entries."""

    start: int
    stop: int | None = None
    is_whole: bool = True


class Journal:
    def __init__(self, space: int, length: int, spans: tuple[Span, ...]) -> None:
        self.space, self.length, self.spans = space, length, spans
        """`space` is the bytes that it may still take. Once that is negative it records nothing more."""
        self.unsaved: list[bytes] = []
        self.unsaved_bytes = 0
        self.is_in_game = bool(spans) and spans[-1].stop is None

    def begin_game(self) -> None:
        self.end_game()
        self.spans, self.is_in_game = (*self.spans, Span(self.length, is_whole=self.space >= 0)), True

    def end_game(self) -> None:
        if self.is_in_game:
            self.spans, self.is_in_game = (*self.spans[:-1], self.spans[-1]._replace(stop=self.length)), False

    def append(self, at_us: int, message: bytes) -> None:
        if self.is_in_game and self.spans[-1].is_whole:
            entry = b'{"at_us":%d,"message":%b}' % (at_us, message)
            self.unsaved.append(entry)
            self.length += 1
            self.unsaved_bytes += len(entry)

    def take_unsaved(self, may_record: bool) -> tuple[int, list[bytes]]:
        """The place of the first entry that is not stored yet, and the entries.

        If they cannot be stored, their games get no replay. The next game is recorded, space permitting.
        """
        entries, first = self.unsaved, self.length - len(self.unsaved)
        self.space -= self.unsaved_bytes if may_record else 0
        self.unsaved, self.unsaved_bytes = [], 0
        if not entries or (may_record and self.space >= 0):
            return first, entries
        self.length = first
        self.spans = tuple(
            span if span.stop is not None and span.stop <= first else span._replace(is_whole=False)
            for span in self.spans
        )
        return first, []
