"""`buzzroom deck`: check a Showdown deck before bringing it to a party."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from buzzroom.cli.checking import AsJson, Columns, Encoding, chosen_columns, opened, print_notes

app = typer.Typer(help="Work with Showdown decks.", no_args_is_help=True)


@app.callback()
def deck() -> None:
    """Work with Showdown decks."""


@app.command()
def check(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A deck as CSV, xlsx, xls, ods, JSON or text.")
    ],
    as_json: AsJson = False,
    kind: Annotated[
        Literal["challengers", "twists", "contests"] | None,
        typer.Option(help="The kind of the cards that the file gives none, as in a bare list."),
    ] = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Read a deck as the lobby would, and show what was understood."""
    from buzzroom.server.decks import MAX_DECK_BYTES, read_deck
    from buzzroom.server.decks.vocabulary import ROLES

    chosen = chosen_columns(columns, ROLES)
    with opened(file, ROLES) as stream:
        reading = read_deck(stream.read(MAX_DECK_BYTES + 1), kind, "en", chosen, encoding)
    if as_json:
        # Escaped to ASCII, so that it is valid JSON in any console encoding.
        print(json.dumps(reading.deck.model_dump(), indent=2))
    else:
        for name, texts in reading.deck:
            print(f"{name.capitalize()} ({len(texts)})")
            for text in texts:
                print(f"  {text}")
    print_notes(reading.notes, reading.encoding)
