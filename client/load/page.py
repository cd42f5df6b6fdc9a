"""Draws a report as one HTML file, with its plots inline and no script."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from buzzroom.client.load import summary
from buzzroom.client.load.report import Report

Points = Sequence[tuple[float, float]]

WIDTH, HEIGHT, MARGIN = 640, 220, 48
COLOURS = ("#2563eb", "#d9480f")
STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
th { text-align: left; vertical-align: top; padding-right: 1.5rem; white-space: nowrap }
p { padding: 0.4rem 0.8rem; border-left: 4px solid #d9480f; background: #d9480f18 }
.grid { overflow-x: auto }
.grid :is(th, td) { padding: 0 1.5rem 0 0; white-space: nowrap; font-variant-numeric: tabular-nums }
.grid :is(th, td):not(:first-child) { text-align: right }
h2 { font-size: 1.1rem; margin: 2rem 0 0 }
text { fill: currentColor; font-size: 12px }
line { stroke: #8884 }
polyline { fill: none; stroke-width: 2 }
"""


def render(report: Report) -> str:
    seconds = [second for second in report.timeline if second.stage != "drain"]
    steady = [second for second in seconds if second.stage == "steady"]
    end_s = max([1.0, *(second.at_s for second in seconds)])
    times = {
        end_s * step / 4: f"{end_s * step / 4:.3g} s" if end_s < 100 else f"{end_s * step / 4:.0f} s"
        for step in range(5)
    }
    nines = {0.0: "0%", 1.0: "90%", 2.0: "99%", 3.0: "99.9%", 4.0: "99.99%"}
    latency = {
        "p50": [(s.at_s, s.p50_ms) for s in seconds if s.p50_ms is not None],
        "p99": [(s.at_s, s.p99_ms) for s in seconds if s.p99_ms is not None],
    }
    rates = {
        "actions": [(s.at_s, s.counts.get("actions", 0)) for s in steady],
        "errors": [(s.at_s, s.errors) for s in seconds],
    }
    curve = [(-math.log10(1 - percentile / 100), ms) for percentile, ms in report.curve]
    plots = (
        _plot("Latency over time, ms", latency, times),
        _plot("Latency by percentile, ms", {"action to last seat": curve}, nines),
        _plot("Each second", rates, times),
        _plot("Connections", {"open": [(s.at_s, s.connections) for s in seconds]}, times),
        _plot(
            "Generator CPU, % of a core",
            {"busiest": [(s.at_s, 100 * s.generator_cpu) for s in steady]},
            times,
        ),
    )
    rows = "".join(f"<tr><th>{escape(name)}<td>{escape(text)}" for name, text in summary.rows(report))
    conclusions = "".join(f"<p>{escape(line)}</p>" for line in summary.conclusions(report))
    title = escape(summary.title(report))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{title}</title><style>{STYLE}</style><h1>{title}</h1>{conclusions}<table>{rows}</table>"
        f"{''.join(map(_grid, summary.grids(report)))}{''.join(plots)}"
    )


def _grid(grid: summary.Grid) -> str:
    head = "".join(f"<th>{escape(heading)}" for heading in grid.headings)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}' for cell in cells)}" for cells in grid.rows)
    return f'<h2>{grid.title}</h2><div class="grid"><table><tr>{head}{body}</table></div>'


def _plot(title: str, series: Mapping[str, Points], ticks: Mapping[float, str]) -> str:
    top, right = _round_up(max((y for points in series.values() for _, y in points), default=0)), max(ticks)

    def across(x: float) -> str:
        return f"{MARGIN + x / right * (WIDTH - 2 * MARGIN):.1f}"

    def down(y: float) -> str:
        return f"{HEIGHT - 24 - y / top * (HEIGHT - 56):.1f}"

    parts = [
        f'<text x="{across(x)}" y="{HEIGHT - 4}" text-anchor="middle">{label}</text>'
        for x, label in ticks.items()
    ]
    for level in (0, top / 2, top):
        y = down(level)
        parts.append(f'<line x1="{across(0)}" x2="{across(right)}" y1="{y}" y2="{y}"/>')
        parts.append(f'<text x="{MARGIN - 6}" y="{y}" dy="4" text-anchor="end">{level:,g}</text>')
    for index, (name, points) in enumerate(series.items()):
        line = " ".join(f"{across(x)},{down(y)}" for x, y in points)
        parts.append(f'<polyline stroke="{COLOURS[index]}" points="{line}"/>')
        parts.append(f'<text x="{MARGIN + 90 * index}" y="18" style="fill:{COLOURS[index]}">■ {name}</text>')
    svg = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">'
    return f"<h2>{title}</h2>{svg}{''.join(parts)}</svg>"


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(max(value, 1)))
    return next(step * power for step in (1, 2, 4, 6, 8, 10) if step * power >= value)
