"""`buzzroom replay`."""

import codecs
from pathlib import Path

from buzzroom.cli.failure import fail

MAX_REPLAY_BYTES = 128 * 2**20


def replay(file: Path) -> None:
    """Work a replay's results out again, and confirm them all or name the first that differs."""
    from buzzroom.engine.replay import ReplayError, check_replay
    from buzzroom.server.games import installed_games

    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_REPLAY_BYTES + 1)
        if len(data) > MAX_REPLAY_BYTES:
            fail(f"{file} is larger than any replay ({MAX_REPLAY_BYTES // 2**20} MiB).")
        verdicts = check_replay(data.removeprefix(codecs.BOM_UTF8), installed_games())
    except OSError as error:
        fail(f"{file} cannot be read: {error.strerror}.")
    except ReplayError as error:
        fail(str(error))
    print(
        f"Confirmed: all {verdicts} verdicts follow from their evidence."
        if verdicts
        else "Confirmed. It holds no race."
    )
