"""`buzzroom deck`: check a Showdown deck before bringing it to a party."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Work with Showdown decks.", no_args_is_help=True)


@app.callback()
def deck() -> None:
    """Work with Showdown decks."""


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A deck as CSV, TSV, xlsx, JSON or text.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the cards as JSON.")] = False,
) -> None:
    """Read a deck as the lobby would, and show what was understood."""
    from buzzroom.server.decks import MAX_DECK_BYTES, DeckError, read_deck

    try:
        with file.open("rb") as stream:
            reading = read_deck(stream.read(MAX_DECK_BYTES + 1))
    except (OSError, DeckError) as error:
        print(f"{file}: {error.strerror if isinstance(error, OSError) else error}", file=sys.stderr)
        raise typer.Exit(1) from None
    if as_json:
        # Escaped to ASCII, so that it is valid JSON in any console encoding.
        print(json.dumps(reading.deck.model_dump(), indent=2))
    else:
        for kind, texts in reading.deck:
            print(f"{kind.capitalize()} ({len(texts)})")
            for text in texts:
                print(f"  {text}")
    for note in reading.notes:
        print(note, file=sys.stderr)
