"""What a phone shows of Buzzer: the head of the line, the leaders, and its own side."""

from pydantic import JsonValue

from buzzroom.engine import Brief
from buzzroom.engine.games.buzzer.messages import BuzzerView

SHOWN_IN_LINE = 3
SHOWN_LEADERS = 5
SHOWN_WINNERS = 12


def of(view: BuzzerView) -> Brief:
    ranked = sorted(view.scores, key=lambda side: -view.scores[side])
    line, out = view.line[: SHOWN_IN_LINE - 1], view.out[-SHOWN_IN_LINE:]
    shown = {view.answering, view.right, view.award and view.award.id, *line, *out}
    order = [place for place in view.order if place.id in shown]
    sides = [side for rank, side in enumerate(ranked) if rank < SHOWN_LEADERS or side in shown]
    cut = {
        "line": line,
        "out": out,
        "order": order,
        "scores": {side: view.scores[side] for side in sides},
        "teams": {side: [] for side in sides if side in view.teams},
        "undoes": None,
        "winners": view.winners[:SHOWN_WINNERS],
    }
    return Brief(view.model_copy(update=cut), _own(view, ranked), [*sides, *(place.by for place in order)])


def _own(view: BuzzerView, ranked: list[str]) -> dict[str, dict[str, JsonValue]]:
    buzzes = {place.id: place for place in view.order}
    in_line = {side: number for number, side in enumerate(view.line, 2)}
    ranks: dict[int, int] = {}
    own: dict[str, dict[str, JsonValue]] = {}
    out = set(view.out)
    for rank, side in enumerate(ranked, 1):
        mine: dict[str, JsonValue] = {"side": side, "score": view.scores[side]}
        mine["rank"] = ranks.setdefault(view.scores[side], rank)
        if buzz := buzzes.get(side):
            mine |= {"buzz": dict(vars(buzz)), "in_line": in_line.get(side), "out": side in out}
        own |= dict.fromkeys(view.teams.get(side, [side]), mine)
    return own
