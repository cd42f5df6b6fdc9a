"""`buzzroom backup` and `buzzroom restore`."""

from pathlib import Path
from typing import Annotated

import typer

from buzzroom.cli.failure import fail

Data = Annotated[
    Path | None, typer.Option(help="Where the server keeps its rooms.", show_default="your data folder")
]


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where the copy goes.")],
    data: Data = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Copy the SQLite store, as it is at one moment, while its server runs."""
    from buzzroom.server.admin.backup import back_up
    from buzzroom.server.stores import StoreError

    folder = _folder(data, for_redis="Copy them with `redis-cli --rdb FILE`.")
    if file.exists() and not force:
        fail(f"{file} exists. Choose another name, or add --force to replace it.")
    try:
        rooms = back_up(folder, file)
    except StoreError as error:
        fail(str(error))
    print(f"Wrote {file}. Rooms in it: {rooms}.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A copy that `backup` made.")],
    data: Data = None,
) -> None:
    """Put a backup in place of the SQLite store, and keep what was there. Stop the server first."""
    from buzzroom.server.admin import backup as backups
    from buzzroom.server.data_folder import AlreadyServing, DataFolder
    from buzzroom.server.listening import CannotServe
    from buzzroom.server.stores import StoreError

    folder = _folder(data, for_redis="docs/operating.md says how to restore a copy of Redis.")
    try:
        with DataFolder(folder).held():
            rooms, kept = backups.restore(file, folder)
    except AlreadyServing as running:
        fail(f"The server on port {running.place.port} is using {folder}. Stop it, and run this again.")
    except (CannotServe, StoreError) as error:
        fail(str(error))
    print(f"Restored {file} into {folder}. Rooms in it: {rooms}.")
    if kept:
        print(f"What was there before is in {kept}.")


def _folder(data: Path | None, for_redis: str) -> Path:
    from pydantic import ValidationError

    from buzzroom.engine.parsing import explain
    from buzzroom.server.settings import ServerSettings

    try:
        settings = ServerSettings(data=data) if data else ServerSettings()
    except ValidationError as error:
        fail(f"A setting will not do: {explain(error)}")
    if settings.redis and not data:
        fail(f"BUZZROOM_REDIS is set, so the rooms are in Redis. {for_redis}")
    return settings.data
