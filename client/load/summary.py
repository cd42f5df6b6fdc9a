"""A report's figures in words, for the terminal and the HTML page alike."""

from buzzroom.client.load.report import Report, Spread, StepFigures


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
        ("Errors", f"{report.errors:,}"),
        *(
            (f"{count:,} × {kind}", report.error_examples.get(kind, ""))
            for kind, count in report.error_counts.items()
        ),
        *(("Warning", warning) for warning in report.warnings),
        *(("Failed", failure) for failure in report.failures),
    ]


def _step(step: StepFigures) -> str:
    p99_ms = step.histograms.action.ms(99)
    counted = f"{step.seconds} s to {step.rooms:,} rooms: {step.actions:,} actions, {step.errors:,} errors"
    return counted if p99_ms is None else f"{counted}, p99 {p99_ms:.1f} ms"


def _spread(spread: Spread) -> str:
    if not spread.count:
        return "none"
    points = {"p50": spread.p50_ms, "p90": spread.p90_ms, "p99": spread.p99_ms, "p99.9": spread.p999_ms}
    return ", ".join(f"{name} {ms:.1f}" for name, ms in {**points, "max": spread.max_ms}.items()) + " ms"
