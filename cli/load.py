"""`buzzroom load`: play many real games against a server, and report how it kept up."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from buzzroom.client.load.report import Report
    from buzzroom.client.load.scenario import Scenario

ROOMS_A_SECOND = 50
SEATS = {"caper": (3, 6), "showdown": (3, 12), "buzzer": (2, 100)}
LIMITS = ("key_required", "rate_limited", "too_many_connections")
KEY_HINT = "Pass the server's operator key with --key, or run the server with --testing."


def load(
    url: Annotated[
        list[str] | None,
        typer.Option(help="Your server. Repeat it to spread each room's seats over several nodes."),
    ] = None,
    rooms: Annotated[
        int | None, typer.Option(min=1, help="Rooms that play at once.", show_default="10")
    ] = None,
    players: Annotated[
        int | None, typer.Option(min=1, help="Players in each room.", show_default="6")
    ] = None,
    seconds: Annotated[
        int | None, typer.Option(min=1, help="How long to measure, after the ramp.", show_default="30")
    ] = None,
    ramp: Annotated[
        float | None, typer.Option(min=0, help="Seconds over which rooms open.", show_default="rooms / 50")
    ] = None,
    stage: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SECONDS:ROOMS", help="Move evenly to so many rooms. Repeat it to ramp, hold and spike."
        ),
    ] = None,
    game: Annotated[
        Literal["caper", "showdown", "buzzer"] | None,
        typer.Option(help="The game to play.", show_default="caper"),
    ] = None,
    scenario: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A Python file that plays any game its own way."),
    ] = None,
    tvs: Annotated[float, typer.Option(min=0, max=1, help="The share of rooms that have a TV.")] = 0,
    spectators: Annotated[int, typer.Option(min=0, help="Spectators in each room.")] = 0,
    pace: Annotated[
        Literal["human", "instant"], typer.Option(help="instant has no pauses at all.")
    ] = "human",
    drop: Annotated[float, typer.Option(min=0, max=1, help="The share of players who drop and return.")] = 0,
    turnover: Annotated[
        float | None, typer.Option(min=1, help="Replace each room with a new one after this many seconds.")
    ] = None,
    keep_rooms: Annotated[bool, typer.Option("--keep-rooms", help="Leave the rooms to expire.")] = False,
    processes: Annotated[int, typer.Option(min=1, help="Generator processes.")] = 1,
    key: Annotated[
        str | None, typer.Option(envvar="BUZZROOM_OPERATOR_KEY", help="Lifts the server's rate limits.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write a one-file report with plots.")
    ] = None,
    merge: Annotated[
        list[Path] | None,
        typer.Option(
            exists=True, dir_okay=False, help="Make no load, and merge this JSON report. Repeat it."
        ),
    ] = None,
    max_errors: Annotated[int, typer.Option(min=0, help="Exit with 1 above this many errors.")] = 0,
    max_p50_ms: Annotated[float | None, typer.Option(min=0, help="Exit with 1 above this median.")] = None,
    max_p99_ms: Annotated[float | None, typer.Option(min=0, help="Exit with 1 above this p99.")] = None,
    max_verdict_p99_ms: Annotated[
        float | None, typer.Option(min=0, help="Exit with 1 above this p99 from a first tap to its verdict.")
    ] = None,
    min_actions: Annotated[int, typer.Option(min=0, help="Exit with 1 below this many actions.")] = 0,
) -> None:
    """Play whole games in many rooms against a server of yours, check them, and time every action."""
    from buzzroom.client.load import page
    from buzzroom.client.load.playbook import BUILT_IN, BadPlaybook, read_playbook
    from buzzroom.client.load.scenario import Scenario, Step

    if html and not html.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {html.parent}.", param_hint="--html")
    if bool(url) == bool(merge):
        raise typer.BadParameter("give either a server, or reports to --merge.", param_hint="--url")
    if game and scenario:
        raise typer.BadParameter("a scenario names its own GAME.", param_hint="--game")
    has_size = rooms or seconds or ramp is not None
    if stage and has_size:
        raise typer.BadParameter(
            "stages take the place of --rooms, --seconds and --ramp.", param_hint="--stage"
        )
    file = scenario or BUILT_IN.get(game or "")
    try:
        playbook = read_playbook(file) if file else None
        steps = tuple(map(Step.parse, stage or ())) or (playbook.steps if playbook and not has_size else ())
    except BadPlaybook as error:
        raise typer.BadParameter(str(error), param_hint="--scenario") from None
    except ValueError as error:
        raise typer.BadParameter(f"{error}.", param_hint="--stage") from None
    rooms = max(step.rooms for step in steps) if steps else rooms or 10
    seconds = sum(step.seconds for step in steps) or seconds or 30
    name = playbook.game if playbook else game or "caper"
    players = players or (playbook.players if playbook else 6)
    fewest, most = SEATS.get(name, (players, players))
    if not fewest <= players <= most:
        raise typer.BadParameter(f"{name} seats {fewest} to {most} in a room.", param_hint="--players")
    if not rooms:
        raise typer.BadParameter("at least one stage needs a room.", param_hint="--stage")
    wanted = Scenario(
        tuple(url or ()),
        rooms=rooms,
        players=players,
        seconds=seconds,
        ramp_s=rooms / ROOMS_A_SECOND if ramp is None else ramp,
        game=name,
        pace=pace,
        drop_share=drop,
        drop_every_s=min(seconds, 30),
        turnover_s=turnover,
        processes=processes,
        key=key,
        steps=steps,
        tv_share=tvs,
        spectators=spectators,
        keep_rooms=keep_rooms,
        file=file,
        settings=playbook.settings if playbook else {},
    )
    report = _merged(merge) if merge else _run(wanted)
    report.failures = report.breaches(max_errors, max_p50_ms, max_p99_ms, min_actions, max_verdict_p99_ms)
    _show(report, as_json)
    if html:
        html.write_text(page.render(report), encoding="utf-8")
    if report.failures:
        raise typer.Exit(1)


def _run(scenario: "Scenario") -> "Report":
    from buzzroom.client import Refused
    from buzzroom.client.load.report import Second
    from buzzroom.client.load.run import run_load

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
    return report


def _merged(files: list[Path]) -> "Report":
    import json

    from buzzroom.client.load.merge import merge
    from buzzroom.client.load.report import Report

    reports = []
    for file in files:
        try:
            # Windows PowerShell's `>` writes UTF-16, which this reads too.
            reports.append(Report.model_validate(json.loads(file.read_bytes())))
        except ValueError:
            said = f"{file} is not a report with histograms, as --json prints them."
            raise typer.BadParameter(said, param_hint="--merge") from None
    try:
        return merge(reports)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--merge") from None


def _show(report: "Report", as_json: bool) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from buzzroom.client.load import summary

    if as_json:
        typer.echo(report.model_dump_json(ensure_ascii=True))
        for line in report.warnings + report.failures:
            typer.echo(line, err=True)
    else:
        table = Table(title=Text(summary.title(report), "italic"), show_header=False)
        for name, text in summary.rows(report):
            table.add_row(Text(name), Text(text))
        Console().print(table)
