"""Checks a step of a Showdown replay against the rulebook, from what the public saw."""

from collections import Counter

from buzzroom.engine.games.showdown.messages import ShowdownView
from buzzroom.engine.games.showdown.table import AUTHOR_TROPHIES, JUDGE_TROPHIES


def difference(before: ShowdownView, after: ShowdownView, present: list[str]) -> str | None:
    earned: Counter[str] = Counter()
    if after.step == "result" and (before.step, before.round) == (after.step, after.round):
        if (before.winner, before.authors, before.judged) != (after.winner, after.authors, after.judged):
            return "the winning pair or its authors changed"
    elif after.step == "result":
        argued = Counter(case.pair for case in after.cases)
        support = {pair.id: argued[pair.id] for pair in after.pairs}
        if not (after.authors and after.winner in support):
            return "no pair on the table has won"
        if not after.judged and support[after.winner] < max(support.values()):
            return "the judge did not pick, and another pair was argued for more"
        earned.update([after.authors.challenger, after.authors.twist] * AUTHOR_TROPHIES)
        earned[after.judge] += JUDGE_TROPHIES * after.judged
    for player, trophies in after.trophies.items():
        # Someone who comes back to the table brings the trophies that they had.
        if trophies != (due := before.trophies.get(player, trophies) + earned[player]):
            return f"{player} should have {due} trophies, not {trophies}"
    return _winners_difference(after, present) if after.winners and not before.winners else None


def _winners_difference(view: ShowdownView, present: list[str]) -> str | None:
    """Someone who has left cannot win, and the public cannot tell them from someone who is only away."""
    eligible = [player for player in view.trophies if player in present or player in view.winners]
    most = max((view.trophies[player] for player in eligible), default=0)
    leaders = [player for player in eligible if view.trophies[player] == most]
    return None if sorted(view.winners) == sorted(leaders) else f"its winners should be {', '.join(leaders)}"
