"""What the shell does for games from other packages: the example quiz, and one that uses the whole kit."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from browser.inspector import Inspector
from browser.moves import start
from browser.party import LAPTOP, SMALL, TV, Party, until
from playwright.async_api import expect

from support import steady_server
from support.server import running_server

pytestmark = pytest.mark.asyncio(loop_scope="session")

HERE = Path(__file__).parent
QUIZ = HERE.parents[1] / "examples" / "quiz-buzzer"


@pytest.fixture(scope="module")
def port(tmp_path_factory: pytest.TempPathFactory) -> Iterator[int]:
    site = tmp_path_factory.mktemp("site")
    metadata = site / "plug_ins-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: plug-ins\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "[buzzroom.games]\nquiz = buzzroom_quiz:Quiz\nrelay = relay:Relay\n"
    )
    env = {"PYTHONPATH": os.pathsep.join(map(str, (site, QUIZ, HERE)))}
    with running_server(env=env, command=steady_server.COMMAND) as server:
        yield server.port


async def test_the_example_quiz_gets_the_buzzer_the_photo_finish_and_the_podium(party: Party) -> None:
    tv = await party.host("quiz", points=1, pace="instant", display="phones")
    ana = await party.join("Ana")
    await party.extra("Ben")
    await expect(tv.button("Teams")).to_have_count(0)
    await start(tv, ana)
    await tv.press("Open the buzzers")
    await ana.reads("Buzz now!")
    await ana.touch(".buzzer")
    await ana.reads("Ana answers")
    await tv.sees(".photo-finish li")
    assert [tap["reaction_us"] > 0 for tap in ana.sent("tap")] == [True]
    await tv.press("Right")
    await ana.reads("You win!")


async def test_the_lobby_offers_a_games_settings_under_readable_names(party: Party) -> None:
    host = await party.host("relay")
    await host.press("Settings")
    await host.page.get_by_role("group", name="Track length").get_by_text("Very long").click()
    await host.page.get_by_label("Sudden death").click()
    await until(lambda: host.room["settings"]["sudden_death"])
    assert host.room["settings"]["track_length"] == "very_long"


async def test_a_modules_own_settings_replace_the_servers(party: Party) -> None:
    host = await party.host("relay")
    module = {
        "body": "export const settings = { sudden_death: [false, true] };",
        "content_type": "text/javascript",
    }
    await host.page.route("**/relay/game.js", lambda route: route.fulfill(**module))
    await host.page.reload()
    await host.sees(".cover img")
    await host.press("Settings")
    await host.reads("Sudden death")
    await expect(host.page.get_by_text("Track length")).to_have_count(0)


async def test_guests_pick_teams_the_host_deals_them_and_a_team_shows_with_its_player(party: Party) -> None:
    def teams() -> list[int | None]:
        return [player.get("team") for player in tv.room["players"]]

    tv = await party.host("relay", TV)
    ana = await party.join("Ana")
    for name in ("Ben", "Cy", "Di"):
        await party.extra(name)
    await tv.sees(".roster li:nth-child(4)")
    await tv.press("Teams", "2 teams")
    await until(lambda: all(teams()))
    assert sorted(teams()) == [1, 1, 2, 2]
    inspector = Inspector()
    for guest in (tv, ana):
        await expect(guest.page.locator(".roster .team")).to_have_count(4)
        await inspector("teams", guest)
    assert inspector.faults == []
    await tv.press("Teams", "No teams")
    await expect(ana.page.locator(".roster .team")).to_have_count(0)

    await ana.press("Team 3")
    await tv.press("Players")
    await tv.page.locator("dialog summary", has_text="Ben").click()
    await tv.press("Team 4", "Close")
    await until(lambda: teams() == [3, 4, None, None])
    await expect(ana.page.locator(".bar .team")).to_have_text("3")
    await start(tv, ana)
    await tv.press("Open")
    await ana.reads("Go!")
    await ana.touch(".buzzer")
    await expect(tv.page.locator(".podium .name")).to_have_text("Team 3")
    await expect(tv.page.locator(".scoreboard .team")).to_have_text(["3", "4"])
    await tv.press("Watch the replay", "Next photo finish")
    await expect(tv.page.locator(".photo-finish .team")).to_have_text("3")


@pytest.mark.parametrize(("size", "name"), [(SMALL, "Host"), (LAPTOP, "")], ids=["phones only", "big screen"])
async def test_on_the_rooms_clock_every_device_shows_the_race_and_taps_carry_its_time(
    party: Party, size: tuple[int, int], name: str
) -> None:
    host = await party.host("relay", size, name)
    ana, ben = await party.join("Ana"), await party.join("Ben")
    await until(lambda: ana.count("synced") >= 8)
    await expect(host.page.get_by_text("Where does everyone look?")).to_have_count(0)
    await start(host, ana, ben)
    await host.press("Open")
    for guest in (host, ana, ben):
        await guest.reads("Go!")
    await ana.touch(".buzzer")
    await ana.reads("You win!")
    assert [set(tap) for tap in ana.sent("tap")] == [{"type", "flip", "action", "at_us"}]
    assert host.last("verdict")["taps"][0]["claim_us"] > 0
    await until(lambda: ben.sent("pass"))
    assert ben.last("closing")["beat_at_us"] == ana.sent("tap")[0]["at_us"]


async def test_a_game_that_faults_on_the_server_says_so_and_the_host_ends_it(party: Party) -> None:
    host = await party.host("relay", name="Ana", pace="instant")
    ben = await party.join("Ben")
    await start(host, ben)
    await host.press("Spin")
    await ben.reads("This game has run into a fault.")
    await host.press("End the game")
    await ben.sees(".lobby")
