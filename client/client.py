"""The client that programs use: a session whose events are awaited."""

import asyncio
from collections import deque
from collections.abc import Callable, Generator, Mapping
from typing import Any, Self, TypeVar

from buzzroom.client.refused import Refused
from buzzroom.client.session import Session
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import Error, GameView, RoomView
from buzzroom.engine.messages.requests import Join, Role, Tap

MAX_UNREAD = 10_000

E = TypeVar("E", bound=Message)


class Client:
    """One place in a room. `connect` makes it; awaiting it or entering it joins."""

    def __init__(self, url: str, code: str, join: Join, key: str | None = None) -> None:
        self._session = Session(url, code, join, self._keep, key=key)
        self._unread: deque[Message] = deque(maxlen=MAX_UNREAD)
        self._news = asyncio.Event()
        self._session.ended.add_done_callback(lambda _: self._news.set())

    @property
    def id(self) -> str:
        return self._session.id

    @property
    def token(self) -> str:
        """Resumes this seat, also from another process."""
        return self._session.token

    @property
    def room(self) -> RoomView:
        """The latest `room`, which may be newer than the event in hand."""
        if self._session.room is None:
            raise RuntimeError("This client has not joined yet: await it, or use `async with`.")
        return self._session.room

    @property
    def game(self) -> GameView | None:
        """The latest `game`; None in the lobby."""
        return self._session.game

    @property
    def connected(self) -> bool:
        """False while it is resuming, and once it has closed."""
        return self._session.seated.is_set()

    async def send(self, message: Message | Mapping[str, object]) -> None:
        """Sends a message, after any break. A tap or a pass would be stale, so it is dropped."""
        session = self._session
        kind = message.type if isinstance(message, Message) else message.get("type")
        while not session.send(message):
            if session.ended.done():
                raise self._why_closed()
            if kind in ("tap", "pass"):
                return
            await self._next_news()

    async def tap(
        self,
        action: str,
        *,
        flip: int | None = None,
        reaction_us: float | None = None,
        at_us: float | None = None,
    ) -> None:
        """Presses a buzzer: by default on the latest flip, claiming the time since its reveal came in."""
        flip = self._session.flip if flip is None else flip
        if reaction_us is None and at_us is None and self._session.tap(action, flip):
            return
        await self.send(Tap(flip=flip, action=action, reaction_us=reaction_us, at_us=at_us))

    async def wait_for(self, kind: type[E], predicate: Callable[[E], object] | None = None) -> E:
        """Reads on to the next event that fits. An `error` on the way raises `Refused`."""
        async for event in self:
            if isinstance(event, kind) and (predicate is None or predicate(event)):
                return event
            if isinstance(event, Error) and kind is not Error:
                raise Refused.from_error(event)
        raise self._why_closed()

    async def close(self) -> None:
        """Closes the socket. The seat stays, for `token` to resume; send `Leave` first to give it up."""
        await self._session.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Message:
        while not self._unread:
            if self._session.ended.done():
                raise StopAsyncIteration
            await self._next_news()
        return self._unread.popleft()

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        if self._session.room is None:
            await self._session.open()
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self.close()

    def _keep(self, event: Message) -> None:
        if isinstance(event, RoomView) and event.room_clock:
            self._session.keep_room_clock()
        self._unread.append(event)
        self._news.set()

    async def _next_news(self) -> None:
        self._news.clear()
        await self._news.wait()

    def _why_closed(self) -> Exception:
        return self._session.ended.result() or ConnectionError("This client has closed.")


def connect(
    url: str,
    code: str,
    *,
    name: str | None = None,
    role: Role = "player",
    token: str | None = None,
    host_token: str | None = None,
    password: str | None = None,
    key: str | None = None,
    remote: bool = False,
) -> Client:
    """Joins a room: `await connect(...)` or `async with connect(...)`.

    Raises `Refused` if the server says no, and `ConnectionError` if it cannot be reached.
    """
    join = Join(name=name, role=role, token=token, host_token=host_token, password=password, remote=remote)
    return Client(url, code, join, key)
