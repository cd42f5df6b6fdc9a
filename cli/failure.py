"""How a command gives up: one line on standard error, and no traceback."""

from typing import NoReturn

import typer


def fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)
