"""A party in real Chromium: devices that open pages, and what each heard and said on its socket."""

import asyncio
import json
import os
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from playwright.async_api import (
    Browser,
    BrowserContext,
    Locator,
    Page,
    Route,
    WebSocket,
    async_playwright,
)

from buzzroom.client import Client, connect

Json = dict[str, Any]
Size = tuple[int, int]

SMALL, SIDEWAYS, PHONE, TABLET, TV = (320, 568), (568, 320), (390, 760), (820, 1180), (1920, 1080)
LAPTOP = (1280, 720)
PATIENCE_S = int(os.environ.get("BROWSER_PATIENCE_S", "60"))
# The headless shell opens a page several times faster, since it draws no browser window.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
# A test clicks faster than a guest means to, so its clicks are stamped `tapGapMs` apart.
UNHURRIED = """
    window.tapGapMs = 1000;
    let clickMs = 0;
    const stamp = (click) => Object.defineProperty(click, "timeStamp", { value: (clickMs += tapGapMs) });
    addEventListener("click", (click) => click.target.closest(".buzzer") || stamp(click), true);
"""
HEAR = """([data, isLastView]) => {
    const { onmessage } = ownSocket;
    onmessage({ data });
    const isView = ({ data }) => ["brief", "room", "game"].includes(JSON.parse(data).type);
    if (isLastView) ownSocket.onmessage = (event) => isView(event) || onmessage(event);
}"""
KEEPS_SOCKET = """{
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (frame) {
        window.ownSocket = window.ownSocket?.readyState === WebSocket.OPEN ? window.ownSocket : this;
        send.call(this, frame);
    };
}"""


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE_S):
        while not condition():  # noqa: ASYNC110 - conditions span several pages and clients
            await asyncio.sleep(0.01)


class Guest:
    """One tab."""

    def __init__(self, page: Page, errors: list[str]) -> None:
        self.page = page
        self.heard: list[Json] = []
        self.said: list[Json] = []
        self.sockets = 0
        page.set_default_timeout(PATIENCE_S * 1000)
        page.on("websocket", self._listen)
        page.on("pageerror", lambda error: errors.append(f"{error.message}\n{error.stack}"))
        page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)

    def _listen(self, socket: WebSocket) -> None:
        self.sockets += 1
        socket.on("framereceived", lambda frame: self._hear(json.loads(frame)))
        socket.on("framesent", lambda frame: self.said.append(json.loads(frame)))

    def _hear(self, message: Json) -> None:
        """A `brief` message is noted as the view that it adds up to."""
        if message["type"] == "brief":
            known = {} if message.get("afresh") else self.last(message["of"])
            kept = {field: value for field, value in known.items() if field not in message.get("unset", ())}
            message = kept | message["set"]
        self.heard.append(message)

    def last(self, kind: str) -> Json:
        return next((message for message in reversed(self.heard) if message["type"] == kind), {})

    def count(self, kind: str) -> int:
        return sum(message["type"] == kind for message in self.heard)

    def sent(self, kind: str) -> list[Json]:
        return [message for message in self.said if message["type"] == kind]

    @property
    def id(self) -> str:
        return str(self.last("welcome")["you"])

    @property
    def room(self) -> Json:
        return self.last("room")

    @property
    def view(self) -> Json:
        return self.last("game")

    def button(self, name: str) -> Locator:
        dialog_or_page = self.page.locator("dialog, #page:not(:has(dialog))")
        return dialog_or_page.get_by_role("button", name=name, exact=True)

    async def press(self, *names: str) -> None:
        for name in names:
            await self.button(name).click()

    async def send(self, message: Json) -> None:
        """Sends on the page's first socket what none of its buttons does."""
        await self.page.evaluate("frame => ownSocket.send(frame)", json.dumps(message))

    async def hear(self, message: Json, and_no_more: bool = False) -> None:
        """The page is told what only a rare deal, or a long wait, would make the server say."""
        await self.page.evaluate(HEAR, [json.dumps(message), and_no_more])

    async def touch(self, selector: str) -> None:
        """A finger on the glass, whatever lies on top."""
        box = await self.page.locator(selector).first.bounding_box()
        assert box, f"{selector} is not on the screen"
        await self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    async def press_key(self, key: str, code: str) -> None:
        """A key of any layout: what it types, and where it lies."""
        browser = await self.page.context.new_cdp_session(self.page)
        await browser.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})

    async def sees(self, selector: str) -> None:
        await self.page.locator(selector).first.wait_for()

    async def reads(self, text: str) -> None:
        await self.page.get_by_text(text).first.wait_for()

    async def hold_time(self) -> None:
        """Reloads the room on a clock that moves only when the test moves it. Frames wait for it too."""
        await self.page.clock.install()
        await self.page.reload()
        await self.sees("[data-link=online] .cover svg")
        await self.page.clock.pause_at(await self.page.evaluate("Date.now() / 1000") + PATIENCE_S)
        await self.page.clock.run_for(200)
        await until(lambda: self.last("synced").get("sent_us") == self.sent("sync")[-1]["sent_us"])

    async def set_hidden(self, hidden: bool) -> None:
        """Headless pages are always visible, so the page is told what a browser would tell it."""
        await self.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
            }""",
            hidden,
        )


class Party:
    def __init__(self, browser: Browser, port: int, stack: AsyncExitStack) -> None:
        self.browser = browser
        self.port = port
        self.stack = stack
        self.code = ""
        self.errors: list[str] = []
        self.expected_errors: list[str] = []

    def url(self, query: str = "", port: int | None = None) -> str:
        """Not localhost, so that the page is as insecure a context as it is on a phone."""
        return f"http://party.test:{port or self.port}/{query}"

    async def device(self, size: Size = SMALL, **options: Any) -> Guest:
        touch = size not in (TV, LAPTOP)
        context = await self.browser.new_context(
            viewport={"width": size[0], "height": size[1]}, has_touch=touch, is_mobile=touch, **options
        )
        self.stack.push_async_callback(context.close)
        await context.add_init_script(UNHURRIED + KEEPS_SOCKET)
        return await self.tab(context)

    async def tab(self, context: BrowserContext) -> Guest:
        return Guest(await context.new_page(), self.errors)

    async def host(self, game: str, size: Size = LAPTOP, name: str = "", **settings: object) -> Guest:
        """Hosts from the front page: as the big screen, or with a name as a player."""

        async def with_settings(route: Route) -> None:
            await route.continue_(post_data=json.dumps({"game": game, "settings": {"seed": 1, **settings}}))

        host = await self.device(size)
        await host.page.route("**/api/rooms", with_settings)
        await host.page.goto(self.url())
        await host.page.locator(f"[data-game={game}] .hot").click()
        if name:
            await host.page.locator("dialog [name=name]").fill(name)
        await host.page.locator(f"dialog [value={'phone' if name else 'screen'}]").click()
        await host.sees(".lobby")
        self.code = host.room["code"]
        return host

    async def at_door(self, size: Size = SMALL, port: int | None = None, **options: Any) -> Guest:
        guest = await self.device(size, **options)
        await guest.page.goto(self.url(f"?room={self.code}", port))
        return guest

    async def join(self, name: str, size: Size = SMALL, port: int | None = None, **options: Any) -> Guest:
        guest = await self.at_door(size, port, **options)
        await guest.page.locator("[name=name]").fill(name)
        await guest.page.locator(".primary").click()
        await guest.sees(".room")
        return guest

    async def extra(self, name: str, **join: Any) -> Client:
        """A player with no page, for filling the table cheaply."""
        client = connect(f"http://127.0.0.1:{self.port}", self.code, name=name, **join)
        return await self.stack.enter_async_context(client)


@asynccontextmanager
async def open_chromium() -> AsyncIterator[Browser]:
    path = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    assert path, "Chromium is not on PATH. Run scripts/test, which installs it."
    flags = ["--host-resolver-rules=MAP party.* 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=flags) as browser,
    ):
        yield browser


@asynccontextmanager
async def open_party(browser: Browser, port: int) -> AsyncIterator[Party]:
    """Fails if any page logged an error that was not expected."""
    async with AsyncExitStack() as stack:
        party = Party(browser, port, stack)
        yield party
        errors = [error for error in party.errors if not any(part in error for part in party.expected_errors)]
        assert not errors, errors
