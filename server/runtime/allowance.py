"""A token bucket, kept as the one time at which it will be full again."""

from dataclasses import dataclass

from buzzroom.engine.durations import SECOND

# Whoever stops is soon forgiven, since the wait that they have had is punishment enough.
LONGEST_DEBT_US = 2 * SECOND


@dataclass(slots=True)
class Allowance:
    """`most` at once, and as much again in each period."""

    most: int
    period_us: int
    full_at_us: int = 0

    def is_spent(self, now_us: int) -> bool:
        return self.full_at_us - now_us > self.period_us - self.period_us // self.most

    def spend(self, now_us: int, amount: int = 1) -> bool:
        """Takes the amount if it is there."""
        full_at_us = max(self.full_at_us, now_us) + amount * self.period_us // self.most
        if is_there := full_at_us - now_us <= self.period_us:
            self.full_at_us = full_at_us
        return is_there

    def charge(self, now_us: int, amount: int) -> bool:
        """Takes an amount that has been used already, and says whether that leaves it in debt."""
        full_at_us = max(self.full_at_us, now_us) + amount * self.period_us // self.most
        self.full_at_us = min(full_at_us, now_us + self.period_us + LONGEST_DEBT_US)
        return full_at_us - now_us > self.period_us

    def debt_us(self, now_us: int) -> int:
        """How long until it is out of debt."""
        return self.full_at_us - now_us - self.period_us

    def refund(self) -> None:
        self.full_at_us -= self.period_us // self.most
