"""What `deck check` and `pack check` share: the flags that settle a doubt, and how a refusal is shown."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print it as JSON.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="NAME=ROLE", help="What a column holds. Repeat it for each that counts."
    ),
]
Encoding = Annotated[str | None, typer.Option(help="The text's encoding, if the guess is wrong.")]


def chosen_columns(columns: list[str] | None, roles: Sequence[str]) -> dict[str, str]:
    from buzzroom.server.files.sheet import read_choices

    try:
        return read_choices(columns or [], roles)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--column") from None


@contextmanager
def opened(file: Path, roles: Sequence[str]) -> Iterator[BinaryIO]:
    """Ends the command if the file cannot be read, and says which flag would help."""
    from buzzroom.server.files.remarks import FileError

    try:
        with file.open("rb") as stream:
            yield stream
        return
    except OSError as error:
        print(f"{file}: {error.strerror}", file=sys.stderr)
    except FileError as error:
        print(
            f"{file}: {error}{' For example, add --kind challengers.' * bool(error.untyped)}", file=sys.stderr
        )
        for table in error.tables if not error.untyped else ():
            for place, name in enumerate(table.columns):
                print(f"  {name}: {' | '.join(row[place] for row in table.rows[:3])}", file=sys.stderr)
        if error.tables and error.tables[0].columns and not error.untyped:
            flag = f"--column '{error.tables[0].columns[0]}={roles[0]}'"
            print(
                f"To name the columns, add flags such as {flag}. Roles: {', '.join(roles)}.", file=sys.stderr
            )
    raise typer.Exit(1)


def print_notes(notes: Sequence[str], encoding: str | None) -> None:
    for note in notes:
        print(note, file=sys.stderr)
    if encoding:
        print("To choose the encoding, add a flag such as --encoding mac-roman.", file=sys.stderr)
