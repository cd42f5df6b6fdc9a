"""A page uses whatever font its device has, so layouts are measured in a wide one and in a narrow one."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from playwright.async_api import Page
from programs import NODE

from support.server import give_up_on

FONTS = {"wide": "dejavu-sans", "narrow": "roboto-condensed"}
ADD = """async ([name, weight, file]) => {
    const bytes = Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0));
    document.fonts.add(await new FontFace(name, bytes, { weight }).load());
}"""


@cache
def from_npm(path: str) -> bytes:
    if NODE.missing:
        give_up_on(NODE)
    return (Path(__file__).parents[2] / "node_modules" / path).read_bytes()


async def add_fonts(page: Page) -> None:
    for name, package in FONTS.items():
        for weight in ("400", "700"):
            file = from_npm(f"@fontsource/{package}/files/{package}-latin-{weight}-normal.woff2")
            await page.evaluate(ADD, [name, weight, b64encode(file).decode()])
