"""Everyone answers: each seat's one private answer, timed as a tap is, by a deadline that never moves."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.match.lineup import Audience, Lineup
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Answered
from buzzroom.engine.messages.requests import Answer
from buzzroom.engine.scoring import Lag, Stamp, allowance_us, reaction_us, whole_us

COUNT_GAP_US = 250 * MS
# Among more players than this, the count goes only to screens and others who watch.
MOST_TOLD_THE_COUNT = 24
# The room's clock is stored this often, so that a restart gives nobody the time again.
SAVE_GAP_US = SECOND // 2
# A phone that is reloading, or whose server has restarted, is waited for this long.
RELOAD_US, RESTART_US = 3 * SECOND, 6 * SECOND
_NO_PART_OF_IT = {"flip", "reaction_us", "at_us"}
_FOR_EVER = 2**62


@dataclass(slots=True)
class Poll:
    """What is stored. Its times are on the game's clock."""

    flip: int
    opened_us: int
    limit_us: int
    asked: list[str]
    answers: dict[str, tuple[int, dict[str, JsonValue]]] = field(default_factory=dict)
    """Each one's time, and its own fields."""

    def rename(self, old: str, new: str) -> None:
        """Of one person's two answers, the first counts."""
        self.asked = [*dict.fromkeys(new if player == old else player for player in self.asked)]
        if given := self.answers.pop(old, None):
            self.answers[new] = min(given, self.answers.get(new, given), key=lambda each: each[0])


class Pollster:
    """Runs one poll. What it knows beyond that is worked out again after a restart."""

    def __init__(self, poll: Poll, audience: Audience, now_us: int, is_recovered: bool = False) -> None:
        self.poll, self._audience = poll, audience
        self._closes_us, self._has_slack = poll.opened_us + poll.limit_us, False
        self._save_us, self._count_us = now_us + SAVE_GAP_US, _FOR_EVER
        self._asked = set(poll.asked)
        self._awaited: set[str] = set()
        """Those who are connected, and have not answered."""
        self._dropped = dict.fromkeys(
            self._asked - {*poll.answers} if is_recovered else (), now_us + RESTART_US
        )
        """Until when each of those who may be back is waited for."""

    @property
    def deadline_us(self) -> int:
        return min(self._closes_us, self._save_us, self._count_us, *self._dropped.values())

    def seat(self, lineup: Lineup, now_us: int) -> None:
        self._asked = set(self.poll.asked)
        silent = [
            player for player in lineup.players if player in self._asked and player not in self.poll.answers
        ]
        before, self._awaited = (
            self._awaited,
            {player for player in silent if lineup.people[player].connected},
        )
        until_us = now_us + (RELOAD_US if lineup.settings.pace == "party" else 0)
        dropped = dict.fromkeys(before, until_us) | self._dropped
        self._dropped = {
            player: dropped[player]
            for player in silent
            if player in dropped and player not in self._awaited and not lineup.people[player].left
        }
        if before != self._awaited:
            self._count_soon(now_us)

    def time_of(
        self, player: str, answer: Answer, stamp: Stamp, lineup: Lineup, now_us: int, room_us: int
    ) -> int:
        """From the glass to the finger, as far as the link explains it. Refuses one that does not count."""
        poll = self.poll
        if player not in self._asked:
            raise Refusal("wrong_step", "You play from the next question.")
        if player in poll.answers:
            raise Refusal("wrong_step", "You have answered already.")
        open_us = max(now_us - stamp.waited_us - poll.opened_us, 0)
        # A link that came after the question has no stamp, and one from before a pause has that in it.
        arrived_us = min(stamp.since_reveal_us.get(poll.flip, open_us), open_us)
        claim_us, pressed_us = whole_us(answer.reaction_us), whole_us(answer.at_us)
        if claim_us is None and pressed_us is not None:
            claim_us = max(now_us - poll.opened_us - (room_us - pressed_us), 0)
        allowed_us = (
            0 if lineup.people[player].bot else allowance_us(lineup.settings.timing, stamp.lag, poll.flip)
        )
        time_us = reaction_us(arrived_us, claim_us, stamp.lag.least_us, allowed_us)
        if time_us > poll.limit_us:
            raise Refusal("wrong_step", "The time was up.")
        return time_us

    def take(self, player: str, answer: Answer, time_us: int, now_us: int) -> None:
        fields = answer.model_dump(mode="json", exclude=_NO_PART_OF_IT, exclude_none=True)
        self.poll.answers[player] = time_us, fields
        self._awaited.discard(player)
        self._dropped.pop(player, None)
        self.tell([player])
        self._count_soon(now_us)

    def tell(self, guests: list[str]) -> None:
        answers = self.poll.answers
        self._audience.send([guest for guest in guests if guest not in answers], self._count())
        for guest in (guest for guest in guests if guest in answers):
            self._audience.send([guest], self._count(answers[guest][1]))

    def stop(self) -> None:
        self._closes_us, self._has_slack = 0, True

    def is_over(self, lineup: Lineup, lags: Mapping[str, Lag], now_us: int) -> bool:
        if now_us >= self._closes_us and not self._has_slack:
            # The time is up here, and a slow link's question came late and its answer is still on its way.
            timing, flip, self._has_slack = lineup.settings.timing, self.poll.flip, True
            slack = (allowance_us(timing, lags.get(player, Lag()), flip) for player in self._awaited)
            self._closes_us += max(slack, default=0)
        if self._dropped:
            self._dropped = {player: us for player, us in self._dropped.items() if us > now_us}
        return now_us >= self._closes_us or bool(self.poll.answers and not (self._awaited or self._dropped))

    def keep_up(self, now_us: int) -> bool:
        """Sends the count if it is due, and says whether the room must be stored."""
        if now_us >= self._count_us:
            self._count_us, is_small = _FOR_EVER, len(self._asked) <= MOST_TOLD_THE_COUNT
            told = [guest for guest in self._audience.viewers if is_small or guest not in self._asked]
            self._audience.send(told, self._count())
        if now_us < self._save_us:
            return False
        self._save_us = now_us + SAVE_GAP_US
        self._audience.store_now()
        return True

    def _count_soon(self, now_us: int) -> None:
        self._count_us = min(self._count_us, now_us + COUNT_GAP_US)

    def _count(self, yours: dict[str, JsonValue] | None = None) -> Answered:
        count = len(self.poll.answers)
        of = count + len(self._awaited) + len(self._dropped)
        return Answered(flip=self.poll.flip, count=count, of=of, yours=yours)
