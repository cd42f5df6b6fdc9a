"""Draws the bench's table as a chart. Needs the `charts` extra."""

from pathlib import Path

from matplotlib.figure import Figure

from buzzroom.client.fairness.results import METHODS, Results

COLOURS = dict(zip(METHODS, ("#9ca3af", "#6b7280", "#0072b2", "#56b4e9", "#e69f00", "#d55e00"), strict=True))
GROUP_WIDTH = 0.84


def draw(results: Results, path: Path) -> None:
    figure = Figure(figsize=(9, 0.8 + 2.7 * len(results.gaps_ms)), layout="constrained")
    for index, gap_ms in enumerate(results.gaps_ms):
        axes, rows = figure.add_subplot(len(results.gaps_ms), 1, index + 1), results.by_method(gap_ms)
        width = GROUP_WIDTH / len(rows)
        for place, (method, cells) in enumerate(rows.items()):
            bars = axes.bar(
                [group + (place + 0.5) * width - GROUP_WIDTH / 2 for group in range(len(cells))],
                [100 * cell.share for cell in cells],
                width * 0.92,
                yerr=[[100 * abs(cell.interval[end] - cell.share) for cell in cells] for end in (0, 1)],
                color=COLOURS[method],
                error_kw={"linewidth": 0.8},
                label=None if index else METHODS[method],
            )
            axes.bar_label(bars, fmt="%.1f", fontsize=6.5, padding=1)
            axes.set_xticks(range(len(cells)), [cell.pair for cell in cells])
        axes.set(ylim=(0, 110), ylabel="Quicker hand wins, %")
        axes.set_title(f"Hands {gap_ms:g} ms apart", loc="left")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=150)
