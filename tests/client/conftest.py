import pytest

from support.server import running_server


@pytest.fixture(scope="module")
def server():
    with running_server("--testing") as server:
        yield server
