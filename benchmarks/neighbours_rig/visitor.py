"""One address's requests and sockets, spread over the nodes, with a count of the answers that they got."""

import asyncio
import json
import socket
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

Json = dict[str, Any]
Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
KEY = "neighbours"


class Guest:
    """A socket that is always read, and parsed only as far as it must be."""

    def __init__(self, connection: ClientConnection, answers: Counter[str]) -> None:
        self.connection, self._answers = connection, answers
        self._latest: dict[str, bytes] = {}
        self._heard = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    def __getitem__(self, kind: str) -> Json:
        message: Json = json.loads(self._latest.get(kind, b"{}"))
        return message

    async def say(self, kind: str, **fields: Any) -> None:
        with suppress(ConnectionClosed):
            await self.connection.send(json.dumps({**fields, "type": kind}))

    async def until(self, kind: str, fits: Callable[[Json], object] = bool) -> Json:
        while not ((message := self[kind]) and fits(message)):
            if self._reading.done():
                raise ConnectionError(self["error"])
            self._heard.clear()
            await self._heard.wait()
        return message

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                frame = await self.connection.recv(decode=False)
                kind = frame[:40].split(b'"')[3].decode()
                self._latest[kind] = frame
                if kind == "error":
                    self._answers[self["error"]["code"]] += 1
                elif kind == "verdict":
                    self._answers[self["verdict"]["outcome"]] += 1
                self._heard.set()
        self._heard.set()


class Visitor:
    def __init__(self, address: str, ports: list[int], has_key: bool = False) -> None:
        """All of 127/8 is the loopback, so a source address in it is a visitor of its own."""
        self.address, self.answers = address, Counter[str]()
        self._ports = cycle(ports)
        self._headers = {"Buzzroom-Key": KEY} if has_key else {}

    async def open(self, buffer_bytes: int = 0) -> Streams:
        return await asyncio.open_connection(sock=await self._connect(buffer_bytes))

    def request(self, method: str, path: str, token: str = "", body: bytes = b"") -> bytes:
        headers = self._headers | {"Host": "localhost", "Content-Length": str(len(body))}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode() + body

    async def ask(self, streams: Streams, request: bytes) -> tuple[int, bytes]:
        """The status, and the body unless it is streamed."""
        reader, writer = streams
        writer.write(request)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        status, body = int(head[9:12]), b""
        self.answers[str(status)] += 1
        if b"content-length: " in head:
            body = await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
        while b"chunked" in head and (size := int(await reader.readline(), 16)):
            await reader.readexactly(size + 2)
        return status, body

    async def fetch(self, method: str, path: str, token: str = "", body: bytes = b"") -> tuple[int, bytes]:
        streams = await self.open()
        try:
            return await self.ask(streams, self.request(method, path, token, body))
        finally:
            streams[1].close()

    async def new_room(self, game: str, **settings: Any) -> Json:
        body = json.dumps({"game": game, "settings": settings}).encode()
        status, answer = await self.fetch("POST", "/api/rooms", body=body)
        if status != 201:
            raise ConnectionError(answer)
        room: Json = json.loads(answer)
        return room

    async def join(self, room: Json, is_host: bool = False, **fields: Any) -> Guest:
        connection = await connect(
            f"ws://localhost/ws/{room['code']}",
            sock=await self._connect(),
            additional_headers=self._headers,
            proxy=None,
            open_timeout=None,
            ping_interval=None,
            compression=None,
            max_size=None,
        )
        guest = Guest(connection, self.answers)
        await guest.say("join", host_token=room["host_token"] if is_host else None, **fields)
        await guest.until("room")
        return guest

    async def _connect(self, buffer_bytes: int = 0) -> socket.socket:
        connection = socket.socket()
        connection.setblocking(False)
        if buffer_bytes:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, buffer_bytes)
        connection.bind((self.address, 0))
        await asyncio.get_running_loop().sock_connect(connection, ("127.0.0.1", next(self._ports)))
        return connection
