"""`buzzroom fairness`: measure how often the quicker hand wins."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from buzzroom.client.fairness.results import Results

CHART_FORMATS = (".svg", ".png", ".pdf")


def fairness(
    url: Annotated[str | None, typer.Option(help="A server of yours. By default it starts its own.")] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            help="arrival, mean-rtt, friendly, strict, tv or remote. Repeat it for more.", show_default="all"
        ),
    ] = None,
    gap: Annotated[
        list[float] | None,
        typer.Option(
            min=3, max=500, help="Milliseconds between the hands. Repeatable.", show_default="5, 20"
        ),
    ] = None,
    races: Annotated[int, typer.Option(min=2, help="Races for each method, gap and pair of links.")] = 1000,
    rate: Annotated[float, typer.Option(min=1, max=1000, help="Races a second, over all rooms.")] = 160,
    even: Annotated[
        bool, typer.Option("--even", help="Use a mobile link that is as quick up as down.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Seeds the links' delays and the reactions.")] = 1,
    key: Annotated[
        str | None, typer.Option(envvar="BUZZROOM_OPERATOR_KEY", help="Lifts the rate limits at --url.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    chart: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Draw a chart: .svg, .png or .pdf.")
    ] = None,
) -> None:
    """Race scripted hands through delayed links on a real server, and count how often the quicker wins."""
    import signal
    from contextlib import ExitStack

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from buzzroom.client import Refused
    from buzzroom.client.crowd import run_crowd
    from buzzroom.client.fairness.bench import Bench, Programme, heats_of
    from buzzroom.client.fairness.links import EVEN_PAIRS, PAIRS
    from buzzroom.client.fairness.results import METHODS
    from buzzroom.client.local_server import local_server

    if unknown := set(method or ()) - set(METHODS):
        raise typer.BadParameter(f"{min(unknown)} is not one of {', '.join(METHODS)}.", param_hint="--method")
    if chart:
        _check_chart(chart)
    methods = tuple(name for name in METHODS if name in (method or METHODS))
    # An even number puts the quicker hand on each side equally often.
    programme = Programme(
        methods,
        tuple(sorted(set(gap or (5, 20)))),
        races + races % 2,
        rate,
        seed,
        key,
        EVEN_PAIRS if even else PAIRS,
    )
    total, console = sum(len(heat.numbers) for heat in heats_of(programme)), Console(stderr=True)
    # Drawn from the loop, and seldom: a thread of its own would make the hands' timers late.
    progress = Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=console, auto_refresh=False
    )
    task = progress.add_task("Racing", total=total)

    def advance() -> None:
        progress.advance(task)
        done = int(progress.tasks[0].completed)
        if console.is_terminal and done % round(rate) == 0:
            progress.refresh()
        elif not console.is_terminal and done % max(total // 10, 1) == 0:
            typer.echo(f"{done:,} of {total:,} races", err=True)

    # Being terminated must stop its server too, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with ExitStack() as stack:
            url = url or stack.enter_context(local_server()).url
            if console.is_terminal:
                stack.enter_context(progress)
            results = run_crowd(Bench(url, programme, advance).run())
    except (Refused, ConnectionError) as error:
        typer.echo(f"The bench stopped. {error}", err=True)
        raise typer.Exit(2) from None
    if as_json:
        typer.echo(results.model_dump_json())
    else:
        _print(results)
    if chart:
        from buzzroom.client.fairness.chart import draw

        draw(results, chart)


def _check_chart(chart: Path) -> None:
    """Before the races, which take minutes."""
    from importlib.util import find_spec

    if chart.suffix.lower() not in CHART_FORMATS or not chart.parent.is_dir():
        raise typer.BadParameter("name a .svg, .png or .pdf in a folder that exists.", param_hint="--chart")
    if find_spec("matplotlib") is None:
        raise typer.BadParameter("charts need matplotlib: pip install matplotlib", param_hint="--chart")


def _print(results: "Results") -> None:
    from rich.console import Console
    from rich.table import Table

    from buzzroom.client.fairness.results import METHODS

    console = Console(highlight=False)
    for gap_ms in results.gaps_ms:
        rows = results.by_method(gap_ms)
        first = next(iter(rows.values()))
        table = Table(
            "Method",
            *(cell.pair.replace("/", "/\n") for cell in first),
            title=f"Hands {gap_ms:g} ms apart: how often the quicker wins, %",
            caption=f"{first[0].races:,} races a cell, with 95% Wilson intervals",
        )
        for name, cells in rows.items():
            shares = (
                f"{100 * c.share:.1f}\n[dim]{100 * c.interval[0]:.1f}-{100 * c.interval[1]:.1f}"
                for c in cells
            )
            table.add_row(METHODS[name], *shares)
        console.print(table)
    for label, sample in (
        ("Gain from always claiming 101 ms (strict, wired)", results.liar_gain),
        ("First tap's arrival to the verdict (friendly, all on wifi)", results.verdict_wait),
    ):
        if sample:
            console.print(
                f"{label}: median {sample.median_ms:.1f} ms, "
                f"p99 {sample.p99_ms:.1f}, most {sample.max_ms:.1f}."
            )
    if any(cell.method == "mean-rtt" for cell in results.cells):
        console.print(f"{METHODS['mean-rtt']} is computed from the server's stamps in the arrival races.")
    console.print(
        f"Run again: {results.redone:,} races in which the bench stalled or missed the gap by 2 ms, and "
        f"{results.void:,} void. {results.seconds:.0f} s, at {results.bench_cpu:.0%} of a core."
    )
