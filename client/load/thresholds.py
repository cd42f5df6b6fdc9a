"""The limits that a run must keep within, and the sentences that say which it missed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from buzzroom.client.load.report import Report

PERCENTILES = {"p50": 50, "p90": 90, "p95": 95, "p99": 99, "p99.9": 99.9, "max": 100}
ERROR_RATE = "error_rate"
VERDICT = "verdict"
_WRITTEN = re.compile(
    rf"(?:(?P<move>[\w-]+)\.)?(?P<figure>{'|'.join(map(re.escape, PERCENTILES))}|{ERROR_RATE})"
    r" *= *(?P<most>\d*\.?\d+) *(?P<unit>ms|%)?"
)


class Threshold(NamedTuple):
    move: str | None
    """None is all actions together, and `VERDICT` is all races."""
    figure: str
    most: float

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _WRITTEN.fullmatch(text.strip())
        is_rate = bool(found and found["figure"] == ERROR_RATE)
        # A bare 1 could mean 1% or everything, so a rate must carry its sign.
        if not found or is_rate != (found["unit"] == "%"):
            raise ValueError(
                "write a threshold as p95=50, flip.p99=100, error_rate=1% or flip.error_rate=0.5%. "
                f"The latencies are {', '.join(PERCENTILES)}, in milliseconds"
            )
        return cls(found["move"], found["figure"], float(found["most"]) / (100 if is_rate else 1))

    def breach(self, report: Report) -> str | None:
        """Measuring nothing misses a threshold too."""
        name = f"{self.move} {self.figure}" if self.move else self.figure
        if self.move not in (None, *report.moves) and (self.move != VERDICT or self.figure == ERROR_RATE):
            moves = ", ".join(report.moves) or "none"
            return f"No {self.move} was sent, so there is no {name}. The moves were: {moves}."
        if self.figure == ERROR_RATE:
            rate = report.moves[self.move].error_rate if self.move else report.error_rate
            if not report.attempts:
                return f"No move was sent, so there is no {name}."
            return (
                f"{name} is {rate:.2%}; at most {100 * self.most:g}% is allowed."
                if rate > self.most
                else None
            )
        by_move = {VERDICT: report.histograms.verdict, **report.histograms.moves}
        latencies = by_move.get(self.move) if self.move else report.histograms.action
        ms = latencies.ms(PERCENTILES[self.figure]) if latencies else None
        if ms is None:
            return f"No {self.move or 'action'} was timed, so there is no {name}."
        return f"{name} is {ms:g} ms; at most {self.most:g} ms is allowed." if ms > self.most else None


@dataclass(frozen=True, slots=True)
class Gate:
    thresholds: Iterable[Threshold] = ()
    """A later one for the same figure takes the place of an earlier."""
    max_errors: int | None = None
    """By default, no error is allowed that an error rate does not allow."""
    min_actions: int = 0
    max_slowdown_percent: float | None = None

    def breaches(self, report: Report) -> list[str]:
        thresholds = list({(each.move, each.figure): each for each in self.thresholds}.values())
        found = [breach for each in thresholds if (breach := each.breach(report))]
        errors, most = report.errors, self.max_errors or 0
        if self.max_errors is None:
            rated = {each.move for each in thresholds if each.figure == ERROR_RATE}
            allowed = sum(figures.errors for move, figures in report.moves.items() if move in rated)
            errors = 0 if None in rated else errors - allowed
        if errors > most:
            found.append(f"{errors} errors; at most {most} are allowed.")
        if report.actions < self.min_actions:
            found.append(f"{report.actions} actions; at least {self.min_actions} are required.")
        if self.max_slowdown_percent is not None:
            found += _slowdowns(report, self.max_slowdown_percent)
        return found


def _slowdowns(report: Report, most_percent: float) -> list[str]:
    speeds = [change for change in report.comparison if not change.metric.endswith(ERROR_RATE)]
    if all(change.verdict == "too few to tell" for change in speeds):
        return ["Too few moves were timed to compare them with the baseline's."]
    return [
        f"{change.metric} went from {change.before:g} to {change.now:g}; "
        f"at most {most_percent:g}% slower is allowed."
        for change in speeds
        if change.verdict == "worse"
        and max(change.before, change.now) > min(change.before, change.now) * (1 + most_percent / 100)
    ]
