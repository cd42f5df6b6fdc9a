"""Measures whether a big screen can be read from a sofa."""

from browser.fonts import in_each_font
from browser.party import LAPTOP, TV, Guest

LEAST_PX_AT_1080 = 28
MEASURE = """async (least) => {
    const frame = () => new Promise(requestAnimationFrame);
    // One frame sees the new size, and paged lists are laid out in the next.
    for (let frames = 0; frames < 3; frames++) await frame();
    const faults = new Set();
    const outside = (box, left, top, right, bottom) =>
        box.left < left - 1 || box.top < top - 1 || box.right > right + 1 || box.bottom > bottom + 1;

    function measure() {
        for (const animation of document.getAnimations()) animation.finish();
        const { scrollWidth, scrollHeight } = document.documentElement;
        if (scrollWidth > innerWidth || scrollHeight > innerHeight)
            faults.add(`the page scrolls, at ${scrollWidth}x${scrollHeight}`);
        const lines = [];
        const texts = document.createTreeWalker(document.querySelector("#page"), NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            const node = texts.currentNode, element = node.parentElement, range = new Range();
            range.selectNode(node);
            const drawn = element instanceof SVGElement ? element : range;
            const box = drawn.getBoundingClientRect(), style = getComputedStyle(element);
            const isForEyes = !element.closest(".unseen, .beacon") && style.visibility === "visible";
            if (!node.data.trim() || !box.width || !isForEyes) continue;
            const place = element.getAttribute("class") ?? element.tagName;
            const label = `"${node.data.slice(0, 30)}" in ${place}`;
            const matrix = element.getScreenCTM?.();
            const size = parseFloat(style.fontSize) * (matrix ? Math.hypot(matrix.c, matrix.d) : 1);
            if (size < least) faults.add(`${label} is ${size.toFixed(1)} px`);
            // A line's box is taller than its letters.
            const ink = ({ left, right, top, bottom }) =>
                ({ left, right, top: top + size * 0.3, bottom: bottom - size * 0.3 });
            if (outside(ink(box), 0, 0, innerWidth, innerHeight)) faults.add(`${label} is off the screen`);
            for (let around = element; around; around = around.parentElement) {
                const { left, top, right, bottom } = around.getBoundingClientRect();
                const holds = getComputedStyle(around).overflow !== "visible" || around.matches(".paged");
                if (holds && outside(ink(box), left, top, right, bottom)) faults.add(`${label} is cut`);
            }
            if (element.closest(".curtain, .banner, .toast, dialog")) continue;
            for (const line of [...drawn.getClientRects()].map(ink)) {
                const under = lines.find((other) => other.node !== node
                    && Math.min(line.right, other.right) - Math.max(line.left, other.left) > 2
                    && Math.min(line.bottom, other.bottom) - Math.max(line.top, other.top) > 2);
                if (under) faults.add(`${label} overlaps ${under.label}`);
                lines.push({ ...line, node, label });
            }
        }
    }

    measure();
    for (const turner of document.querySelectorAll("[data-turning] > .page-turner")) {
        for (let pages = +turner.dataset.page.split("/")[1]; pages > 0; pages--) {
            turner.click();
            measure();
        }
    }
    return [...faults];
}"""


async def unreadable(tv: Guest) -> list[str]:
    """Text that is too small, cut, overlapped or off the screen, on any page of a list, size or font."""
    own_size, faults = tv.page.viewport_size, []
    assert own_size
    async for font in in_each_font(tv.page):
        for width, height in (LAPTOP, TV):
            await tv.page.set_viewport_size({"width": width, "height": height})
            found = await tv.page.evaluate(MEASURE, LEAST_PX_AT_1080 * height / 1080)
            faults += [f"at {width}x{height} in a {font} font, {fault}" for fault in found]
    await tv.page.set_viewport_size(own_size)
    return faults
