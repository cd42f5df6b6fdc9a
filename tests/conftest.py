import pytest
from hypothesis import settings
from programs import GROUPS

from support.server import give_up_on

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--evenings", type=int, default=40, help="how many evenings the room simulation plays")
    parser.addoption("--first-evening", type=int, default=0, help="the seed of the first of them")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for group in GROUPS:
        if item.nodeid.startswith(group.paths) and group.missing:
            give_up_on(group)
