"""Checks a step of a Trivia replay, from what the public saw."""

from buzzroom.engine import leaders
from buzzroom.engine.games.trivia.messages import TriviaView


def difference(before: TriviaView, after: TriviaView) -> str | None:
    if after.live and (after.solution or after.marks or after.votes):
        return "it shows the solution while answers count"
    worth = after.question.worth if after.question else 0
    if any(mark is not None and not worth // 2 <= mark <= worth for mark in after.marks.values()):
        return f"a right answer should earn from {worth // 2} to {worth} points"
    # A team's mean depends on who was connected, which a view does not say.
    if before.live and not (before.hidden or after.hidden):
        for side in (before.scores.keys() & after.scores.keys()) - after.teams.keys():
            if after.scores[side] != (points := before.scores[side] + (after.marks.get(side) or 0)):
                return f"{side} should have {points} points"
    if after.winners and sorted(after.winners) != sorted(best := leaders(after.scores, after.teams)):
        return f"its winners should be {', '.join(best)}"
    return None
