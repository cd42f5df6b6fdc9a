"""The web client's files, read and compressed once, with those of every installed game."""

import gzip
from collections.abc import Iterator, Mapping
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from buzzroom.engine.game import Game

# Not `mimetypes`: the Windows registry often calls JavaScript plain text, and browsers then refuse modules.
_TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "json": "application/json",
    "webmanifest": "application/manifest+json",
    "svg": "image/svg+xml",
    "png": "image/png",
    "jpg": "image/jpeg",
    "webp": "image/webp",
    "ico": "image/x-icon",
    "woff2": "font/woff2",
    "mp3": "audio/mpeg",
    "mp4": "video/mp4",
    "webm": "video/webm",
}


class Asset(NamedTuple):
    media_type: str
    body: bytes
    gzipped: bytes
    etag: str


def asset_of(media_type: str, body: bytes) -> Asset:
    return Asset(media_type, body, gzip.compress(body), f'W/"{sha256(body).hexdigest()[:16]}"')


def load_assets(games: Mapping[str, type[Game]]) -> dict[str, Asset]:
    assets = dict(_walk(files("buzzroom.web"), ""))
    for name, game in games.items():
        package, folder = game.web
        assets.update(_walk(files(package).joinpath(folder), f"games/{name}/"))
    return assets


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Asset]]:
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif media_type := _TYPES.get(entry.name.rpartition(".")[2]):
            yield prefix + entry.name, asset_of(media_type, entry.read_bytes())
