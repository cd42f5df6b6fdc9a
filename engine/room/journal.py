"""The record of what a room has announced in its games. The store holds its entries, and this counts them."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Journal:
    space: int
    """Bytes that it may still take. Once this is negative it stops for good, so that it never has a gap."""
    length: int = 0
    game_starts: list[int] = field(default_factory=list)
    """The place of each game's first entry."""
    game_ends: list[int] = field(default_factory=list)
    unsaved: list[bytes] = field(default_factory=list)

    @property
    def games(self) -> int:
        return len(self.game_starts)

    @property
    def is_in_game(self) -> bool:
        return len(self.game_ends) < self.games

    def stop(self) -> None:
        self.space = -1

    def append(self, at_us: int, message: bytes) -> None:
        self.length += 1
        self.unsaved.append(b'{"at_us":%d,"message":%b}' % (at_us, message))

    def end_game(self) -> None:
        if self.is_in_game:
            self.game_ends.append(self.length)

    def take_unsaved(self) -> tuple[int, list[bytes]]:
        """The place of the first entry that is not stored yet, and the entries if they fit."""
        entries, self.unsaved = self.unsaved, []
        self.space -= sum(map(len, entries))
        return self.length - len(entries), entries if self.space >= 0 else []
