"""`buzzroom admin`: the operator's routes, from a terminal."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any
from urllib.parse import quote

import typer

from buzzroom.cli.failure import fail

TIMEOUT_S = 30

app = typer.Typer(help="Look after a running server or cluster.", no_args_is_help=True)

Url = Annotated[str, typer.Option(envvar="BUZZROOM_URL", help="The server, or any node of the cluster.")]
Key = Annotated[
    str, typer.Option(envvar="BUZZROOM_ADMIN_KEY", help="The server's admin key.", show_default=False)
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the server's answer as it is.")]
LOCAL = "http://127.0.0.1:8000"


@app.command()
def rooms(
    prefix: Annotated[str, typer.Argument(help="Only codes that begin so.")] = "",
    url: Url = LOCAL,
    key: Key = "",
    as_json: AsJson = False,
) -> None:
    """List the rooms. Those that are awake come first."""
    found: dict[str, Any] = {}
    offset = 0
    while page := _call(url, key, "GET", "rooms", params={"prefix": prefix, "offset": offset})["rooms"]:
        found |= {room["code"]: room for room in page}
        offset += len(page)
    if as_json:
        return _print_json({"rooms": list(found.values()), "total": len(found)})
    return _print_table(("code", "game", "phase", "players", "bots", "watchers", "node"), found.values())


@app.command()
def room(code: str, url: Url = LOCAL, key: Key = "", as_json: AsJson = False) -> None:
    """Look into a room: its settings, its guests and their addresses."""
    details = _call(url, key, "GET", f"rooms/{quote(code, safe='')}")
    if as_json:
        return _print_json(details)
    print(f"{details['code']}: {details['game']}, {details['phase']}")
    print(json.dumps(details["settings"]))
    return _print_table(("id", "role", "host", "bot", "address", "name"), details["members"])


@app.command()
def nodes(url: Url = LOCAL, key: Key = "", as_json: AsJson = False) -> None:
    """List the nodes."""
    cluster = _call(url, key, "GET", "nodes")
    if as_json:
        _print_json(cluster)
    else:
        _print_table(
            ("name", "state", "rooms", "connections", "uptime_s", "pid", "version"), cluster["nodes"]
        )
    _check_all_answered(cluster)


@app.command()
def close(
    code: str,
    reason: Annotated[str, typer.Option(help="What its guests are told.")] = "",
    url: Url = LOCAL,
    key: Key = "",
) -> None:
    """Close a room, and delete it."""
    _report("Closed", _call(url, key, "DELETE", f"rooms/{quote(code, safe='')}", params={"reason": reason}))


@app.command()
def announce(message: str, url: Url = LOCAL, key: Key = "") -> None:
    """Show a line of text to everyone who is in a room."""
    _report("Announced", _call(url, key, "POST", "announcements", json={"message": message}))


@app.command()
def bans(url: Url = LOCAL, key: Key = "") -> None:
    """List the banned addresses."""
    for address in _call(url, key, "GET", "bans")["bans"]:
        print(address)


@app.command()
def ban(address: str, url: Url = LOCAL, key: Key = "") -> None:
    """Send an address out of every room, and keep it out."""
    outcome = _call(url, key, "POST", "bans", json={"address": address})
    _report(f"Banned {outcome['address']}", outcome)


@app.command()
def unban(address: str, url: Url = LOCAL, key: Key = "") -> None:
    """Let a banned address back in."""
    outcome = _call(url, key, "DELETE", f"bans/{quote(address, safe='')}")
    print(f"Unbanned {outcome['address']}.")
    _check_all_answered(outcome)


@app.command()
def drain(
    node: Annotated[str, typer.Argument(help="Its name, which a lone server can do without.")] = "",
    url: Url = LOCAL,
    key: Key = "",
) -> None:
    """Empty a node before stopping it. A lone server makes no new rooms, and its games go on."""
    _set_draining(url, key, "PUT", node)


@app.command()
def undrain(node: Annotated[str, typer.Argument()] = "", url: Url = LOCAL, key: Key = "") -> None:
    """Put a drained node back to work."""
    _set_draining(url, key, "DELETE", node)


def _set_draining(url: str, key: str, method: str, node: str) -> None:
    if not node:
        node, *others = (each["name"] for each in _call(url, key, "GET", "nodes")["nodes"])
        if others:
            fail(f"Name one of the nodes: {', '.join([node, *others])}")
    status = _call(url, key, method, f"nodes/{quote(node, safe='')}/drain")
    print(f"{status['name']} is {status['state']}.")


def _call(url: str, key: str, method: str, path: str, **options: Any) -> Any:
    import httpx

    from buzzroom.client.refused import Refused
    from buzzroom.client.wire import KEY_HEADER, tls_context

    if not key:
        fail("Give the server's admin key in BUZZROOM_ADMIN_KEY, or with --key.")
    try:
        with httpx.Client(verify=tls_context(), trust_env=False, timeout=TIMEOUT_S) as http:
            answer = http.request(
                method, f"{url.rstrip('/')}/api/admin/{path}", headers={KEY_HEADER: key}, **options
            )
    except (httpx.LocalProtocolError, UnicodeError):
        fail("The key or the text has a character that cannot be sent.")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        fail(f"Could not reach {url}: {str(error) or type(error).__name__}")
    if not answer.is_success:
        message = Refused.from_response(answer.status_code, answer.content).message
        is_absent = message == "Not Found."
        fail(f"{url} has no console. Start it with BUZZROOM_ADMIN_KEY set." if is_absent else message)
    if answer.headers.get("content-type") != "application/json":
        fail(f"{url} does not answer like a Buzzroom server.")
    return answer.json()


def _report(what: str, outcome: dict[str, Any]) -> None:
    print(f"{what}. Sockets reached: {outcome['sockets']}.")
    _check_all_answered(outcome)


def _check_all_answered(outcome: dict[str, Any]) -> None:
    if outcome["silent"]:
        fail(f"Nodes that did not answer: {outcome['silent']}.")


def _print_json(answer: object) -> None:
    print(json.dumps(answer, indent=2))


def _print_table(columns: Sequence[str], records: Iterable[dict[str, Any]]) -> None:
    """Plain columns that `awk` can split, with nothing in a guest's name taken for markup."""
    rows = [
        [name.upper() for name in columns],
        *([_cell(each[name]) for name in columns] for each in records),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: object) -> str:
    return "yes" if value is True else "-" if value is False or value in (None, "") else str(value)
