"""Real browsers, each in a window on a virtual screen of its own."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.async_api import async_playwright
from selenium import webdriver

from benchmarks.glass_rig.screen import Screen, Spot, find_marker, virtual_screen

PHONE, TV = (500, 860), (1280, 720)
SLOWDOWN, SLOW_SCALE = 6, 3
MARK = """
    const box = document.querySelector(SELECTOR).getBoundingClientRect();
    const marker = document.body.appendChild(Object.assign(document.createElement("div"), {id: "marker"}));
    marker.style.cssText = `position: fixed; z-index: 9; width: 12px; height: 12px; background: #f0f;
        left: ${box.left + box.width / 2 - 6}px; top: ${box.top + box.height / 2 - 6}px`;
"""


@dataclass(frozen=True, slots=True)
class Device:
    screen: Screen
    open: Callable[[str], Awaitable[object]]
    run: Callable[[str], Awaitable[Any]]
    """Runs the body of a function in the page. It is never used while a race is timed."""

    async def wait_for(self, selector: str) -> None:
        async with asyncio.timeout(60):
            while not await self.run(f"return !!document.querySelector({selector!r})"):  # noqa: ASYNC110
                await asyncio.sleep(0.1)

    async def join(self, url: str, name: str) -> None:
        await self.open(url)
        await self.wait_for("[name=name]")
        await self.run(f"document.querySelector('[name=name]').value = {name!r}")
        await self.run("document.querySelector('.primary').click()")
        await self.wait_for(".lobby")

    async def locate(self, selector: str) -> Spot:
        """Where an element's middle is in the frame buffer, wherever the browser has put its window."""
        await self.wait_for(selector)
        await self.run(MARK.replace("SELECTOR", repr(selector)))
        async with asyncio.timeout(60):
            while not (spot := find_marker(self.screen)):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            await self.run("document.getElementById('marker').remove()")
            while find_marker(self.screen):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        return spot


@asynccontextmanager
async def chromium(size: tuple[int, int] = PHONE, is_slow: bool = False) -> AsyncIterator[Device]:
    scale = SLOW_SCALE if is_slow else 1
    flags = [
        "--no-proxy-server",
        "--disable-gpu",
        f"--force-device-scale-factor={scale}",
        "--window-position=0,0",
    ]
    with virtual_screen(size[0] * scale, size[1] * scale) as screen:
        async with (
            async_playwright() as playwright,
            await playwright.chromium.launch(
                executable_path=shutil.which("chromium"),
                headless=False,
                args=[*flags, f"--window-size={size[0]},{size[1]}"],
                env={**os.environ, "DISPLAY": screen.display},
            ) as browser,
        ):
            page = await browser.new_page(no_viewport=True)

            async def visit(url: str) -> None:
                await page.goto(url)
                if is_slow:
                    tools = await page.context.new_cdp_session(page)
                    await tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})

            yield Device(screen, visit, lambda body: page.evaluate(f"() => {{ {body} }}"))


@asynccontextmanager
async def selenium(name: str) -> AsyncIterator[Device]:
    with virtual_screen(*PHONE) as screen:
        environment = {**os.environ, "DISPLAY": screen.display}
        driver: Any
        if name == "firefox":
            options = webdriver.FirefoxOptions()
            options.binary_location = _firefox()
            driver = webdriver.Firefox(
                options, webdriver.FirefoxService(shutil.which("geckodriver"), env=environment)
            )
        else:
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            driver = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
        with driver:
            driver.set_window_rect(0, 0, *PHONE)
            yield Device(
                screen,
                lambda url: asyncio.to_thread(driver.get, url),
                lambda body: asyncio.to_thread(driver.execute_script, body),
            )


def _firefox() -> str:
    return str(Path(shutil.which("firefox-esr") or shutil.which("firefox") or "").resolve())


DEVICES: dict[str, Callable[[], AbstractAsyncContextManager[Device]]] = {
    "chromium": chromium,
    "slow-chromium": lambda: chromium(is_slow=True),
    "firefox": lambda: selenium("firefox"),
    "webkit": lambda: selenium("webkit"),
}
