"""Clients that speak only the public protocol, over real sockets, and never reconnect unless told to."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from buzzroom.client import CaperView, contestants

PATIENCE_S = 40


async def request(method, url, **options):
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=PATIENCE_S) as http:
        return await http.request(method, url, **options)


async def new_room(url, game="caper", **settings):
    answer = await request("POST", f"{url}/api/rooms", json={"game": game, "settings": settings})
    assert answer.status_code == 201, answer.text
    return answer.json()


async def eventually(condition):
    """Waits for something that happens in another process, and returns it."""
    async with asyncio.timeout(PATIENCE_S):
        while True:
            result = condition()
            if result := await result if asyncio.iscoroutine(result) else result:
                return result
            await asyncio.sleep(0.02)


async def metric(url, name):
    lines = (await request("GET", f"{url}/metrics")).text.splitlines()
    return next(float(line.split()[-1]) for line in lines if line.startswith(f"{name} "))


class Phone:
    def __init__(self, url, code, **options):
        self.url, self.code, self._options = url, code, options
        self.heard, self.latest, self.socket = [], {}, None

    id = property(lambda self: self.latest["welcome"]["you"])
    token = property(lambda self: self.latest["welcome"]["token"])
    room = property(lambda self: self.latest["room"])
    game = property(lambda self: self.latest["game"])

    async def __aenter__(self):
        self.socket = await connect(
            f"ws{self.url[4:]}/ws/{self.code}", proxy=None, max_queue=None, **self._options
        )
        return self

    async def __aexit__(self, *failure):
        self.socket.transport.abort()

    async def say(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def next(self):
        message = json.loads(await asyncio.wait_for(self.socket.recv(), PATIENCE_S))
        self.heard.append(message)
        self.latest[message["type"]] = message
        return message

    async def hear(self, kind, condition=lambda message: True):
        while (message := await self.next())["type"] != kind or not condition(message):
            assert message["type"] != "error", message
        return message

    async def join(self, **fields):
        await self.say("join", **fields)
        await self.hear("welcome")
        await self.hear("room")
        return self

    async def refusal(self):
        """The next error's code, and the close code that follows it."""
        code = (await self.hear("error"))["code"]
        await asyncio.wait_for(self.socket.wait_closed(), PATIENCE_S)
        return code, self.socket.close_code

    async def resume(self, url=None):
        """Connects again, trying until a server answers."""
        self.url = url or self.url
        self.socket.transport.abort()

        async def rejoined():
            with suppress(OSError, WebSocketException):
                await self.__aenter__()
                return await self.join(token=self.token)

        await eventually(rejoined)

    async def play(self, until=lambda view: view["winners"], resume_at=None):
        """Plays correctly until a view fits, and returns it. With `resume_at`, it survives a close."""
        message, done = self.latest.get("game", {"type": None}), set()
        while not (message["type"] == "game" and until(message)):
            try:
                if message["type"] == "welcome":
                    done.clear()
                if (move := self._move(message)) and (key := json.dumps(move)) not in done:
                    await self.socket.send(key)
                    done |= {key} if move["type"] != "flip" else set()
                message = await self.next()
            except ConnectionClosed:
                if resume_at is None:
                    raise
                await self.resume(resume_at)
                message = self.latest["welcome"]
        return message

    def _move(self, message):
        if message["type"] == "closing":
            return {"type": "pass", "flip": message["flip"]}
        if message["type"] != "game":
            return None
        if message["game"] == "caper":
            if action := contestants(CaperView.model_validate(message)).get(self.id):
                return {"type": "tap", "flip": message["flip"], "action": action}
            return {"type": "flip", "flip": message["flip"]} if message["turn"] == self.id else None
        step, move = message["step"], {"round": message["round"]}
        if self.id not in message["waiting"]:
            return None
        if step in ("challenger", "twist"):
            return move | {"type": "play", "card": message["hand"][f"{step}s"][0]["id"]}
        return move | {"type": "case" if step == "case" else "pick", "pair": "pair1"}


@asynccontextmanager
async def table(*urls, game="caper", players=3, start=True, **settings):
    """A room with its players spread over these servers. The first hosts, and joins first."""
    room = await new_room(urls[0], game, **{"pace": "instant", **settings})
    async with AsyncExitStack() as stack:
        phones = []
        for place in range(players):
            phone = await stack.enter_async_context(Phone(urls[place % len(urls)], room["code"]))
            phones.append(
                await phone.join(name=f"Guest {place}", host_token=None if place else room["host_token"])
            )
        if start:
            await phones[0].say("start")
            for phone in phones:
                await phone.hear("game")
        yield phones


async def play_all(phones, **options):
    return await asyncio.gather(*(phone.play(**options) for phone in phones))


def bearer(phone):
    return {"Authorization": f"Bearer {phone.token}"}


async def replay_of(url, phone, number=1):
    async def fetched():
        answer = await request("GET", f"{url}/api/rooms/{phone.code}/replays/{number}", headers=bearer(phone))
        return answer.is_success and answer

    return await eventually(fetched)


def assert_one_history(phones, replay):
    """Every Caper view and verdict that any client saw is in the journal, just as they saw it."""
    journal = [entry["message"] for entry in replay["entries"]]
    views = {message["seq"]: message for message in journal if message["type"] == "game"}
    assert list(views) == list(range(min(views), min(views) + sum(m["type"] == "game" for m in journal)))
    for phone in phones:
        seen = [message for message in phone.heard if message["type"] == "game"]
        assert [view["seq"] for view in seen] == sorted(view["seq"] for view in seen)
        for view in seen:
            assert all(
                view[field] == views[view["seq"]][field] for field in ("flip", "turn", "seats", "winners")
            )
        assert all(message in journal for message in phone.heard if message["type"] == "verdict")
