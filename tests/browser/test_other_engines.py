"""Both games, played to the end in Firefox and in WebKit: on a phone, on a tablet and as the big screen."""

import asyncio
import os
import shutil
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, contextmanager
from operator import itemgetter
from pathlib import Path

import pytest
from browser.moves import act_in_showdown, awaited, challenge_in
from browser.party import PATIENCE_S, UNHURRIED, until
from PIL import ImageGrab
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from buzzroom.client import Client, Start, connect, create_room
from support.server import program

WINDOWS = {"phone": (450, 800), "tablet": (820, 1180), "tv": (1920, 1080)}
WATCH_FOR_ERRORS = """
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
    console.error = (error) => faults.push(String(error));
"""


@contextmanager
def firefox() -> Iterator[WebDriver]:
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(shutil.which("firefox-esr") or program("firefox")).resolve())
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit() -> Iterator[WebDriver]:
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1920x1280x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display:
        try:
            assert display.stdout
            screen = f":{display.stdout.readline().strip()}"
            environment = {**os.environ, "DISPLAY": screen, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:

                def grab(path: Path) -> None:
                    driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0], 50))")
                    x, y, width, height = itemgetter("x", "y", "width", "height")(driver.get_window_rect())
                    ImageGrab.grab((x, y, x + width, y + height), xdisplay=screen).save(path)

                # The driver's own screenshots can hang for a minute when they are large.
                driver.save_screenshot = grab
                yield driver
        finally:
            display.terminate()


class Device:
    """Selenium blocks, so it runs on a thread while the other players' sockets stay served."""

    def __init__(self, driver: WebDriver, pictures: Path) -> None:
        self.driver = driver
        self.pictures = pictures
        self.wait = WebDriverWait(driver, PATIENCE_S, 0.03, [StaleElementReferenceException])

    async def find(self, selector: str) -> WebElement:
        return await asyncio.to_thread(self.wait.until, lambda d: d.find_element(By.CSS_SELECTOR, selector))

    async def click(self, selector: str) -> None:
        def clicked(driver: WebDriver) -> bool:
            driver.find_element(By.CSS_SELECTOR, selector).click()
            return True

        await asyncio.to_thread(self.wait.until, clicked)

    async def photograph(self, name: str) -> None:
        await asyncio.to_thread(self.driver.save_screenshot, self.pictures / f"{name}.png")

    async def join(self, url: str, name: str | None = None) -> None:
        """A big screen is asked for no name."""
        await asyncio.to_thread(self.driver.get, url)
        self.driver.execute_script(WATCH_FOR_ERRORS + UNHURRIED)
        if name:
            field = await self.find("[name=name]")
            field.clear()
            field.send_keys(name)
            await self.click(".primary")
        await self.find(".lobby .cover svg")
        await self.photograph("lobby")


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request: pytest.FixtureRequest) -> Iterator[WebDriver]:
    with request.param() as driver:
        yield driver


@pytest.fixture(params=WINDOWS)
async def seats(
    request: pytest.FixtureRequest, game: str, driver: WebDriver, port: int, tmp_path: Path
) -> AsyncIterator[tuple[Device, list[Client]]]:
    url, device = f"http://127.0.0.1:{port}", Device(driver, tmp_path)
    driver.set_window_size(*WINDOWS[request.param])
    patient = {"waits": "long"} if game == "caper" else {"timers": "off"}
    room = await create_room(url, game, {"pace": "instant", "seed": 1, **patient})
    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(
            connect(url, room.code, name="Ben", host_token=room.host_token)
        )
        names = ("Cy", "Ana") if request.param == "tv" else ("Cy",)
        others = [await stack.enter_async_context(connect(url, room.code, name=name)) for name in names]
        if request.param == "tv":
            await device.join(f"{url}/?room={room.code}&screen")
            await until(lambda: host.room.tv)
        else:
            await device.join(f"{url}/?room={room.code}", "Ana")
        await host.send(Start())
        await until(lambda: all(client.game for client in (host, *others)))
        yield device, [host, *others]
    assert driver.execute_script("return faults") == []


@pytest.mark.parametrize("game", ["caper"])
async def test_caper(seats: tuple[Device, list[Client]]) -> None:
    device, clients = seats
    host, others = clients[0], {client.id: client for client in clients}
    while not (view := host.game.model_dump())["winners"]:
        table, challenge = f".caper[data-flip='{view['flip']}']", challenge_in(view)
        if view["flip"] == 12:
            await device.find(table)
            await device.photograph("caper")
        if mine := [action for seat, action in challenge.items() if seat not in others]:
            await device.find(table)
            await device.click(f".buzzer[data-action={mine[0]}]")
        elif challenge:
            racer = min(challenge)
            await others[racer].tap(challenge[racer], flip=view["flip"])
        elif view["turn"] in others:
            await others[view["turn"]].send({"type": "flip", "flip": view["flip"]})
        elif any(seat["deck"] for seat in view["seats"]):
            await device.click(f"{table} .caper-flip[aria-disabled=false]")
        await until(lambda view=view: host.game.seq > view["seq"])
        assert not host.game.hint, "a tap was lost, and the table had to hint at the challenge"
    await device.find(".podium")
    await device.photograph("results")
    own_wins = [record.won > 0 for record in host.room.records if record.id not in others]
    assert own_wins == ([] if host.room.screens else [True])
    assert len(host.room.records) == 3


@pytest.mark.parametrize("game", ["showdown"])
async def test_showdown(seats: tuple[Device, list[Client]]) -> None:
    device, clients = seats
    host, others = clients[0], {client.id: client for client in clients}
    while not (view := host.game.model_dump())["winners"]:
        stage = f".showdown[data-round='{view['round']}'][data-step={view['step']}]"
        if view["waiting"] and view["round"] == 2:
            await device.find(stage)
            await device.photograph(view["step"])
        if view["waiting"] and view["waiting"][0] in others:
            await act_in_showdown(others[view["waiting"][0]], view)
        elif view["waiting"]:
            await device.click(f"{stage} :is(button.slip, button.pair)")
            if view["step"] in ("case", "judge"):
                await device.click(f"{stage} .decision button:enabled")
        await until(lambda view=view: awaited(host.game.model_dump()) != awaited(view))
    await device.find(".podium")
    assert sum(view["trophies"].values()) == 15
