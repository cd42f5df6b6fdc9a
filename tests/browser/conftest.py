from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack

import pytest
import pytest_asyncio
from browser.party import PATIENCE_S, Party, open_chromium, open_party
from playwright.async_api import Browser, expect

from support import steady_server
from support.server import running_server

# The server has its default limits, and by those one address may make 60 rooms an hour.
TESTS_A_SERVER = 25

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="session")
def ports() -> Iterator[Iterator[int]]:
    with ExitStack() as stack:

        def port_for_each_test() -> Iterator[int]:
            while True:
                server = stack.enter_context(running_server(command=steady_server.COMMAND))
                yield from [server.port] * TESTS_A_SERVER
                stack.close()

        yield port_for_each_test()


@pytest.fixture
def port(ports: Iterator[int]) -> int:
    return next(ports)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium() -> AsyncIterator[Browser]:
    async with open_chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="session")
async def party(chromium: Browser, port: int) -> AsyncIterator[Party]:
    async with open_party(chromium, port) as party:
        yield party
