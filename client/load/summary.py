"""A report's figures in words, for the terminal and the HTML page alike."""

from buzzroom.client.load.report import Report, Spread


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
        ("Drops, resumes", f"{counts.get('drops', 0):,}, {counts.get('resumes', 0):,}"),
        ("Generator CPU", f"{report.generator_cpu:.0%} of a core"),
        ("Errors", f"{report.errors:,}"),
        *(
            (f"{count:,} × {kind}", report.error_examples[kind])
            for kind, count in report.error_counts.items()
        ),
        *(("Warning", warning) for warning in report.warnings),
        *(("Failed", failure) for failure in report.failures),
    ]


def _spread(spread: Spread) -> str:
    if not spread.count:
        return "none"
    points = {"p50": spread.p50_ms, "p90": spread.p90_ms, "p99": spread.p99_ms, "p99.9": spread.p999_ms}
    return ", ".join(f"{name} {ms:.1f}" for name, ms in {**points, "max": spread.max_ms}.items()) + " ms"
