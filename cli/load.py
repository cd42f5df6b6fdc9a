"""`buzzroom load`: play many real games against a server, and report how it kept up."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn
from urllib.parse import urlsplit

import typer

if TYPE_CHECKING:
    from buzzroom.client.load.report import Report
    from buzzroom.client.load.scenario import Scenario
    from buzzroom.client.load.switchboard import Switchboard

ROOMS_A_SECOND = 50
SEATS = {"caper": (3, 6), "showdown": (3, 12), "buzzer": (2, 100), "trivia": (1, 500)}
LIMITS = ("key_required", "rate_limited", "too_many_connections")
KEY_HINT = "Pass the server's operator key with --key, or run the server with --testing."
MISSED_THRESHOLD, CANNOT_RUN = 1, 2
# A signal's code is the one that a shell would give.
CUT_SHORT = {"server_gone": 3, "generator_failed": 3, "interrupted": 130, "terminated": 143}


def load(
    context: typer.Context,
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
        Literal["caper", "showdown", "buzzer", "trivia"] | None,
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
    baseline: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Compare the run with this earlier JSON report."),
    ] = None,
    give_up_after: Annotated[
        int, typer.Option(min=3, help="Exit with 3 once the server has been silent for this many seconds.")
    ] = 5,
    maxima: Annotated[
        list[str] | None,
        typer.Option(
            "--max",
            metavar="FIGURE=LIMIT",
            help="Exit with 1 above this, such as p95=50, flip.p99=100 or error_rate=1%. Repeat it.",
        ),
    ] = None,
    max_slowdown: Annotated[
        float | None,
        typer.Option(
            min=0, help="Exit with 1 if slower than --baseline by this percentage, beyond the noise."
        ),
    ] = None,
    max_errors: Annotated[
        int | None, typer.Option(min=0, help="Exit with 1 above this many errors.", show_default="0")
    ] = None,
    max_p50_ms: Annotated[float | None, typer.Option(min=0, help="Exit with 1 above this median.")] = None,
    max_p95_ms: Annotated[float | None, typer.Option(min=0, help="Exit with 1 above this p95.")] = None,
    max_p99_ms: Annotated[float | None, typer.Option(min=0, help="Exit with 1 above this p99.")] = None,
    max_verdict_p99_ms: Annotated[
        float | None, typer.Option(min=0, help="Exit with 1 above this p99 from a first tap to its verdict.")
    ] = None,
    min_actions: Annotated[int, typer.Option(min=0, help="Exit with 1 below this many actions.")] = 0,
) -> None:
    """Play whole games in many rooms against a server of yours, check them, and time every action."""
    from buzzroom.cli.load_reports import read_report, show_report
    from buzzroom.client.load.baseline import caveats, compare
    from buzzroom.client.load.playbook import BUILT_IN, BadPlaybook, read_playbook
    from buzzroom.client.load.scenario import Scenario, Step
    from buzzroom.client.load.secrecy import hide_secrets
    from buzzroom.client.load.switchboard import Switchboard
    from buzzroom.client.load.thresholds import VERDICT, Gate, Threshold

    # The parser's own refusal would repeat the words, which may be a URL or half of a key.
    if context.args:
        raise typer.BadParameter("a value has no flag before it. Give the server with --url.")
    _check_access(url or [], key)
    if max_slowdown is not None and not baseline:
        raise typer.BadParameter("it needs a --baseline to compare with.", param_hint="--max-slowdown")
    earlier = read_report(baseline, "--baseline") if baseline else None
    try:
        thresholds = [Threshold.parse(text) for text in maxima or ()]
    except ValueError as error:
        raise typer.BadParameter(f"{error}.", param_hint="--max") from None
    for move, figure, most_ms in (
        (None, "p50", max_p50_ms),
        (None, "p95", max_p95_ms),
        (None, "p99", max_p99_ms),
        (VERDICT, "p99", max_verdict_p99_ms),
    ):
        thresholds += [] if most_ms is None else [Threshold(move, figure, most_ms)]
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
        raise typer.BadParameter(hide_secrets(str(error), url or (), key), param_hint="--scenario") from None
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
        give_up_after_s=give_up_after,
    )
    board = Switchboard(wanted.workers)
    with board.taking_signals():
        report = _merged(merge) if merge else _run(wanted, board)
        if earlier:
            report.comparison = compare(report, earlier)
            report.warnings += caveats(report, earlier)
        report.failures = Gate(thresholds, max_errors, min_actions, max_slowdown).breaches(report)
        show_report(report, as_json)
        if html:
            _write_page(report, html)
    raise typer.Exit(CUT_SHORT.get(report.ending, MISSED_THRESHOLD if report.failures else 0))


def _check_access(urls: list[str], key: str | None) -> None:
    """No refusal repeats what was given, since a mistyped URL may have its password anywhere."""
    if not all(map(_is_server_address, urls)):
        said = (
            "write it as http://HOST:PORT or https://NAME:PASSWORD@HOST/PATH, with no ? or #. "
            "In a password, write / as %2F, ? as %3F and # as %23."
        )
        raise typer.BadParameter(said, param_hint="--url")
    if key and not (key.isascii() and key.isprintable() and key == key.strip()):
        said = "a key has only ASCII letters, digits and punctuation, and no space or line break at its ends."
        raise typer.BadParameter(said, param_hint="--key")


def _is_server_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_whole and url.isprintable() and not ("@" in parts.path or "?" in url or "#" in url)


def _run(scenario: "Scenario", board: "Switchboard") -> "Report":
    from buzzroom.cli.load_reports import show_second
    from buzzroom.client import Refused
    from buzzroom.client.load.run import run_load
    from buzzroom.client.load.secrecy import hide_secrets

    try:
        report = run_load(scenario, show_second, board)
    except (Refused, ConnectionError) as error:
        hint = KEY_HINT if isinstance(error, Refused) and error.code in LIMITS else ""
        _give_up(f"No room could be opened. {hide_secrets(str(error), scenario.urls, scenario.key)} {hint}")
    if any(code in report.error_counts for code in LIMITS):
        report.warnings.append(f"The server's limits refused some of the load. {KEY_HINT}")
    return report


def _merged(files: list[Path]) -> "Report":
    from buzzroom.cli.load_reports import read_report
    from buzzroom.client.load.merge import merge

    reports = [read_report(file, "--merge") for file in files]
    try:
        return merge(reports)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--merge") from None


def _write_page(report: "Report", file: Path) -> None:
    from buzzroom.client.load import page

    try:
        file.write_text(page.render(report), encoding="utf-8")
    except OSError as error:
        _give_up(f"{file} could not be written: {error.strerror}.")


def _give_up(message: str) -> NoReturn:
    typer.echo(message.rstrip(), err=True)
    raise typer.Exit(CANNOT_RUN)
