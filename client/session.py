"""One seat's stay in a room, as callbacks: joins, resumes after a break, times taps and answers `closing`."""

import asyncio
import json
import random
from collections.abc import Callable, Mapping
from urllib.parse import quote

from buzzroom.client.clock import Alarm, now_us
from buzzroom.client.credentials import without_credentials
from buzzroom.client.decoding import decode
from buzzroom.client.refused import Refused
from buzzroom.client.room_clock import RoomClock
from buzzroom.client.wire import Address, Wire
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import (
    CloseCode,
    Closing,
    Error,
    GameView,
    RoomView,
    Synced,
    Verdict,
    Welcome,
)
from buzzroom.engine.messages.requests import Join, Leave, Pass, Sync, Tap

JOIN_WAIT_S = 30
SILENCE_S = 10
BACKOFF_S = (0.1, 5.0)
FINAL_CLOSE = 4000
# As in the browser: a burst of probes after each welcome, and then a few.
BURST_PROBES, BURST_GAP_S, PROBE_GAP_S = 16, 0.15, 2


class Session:
    def __init__(
        self,
        url: str,
        code: str,
        join: Join,
        on_event: Callable[[Message], None],
        *,
        key: str | None = None,
        via: Address | None = None,
        on_break: Callable[[int], None] | None = None,
        decoder: Callable[[bytes], Message] = decode,
    ) -> None:
        self.id = ""
        self.token = ""
        self.room: RoomView | None = None
        self.game: GameView | None = None
        self.flip = 0
        self.revealed_us = 0
        """When the last reveal came in, or 0 if it came by joining and may be long past."""
        self.room_offset_us: int | None = None
        """The room's clock less ours, if the owner has measured it."""
        self.seated = asyncio.Event()
        self.ended: asyncio.Future[Refused | None] = asyncio.get_running_loop().create_future()

        self._url = f"{url.rstrip('/').replace('http', 'ws', 1)}/ws/{quote(code, safe='')}"
        self._join, self._key, self._via = join, key, via
        self._on_event, self._on_break, self._decode = on_event, on_break, decoder
        self._wire: Wire | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._prober: asyncio.Task[None] | None = None
        self._clock, self._probes_us = RoomClock(), set[int]()
        self._briefed = asyncio.Event()
        self._error: Error | None = None
        self._pass: Alarm | None = None
        self._earlier_reveal_us = 0
        self._away_s: float | None = None
        self._tapped: int | None = None
        self._leaving = self._is_catching_up = False

    async def open(self) -> None:
        """Returns once the room, and its game if one is running, are known."""
        self._keeper = asyncio.create_task(self._keep(await self._enter()))

    async def close(self, at_once: bool = False) -> None:
        """`at_once` does not wait for the server to answer the close."""
        if self._keeper:
            self._keeper.cancel()
        self._end(None)
        if self._wire and at_once:
            self._wire.abort()
        elif self._wire:
            await self._wire.close()

    def keep_room_clock(self) -> None:
        """Measures the room's clock from now on. The answers to its own probes are no events."""
        if self._prober is None and not self.ended.done():
            self._prober = asyncio.create_task(self._probe())

    def drop(self, away_s: float) -> None:
        """Cuts the socket as a lost signal would, and resumes after this long."""
        if self._wire and self.seated.is_set():
            self._away_s = away_s
            self.seated.clear()
            self._wire.abort()

    def send(self, message: Message | Mapping[str, object]) -> bool:
        """False if there is no socket to send it on. Nothing is kept for later."""
        if not (self._wire and self._wire.is_open and self.seated.is_set()):
            return False
        if isinstance(message, Message):
            self._leaving |= isinstance(message, Leave)
            if isinstance(message, Tap):
                self._tapped = message.flip
            self._wire.send(message.model_dump_json(exclude_none=True).encode())
        else:
            self._leaving |= message.get("type") == "leave"
            self._wire.send(json.dumps(dict(message)).encode())
        return True

    def tap(self, action: str, flip: int) -> bool:
        """Taps, claiming the time since that reveal came in, or else the moment on the room's clock."""
        if self.room and self.room.room_clock and self.room_offset_us is not None and not self._is_remote():
            return self.send(Tap(flip=flip, action=action, at_us=now_us() + self.room_offset_us))
        revealed_us = self._reveal_time(flip)
        reaction_us = None if revealed_us is None else now_us() - revealed_us
        return self.send(Tap(flip=flip, action=action, reaction_us=reaction_us))

    def _is_remote(self) -> bool:
        return self.room is not None and any(each.remote and each.id == self.id for each in self.room.players)

    async def _probe(self) -> None:
        while await self.seated.wait():
            if self.send(Sync(sent_us=(sent_us := now_us()))):
                self._probes_us.add(sent_us)
            await asyncio.sleep(BURST_GAP_S if self._clock.samples < BURST_PROBES else PROBE_GAP_S)

    async def _enter(self) -> Wire:
        self._briefed.clear()
        self._error = None
        try:
            async with asyncio.timeout(JOIN_WAIT_S):
                wire = self._wire = await Wire.open(self._url, self._key, self._hear, self._via)
                wire.closed.add_done_callback(lambda _: self._briefed.set() if self._wire is wire else None)
                try:
                    wire.send(self._join.model_dump_json(exclude_none=True).encode())
                    await self._briefed.wait()
                except BaseException:
                    wire.abort()
                    raise
        except ConnectionError:
            raise
        except OSError as error:
            reason = str(error) or "no answer"
            raise ConnectionError(f"Could not reach {without_credentials(self._url)}: {reason}") from error
        if not self.seated.is_set():
            raise self._refusal() or ConnectionError("The server closed the socket before its welcome.")
        return wire

    async def _keep(self, wire: Wire) -> None:
        while True:
            code = await self._outlast(wire)
            self.seated.clear()
            if self._leaving or code == CloseCode.DONE or code >= FINAL_CLOSE:
                return self._end(self._refusal() if code >= FINAL_CLOSE else None)
            away_s, self._away_s = self._away_s, None
            if away_s is not None:
                await asyncio.sleep(away_s)
            elif self._on_break:
                self._on_break(code)
            try:
                wire = await self._resume()
            except Refused as refusal:
                return self._end(refusal)

    async def _outlast(self, wire: Wire) -> int:
        """The socket's close code. A socket that died without a close is noticed by its silence."""
        silences = 0
        while True:
            reads = wire.reads
            await asyncio.wait([wire.closed], timeout=SILENCE_S)
            if wire.closed.done():
                return wire.closed.result()
            silences = silences + 1 if wire.reads == reads else 0
            if silences == 1:
                wire.ping()
            elif silences:
                wire.abort()

    async def _resume(self) -> Wire:
        wait_s, longest_s = BACKOFF_S
        while True:
            # Jittered, so that a restarted server is not met by everyone at once.
            await asyncio.sleep(wait_s * random.uniform(0.5, 1))
            wait_s, self._wire = min(2 * wait_s, longest_s), None
            try:
                return await self._enter()
            except ConnectionError:
                continue
            except Refused as refusal:
                if refusal.code == "no_such_room" or self._closed_for_good():
                    raise

    def _closed_for_good(self) -> bool:
        wire = self._wire
        return wire is not None and wire.closed.done() and wire.closed.result() >= FINAL_CLOSE

    def _refusal(self) -> Refused | None:
        return Refused.from_error(self._error) if self._error else None

    def _end(self, refusal: Refused | None) -> None:
        self.seated.clear()
        self._cancel_pass()
        if self._prober:
            self._prober.cancel()
        if not self.ended.done():
            self.ended.set_result(refusal)

    def _hear(self, frame: bytes) -> None:
        if self.ended.done():
            return
        heard_us, event = now_us(), self._decode(frame)
        kind = event.type
        if kind == "game" and isinstance(event, GameView):
            self._see(event, heard_us)
        elif isinstance(event, Synced) and event.sent_us in self._probes_us:
            self._probes_us.remove(event.sent_us)
            self.room_offset_us = self._clock.sample(event, heard_us)
            return
        elif isinstance(event, Closing):
            self._await_beat(event)
        elif isinstance(event, Verdict):
            self._cancel_pass()
        elif isinstance(event, RoomView):
            self.room = event
            if event.phase == "lobby":
                self.game, self._is_catching_up = None, False
            if event.phase != "playing":
                self._briefed.set()
        elif isinstance(event, Welcome):
            self.id, self.token, self.room_offset_us = event.you, event.token, None
            self._clock = RoomClock()
            self._join = self._join.model_copy(update={"token": event.token})
            self.revealed_us, self._earlier_reveal_us, self._is_catching_up = 0, 0, True
            self.seated.set()
        elif isinstance(event, Error):
            self._error = event
        self._on_event(event)

    def _see(self, view: GameView, heard_us: int) -> None:
        self.game = view
        self._briefed.set()
        flip = getattr(view, "flip", None)
        if isinstance(flip, int) and flip != self.flip:
            self._earlier_reveal_us = self.revealed_us if flip == self.flip + 1 else 0
            self.flip, self.revealed_us, self._tapped = flip, 0 if self._is_catching_up else heard_us, None
        self._is_catching_up = False

    def _reveal_time(self, flip: int) -> int | None:
        return {self.flip: self.revealed_us, self.flip - 1: self._earlier_reveal_us}.get(flip) or None

    def _await_beat(self, closing: Closing) -> None:
        if closing.beat_at_us is not None and self.room_offset_us is not None:
            beaten_us = closing.beat_at_us - self.room_offset_us
        else:
            beaten_us = (self._reveal_time(closing.flip) or now_us()) + closing.beat_us
        self._cancel_pass()
        if closing.flip != self._tapped:
            self._pass = Alarm(beaten_us, lambda: self.send(Pass(flip=closing.flip)))

    def _cancel_pass(self) -> None:
        if self._pass:
            self._pass.cancel()
            self._pass = None
