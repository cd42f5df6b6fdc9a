"""A tunnel program while it runs, and what it has printed."""

import re
import shutil
import socket
import subprocess
import sys
import threading
from collections import deque
from pathlib import Path
from typing import NamedTuple

from buzzroom.engine.messages.base import one_line
from buzzroom.server.settings import ServerSettings, command_words

CLOUDFLARED = "cloudflared"
MOST_ADDRESSES = 8
LONGEST_LINE = 2000
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Only a site with no path, since these programs also print links to their manuals.
_SITE = re.compile(r"""(https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?)/?(?=[\s|"',)]|$)""", re.ASCII)


class Recipe(NamedTuple):
    command: list[str]
    ready_url: str | None = None
    """It answers 200 once the tunnel is up. A name that is looked up sooner may stay unknown for minutes."""
    address_header: bytes | None = None
    """The header in which the service, and nobody else, says who a guest is."""


def program_of(settings: ServerSettings) -> str:
    return command_words(settings.share_command)[0] if settings.share_command else CLOUDFLARED


def recipe_for(settings: ServerSettings, port: int) -> Recipe | None:
    """None if the program is not installed."""
    if (program := shutil.which(program_of(settings))) is None:
        return None
    if settings.share_command:
        _, *words = command_words(settings.share_command)
        return Recipe([program, *(word.replace("{port}", str(port)) for word in words)])
    with socket.create_server(("127.0.0.1", 0)) as spare:
        metrics = f"127.0.0.1:{spare.getsockname()[1]}"
    # Its default protocol is QUIC, which many networks block.
    flags = ["--no-autoupdate", "--protocol", "http2", "--metrics", metrics]
    command = [program, "tunnel", *flags, "--url", f"http://127.0.0.1:{port}"]
    return Recipe(command, f"http://{metrics}/ready", b"cf-connecting-ip")


class Tunnel:
    def __init__(self, recipe: Recipe) -> None:
        self.printed: list[str] = []
        """The addresses in its output, of which one may be its own."""
        self._lines: deque[str] = deque([""], maxlen=1)
        # In a session of its own, Ctrl-C cannot end the keeper before the keeper has ended the program.
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", str(Path(__file__).with_name("keeper.py")), *recipe.command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def has_ended(self) -> bool:
        return self._keeper.poll() is not None

    @property
    def last_line(self) -> str:
        return self._lines[-1]

    def end(self) -> None:
        """Blocks until the program has gone."""
        assert self._keeper.stdin
        self._keeper.stdin.close()
        self._keeper.wait()
        self._reader.join(1)

    def _read(self) -> None:
        output = self._keeper.stdout
        assert output
        with output:
            while data := output.readline(LONGEST_LINE):
                if line := one_line(_COLOURS.sub("", data.decode(errors="replace"))):
                    self._lines.append(line)
                    self.printed = list(dict.fromkeys(self.printed + _SITE.findall(line)))[-MOST_ADDRESSES:]
