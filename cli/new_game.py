"""`buzzroom new-game`: a small, whole game to start from."""

import re
import sys
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated

import typer

from buzzroom.cli.failure import fail

TEMPLATE_NAME = "quickdraw"


def new_game(
    folder: Annotated[Path, typer.Argument(metavar="NAME", help="The new folder, which names the game.")],
) -> None:
    """Write an installable game, with its tests, into a new folder."""
    from buzzroom.engine.plugin import GAME_NAME
    from buzzroom.server.games import installed_games

    words = re.split(r"[\s_-]+", folder.name.lower().strip(" _-"))
    name = "-".join(words)
    if not GAME_NAME.fullmatch(name):
        fail("Name the game with at most 32 letters from a to z, digits and hyphens. Start with a letter.")
    if name in installed_games():
        fail(f"A game named {name} is installed already. Choose another name.")
    class_name = "".join(word.capitalize() for word in words)
    # A class named like something that the template imports or defines would hide it.
    sources = dict(_read(files("buzzroom.cli") / "template", Path()))
    if name != TEMPLATE_NAME and re.search(
        rf"\b{class_name}\b", "".join(sources.values()) + " True False None"
    ):
        class_name += "Game"
    names = {
        f"buzzroom_{TEMPLATE_NAME}": f"buzzroom_{'_'.join(words)}",
        f'"{TEMPLATE_NAME.capitalize()}"': f'"{" ".join(words).capitalize()}"',
        TEMPLATE_NAME.capitalize(): class_name,
        TEMPLATE_NAME: name,
    }
    try:
        if folder.exists() and any(folder.iterdir()):
            fail(f"{folder} is not empty. Choose another name.")
        for path, text in sources.items():
            target, text = (
                re.sub("|".join(names), lambda found: names[found[0]], each) for each in (str(path), text)
            )
            (folder / target).parent.mkdir(parents=True, exist_ok=True)
            (folder / target).write_text(text, encoding="utf-8")
    except OSError as error:
        fail(f"{folder} cannot be written: {error.strerror}.")
    print(f"Wrote {folder}. To install it, test it and play it:")
    for command in (
        f'pip install pytest -e "{folder.resolve()}"',
        f'pytest "{folder.resolve()}"',
        "buzzroom.cli serve --reload",
    ):
        print(f"  {sys.executable} -m {command}")


def _read(folder: Traversable, path: Path) -> Iterator[tuple[Path, str]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _read(entry, path / entry.name)
        elif entry.name.endswith((".py", ".js", ".toml")):
            yield path / entry.name, entry.read_text(encoding="utf-8")
