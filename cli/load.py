"""`buzzroom load`: play many real games against a server, and report how it kept up."""

from pathlib import Path
from typing import Annotated, Literal

import typer

ROOMS_A_SECOND = 50
SEATS = {"caper": (3, 6), "showdown": (3, 12)}
LIMITS = ("key_required", "rate_limited", "too_many_connections")
KEY_HINT = "Pass the server's operator key with --key, or run the server with --testing."


def load(
    url: Annotated[
        list[str], typer.Option(help="Your server. Repeat it to spread each room's seats over several nodes.")
    ],
    rooms: Annotated[int, typer.Option(min=1, help="Rooms that play at once.")] = 10,
    players: Annotated[int, typer.Option(help="Players in each room.")] = 6,
    seconds: Annotated[int, typer.Option(min=1, help="How long to measure, after the ramp.")] = 30,
    ramp: Annotated[
        float | None, typer.Option(min=0, help="Seconds over which rooms open.", show_default="rooms / 50")
    ] = None,
    game: Annotated[Literal["caper", "showdown"], typer.Option(help="The game to play.")] = "caper",
    pace: Annotated[
        Literal["human", "instant"], typer.Option(help="instant has no pauses at all.")
    ] = "human",
    drop: Annotated[float, typer.Option(min=0, max=1, help="The share of players who drop and return.")] = 0,
    turnover: Annotated[
        float | None, typer.Option(min=1, help="Replace each room with a new one after this many seconds.")
    ] = None,
    processes: Annotated[int, typer.Option(min=1, help="Generator processes.")] = 1,
    key: Annotated[
        str | None, typer.Option(envvar="BUZZROOM_OPERATOR_KEY", help="Lifts the server's rate limits.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write a one-file report with plots.")
    ] = None,
    max_errors: Annotated[int, typer.Option(min=0, help="Exit with 1 above this many errors.")] = 0,
    max_p50_ms: Annotated[float | None, typer.Option(min=0, help="Exit with 1 above this median.")] = None,
    max_p99_ms: Annotated[float | None, typer.Option(min=0, help="Exit with 1 above this p99.")] = None,
    min_actions: Annotated[int, typer.Option(min=0, help="Exit with 1 below this many actions.")] = 0,
) -> None:
    """Play whole games in many rooms against a server of yours, check them, and time every action."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from buzzroom.client import Refused
    from buzzroom.client.load import page, summary
    from buzzroom.client.load.report import Second
    from buzzroom.client.load.run import run_load
    from buzzroom.client.load.scenario import Scenario

    fewest, most = SEATS[game]
    if not fewest <= players <= most:
        raise typer.BadParameter(f"{game} seats {fewest} to {most} in a room.", param_hint="--players")
    if html and not html.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {html.parent}.", param_hint="--html")
    scenario = Scenario(
        tuple(url),
        rooms=rooms,
        players=players,
        seconds=seconds,
        ramp_s=rooms / ROOMS_A_SECOND if ramp is None else ramp,
        game=game,
        pace=pace,
        drop_share=drop,
        drop_every_s=min(seconds, 30),
        turnover_s=turnover,
        processes=processes,
        key=key,
    )

    def show(second: Second) -> None:
        p99 = "-" if second.p99_ms is None else f"{second.p99_ms:.1f}"
        typer.echo(
            f"{second.at_s:5.0f} s {second.stage:<6} {second.connections:6,} connections "
            f"{second.counts.get('actions', 0):6,} actions  p99 {p99:>6} ms {second.errors:4,} errors",
            err=True,
        )

    try:
        report = run_load(scenario, show)
    except (Refused, ConnectionError) as error:
        limited = isinstance(error, Refused) and error.code in LIMITS
        typer.echo(f"No room could be opened. {error} {KEY_HINT if limited else ''}".rstrip(), err=True)
        raise typer.Exit(2) from None
    if any(code in report.error_counts for code in LIMITS):
        report.warnings.append(f"The server's limits refused some of the load. {KEY_HINT}")
    report.failures = report.breaches(max_errors, max_p50_ms, max_p99_ms, min_actions)
    if as_json:
        typer.echo(report.model_dump_json(ensure_ascii=True))
        for line in report.warnings + report.failures:
            typer.echo(line, err=True)
    else:
        table = Table(title=summary.title(report), show_header=False)
        for name, text in summary.rows(report):
            table.add_row(Text(name), Text(text))
        Console().print(table)
    if html:
        html.write_text(page.render(report), encoding="utf-8")
    if report.failures:
        raise typer.Exit(1)
