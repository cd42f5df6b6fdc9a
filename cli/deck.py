"""`buzzroom deck`: check a Showdown deck before bringing it to a party."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer(help="Work with Showdown decks.", no_args_is_help=True)


@app.callback()
def deck() -> None:
    """Work with Showdown decks."""


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A deck as CSV, TSV, xlsx, JSON or text.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the cards as JSON.")] = False,
    kind: Annotated[
        Literal["challengers", "twists", "contests"] | None,
        typer.Option(help="The kind of the cards that the file gives none, as in a bare list."),
    ] = None,
) -> None:
    """Read a deck as the lobby would, and show what was understood."""
    from buzzroom.server.decks import MAX_DECK_BYTES, DeckError, read_deck

    try:
        with file.open("rb") as stream:
            reading = read_deck(stream.read(MAX_DECK_BYTES + 1), kind)
    except (OSError, DeckError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        hint = (
            " For example, add --kind challengers." if isinstance(error, DeckError) and error.untyped else ""
        )
        print(f"{file}: {cause}{hint}", file=sys.stderr)
        raise typer.Exit(1) from None
    if as_json:
        # Escaped to ASCII, so that it is valid JSON in any console encoding.
        print(json.dumps(reading.deck.model_dump(), indent=2))
    else:
        for name, texts in reading.deck:
            print(f"{name.capitalize()} ({len(texts)})")
            for text in texts:
                print(f"  {text}")
    for note in reading.notes:
        print(note, file=sys.stderr)
