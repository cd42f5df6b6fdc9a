"""Finds what overflows a device or fails axe-core."""

from browser.fonts import from_npm, in_each_font
from browser.party import SMALL, TV, Guest

AXE = "axe-core/axe.min.js"
RUN_AXE = """async () => {
    for (const animation of document.getAnimations()) animation.finish();
    const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const { violations } = await axe.run({ runOnly: tags, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`));
}"""
OVERFLOW = """() => {
    for (const animation of document.getAnimations()) animation.finish();
    const { scrollWidth, scrollHeight } = document.documentElement;
    return [scrollWidth, scrollHeight, !!document.querySelector(".room .caper")];
}"""


class Inspector:
    def __init__(self) -> None:
        self.faults: list[str] = []

    async def __call__(self, state: str, guest: Guest) -> None:
        page = guest.page
        assert page.viewport_size
        size = page.viewport_size["width"], page.viewport_size["height"]
        faults = []
        async for font in in_each_font(page):
            width, height, racing = await page.evaluate(OVERFLOW)
            if width > size[0] or (height > size[1] and (racing or size == TV)):
                faults.append(f"scrolls in a {font} font, at {width}x{height}")
        if size in (SMALL, TV):
            if not await page.evaluate("'axe' in window"):
                await page.evaluate(from_npm(AXE).decode())
            faults += await page.evaluate(RUN_AXE)
        self.faults += [f"{state} at {size}: {fault}" for fault in faults]
