"""Opens the server's listening socket."""

import errno
import socket
from contextlib import suppress

EVERY_ADDRESS = ("0.0.0.0", "::")
SPARE_PORTS = 20
# Windows tries a closed port for two seconds, and an open one on this machine answers at once.
_PROBE_S = 0.1


class CannotServe(Exception):
    """The server cannot start. The text says why, and what to do, in one line."""


def listen(host: str, port: int) -> socket.socket:
    in_use = CannotServe(f"Port {port} is in use by another program. Stop it, or add --port {port + 1}.")
    if port and host in EVERY_ADDRESS and _is_shadowed(port):
        raise in_use
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise in_use from None
        raise CannotServe(
            f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port."
        ) from None


def listen_near(host: str, port: int) -> socket.socket:
    """Tries the next few ports too, and then any. Windows reserves whole ranges for its virtual machines."""
    for candidate in range(port, min(port + SPARE_PORTS, 2**16)):
        with suppress(CannotServe):
            return listen(host, candidate)
    return listen(host, 0)


def _is_shadowed(port: int) -> bool:
    """Whether a browser that opens `localhost` would reach another program.

    Binding every address succeeds beside a program on 127.0.0.1 on macOS and Windows, and beside one on ::1
    everywhere.
    """
    for address in ("127.0.0.1", "::1"):
        with suppress(OSError), socket.create_connection((address, port), _PROBE_S):
            return True
    return False
