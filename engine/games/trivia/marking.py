"""One question's answers: which are right, what each earns, and how the room voted. Knows no clock."""

from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from buzzroom.engine import Question, ReportedAnswer, ReportEntry
from buzzroom.engine.games.trivia import matching
from buzzroom.engine.games.trivia.messages import Tally

MOST_VOTES = 30


class Given(NamedTuple):
    text: str
    time_us: int
    is_right: bool


@dataclass(slots=True)
class Paper:
    question: Question
    limit_us: int
    worth: int
    has_speed: bool
    sides: dict[str, str] = field(default_factory=dict)
    """Who counts, with their side: at first all who are asked, and in the end those who were there."""
    given: dict[str, Given] = field(default_factory=dict)
    votes: list[Tally] = field(default_factory=list)

    def mark(self, answers: dict[str, tuple[str, int]]) -> None:
        """Takes each player's text and time. A number's text is as Python writes it."""
        question, texts = self.question, {text for text, _ in answers.values()}
        if question.kind == "number":
            nearest = min(map(self._distance, texts), default=0)
            right = {text for text in texts if self._distance(text) == nearest}
        elif question.kind == "typed":
            right = {text for text in texts if matching.is_match(text, question.answers)}
        else:
            right = set(question.answers)
        self.given = {player: Given(text, us, text in right) for player, (text, us) in answers.items()}
        self._count()

    def overrule(self, text: str, is_right: bool) -> bool:
        """False if nobody gave that spelling."""
        spelling = matching.spelling(text)
        theirs = [player for player, given in self.given.items() if matching.spelling(given.text) == spelling]
        self.given |= {player: self.given[player]._replace(is_right=is_right) for player in theirs}
        # The list keeps its order, so that no row moves from under the host's finger.
        for vote in self.votes:
            vote.right = is_right if matching.spelling(vote.text) == spelling else vote.right
        return bool(theirs)

    def marks(self) -> dict[str, int | None]:
        return {
            player: self._points(given) if given.is_right else None for player, given in self.given.items()
        }

    def gains(self) -> dict[str, int]:
        """Each side's mean, so that a team's size does not matter."""
        sums, marks = Counter[str](), self.marks()
        for player, side in self.sides.items():
            sums[side] += marks.get(player) or 0
        return {side: round(sums[side] / size) for side, size in Counter(self.sides.values()).items()}

    def report(self, number: int) -> ReportEntry:
        marks, question = self.marks(), self.question
        answers = [
            ReportedAnswer(id=player, text=text, right=is_right, time_us=us, points=marks[player] or 0)
            for player, (text, us, is_right) in self.given.items()
        ]
        return ReportEntry(
            number=number,
            text=question.text,
            solution=[*question.answers],
            asked=len(self.sides),
            answers=answers,
        )

    def _points(self, given: Given) -> int:
        return round(self.worth * (1 - given.time_us / self.limit_us / 2)) if self.has_speed else self.worth

    def _distance(self, text: str) -> float:
        return round(abs(float(text) - (self.question.number or 0)), 9)

    def _count(self) -> None:
        question, counts = self.question, Counter(given.text for given in self.given.values())
        if question.kind == "choice":
            self.votes = [
                Tally(text=o, count=counts[o], right=o in question.answers) for o in question.options
            ]
            return
        right = {given.text for given in self.given.values() if given.is_right}
        groups: dict[str, Tally] = {}
        for text, count in counts.most_common():
            key = matching.spelling(text) if question.kind == "typed" else text
            groups.setdefault(key, Tally(text=text, count=0, right=text in right)).count += count
        if question.kind == "number":
            self.votes = sorted(groups.values(), key=lambda vote: self._distance(vote.text))[:MOST_VOTES]
            return
        likeness = SequenceMatcher(b=matching.spelling(question.answers[0]))

        def rank(key: str) -> tuple[bool, int, float]:
            likeness.set_seq1(key)
            return not groups[key].right, -groups[key].count, -likeness.quick_ratio()

        self.votes = [groups[key] for key in sorted(groups, key=rank)[:MOST_VOTES]]
