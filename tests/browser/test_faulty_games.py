"""A game's module that throws costs only its own picture."""

import pytest
from browser.moves import play_caper, start
from browser.party import SMALL, Guest, Party, until
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

FAULT = "This game has a fault"


async def host_with(party: Party, source: str) -> tuple[Guest, list]:
    """Hosts Caper with some of its exports replaced."""
    party.expected_errors.append("planted")
    host = await party.host("caper", SMALL, name="Ana", pace="instant", waits="long")
    module = {"body": f'export * from "./game.js?real"; {source}', "content_type": "text/javascript"}
    await host.page.route(
        lambda url: "caper/game.js" in url and "?real" not in url, lambda route: route.fulfill(**module)
    )
    await host.page.reload()
    await host.sees(".lobby")
    return host, [host, await party.extra("Ben"), await party.extra("Cy")]


def throwing(*names: str) -> str:
    return " ".join(f'export function {name}() {{ throw new Error("planted"); }}' for name in names)


@pytest.mark.parametrize(
    "source",
    [
        throwing("render"),
        'export const render = ({ h }) => h("p", h("<planted>"));',
        'throw new Error("planted");',
    ],
    ids=["render throws", "it describes no element", "the module throws"],
)
async def test_the_shell_says_so_the_menu_works_and_the_host_ends_the_game(party: Party, source: str) -> None:
    host, _ = await host_with(party, source)
    await start(host)
    await host.reads(FAULT)
    await host.press("Menu", "Pause")
    await until(lambda: host.room["paused"])
    await host.press("End the game")
    await host.sees(".lobby")


async def test_a_game_comes_back_with_the_next_view_that_it_can_draw(party: Party) -> None:
    host, _ = await host_with(
        party,
        """export function render({ h, room }) {
            if (!room.paused) throw new Error("planted");
            return h("p.mended", { mount() { throw new Error("planted"); } }, "Mended");
        }""",
    )
    await start(host)
    await host.reads(FAULT)
    await host.press("Menu", "Pause")
    await host.sees(".mended")
    await host.press("Menu", "Close")


async def test_a_game_whose_other_exports_throw_is_played_to_its_podium(party: Party) -> None:
    host, seats = await host_with(party, throwing("cover", "help", "warmUp", "standings"))
    await host.sees(".cover img")
    for dialog in ("Warm up", "How to play"):
        await host.press(dialog)
        await expect(host.page.locator("dialog")).to_contain_text(FAULT)
        await host.press("Close")
    await start(host)
    await play_caper(host, seats)
    await host.sees(".podium li")
    await host.reads(FAULT)
    await host.press("Back to the lobby")
    await host.sees(".lobby")
