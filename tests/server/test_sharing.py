"""A laptop's party through real tunnels: `ssh -R` to a throwaway `sshd`, and Caddy."""

import asyncio
import os
import shlex
import signal
import sys

import pytest
from pydantic import ValidationError

from buzzroom.server.settings import ServerSettings
from buzzroom.server.sharing import share as sharing
from support import steady_server
from support.media import photo
from support.server import free_port, running_server
from support.sockets import Phone, eventually, new_room, request
from support.tunnels import SITE, cloudflared, is_listening, running_sshd, tunnel_of

KEYS = {"BUZZROOM_ADMIN_KEY": "admin", "BUZZROOM_OPERATOR_KEY": "operator", "BUZZROOM_TRUSTED_PROXIES": "*"}
AS_THE_LAPTOP = {"Host": "localhost", "X-Forwarded-For": "127.0.0.1", "Buzzroom-Key": "operator"}


async def status(server, wanted):
    async def is_so():
        share = (await request("GET", f"{server.url}/api/share")).json()
        return share if share["status"] == wanted else None

    return await eventually(is_so)


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    with running_sshd(tmp_path_factory.mktemp("sshd")) as running:
        yield running


@pytest.fixture
def over_ssh(sshd):
    public = free_port()
    with running_server("--share", env=KEYS | sshd.forward(public), command=steady_server.COMMAND) as server:
        server.public, server.link = public, f"http://127.0.0.1:{public}"
        yield server


@pytest.mark.slow
async def test_through_the_tunnel_a_guest_plays_and_can_do_nothing_else(over_ssh):
    home, link = over_ssh.url, over_ssh.link
    assert (await status(over_ssh, "open"))["local"]
    assert f"On its own network, friends can join at {link}" in over_ssh.log
    room = await new_room(home, pace="instant")
    code = room["code"]
    async with Phone(home, code) as ana, Phone(home, code) as ben, Phone(link, code, origin=link) as far:
        await ana.join(host_token=room["host_token"])
        await ben.join()
        await far.join(remote=True)
        await ana.say("start")
        await asyncio.gather(*(phone.play() for phone in (ana, ben, far)))
        await far.hear("room", lambda room: room["phase"] == "over")
    member = {"Authorization": f"Bearer {far.token}"}
    for path in (
        "",
        "static/main.js",
        *(f"api/rooms/{code}{rest}" for rest in ("", "/results/1", "/replays/1")),
    ):
        assert (await request("GET", f"{link}/{path}", headers=member)).status_code == 200, path
    host = {"Authorization": f"Bearer {room['host_token']}"}
    picture = await request("POST", f"{home}/api/rooms/{code}/media", headers=host, content=photo((40, 30)))
    assert (await request("GET", f"{link}/api/rooms/{code}/media/{picture.json()['id']}")).status_code == 200
    about = (await request("GET", f"{link}/api/server", headers=AS_THE_LAPTOP)).json()
    assert (about["afar"], about["addresses"], about["by_name"]) == (True, [link], None)
    assert not about["share"]["may_switch"]

    reading = ("metrics", "healthz", "admin", "static/admin/main.js", "api/admin/rooms", "openapi.json")
    refused = [("GET", path) for path in reading] + [("DELETE", f"api/rooms/{code}"), ("DELETE", "api/share")]
    refused += [("POST", path) for path in ("api/rooms", "api/quick-play", f"api/rooms/{code}/decks")]
    for method, path in refused:
        for token in ("admin", room["host_token"]):
            headers = AS_THE_LAPTOP | {"Authorization": f"Bearer {token}"}
            answer = await request(method, f"{link}/{path}", headers=headers, json={"game": "caper"})
            assert (answer.status_code, answer.json()["code"]) == (403, "not_from_afar"), path

    for address in range(70):
        headers = AS_THE_LAPTOP | {"CF-Connecting-IP": f"8.8.8.{address}"}
        guess = await request("GET", f"{link}/api/rooms/ZZZZZZZ", headers=headers)
    assert guess.json()["code"] == "rate_limited"
    assert (await request("GET", f"{home}/api/rooms/{code}")).status_code == 200


@pytest.mark.slow
async def test_a_tunnel_that_dies_is_noticed_and_none_outlives_its_server(over_ssh):
    await status(over_ssh, "open")
    os.kill(tunnel_of(over_ssh), signal.SIGKILL)
    assert (await status(over_ssh, "ended"))["address"] is None
    assert "The tunnel has ended" in over_ssh.log
    await eventually(lambda: not is_listening(over_ssh.public))
    await request("POST", f"{over_ssh.url}/api/share")
    for stop in (signal.SIGTERM, signal.SIGKILL):
        await status(over_ssh, "open")
        over_ssh.process.send_signal(stop)
        over_ssh.process.wait()
        await eventually(lambda: not is_listening(over_ssh.public))
        if stop == signal.SIGTERM:
            over_ssh.start()


@pytest.mark.slow
async def test_cloudflareds_address_is_read_from_its_output_and_its_guests_are_told_apart(tmp_path):
    public = free_port()
    link = f"http://127.0.0.1:{public}"
    with running_server(env=cloudflared(tmp_path, public)) as server:
        switch = f"{server.url}/api/share"
        for headers in (
            {"Host": "evil.example"},
            {"X-Forwarded-For": "10.0.0.9"},
            {"Origin": "http://evil.example"},
        ):
            assert (await request("POST", switch, headers=headers)).status_code == 403
        assert (await request("POST", switch)).json()["address"] is None
        share = await status(server, "open")
        assert (share["address"], share["local"]) == (f"http://{SITE}:{public}", False)
        code = (await new_room(server.url))["code"]

        async def look_up(code, address):
            answer = await request("GET", f"{link}/api/rooms/{code}", headers={"CF-Connecting-IP": address})
            return answer.status_code

        for address in ("8.8.8.8", "127.0.0.1"):
            assert [await look_up("ZZZZZZZ", address) for _ in range(70)].count(429)
        assert await look_up(code, "9.9.9.9") == 200
        assert (await request("GET", f"{server.url}/api/rooms/{code}")).status_code == 200
        assert (await request("DELETE", switch)).json()["status"] == "off"
        assert not is_listening(public)


async def test_without_a_tunnel_program_it_says_what_to_install_and_serves_the_room(tmp_path):
    with running_server("--share", env={"PATH": str(tmp_path)}) as server:
        assert (await status(server, "missing"))["address"] is None
        assert "brew install cloudflared" in server.log
        await new_room(server.url)


class Site:
    """What a tunnel's address leads to."""

    proof = "another server's"

    async def answer(self, reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(f"HTTP/1.1 200 OK\r\nBuzzroom-Proof: {self.proof}\r\nConnection: close\r\n\r\n".encode())
        self.asked += 1
        writer.close()

    asked = 0


async def test_a_link_is_shown_only_while_it_leads_to_this_very_server(monkeypatch):
    for name in ("RETRY_S", "CHECK_EVERY_S"):
        monkeypatch.setattr(sharing, name, 0.01)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site, told = Site(), []
    async with await asyncio.start_server(site.answer, "127.0.0.1", port := free_port()):
        command = shlex.join([sys.executable, "-c", "input()", "{port}"])
        settings = ServerSettings(share_command=command, share_url=f"http://127.0.0.1:{port}")
        share = sharing.Share(settings, 1, lambda share: told.append((share.status, share.link)))
        share.start()
        await eventually(lambda: site.asked > 2)
        for changes, proof in enumerate((share.proof, "another server's", share.proof), 2):
            site.proof = proof
            await eventually(lambda changes=changes: len(told) == changes)
        await share.stop()
    link = settings.share_url
    assert told == [("opening", None), ("open", link), ("broken", None), ("open", link)]


async def test_a_tunnel_that_gives_no_public_address_is_ended(monkeypatch):
    monkeypatch.setattr(sharing, "OPEN_WITHIN_S", 1)
    says = "print('Serving http://127.0.0.1:{port} at http://192.168.1.2', flush=True); input()"
    share = sharing.Share(ServerSettings(share_command=shlex.join([sys.executable, "-c", says])), 1, print)
    monkeypatch.setattr(share, "_leads_here", lambda *_: pytest.fail("A private address was tried."))
    share.start()
    await eventually(lambda: share.status == "ended")
    assert share.link is None


def test_a_command_must_lead_to_the_tunnels_own_port_and_an_operators_server_offers_none():
    with pytest.raises(ValidationError, match="say where it leads"):
        ServerSettings(share_command="ssh -R 80:localhost:8000 example.org")
    assert sharing.can_share(ServerSettings())
    assert not sharing.can_share(ServerSettings(public_url="https://party.example"))
