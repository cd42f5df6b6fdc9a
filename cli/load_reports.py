"""The reports of `buzzroom load`: reading earlier ones, and showing a new one."""

import json
from pathlib import Path

import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from buzzroom.client.load import summary
from buzzroom.client.load.report import Report, Second


def read_report(file: Path, flag: str) -> Report:
    try:
        # Windows PowerShell's `>` writes UTF-16, which this reads too.
        return Report.model_validate(json.loads(file.read_bytes()))
    except ValueError:
        said = f"{file} is not a report with histograms, as --json prints them."
        raise typer.BadParameter(said, param_hint=flag) from None


def show_second(second: Second) -> None:
    p99 = "-" if second.p99_ms is None else f"{second.p99_ms:.1f}"
    typer.echo(
        f"{second.at_s:5.0f} s {second.stage:<6} {second.connections:6,} connections "
        f"{second.counts.get('actions', 0):6,} actions  p99 {p99:>6} ms {second.errors:4,} errors",
        err=True,
    )


def show_report(report: Report, as_json: bool) -> None:
    console = Console(stderr=as_json)
    if as_json:
        typer.echo(report.model_dump_json(ensure_ascii=True))
    else:
        table = Table(title=Text(summary.title(report), "italic"), show_header=False)
        for row in summary.rows(report):
            table.add_row(*map(Text, row))
        console.print(table)
    # With --json these go to standard error, where a CI job's log shows them.
    for title, (first, *headings), rows in summary.grids(report):
        table = Table(first, *(Column(heading, justify="right") for heading in headings), title=title)
        for cells in rows:
            table.add_row(*map(Text, cells))
        console.print(table)
    for line in summary.conclusions(report):
        typer.echo(line, err=as_json)
