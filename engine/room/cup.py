"""A cup: heats, more rounds if they are needed, and a final.

Only the games that were played are stored. The rest is drawn afresh from those who are here, so that nobody
waits for a guest who has gone, and a latecomer gets a heat for as long as the first round lasts.
"""

from dataclasses import dataclass, field
from math import ceil

from buzzroom.engine.messages.events import Heat

Scores = dict[str, int]


@dataclass(slots=True)
class Cup:
    played: list[Heat] = field(default_factory=list)
    scores: list[Scores] = field(default_factory=list)
    """For each played heat. The higher, the better placed."""
    playing: Heat | None = None

    @property
    def champions(self) -> list[str]:
        return self.played[-1].winners if self.played and self.played[-1].final else []

    def note_result(self, scores: Scores, winners: list[str]) -> None:
        if self.playing is None:
            return
        if self.playing.final and not winners:
            winners = [player for player in scores if scores[player] == max(scores.values())]
        result = {"players": list(scores), "winners": winners, "played": True}
        self.played.append(self.playing.model_copy(update=result))
        self.scores.append(scores)
        self.playing = None

    def to_come(self, here: list[str], seats: int, playing: Heat | None = None) -> list[Heat]:
        """The heats that can be drawn now, the next one first. `playing` is one that is under way."""
        heats = [*self.played, playing] if playing else self.played
        if heats and heats[-1].final:
            return []
        round = heats[-1].round if heats else 1
        done = {player for heat in heats if heat.round == round for player in heat.players}
        entrants = here if round == 1 else self._winners(round - 1, here)
        if waiting := [player for player in entrants if player not in done]:
            return _draw(round, waiting, seats, final=not heats and len(waiting) <= seats)
        if playing or not heats:
            return []
        winners = self._winners(round, here)
        # If everyone won, another round would be no smaller.
        if seats < len(winners) < len(done):
            return _draw(round + 1, winners, seats, final=False)
        finalists = [player for player in self._best_placed() if player in here][:seats]
        return _draw(round + 1, finalists, seats, final=True)

    def _winners(self, round: int, here: list[str]) -> list[str]:
        heats = (heat for heat in self.played if heat.round == round)
        return [player for heat in heats for player in heat.winners if player in here]

    def _best_placed(self) -> list[str]:
        """By how far each came, then by their place in their last heat, and then by their score."""
        marks: dict[str, tuple[int, int, int]] = {}
        for heat, scores in zip(self.played, self.scores, strict=True):
            for player, score in scores.items():
                ahead = sum(other in heat.winners or scores[other] > score for other in scores)
                marks[player] = (-heat.round, -1 if player in heat.winners else ahead, -score)
        return sorted(marks, key=marks.__getitem__)


def _draw(round: int, players: list[str], seats: int, final: bool) -> list[Heat]:
    """As few heats as will hold the players, as equal in size as they can be."""
    heats: list[Heat] = []
    while players:
        size = ceil(len(players) / ceil(len(players) / seats))
        heats.append(Heat(round=round, final=final, players=players[:size]))
        players = players[size:]
    return heats
