"""A bot that knows some answers, and takes a person's time over them."""

from buzzroom.engine import MS, BotLevel, Chance, Plan
from buzzroom.engine.games.trivia.messages import TriviaAnswer, TriviaView

KNOWS: dict[BotLevel, float] = {"easy": 0.3, "normal": 0.5, "hard": 0.75}
QUICKEST_MS, SLOWEST_MS = 2500, 7000


def plan(view: TriviaView, me: str, level: BotLevel, chance: Chance) -> Plan | None:
    if not (view.live and view.question and view.left_ms) or me in view.late:
        return None
    asked, known = view.question, view._known
    is_sure = known is not None and chance.fraction() < KNOWS[level]
    answer = TriviaAnswer(flip=view.flip, language="en")
    if asked.kind == "choice":
        right = asked.options.index(known.answers[0]) if known and is_sure else None
        answer.choice = chance.between(0, len(asked.options) - 1) if right is None else right
    elif asked.kind == "number":
        true = (known and known.number) or 0
        # A year is missed by decades, and not by a third.
        spread = 40 if 1000 <= true <= 2100 else max(abs(true) / 3, 3)
        answer.text = str(round(true + (2 * chance.fraction() - 1) * spread * (0.2 if is_sure else 1)))
    else:
        answer.text = known.answers[0] if known and is_sure else "?"
    return Plan(answer, min(chance.between(QUICKEST_MS, SLOWEST_MS), view.left_ms * 2 // 3) * MS)
