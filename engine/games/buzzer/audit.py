"""Checks a step of a Buzzer replay, from what the public saw."""

from buzzroom.engine import Verdict, leaders
from buzzroom.engine.games.buzzer.messages import BuzzerView


def difference(before: BuzzerView, verdict: Verdict | None, after: BuzzerView) -> str | None:
    award = after.award if after.award != before.award else None
    for side in before.scores.keys() & after.scores.keys():
        points = before.scores[side] + (award.points if award and award.id == side else 0)
        if after.scores[side] != points:
            return f"{side} should have {points} points"
    if award and award.reason in ("right", "wrong"):
        due = before.worth if award.reason == "right" else -before.worth * before.penalty
        if (award.id, award.points) != (before.answering, due):
            return f"its ruling should give {before.answering} {due} points"
    line = [place.id for place in after.order if place.id not in after.out and after.asking]
    if (after.answering, after.line) != (next(iter(line), None), line[1:]):
        return "its line does not follow from the order of the buzzes"
    first = next((place.by for place in after.order if place.id == after.answering), None)
    if verdict and verdict.by not in (None, first):
        return f"{verdict.by} buzzed first"
    if after.winners not in ([], best := leaders(after.scores, after.teams)):
        return f"its winners should be {', '.join(best)}"
    return None
