import asyncio
import re
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from browser.party import LAPTOP, open_party
from playwright.async_api import Browser, expect

from support import steady_server
from support.server import free_port, program, running_server

pytestmark = pytest.mark.asyncio(loop_scope="session")

REQUEST_LINE = re.compile(rb"^(GET|POST) (/games)?(/\S*) HTTP/1.1")


@pytest.fixture
def tls(tmp_path: Path) -> ssl.SSLContext:
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    self_signed = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=party.test"]
    subprocess.run(
        [program("openssl"), *self_signed, "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


async def pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Strips /games from each request, and sends any other path to nowhere."""
    with suppress(OSError):
        while data := await reader.read(65536):
            if line := REQUEST_LINE.match(data):
                data = b"%s %s HTTP/1.1" % (line[1], line[3] if line[2] else b"/nowhere") + data[line.end() :]
            writer.write(data)
    writer.close()


async def test_pages_sockets_and_join_links_work_under_a_path_behind_tls(
    chromium: Browser, tls: ssl.SSLContext
) -> None:
    port = free_port()
    public = f"https://party.test:{port}/games"
    with running_server(
        "--root-path", "/games", "--public-url", public, command=steady_server.COMMAND
    ) as server:

        async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            answers, requests = await asyncio.open_connection("127.0.0.1", server.port)
            await asyncio.gather(pump(reader, requests), pump(answers, writer))

        async with (
            await asyncio.start_server(relay, "127.0.0.1", port, ssl=tls),
            open_party(chromium, port) as party,
        ):
            tv = await party.device(LAPTOP, ignore_https_errors=True)
            await tv.page.goto(f"{public}/")
            await tv.press("Host Caper")
            await tv.page.locator("dialog [value=screen]").click()
            await expect(tv.page.locator(".address")).to_have_text(public.removeprefix("https://"))
            await tv.page.wait_for_function("() => document.querySelector('.qr').naturalWidth > 0")

            phone = await party.device(ignore_https_errors=True)
            await phone.page.goto(f"{public}/?room={tv.room['code']}")
            await phone.page.locator("[name=name]").fill("Ana")
            await phone.press("Join")
            await phone.sees(".lobby .caper-cover")
            await tv.reads("Ana")
