"""What a phone shows of Trivia: the question, the leaders, and how it did itself."""

from itertools import islice

from pydantic import JsonValue

from buzzroom.engine import Brief
from buzzroom.engine.games.trivia.messages import TriviaView

SHOWN_LEADERS = 5
SHOWN_VOTES = 6
SHOWN_WINNERS = 12


def of(view: TriviaView) -> Brief:
    leaders = dict(islice(view.scores.items(), SHOWN_LEADERS))
    cut = {
        "scores": leaders,
        "teams": {side: [] for side in leaders if side in view.teams},
        "marks": {},
        "late": [],
        "votes": view.votes[:SHOWN_VOTES],
        "winners": view.winners[:SHOWN_WINNERS],
    }
    return Brief(view.model_copy(update=cut), _own(view), leaders)


def _own(view: TriviaView) -> dict[str, dict[str, JsonValue]]:
    ranks: dict[int, int] = {}
    own: dict[str, dict[str, JsonValue]] = {}
    late = set(view.late)
    for rank, (side, score) in enumerate(view.scores.items(), 1):
        for player in view.teams.get(side, [side]):
            mine = own[player] = {"side": side, "score": score, "rank": ranks.setdefault(score, rank)}
            if player in view.marks:
                mine["mark"] = view.marks[player]
            if player in late:
                mine["late"] = True
    return own
