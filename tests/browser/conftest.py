from collections.abc import AsyncIterator, Iterator

import pytest
import pytest_asyncio
from browser import steady_server
from browser.party import PATIENCE_S, Party, open_chromium, open_party
from playwright.async_api import Browser, expect

from support.server import running_server

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="session")
def port(tmp_path_factory: pytest.TempPathFactory) -> Iterator[int]:
    data = tmp_path_factory.mktemp("rooms")
    with running_server("--testing", data=data, command=steady_server.COMMAND) as server:
        yield server.port


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def chromium() -> AsyncIterator[Browser]:
    async with open_chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def party(chromium: Browser, port: int) -> AsyncIterator[Party]:
    async with open_party(chromium, port) as party:
        yield party
