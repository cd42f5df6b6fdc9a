"""Files what a match reports under the parts of the room that outlast it."""

from dataclasses import dataclass

from buzzroom.engine.room import standings
from buzzroom.engine.room.state import RoomState


@dataclass(slots=True)
class RoomScorekeeper:
    state: RoomState

    def note_reaction(self, player: str, reaction_us: int) -> None:
        self.state.note_reaction(player, reaction_us)

    def note_result(self, scores: dict[str, int], winners: list[str], credited: list[str]) -> None:
        standings.note_result(self.state, list(scores), credited)
        # If the whole table stayed on, nobody else would play.
        self.state.last_winners = winners if len(winners) < len(scores) else []
        if self.state.cup:
            self.state.cup.note_result(scores, winners)
