"""`buzzroom serve`."""

import io
import logging
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from buzzroom.cli.failure import fail

if TYPE_CHECKING:
    from buzzroom.server.settings import ServerSettings
    from buzzroom.server.sharing.share import Share

INSTALL_CLOUDFLARED = (
    "Install it with `brew install cloudflared`, with `winget install Cloudflare.cloudflared`, or from "
    "Cloudflare's downloads. Or name another tunnel in BUZZROOM_SHARE_COMMAND."
)
QUICK_TUNNELS = "Cloudflare offers this for testing and development only, with no promise of uptime."


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on.", show_default="all")] = None,
    port: Annotated[int | None, typer.Option(show_default="8000")] = None,
    any_port: Annotated[
        bool, typer.Option("--any-port", help="If the port is taken, use a free one.")
    ] = False,
    data: Annotated[
        Path | None, typer.Option(help="Where rooms are kept.", show_default="your data folder")
    ] = None,
    redis: Annotated[
        str | None,
        typer.Option(
            help="Keep rooms in Redis, as a node of a cluster: redis://, redis+cluster:// or redis+sentinel://."
        ),
    ] = None,
    public_url: Annotated[str | None, typer.Option(help="The address that guests use.")] = None,
    root_path: Annotated[str | None, typer.Option(help="The path that a proxy serves this under.")] = None,
    share: Annotated[
        bool, typer.Option("--share", help="Also serve through a tunnel, for friends who are elsewhere.")
    ] = False,
    testing: Annotated[
        bool, typer.Option("--testing", help="Lift rate and count limits; allow seeds.")
    ] = False,
    json_logs: Annotated[bool, typer.Option("--json-logs", help="Log one JSON object a line.")] = False,
    reload: Annotated[bool, typer.Option("--reload", help="Restart when a game's files change.")] = False,
) -> None:
    """Start the server. Each flag but --reload is also the environment variable BUZZROOM_<NAME>."""
    flags: dict[str, Any] = {
        name: value for name, value in locals().items() if value is not None and value is not False
    }
    if flags.pop("reload", False):
        from buzzroom.cli.reloading import run_reloading

        run_reloading(partial(_serve_as_child, flags | {"workbench": True}))
    else:
        _serve(flags)


def _serve_as_child(flags: dict[str, Any]) -> None:
    # The reason for an exit has been printed, and the next edit may mend it.
    with suppress(typer.Exit):
        _serve(flags)


def _serve(flags: dict[str, Any]) -> None:
    from pydantic import ValidationError

    from buzzroom.engine.parsing import explain
    from buzzroom.server import serving
    from buzzroom.server.data_folder import AlreadyServing
    from buzzroom.server.listening import CannotServe
    from buzzroom.server.runtime.logs import configure_logs
    from buzzroom.server.settings import ServerSettings

    try:
        settings = ServerSettings(**flags)
    except ValidationError as error:
        fail(f"A setting will not do: {explain(error)}")
    configure_logs(settings.json_logs)
    try:
        with suppress(KeyboardInterrupt):
            serving.serve(settings, lambda port: _invite(settings, port), partial(_tell_of_share, settings))
    except AlreadyServing as running:
        theirs = running.place.model_dump()
        asked_for = settings.model_fields_set - ({"port"} if settings.any_port else set())
        if any(getattr(settings, name) != theirs[name] for name in asked_for & theirs.keys()):
            fail(str(running))
        _show_running(settings.model_copy(update=theirs))
        if settings.share:
            print('To share it, choose "A friend from afar" in a room\'s invitation, on this computer.')
    except CannotServe as error:
        fail(str(error))


def _show_running(settings: "ServerSettings") -> None:
    from buzzroom.server.addresses import listening_addresses

    print(f"Buzzroom is already running, at {listening_addresses(settings, settings.port)[0]}", flush=True)
    _open_browser(settings, settings.port)


def _invite(settings: "ServerSettings", port: int) -> None:
    import segno

    from buzzroom.server.addresses import listening_addresses

    best, *others = listening_addresses(settings, port)
    if settings.json_logs:
        logging.getLogger(__name__).info("Serving at %s", best)
        return
    qr = io.StringIO()
    segno.make(best, micro=False).terminal(qr, compact=True, border=4)
    # It is drawn in the text's colour, so on a white terminal it would be inverted.
    picture = "\n".join(typer.style(line, "bright_white", "black") for line in qr.getvalue().splitlines())
    # An old console has no block characters, and the address alone will do there.
    with suppress(UnicodeEncodeError):
        qr.getvalue().encode(sys.stdout.encoding)
        typer.echo(f"\n{picture}\n")
    print(f"Buzzroom is at {best}")
    if others:
        print(f"If phones cannot reach that, try {' or '.join(others)}")
    if settings.workbench:
        print(f"A TV and phones side by side are at {best.rstrip('/')}/workbench")
    print("Press Ctrl-C to stop.", flush=True)
    threading.Thread(target=_open_browser, args=(settings, port), daemon=True).start()


def _tell_of_share(settings: "ServerSettings", share: "Share") -> None:
    from buzzroom.server.addresses import is_on_home_network

    is_default, program = not settings.share_command, share.program
    who = "On its own network, friends" if is_on_home_network(share.link or "") else "Friends from afar"
    news = {
        "missing": f"There is no tunnel: {program} is not installed. {INSTALL_CLOUDFLARED * is_default}",
        "opening": f"Opening a tunnel with {program}. {QUICK_TUNNELS * is_default}",
        "open": f"{who} can join at {share.link}",
        "broken": "The tunnel has stopped answering. Its link is withdrawn until it answers again.",
        "ended": f"The tunnel has ended. Guests at home play on. Its last line was: {share.detail or 'none'}",
    }[share.status].strip()
    if settings.json_logs:
        logging.getLogger(__name__).info("%s", news)
    else:
        print(news.encode("ascii", "replace").decode(), flush=True)


def _open_browser(settings: "ServerSettings", port: int) -> None:
    from buzzroom.server.addresses import own_address

    if _has_browser() and not settings.testing:
        webbrowser.open(own_address(settings, port))


def _has_browser() -> bool:
    """Someone is at a terminal, on a desktop. Without a desktop, `webbrowser` would start a text browser."""
    has_desktop = sys.platform in ("win32", "darwin") or bool(
        {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    )
    is_reload = os.environ.get("WATCHFILES_CHANGES", "[]") != "[]"
    return sys.stdout.isatty() and has_desktop and not is_reload
