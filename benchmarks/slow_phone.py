"""How long a phone that is six times slower stands still, in a quiz of 500."""

import argparse
import asyncio
import json
import shutil
import sys
from pathlib import Path

from playwright.async_api import async_playwright

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.crowds import SYNC_S, quiz_of
from buzzroom.client.crowd import run_crowd
from buzzroom.client.local_server import local_server
from buzzroom.process.file_limit import raise_file_limit

SLOWER, SETTLE_S = 6, 1.5
# The browser reports only tasks of 50 ms or more.
WATCH = """
    window.tasks = [];
    const note = (list) => tasks.push(...list.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
"""


async def measure(url: str, others: int) -> dict[str, int]:
    longest_ms = {}
    async with async_playwright() as playwright, quiz_of(url, others) as quiz:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
        page.set_default_timeout(120_000)
        await page.add_init_script(WATCH)
        await page.goto(f"{url}/?room={quiz.tv.views['room']['code']}")
        await page.locator("[name=name]").fill("Slow")
        await asyncio.sleep(SYNC_S)
        session = await page.context.new_cdp_session(page)
        await session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})
        await page.evaluate("tasks.length = 0")

        async def note(screen: str, selector: str) -> None:
            await page.locator(selector).first.wait_for()
            await asyncio.sleep(SETTLE_S)
            longest_ms[screen] = round(await page.evaluate("Math.max(0, ...tasks.splice(0))"))

        await page.keyboard.press("Enter")
        await note("lobby", ".lobby")
        await quiz.start()
        await note("start", ".quiz")
        await quiz.ask()
        await note("line", ".buzzer-order li")
        quiz.tv.say("finish")
        await note("results", ".results")
        await page.get_by_role("button", name="Menu").click()
        await page.get_by_role("button", name="Tonight's standings").click()
        await note("standings", "dialog .scoreboard")
    return longest_ms


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--others", type=int, default=499, help="scripted phones beside it")
    others = parser.parse_args().others
    raise_file_limit()
    with local_server() as server:
        print(json.dumps({"longest_task_ms": run_crowd(measure(server.url, others))}))
