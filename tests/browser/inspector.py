"""Finds what breaks the rules of a screen, which `measure.js` states, or fails axe-core."""

from collections.abc import Sequence
from pathlib import Path

from browser.fonts import FONTS, add_fonts, from_npm
from browser.party import LAPTOP, SMALL, TV, Guest, Size

Look = tuple[str | None, str]
"""A language, or None for the page's own, and a font."""

EACH_FONT: list[Look] = [(None, font) for font in FONTS]
MEASURE = Path(__file__).with_name("measure.js").read_text(encoding="utf-8")
RUN_AXE = """async () => {
    for (const animation of document.getAnimations()) animation.finish();
    const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const { violations } = await axe.run({ runOnly: tags, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`));
}"""


def size_of(guest: Guest) -> Size:
    assert guest.page.viewport_size
    return guest.page.viewport_size["width"], guest.page.viewport_size["height"]


async def resize(guest: Guest, size: Size) -> None:
    if size != size_of(guest):
        await guest.page.set_viewport_size({"width": size[0], "height": size[1]})


async def measure(
    guest: Guest, sizes: Sequence[Size] = (), looks: Sequence[Look] = EACH_FONT, leader: str = ""
) -> list[str]:
    """The faults of the page's layout at each size, or at its own, on every page of every list."""
    page, own, faults = guest.page, size_of(guest), []
    if not await page.evaluate("'inspect' in window"):
        await add_fonts(page)
        await page.evaluate(MEASURE)
    # Painting is most of what a new size costs, and the layout needs none.
    await page.evaluate("document.body.style.opacity = 0")
    for size in sorted(sizes or [own], key=lambda size: size == own):
        await resize(guest, size)
        found = await page.evaluate(
            "options => inspect(options)", {"looks": list(map(list, looks)), "leader": leader}
        )
        faults += [f"at {size[0]}x{size[1]} {fault}" for fault in found]
    await resize(guest, own)
    await page.evaluate("document.body.style.opacity = ''")
    return faults


async def run_axe(guest: Guest) -> list[str]:
    if not await guest.page.evaluate("'axe' in window"):
        await guest.page.evaluate(from_npm("axe-core/axe.min.js").decode())
    return list(await guest.page.evaluate(RUN_AXE))


async def in_forced_colours(guest: Guest) -> list[str]:
    await guest.page.emulate_media(forced_colors="active")
    faults = await measure(guest, looks=EACH_FONT[:1])
    await guest.page.emulate_media(forced_colors="none")
    return [f"in forced colours {fault}" for fault in faults]


async def unreadable(tv: Guest) -> list[str]:
    """What cannot be read from a sofa, at either size of a TV."""
    return await measure(tv, (LAPTOP, TV))


class Inspector:
    """Collects the faults of pages as they are, each at its own size."""

    def __init__(self) -> None:
        self.faults: list[str] = []

    async def __call__(self, state: str, guest: Guest) -> None:
        faults = await measure(guest)
        if size_of(guest) in (SMALL, TV):
            faults += await run_axe(guest)
        self.faults += [f"{state}: {fault}" for fault in faults]
