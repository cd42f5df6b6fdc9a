"""Compares a report with an earlier one, and tells a real difference from noise.

Each figure gets a 95% interval from its own run. A difference is real only if the two intervals are apart,
and by more than two runs of one build commonly differ, which no single run can show.
"""

import math
import statistics
from typing import NamedTuple

from buzzroom.client.intervals import Z_95, wilson
from buzzroom.client.load.latencies import Latencies
from buzzroom.client.load.report import Change, Report

PERCENTILES = (50, 95, 99)
FEWEST_SAMPLES = 20
# With fewer samples than this above a percentile, even the slowest of them is no upper bound for it.
FEWEST_ABOVE = 3
FEWEST_SECONDS = 3
# One pause of the server delays every move under way, so moves that are close in time count as one sample.
SAMPLES_A_SECOND = 10
DRIFT_SHARE = 0.1
DRIFT_MS = 1.0


class _Estimate(NamedTuple):
    value: float
    low: float
    high: float
    is_sound: bool = True


def compare(report: Report, baseline: Report) -> list[Change]:
    now, before = _latencies(report), _latencies(baseline)
    changes = [
        _change(
            f"{prefix}p{percentile}",
            _percentile(before[prefix], percentile, baseline.seconds),
            _percentile(now[prefix], percentile, report.seconds),
            drift=DRIFT_MS,
        )
        for prefix in now
        if prefix in before
        for percentile in PERCENTILES
    ]
    # At human pace the schedule sets the rate, and the server does not.
    if report.pace == baseline.pace == "instant":
        changes.append(
            _change("actions_per_s", _throughput(baseline), _throughput(report), more_is_worse=False)
        )
    return [*changes, _change("error_rate", _error_rate(baseline), _error_rate(report))]


def caveats(report: Report, baseline: Report) -> list[str]:
    """Why the two may differ for a reason other than the server."""
    shapes = [
        {"game": each.game, "pace": each.pace, "rooms": each.rooms, "players": each.players}
        | {"stages": " ".join(f"{step.seconds}:{step.rooms}" for step in each.stages) or "none"}
        for each in (baseline, report)
    ]
    found = [
        f"The baseline is of another load: {name} {value}, and now {shapes[1][name]}."
        for name, value in shapes[0].items()
        if value != shapes[1][name]
    ]
    return found if baseline.ending == "finished" else [*found, "The baseline's run was cut short."]


def _latencies(report: Report) -> dict[str, Latencies]:
    histograms = report.histograms
    moves = {f"{move}.": latencies for move, latencies in sorted(histograms.moves.items())}
    # A report with no moves in it is from an earlier release, and holds its races apart.
    named = {"": histograms.action, "tap.": histograms.verdict} | moves
    return {prefix: latencies for prefix, latencies in named.items() if latencies.count}


def _percentile(latencies: Latencies, percentile: float, seconds: float) -> _Estimate:
    samples = min(latencies.count, round(seconds * SAMPLES_A_SECOND))
    low, high = wilson(samples * percentile / 100, samples)
    value, low_ms, high_ms = (latencies.ms(each) or 0 for each in (percentile, 100 * low, 100 * high))
    is_sound = samples >= FEWEST_SAMPLES and samples * (100 - percentile) >= 100 * FEWEST_ABOVE
    return _Estimate(value, low_ms, high_ms, is_sound)


def _throughput(report: Report) -> _Estimate:
    rate = report.actions_per_s
    counts = [second.counts.get("actions", 0) for second in report.timeline if second.stage == "steady"]
    if len(counts) < FEWEST_SECONDS:
        return _Estimate(rate, rate, rate, is_sound=False)
    reach = Z_95 * statistics.stdev(counts) / math.sqrt(len(counts))
    return _Estimate(rate, rate - reach, rate + reach)


def _error_rate(report: Report) -> _Estimate:
    attempts = report.attempts if report.moves else report.actions + report.errors
    return _Estimate(report.errors / max(attempts, 1), *wilson(report.errors, attempts), attempts > 0)


def _change(
    metric: str, before: _Estimate, now: _Estimate, drift: float = 0, more_is_worse: bool = True
) -> Change:
    change = Change(metric=metric, before=before.value, now=now.value, verdict="within the noise")
    gap = max(now.low - before.high, before.low - now.high)
    if not (before.is_sound and now.is_sound):
        change.verdict = "too few to tell"
    elif gap > max(drift, DRIFT_SHARE * before.value):
        change.verdict = "worse" if (now.value > before.value) == more_is_worse else "better"
    return change
