"""The `buzzroom` command. Each subcommand imports what it needs only when it runs."""

import io
import os
import sys

import typer

from buzzroom.cli import deck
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
for command in (serve, simulate, load, fairness, replay, new_game):
    app.command()(command)
app.add_typer(deck.app, name="deck")


def main() -> None:
    _write_any_text()
    arguments = sys.argv[1:]
    is_bare = not arguments or (arguments[0].startswith("-") and arguments[0] != "--help")
    app(["serve", *arguments] if is_bare else arguments, prog_name="buzzroom")


def _write_any_text() -> None:
    """Pipes and files get UTF-8, not Windows' old code page. What a console cannot show is escaped."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
