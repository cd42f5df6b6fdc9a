"""Reads the `--redis` URL: one Redis, a Redis Cluster, or a service that Sentinels watch."""

from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

Kind = Literal["single", "cluster", "sentinel"]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("redis", "rediss", "unix"), "single"),
    **dict.fromkeys(("redis+cluster", "rediss+cluster"), "cluster"),
    **dict.fromkeys(("redis+sentinel", "rediss+sentinel"), "sentinel"),
}
_DEFAULT_PORTS = {"cluster": 6379, "sentinel": 26379}
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")


class RedisAddress(NamedTuple):
    kind: Kind
    place: str
    """For messages. It holds no password."""
    url: str
    """As redis-py reads it, for the user, the password, the database and the options."""
    hosts: tuple[tuple[str, int], ...] = ()
    service: str = ""
    sentinel_login: tuple[tuple[str, str], ...] = ()


def read_redis_address(url: str) -> RedisAddress:
    """Raises `ValueError`, which never quotes the URL."""
    scheme, _, rest = url.partition(":")
    kind = _KINDS.get(scheme.lower())
    if kind is None:
        raise ValueError(
            "give a whole address, such as redis://localhost:6379, redis+cluster://host:port "
            "or redis+sentinel://host:port/service"
        )
    if kind == "single":
        database = urlsplit(url).path.strip("/")
        if scheme.lower() != "unix" and database and not database.isdecimal():
            raise ValueError("give a database by its number, as in redis://localhost:6379/0")
        return RedisAddress(kind, urlsplit(url).netloc.rpartition("@")[2] or urlsplit(url).path, url)
    rest, _, query = rest.removeprefix("//").partition("?")
    authority, _, path = rest.partition("/")
    login, at, place = authority.rpartition("@")
    service, _, database = path.partition("/") if kind == "sentinel" else ("", "", path)
    if kind == "sentinel" and not service:
        raise ValueError("name the service, as in redis+sentinel://host:26379/mymaster")
    if database not in ("", "0") and (kind == "cluster" or not database.isdecimal()):
        raise ValueError("give a database by its number, and none for a Redis Cluster")
    options = dict(parse_qsl(query))
    sentinel_login = tuple(
        (name.removeprefix("sentinel_"), options.pop(name)) for name in _SENTINEL_OPTIONS if name in options
    )
    plain = f"{scheme.lower().partition('+')[0]}://{login}{at}/{database}?{urlencode(options)}"
    hosts = tuple(_host_and_port(each, _DEFAULT_PORTS[kind]) for each in place.split(","))
    return RedisAddress(kind, place, plain, hosts, unquote(service), sentinel_login)


def _host_and_port(text: str, default_port: int) -> tuple[str, int]:
    with suppress(ValueError):
        if (parts := urlsplit(f"//{text}")).hostname:
            return parts.hostname, parts.port or default_port
    raise ValueError("list its servers as host:port, with commas between them")
