"""Merges the reports of several machines that loaded one server at the same time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from buzzroom.client.load.report import Histograms, Report, Second, StepFigures, assemble

ENOUGH_OVERLAP = 0.9


def merge(reports: Sequence[Report]) -> Report:
    """Raises `ValueError` if they are not of one kind of run."""
    first = reports[0]
    if len({run for report in reports for run in report.runs}) < sum(len(report.runs) for report in reports):
        raise ValueError("One run is among them twice.")
    if len({(r.game, r.pace, r.players, *(step.seconds for step in r.stages)) for r in reports}) > 1:
        raise ValueError("They differ in their game, pace, players or the lengths of their stages.")
    starts_s, ends_s = [r.began_s for r in reports], [r.began_s + r.seconds for r in reports]
    span_s, together_s = max(ends_s) - min(starts_s), max(min(ends_s) - max(starts_s), 0)
    warnings = [warning for report in reports for warning in report.warnings]
    if together_s < ENOUGH_OVERLAP * span_s:
        warnings.append(
            f"By their machines' clocks, the runs were all under way for only {together_s:.0f} s of "
            f"{span_s:.0f} s. The server seldom had the whole load."
        )
    if any(report.actions and not report.moves for report in reports):
        warnings.append("A report is from an earlier release, so its moves are left out of those by kind.")
    return assemble(
        url=", ".join(dict.fromkeys(report.url for report in reports)),
        game=first.game,
        pace=first.pace,
        rooms=sum(report.rooms for report in reports),
        players=first.players,
        ending=next((report.ending for report in reports if report.ending != "finished"), "finished"),
        runs=[run for report in reports for run in report.runs],
        began_s=min(starts_s),
        seconds=span_s,
        generator_cpu=max(report.generator_cpu for report in reports),
        histograms=Histograms.of_all(report.histograms for report in reports),
        counts=_total(report.counts for report in reports),
        error_counts=_total(report.error_counts for report in reports),
        moves_sent=_total({name: move.sent for name, move in r.moves.items()} for r in reports),
        moves_failed=_total({name: move.errors for name, move in r.moves.items()} for r in reports),
        error_examples={kind: text for report in reports for kind, text in report.error_examples.items()},
        warnings=list(dict.fromkeys(warnings)),
        stages=[_one_step(steps) for steps in zip(*(report.stages for report in reports), strict=True)],
        timeline=_one_timeline(reports, min(starts_s)),
    )


def _total(counts: Iterable[dict[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter[str]())


def _one_step(steps: Sequence[StepFigures]) -> StepFigures:
    return StepFigures(
        seconds=steps[0].seconds,
        rooms=sum(step.rooms for step in steps),
        actions=sum(step.actions for step in steps),
        errors=sum(step.errors for step in steps),
        histograms=Histograms.of_all(step.histograms for step in steps),
    )


def _one_timeline(reports: Sequence[Report], began_s: float) -> list[Second]:
    """The measured seconds, lined up by the clock. They keep no histograms, so each shows the worst."""
    moments: defaultdict[int, list[Second]] = defaultdict(list)
    for report in reports:
        steady = (second for second in report.timeline if second.stage == "steady")
        for at_s, second in enumerate(steady, round(report.began_s - began_s) + 1):
            moments[at_s].append(second)
    return [
        Second(
            at_s=at_s,
            stage="steady",
            connections=sum(second.connections for second in seconds),
            counts=_total(second.counts for second in seconds),
            errors=sum(second.errors for second in seconds),
            p50_ms=max((s.p50_ms for s in seconds if s.p50_ms is not None), default=None),
            p99_ms=max((s.p99_ms for s in seconds if s.p99_ms is not None), default=None),
            generator_cpu=max(second.generator_cpu for second in seconds),
        )
        for at_s, seconds in sorted(moments.items())
    ]
