import os
import sys

import pytest
from hypothesis import settings
from programs import GROUPS

from support.installing import copy_of_project
from support.server import Process, answers_health_check, free_port, give_up_on

# Workers take files in this order, so that no long one is left to run alone at the end.
LONGEST_FIRST = (
    "tests/test_windows.py",
    "tests/engine/room/test_simulation.py",
    "tests/test_",
    "tests/browser/",
    "tests/server/",
    "tests/cli/",
    "",
)
SLOW_TESTS = (
    "tests/browser/test_other_engines.py",
    "tests/server/test_failover.py",
    "tests/server/test_redis_groups.py",
    "tests/server/test_stores.py::test_ten_thousand",
    "tests/test_deployment.py",
    "tests/test_installing.py",
    "tests/test_stored_formats.py::test_a_stored_room_opens_with_its_seats_cards_deck_and_journal[redis",
    "tests/test_wheels.py",
    "tests/test_windows.py",
)
ERROR_LINES = 12

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--evenings", type=int, default=200, help="how many evenings the room simulation plays")
    parser.addoption("--first-evening", type=int, default=0, help="the seed of the first of them")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [item.nodeid.startswith(start) for start in LONGEST_FIRST].index(True))
    for item in items:
        # `first_run` installs every dependency afresh, and each page in Chromium costs seconds.
        is_costly = {"first_run", "chromium"} & set(item.fixturenames) or item.nodeid.startswith(SLOW_TESTS)
        if is_costly and not item.get_closest_marker("everyday"):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for group in GROUPS:
        if item.nodeid.startswith(group.paths) and group.missing:
            give_up_on(group)


def pytest_runtest_logreport(report):
    """A long run's failures would otherwise be named only at its end, and not at all if it is stopped."""
    if report.failed and hasattr(report, "node"):
        errors = [line for line in report.longreprtext.splitlines() if line.startswith("E ")]
        print(f"\nFAILED {report.nodeid}", *errors[:ERROR_LINES], sep="\n", flush=True)


@pytest.fixture
def virtual_time(monkeypatch, tmp_path):
    from support.virtual_time import VirtualTime

    return VirtualTime(monkeypatch, tmp_path / "rooms")


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """`scripts/run` in a clean `clone`, after it has served once. Our own environment is not on its PATH."""
    clone, port = copy_of_project(tmp_path_factory.mktemp("clone")), free_port()
    command = [clone / "scripts/run", "--host", "127.0.0.1", "--port", str(port), "--data", "rooms"]
    path = os.environ["PATH"].replace(f"{sys.prefix}/bin", "/nowhere")
    with Process(command, port, clone, answers_health_check, {"PATH": path}).running() as server:
        server.clone = clone
    return server
