"""`buzzroom backup`."""

from pathlib import Path
from typing import Annotated

import typer

from buzzroom.cli.failure import fail


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where the copy goes.")],
    data: Annotated[
        Path | None, typer.Option(help="Where the server keeps its rooms.", show_default="your data folder")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Copy the SQLite store, as it is at one moment, while its server runs."""
    from pydantic import ValidationError

    from buzzroom.engine.parsing import explain
    from buzzroom.server.admin.backup import back_up
    from buzzroom.server.settings import ServerSettings
    from buzzroom.server.stores import StoreError

    try:
        settings = ServerSettings(data=data) if data else ServerSettings()
    except ValidationError as error:
        fail(f"A setting will not do: {explain(error)}")
    if settings.redis and not data:
        fail("BUZZROOM_REDIS is set, so the rooms are in Redis. Copy them with `redis-cli --rdb FILE`.")
    if file.exists() and not force:
        fail(f"{file} exists. Choose another name, or add --force to replace it.")
    try:
        rooms = back_up(settings.data, file)
    except StoreError as error:
        fail(str(error))
    print(f"Wrote {file}. Rooms in it: {rooms}.")
