"""A scripted phone that joins, probes the clock, passes and reconnects as the web client does."""

import asyncio
import json
import random
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

Json = dict[str, Any]

# These are the figures of web/net/connection.js and web/timing/clock.js.
BURST_PROBES, BURST_GAP_S, PROBE_GAP_S, SAMPLES_KEPT, SAMPLES_NEEDED = 16, 0.15, 2, 32, 4
LONGEST_BACKOFF_S = 2
INPUT_QUEUE_S = 0.03


def now_us() -> int:
    return time.perf_counter_ns() // 1000


class Phone:
    def __init__(self, url: str, code: str, join: Json) -> None:
        self.views: dict[str, Json] = {"room": {}, "game": {}}
        self.id, self.errors, self.heard_bytes = "", list[str](), 0
        self.is_in = asyncio.Event()
        """It has been sent the room, on the socket that it has now."""
        self.named_us: int | None = None
        """When it first heard who answers."""
        self.on_message: Callable[[Json], None] | None = None
        """Is given each message, and a brief one as the view that it adds up to."""
        self._url, self._join = f"ws{url[4:]}/ws/{code}", join | {"type": "join", "heartbeat": True}
        self._socket: ClientConnection | None = None
        self._samples: list[tuple[int, int]] = []
        self._tapped = self._offline_until_us = 0
        self._session: asyncio.Task[None] | None = None
        self._dead: list[ClientConnection] = []

    async def run(self) -> None:
        failures = 0
        try:
            while True:
                if now_us() >= self._offline_until_us:
                    self._session = asyncio.create_task(self._stay())
                    await asyncio.wait([self._session])
                failures = 0 if self.is_in.is_set() else failures + 1
                self.is_in.clear()
                if failures:
                    await asyncio.sleep(min(LONGEST_BACKOFF_S, 0.25 * 2**failures) * random.uniform(0.5, 1))
        finally:
            for socket in filter(None, (self._socket, *self._dead)):
                socket.transport.abort()

    def lose_network(self, seconds: float) -> None:
        """Its socket goes silent and stays open, as the server sees a dropped Wi-Fi."""
        assert self._socket and self._session
        self._socket.transport.pause_reading()
        self._dead.append(self._socket)
        self._socket, self._offline_until_us = None, now_us() + round(seconds * 1e6)
        self._session.cancel()

    def say(self, kind: str, **fields: object) -> None:
        if self._socket:
            with suppress(WebSocketException):
                self._socket.protocol.send_text(json.dumps({"type": kind, **fields}).encode())
                self._socket.send_data()

    def press(self) -> int:
        """Returns when it really pressed."""
        pressed_us, self._tapped = now_us(), self.views["game"]["flip"]
        offset_us = self._offset_us()
        self.say("tap", flip=self._tapped, action="buzz", at_us=offset_us and pressed_us + offset_us)
        return pressed_us

    def _offset_us(self) -> int | None:
        if len(self._samples) < SAMPLES_NEEDED:
            return None
        return (max(least for least, _ in self._samples) + min(most for _, most in self._samples)) // 2

    async def _stay(self) -> None:
        with suppress(OSError, WebSocketException, TimeoutError):
            socket = self._socket = await connect(self._url, proxy=None, ping_interval=None, max_size=None)
            await socket.send(json.dumps(self._join))
            probing = None
            try:
                async for frame in socket:
                    self.heard_bytes += len(frame)
                    message = json.loads(frame)
                    if message["type"] == "welcome":
                        probing = probing or asyncio.create_task(self._probe())
                    self._hear(message)
            finally:
                if probing:
                    probing.cancel()

    async def _probe(self) -> None:
        self._samples, probes = [], 0
        while True:
            await asyncio.sleep(BURST_GAP_S if probes < BURST_PROBES else PROBE_GAP_S)
            self.say("sync", sent_us=now_us())
            probes += 1

    def _hear(self, message: Json) -> None:
        kind = message["type"]
        if kind == "brief":
            kind, known = message["of"], {} if message.get("afresh") else self.views[message["of"]]
            message = known | message["set"]
        if self.on_message:
            self.on_message(message)
        if kind == "welcome":
            self.id, self._join = message["you"], self._join | {"token": message["token"]}
        elif kind == "synced":
            read_us = message["room_us"]
            sample = (read_us + message.get("held_us", 0) - now_us(), read_us - message["sent_us"])
            self._samples = [*self._samples, sample][-SAMPLES_KEPT:]
        elif kind == "closing" and message["flip"] != self._tapped:
            wait_s = (message["beat_at_us"] - (self._offset_us() or 0) - now_us()) / 1e6 + INPUT_QUEUE_S
            asyncio.get_running_loop().call_later(max(min(wait_s, 1), 0), self._pass, message["flip"])
        elif kind == "error":
            self.errors.append(message["code"])
        elif kind in self.views:
            self.views[kind] = message
            self.is_in.set()
            if message.get("answering") and self.named_us is None:
                self.named_us = now_us()

    def _pass(self, flip: int) -> None:
        if self._tapped != flip:
            self.say("pass", flip=flip)
