"""The `buzzroom` command. Each subcommand imports what it needs only when it runs."""

import io
import os
import sys
from typing import Annotated

import typer

from buzzroom.cli import admin, deck, pack
from buzzroom.cli.backup import backup, restore
from buzzroom.cli.fairness import fairness
from buzzroom.cli.load import load
from buzzroom.cli.new_game import new_game
from buzzroom.cli.replay import replay
from buzzroom.cli.serve import serve
from buzzroom.cli.simulate import simulate

__all__: list[str] = []

app = typer.Typer(
    help="A party-game server. With no command, it serves.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve, simulate, load, fairness, replay, new_game, backup, restore):
    # `load` refuses stray words itself, without repeating them.
    app.command(context_settings={"allow_extra_args": command is load})(command)
app.add_typer(deck.app, name="deck")
app.add_typer(pack.app, name="pack")
app.add_typer(admin.app, name="admin")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from buzzroom.process.version import version

        print(f"buzzroom {version()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    _write_any_text()
    arguments = sys.argv[1:]
    is_bare = not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "--version"))
    app(["serve", *arguments] if is_bare else arguments, prog_name="buzzroom")


def _write_any_text() -> None:
    """Pipes and files get UTF-8, not Windows' old code page. What a console cannot show is escaped."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
