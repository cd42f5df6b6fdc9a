"""One question as its file gives it, before anything is checked."""

from dataclasses import dataclass, field

from buzzroom.server.files.remarks import Remark


@dataclass(slots=True)
class Draft:
    place: Remark
    cells: dict[str, list[str]] = field(default_factory=dict)
    """By role. An `option` that is empty keeps its place, since the answer may count places."""

    def one(self, role: str) -> str:
        return next(filter(None, self.cells.get(role, ())), "")

    def all(self, role: str) -> list[str]:
        return [cell for cell in self.cells.get(role, ()) if cell]
