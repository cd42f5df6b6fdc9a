"""Everything an operator can set. Each field is also the environment variable `BUZZROOM_<NAME>`.

The manual's tables are made from the fields' docstrings, by `scripts/reference.py`.
"""

import os
import shlex
import sys
from difflib import get_close_matches
from ipaddress import ip_network
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, ValidationInfo, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from buzzroom.server.redis_address import read_redis_address


class LimitSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BUZZROOM_", env_ignore_empty=True, frozen=True)

    max_message_bytes: PositiveInt = 4096
    """The size of one message. A larger one gets `too_large`, and its socket closes."""
    messages_per_second: PositiveInt = 40
    """Messages and pings from one socket, which may send five seconds' worth at once. Past that it gets
    `rate_limited`, and closes."""
    max_backlog_bytes: PositiveInt = 256 * 1024
    """How much may wait unread for one client before it is dropped."""
    join_timeout_s: PositiveFloat = 10
    """How long a new socket has to send `join`, before it gets `join_timeout`."""
    max_connections: PositiveInt = 10_000
    """Sockets on one node. The next gets `server_full`."""
    max_connections_per_address: PositiveInt = 2500
    """Sockets from one address. It fits 30 classes twice over, since after a drop of the Wi-Fi the dead
    sockets count for ten more seconds. The next gets `too_many_connections`."""
    connections_per_minute: PositiveInt = 6000
    """New sockets from one address. The next gets `rate_limited`."""
    max_requests_per_address: PositiveInt = 4000
    """HTTP requests under way from one address. One with a body counts as four, and each 2 KiB as one
    more. The next gets 429 `rate_limited`."""
    request_timeout_s: PositiveFloat = 10
    """The time to send a request's head, and again its body, which gets a second more for each 16 KiB. A
    slower one gets 408 `request_timeout`."""
    max_rooms: PositiveInt = 20_000
    """Stored rooms. The next gets `server_full`."""
    rooms_per_address_per_hour: PositiveInt = 60
    """New rooms from one address. The next gets `rate_limited`."""
    max_spectators: PositiveInt = 150
    """Spectators and big screens in one room. The next gets `room_full`."""
    guesses_per_minute: PositiveInt = 60
    """Wrong codes, passwords, tokens and keys from one address. Past that, its look-ups and joins get
    `rate_limited` until it has a guess to spare. Seated players can still reconnect."""
    files_per_minute: PositiveInt = 120
    """Uploads, downloads, results, replays and QR codes for one address. The next gets `rate_limited`."""
    quick_plays_per_minute: PositiveInt = 60
    """Requests for quick play from one address. The next gets `rate_limited`."""
    room_ttl_s: PositiveFloat = 24 * 3600
    """How long after its last change a room is deleted, with its replays and uploads. A room that nobody
    ever joined lasts an hour at most."""
    max_journal_bytes: PositiveInt = 32 * 2**20
    """What one room may record for replays, fixed when the room is made. Past that, play goes on and is
    still stored, but replays of later games get `too_large`."""
    max_store_bytes: PositiveInt = 2 * 2**30
    """The space that the store may use. Replays and uploads stop at 80% of it, and new rooms at 90%."""
    stored_bytes_per_address_per_day: PositiveInt = 256 * 2**20
    """Journals and uploads from one address. Past that, its rooms stop recording, and an upload gets
    `rate_limited`."""


class ServerSettings(LimitSettings):
    host: str = "0.0.0.0"
    """The address to listen on. The default is every IPv4 address, and `::` adds every IPv6 address."""
    port: int = Field(8000, ge=0, le=65535)
    """The port to listen on. The `tcp://` value that Kubernetes sets for a Service is ignored."""
    any_port: bool = False
    """If the port is taken, use the next free one."""
    data: Path = Field(default_factory=lambda: user_data_path("buzzroom", appauthor=False))
    """The folder where SQLite keeps the rooms. The default is your user data folder."""
    redis: str | None = None
    """A `redis://`, `redis+cluster://` or `redis+sentinel://` URL. The server then keeps its rooms there,
    and is a node of a cluster."""
    public_url: str | None = None
    """The address in join links. The default is the request's own host, so set this if a proxy changes
    `Host`."""
    root_path: str = ""
    """The path that a proxy serves Buzzroom under, such as `/games`. The proxy may strip it or not."""
    testing: bool = False
    """Lifts the limits on rates and counts, and allows seeds. Never use it on a public server."""
    workbench: bool = False
    """Serves `/workbench`, a page with a TV and several phones for a game's author. `--reload` sets it."""
    json_logs: bool = False
    """Logs one JSON object a line."""
    quick_play: bool = False
    """Lets strangers play Caper together at public tables."""

    share: bool = False
    """Starts a tunnel at once, for [a friend from afar](playing-online.md#a-friend-from-afar)."""
    share_command: str | None = None
    """The tunnel program and its arguments, with `{port}` for the port on 127.0.0.1 that it must lead to. No
    shell reads it. The default is a quick tunnel of `cloudflared`."""
    share_url: str | None = None
    """The tunnel's public address. The default is the one that its program prints."""

    trusted_proxies: str = ""
    """The addresses or networks, with commas between them, whose `X-Forwarded-For` and
    `X-Forwarded-Proto` are believed. `*` believes everyone, so use it only where nothing but the proxy can
    reach the server."""
    allowed_origins: str = ""
    """Other sites whose pages may open sockets here, such as `https://example.org`, with commas between
    them."""
    create_key: str | None = None
    """If set, making a room needs this key. Joining one never does."""
    operator_key: str | None = None
    """Whoever sends this key is free of the limits on one address and one socket, as a load test must be,
    and may read `/metrics` through a proxy."""
    admin_key: str | None = None
    """Opens the operator's console. Without it there is no console."""

    site_name: str | None = Field(None, max_length=60)
    """Your own name for the front page."""
    terms_url: str | None = None
    """A link to your terms, for the front page."""
    privacy_url: str | None = None
    """A link to your privacy page, for the front page."""

    @model_validator(mode="after")
    def _none_is_misspelt(self) -> Self:
        """Only near misses are refused, since Kubernetes and other tools use the same prefix."""
        known = [name.upper() for name in type(self).model_fields]
        for variable, value in os.environ.items():
            name = variable.upper().removeprefix("BUZZROOM_")
            is_unknown = name != variable.upper() and name not in known and value
            if is_unknown and (meant := get_close_matches(name, known, n=1, cutoff=0.85)):
                raise ValueError(f"{variable} is no setting. Did you mean BUZZROOM_{meant[0]}?")
        return self

    @field_validator("port", mode="before")
    @classmethod
    def _is_no_service_link(cls, port: object) -> object:
        """A Kubernetes Service named `buzzroom` sets this variable, to its own address."""
        return cls.model_fields["port"].default if str(port).startswith("tcp://") else port

    @field_validator("trusted_proxies")
    @classmethod
    def _are_networks(cls, proxies: str) -> str:
        for proxy in [] if comma_list(proxies) == ["*"] else comma_list(proxies):
            try:
                ip_network(proxy, strict=False)
            except ValueError:
                examples = "such as 127.0.0.1 or 10.0.0.0/8, with commas between them, or * alone"
                raise ValueError(
                    f"{proxy} would never match. Give addresses or networks, {examples}"
                ) from None
        return proxies

    @field_validator("allowed_origins")
    @classmethod
    def _are_origins(cls, origins: str) -> str:
        """Writes each as a browser sends it."""
        sent = []
        for origin in comma_list(origins):
            scheme, site, *rest = urlsplit(origin.lower().rstrip("/"))
            if origin != "null" and (any(rest) or not (scheme and site) or "*" in site):
                raise ValueError(f"{origin} would never match. Give whole sites, such as https://example.org")
            usual_port = {"http": ":80", "https": ":443"}.get(scheme, "")
            sent.append(f"{scheme}://{site.removesuffix(usual_port)}" if site else origin)
        return ",".join(sent)

    @field_validator("create_key", "operator_key")
    @classmethod
    def _fits_a_header(cls, key: str | None) -> str | None:
        if key and not (key.isprintable() and key == key.strip() and max(key) <= "\xff"):
            raise ValueError("no client could send this key. Use letters, digits and punctuation")
        return key

    @field_validator("root_path")
    @classmethod
    def _one_leading_slash(cls, path: str) -> str:
        return f"/{path.strip('/')}".rstrip("/")

    @field_validator("public_url", "share_url")
    @classmethod
    def _is_web_address(cls, url: str | None) -> str | None:
        if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname):
            raise ValueError("give a whole address, such as https://party.example.org")
        return url and url.rstrip("/")

    @field_validator("share_command")
    @classmethod
    def _leads_to_its_own_port(cls, command: str | None) -> str | None:
        if command and not any("{port}" in word for word in command_words(command)[1:]):
            raise ValueError("say where it leads with {port}, as in ssh -R 80:127.0.0.1:{port} example.org")
        return command

    @field_validator("terms_url", "privacy_url")
    @classmethod
    def _is_web_page(cls, url: str | None) -> str | None:
        cls._is_web_address(url)
        return url

    @field_validator("admin_key")
    @classmethod
    def _is_its_own_key(cls, key: str | None, info: ValidationInfo) -> str | None:
        if key and key in (info.data.get("create_key"), info.data.get("operator_key")):
            raise ValueError("choose a key that differs from the create key and the operator key")
        if key and not (key.isascii() and key.isprintable() and key == key.strip()):
            raise ValueError("use ASCII letters, digits and punctuation, which any client can send")
        return key

    @field_validator("redis")
    @classmethod
    def _is_redis_address(cls, url: str | None) -> str | None:
        if url:
            read_redis_address(url)
        return url


def command_words(command: str) -> list[str]:
    """On Windows a backslash is part of a path."""
    return shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)


def comma_list(setting: str) -> list[str]:
    return [item.strip() for item in setting.split(",") if item.strip()]
