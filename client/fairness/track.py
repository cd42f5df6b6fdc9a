"""One room in which two scripted hands race again and again, each behind its own link.

Any reveal will do for a race: right or a foul, the earliest tap decides it. Caper needs a third seat, which
only flips and passes.
"""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from buzzroom.client.clock import Alarm, now_us
from buzzroom.client.fairness.links import WIFI, Link, Pair
from buzzroom.client.fairness.proxy import delaying_proxy
from buzzroom.client.refused import Refused
from buzzroom.client.room_clock import RoomClock
from buzzroom.client.rooms import create_room
from buzzroom.client.session import Session
from buzzroom.engine.games.caper.messages import CaperView, Flip
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import Error, Photo, ScoredTap, Synced, Verdict
from buzzroom.engine.messages.requests import Join, Painted, Showing, Start, Sync, Tap

Mode = Literal["arrival", "friendly", "strict", "tv", "remote"]

SCREEN = 3
# In `remote`, this hand watches its own phone, and the other watches the TV.
AFAR = 1
PROBES = 16
PROBE_GAP_S = 0.15
PATIENCE_S = 20
PHOTO_WAIT_S = 1.5


class Hand(NamedTuple):
    reaction_us: int
    claim_us: int | None = None
    """What it says instead of the truth."""


@dataclass(slots=True)
class Race:
    hands: tuple[Hand, ...]
    flip: int
    true_us: dict[int, int] = field(default_factory=dict)
    """Each hand's reaction as it really was, however late the bench's timer rang."""
    verdict: Verdict | None = None
    winner: int | None = None
    taps: dict[int, ScoredTap] = field(default_factory=dict)
    written_us: dict[int, int] = field(default_factory=dict)
    """When the reveal for each seat left the server."""
    decided_us: dict[int, int] = field(default_factory=dict)
    begun: set[int] = field(default_factory=set)


class Track:
    def __init__(self, url: str, key: str | None, mode: Mode, pair: Pair, seed: str) -> None:
        self._url, self._key, self._mode, self._seed = url, key, mode, seed
        self._has_tv = mode in ("tv", "remote")
        self._links: list[Link] = [*pair, pair[0], *([WIFI] if self._has_tv else [])]
        self._sessions: list[Session] = []
        self._clocks = [RoomClock() for _ in self._links]
        self._probes = 0
        self._race = Race((), flip=-1)
        self._failure: Exception | None = None
        self._news = asyncio.Event()

    async def open(self, stack: AsyncExitStack) -> None:
        timing = "friendly" if self._has_tv else self._mode
        room = await create_room(self._url, "caper", {"pace": "instant", "timing": timing}, self._key)
        parts = urlsplit(self._url)
        server = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
        for place, link in enumerate(self._links):
            proxy = delaying_proxy(server, link, f"{self._seed} {place}", partial(self._watch, place))
            join = Join(
                name=f"Hand {place + 1}",
                role="screen" if place == SCREEN else "player",
                host_token=None if place else room.host_token,
                remote=self._mode == "remote" and place == AFAR,
            )
            via = await stack.enter_async_context(proxy)
            session = Session(self._url, room.code, join, partial(self._hear, place), key=self._key, via=via)
            stack.push_async_callback(session.close)
            self._sessions.append(session)
        await asyncio.gather(*(session.open() for session in self._sessions))
        if self._has_tv:
            await self._synchronise()

    async def race(self, *hands: Hand) -> Race:
        """Flips a card, lets the hands go, and waits until everyone knows the result."""
        host = self._sessions[0]
        if host.game is None or host.game.winners:
            ended = host.game
            host.send(Start())
            await self._until(lambda: host.game is not ended and self._at_rest())
        view = host.game
        assert isinstance(view, CaperView)
        race = self._race = Race(hands, view.flip + 1)
        next(session for session in self._sessions if session.id == view.turn).send(Flip(flip=view.flip))
        await self._until(lambda: bool(race.verdict) and len(race.true_us) == len(hands) and self._at_rest())
        if self._mode == "arrival" and race.winner is not None:
            # The slower tap may only show in the photo finish. If it misses even that, it has lost.
            await self._wait(lambda: len(race.taps) == len(hands), PHOTO_WAIT_S)
        return race

    async def _synchronise(self) -> None:
        """It uses only as many probes as a browser sends on joining."""
        for _ in range(PROBES):
            for session in self._sessions:
                session.send(Sync(sent_us=now_us()))
            await asyncio.sleep(PROBE_GAP_S)
        await self._until(lambda: self._probes == PROBES * len(self._sessions))
        self._sessions[SCREEN].send(Showing(visible=True))
        await self._until(lambda: all(session.room and session.room.tv for session in self._sessions))

    def _at_rest(self) -> bool:
        views = [session.game for session in self._sessions]
        seqs = {view.seq if isinstance(view, CaperView) and not view.live else None for view in views}
        return len(seqs) == 1 and None not in seqs

    async def _until(self, condition: Callable[[], bool]) -> None:
        if not await self._wait(condition, PATIENCE_S):
            raise ConnectionError(f"The server left a race unanswered for {PATIENCE_S} s.")

    async def _wait(self, condition: Callable[[], bool], seconds: float) -> bool:
        try:
            async with asyncio.timeout(seconds):
                while not (self._failure or condition()):
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            return False
        if self._failure:
            raise self._failure
        return True

    def _watch(self, place: int, data: bytes) -> None:
        if b'"live":true' in data:
            self._race.written_us.setdefault(place, now_us())
        if b'"type":"verdict"' in data:
            self._race.decided_us.setdefault(place, now_us())

    def _hear(self, place: int, event: Message) -> None:
        race = self._race
        if isinstance(event, CaperView):
            if event.flip == race.flip and event.live and place not in race.begun:
                race.begun.add(place)
                self._reveal(place)
                return
        elif isinstance(event, Verdict | Photo):
            if place == 0 and event.flip == race.flip:
                places = {session.id: index for index, session in enumerate(self._sessions)}
                race.taps = {places[tap.id]: tap for tap in event.taps}
                if isinstance(event, Verdict):
                    race.verdict, race.winner = event, places.get(event.by or "")
        elif isinstance(event, Synced):
            self._probes += 1
            self._sessions[place].room_offset_us = self._clocks[place].sample(event, now_us())
        elif isinstance(event, Error):
            self._failure = Refused.from_error(event)
        self._news.set()

    def _watches_tv(self, hand: int) -> bool:
        return self._has_tv and not (self._mode == "remote" and hand == AFAR)

    def _reveal(self, place: int) -> None:
        """The card shows here. Hands that watch this place start to move."""
        session, race = self._sessions[place], self._race
        shown_us = session.revealed_us
        if place == SCREEN:
            session.send(Painted(flip=race.flip, at_us=shown_us + (session.room_offset_us or 0)))
        for index, hand in enumerate(race.hands):
            if place == (SCREEN if self._watches_tv(index) else index):
                Alarm(shown_us + hand.reaction_us, partial(self._press, race, index, shown_us))

    def _press(self, race: Race, index: int, shown_us: int) -> None:
        session, pressed_us = self._sessions[index], now_us()
        race.true_us[index] = pressed_us - shown_us
        # A phone names the flip that it knows of, which in TV play may be behind the screen's.
        tap = Tap(flip=session.flip, action="grab")
        if self._watches_tv(index):
            tap.at_us = pressed_us + (session.room_offset_us or 0)
        else:
            tap.reaction_us = race.hands[index].claim_us or race.true_us[index]
        session.send(tap)
        self._news.set()
