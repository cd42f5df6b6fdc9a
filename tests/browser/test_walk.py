"""Every screen of every game keeps the rules in `measure.js`, for every role, size and language."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from browser.party import SMALL, Party
from browser.routes import ROUTES
from browser.walk import CASTS, Walk, walk_through

from support import steady_server
from support.server import running_server

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture(scope="module")
def port() -> Iterator[int]:
    with running_server(command=steady_server.PATIENT_COMMAND) as server:
        yield server.port


def assert_none(faults: list[str]) -> None:
    if faults:
        pytest.fail("\n".join(faults))


async def test_every_built_in_game_has_a_route() -> None:
    assert set(ROUTES) == {game.name for game in (Path(__file__).parents[2] / "web" / "games").iterdir()}


@pytest.mark.parametrize("cast", CASTS)
@pytest.mark.parametrize("game", ROUTES)
async def test_every_screen_of(party: Party, game: str, cast: str) -> None:
    faults = await walk_through(party, game, ROUTES[game], cast)
    assert_none(faults)


async def test_the_front_pages(party: Party) -> None:
    party.expected_errors.append("404")
    walk = Walk(party, "front")
    guest = walk.pages["player"] = await party.device()
    await guest.page.goto(party.url())
    for game in ROUTES:
        await guest.sees(f".cover.game-{game} svg")
    await walk.look("home", ".home")
    await walk.dialogs("player", "Host Caper")
    await guest.page.goto(party.url("?room=ZZZZ"))
    await walk.look("wrong code", ".reason")
    walk.pages["host"] = await party.host("caper", SMALL, name="Ana")
    await guest.page.goto(party.url(f"?room={party.code}"))
    await walk.look("door", ".caper-cover", "player")
    await walk.dialogs("host", "Change the game")
    assert_none(walk.faults)
