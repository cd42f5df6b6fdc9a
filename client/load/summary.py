"""A report's figures in words, for the terminal and the HTML page alike."""

from typing import NamedTuple

from buzzroom.client.load.report import Change, Report, Spread, StepFigures
from buzzroom.client.load.tally import Ending

CUT_SHORT: dict[Ending, str] = {
    "interrupted": "The run was interrupted.",
    "terminated": "The run was terminated.",
    "server_gone": "The server stopped answering.",
    "generator_failed": "The load tester itself failed.",
}


class Grid(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]


def title(report: Report) -> str:
    return f"{report.game.capitalize()} at {report.pace} pace: {report.rooms:,} rooms of {report.players}"


def rows(report: Report) -> list[tuple[str, str]]:
    counts = report.counts
    return [
        ("Server", report.url),
        ("Connections", f"{report.connections:,}"),
        ("Actions", f"{report.actions:,} in {report.seconds:.0f} s ({report.actions_per_s:,g} a second)"),
        ("Games finished", f"{counts.get('games', 0):,}"),
        ("Action to last seat", _spread(report.latency)),
        ("First tap to verdict", _spread(report.verdict_latency)),
        *((f"Stage {number}", _step(step)) for number, step in enumerate(report.stages, 1)),
        ("Drops, resumes", f"{counts.get('drops', 0):,}, {counts.get('resumes', 0):,}"),
        ("Generator CPU", f"{report.generator_cpu:.0%} of a core"),
        ("Errors", f"{report.errors:,} ({report.error_rate:.2%})"),
        *(
            (f"{count:,} × {kind}", report.error_examples.get(kind, ""))
            for kind, count in report.error_counts.items()
        ),
    ]


def grids(report: Report) -> list[Grid]:
    moves = [
        [name, f"{move.sent:,}", *map(_ms, (move.p50_ms, move.p95_ms, move.p99_ms)), f"{move.error_rate:.2%}"]
        for name, move in report.moves.items()
    ]
    found = (
        Grid("Each kind of move", ["Move", "Sent", "p50", "p95", "p99", "Error rate"], moves),
        Grid(
            "Against the baseline",
            ["Figure", "Before", "Now", "Change", "Verdict"],
            [_change(change) for change in report.comparison],
        ),
    )
    return [grid for grid in found if grid.rows]


def conclusions(report: Report) -> list[str]:
    """What to read first, and so what a terminal shows last."""
    stop = CUT_SHORT.get(report.ending)
    return [
        *(f"Warning: {warning}" for warning in report.warnings),
        *(f"Failed: {failure}" for failure in report.failures),
        *([f"{stop} The figures cover the {report.seconds:.0f} s that were measured."] if stop else []),
    ]


def _ms(ms: float | None) -> str:
    return "-" if ms is None else f"{ms:,.1f} ms"


def _change(change: Change) -> list[str]:
    before, now = (
        {"error_rate": f"{value:.2%}", "actions_per_s": f"{value:,.0f}"}.get(change.metric) or _ms(value)
        for value in (change.before, change.now)
    )
    growth = f"{change.now / change.before - 1:+.0%}" if change.before else "-"
    return [change.metric, before, now, growth, change.verdict]


def _step(step: StepFigures) -> str:
    p99_ms = step.histograms.action.ms(99)
    counted = f"{step.seconds} s to {step.rooms:,} rooms: {step.actions:,} actions, {step.errors:,} errors"
    return counted if p99_ms is None else f"{counted}, p99 {p99_ms:.1f} ms"


def _spread(spread: Spread) -> str:
    if not spread.count:
        return "none"
    points = {"p50": spread.p50_ms, "p95": spread.p95_ms, "p99": spread.p99_ms, "p99.9": spread.p999_ms}
    return ", ".join(f"{name} {ms:.1f}" for name, ms in {**points, "max": spread.max_ms}.items()) + " ms"
