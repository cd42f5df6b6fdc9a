"""`buzzroom pack`: check a pack of questions before bringing it to a quiz."""

import json
from pathlib import Path
from typing import Annotated

import typer

from buzzroom.cli.checking import AsJson, Columns, Encoding, chosen_columns, opened, print_notes

app = typer.Typer(help="Work with question packs.", no_args_is_help=True)


@app.callback()
def pack() -> None:
    """Work with question packs."""


@app.command()
def check(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A sheet, typed notes, JSON, or a zip of them.")
    ],
    as_json: AsJson = False,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Read a pack as the lobby would, and show what was understood."""
    from buzzroom.server.packs.reading import read_pack
    from buzzroom.server.packs.vocabulary import ROLES

    chosen = chosen_columns(columns, ROLES)
    with opened(file, ROLES) as stream:
        reading = read_pack(stream, "en", chosen, encoding)
    if as_json:
        # Escaped to ASCII, so that it is valid JSON in any console encoding.
        print(json.dumps(reading.model_dump(include={"questions"}), indent=2))
    round_before = ""
    for number, question in enumerate(() if as_json else reading.questions, 1):
        if question.round != round_before:
            print(f"[{(round_before := question.round)}]")
        print(f"{number}. {question.text} ({question.kind})")
        for option in question.options or question.answers:
            print(f"   {'*' if option in question.answers else ' '} {option}")
    print_notes(reading.notes, reading.encoding)
