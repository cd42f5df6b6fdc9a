"""A party on the real Windows CPython, under Wine, from a clean clone and a double click."""

import asyncio
import json
import socket
import struct
from pathlib import Path

import pytest
from wine import PIPED_WINE, windows, windows_path

from support.installing import copy_of_project
from support.server import PATIENT_BENCH, Process, answers_health_check, free_port
from support.sockets import assert_one_history, bearer, play_all, replay_of, request, table

# The first test pays for making Windows, and for the install.
pytestmark = pytest.mark.timeout(900)

DECK = "twist: Łódź 🐙"


class WindowsServer(Process):
    def __init__(self, machine, clone):
        port = free_port()
        self.machine, self.flags = machine, ["--host", "127.0.0.1", "--port", str(port), "--data", "rooms"]
        command = [*PIPED_WINE, "cmd", "/c", "buzzroom-windows.cmd", *self.flags, "--testing"]
        super().__init__(command, port, clone, answers_health_check, machine.environment)

    def kill(self):
        """Wine's programs are not the children of what started them."""
        self.machine.power_off()
        super().kill()
        self.machine.boot()


@pytest.fixture(scope="module")
def machine():
    with windows() as machine:
        yield machine


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return copy_of_project(tmp_path_factory.mktemp("windows") / "Zoë's party (1)")


@pytest.fixture(scope="module")
def server(machine, clone):
    with WindowsServer(machine, clone).running() as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def buzzroom(machine, clone, server):
    """Runs a command through scripts/run with its output piped, and gives that output."""

    def run(*arguments, exit_code=0):
        done = machine.run("python", r"scripts\run", *arguments, cwd=clone)
        assert done.returncode == exit_code and b"Traceback" not in done.stderr, done.stderr.decode()
        return (done.stderr if exit_code else done.stdout).decode("utf-8")

    return run


def test_the_launcher_installs_and_prints_the_address_and_its_qr_code(server, clone):
    assert (clone / ".venv/Scripts/python.exe").exists()
    assert f"Buzzroom is at {server.url}" in server.log and "█" in server.log


@pytest.mark.parametrize("game", ["caper", "showdown"])
async def test_a_whole_game_is_played(server, game):
    async with table(server.url, game=game) as phones:
        assert all(view["winners"] for view in await play_all(phones))


async def test_a_game_outlives_a_kill_and_its_replay_confirms(server, buzzroom, clone):
    async with table(server.url, players=4) as phones:
        await play_all(phones, until=lambda view: view["flip"] >= 6)
        await asyncio.to_thread(server.kill)
        assert not answers_health_check(server)
        await asyncio.to_thread(server.start)
        await play_all(phones, resume_at=server.url)
        replay = await replay_of(server.url, phones[0])
    assert_one_history(phones, replay.json())
    (clone / "replay.json").write_bytes(replay.content)
    assert buzzroom("replay", "replay.json").startswith("Confirmed")


async def test_guests_can_still_join_after_500_connections_are_reset(server):
    for _ in range(500):
        with socket.create_connection(("127.0.0.1", server.port)) as guest:
            guest.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    async with table(server.url) as phones:
        assert phones[0].game


async def test_a_browser_that_leaves_before_its_answer_is_no_error(server):
    for path in ["/healthz", "/api/server", "/"] * 30:
        with socket.create_connection(("127.0.0.1", server.port)) as browser:
            browser.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    assert (await request("GET", f"{server.url}/healthz")).is_success and "Traceback" not in server.log


async def test_phones_that_vanish_while_they_are_written_to_pause_no_room(server):
    for _ in range(10):
        async with table(server.url, game="showdown", players=12, start=False) as (host, *guests):
            for ms, guest in enumerate(guests):
                await host.say("handicap", id=host.id, ms=ms)
                guest.socket.transport.abort()
            await host.hear("room", lambda room: sum(p["connected"] for p in room["players"]) == 1)
    assert "Traceback" not in server.log


def test_both_ends_of_a_connection_send_without_nagles_delay(machine, clone, server):
    probe = """
import asyncio, socket
from buzzroom.process import event_loop
from buzzroom.server.listening import listen

async def main():
    accepted, listener = asyncio.Queue(), listen("127.0.0.1", 0)
    address = listener.getsockname()
    await asyncio.start_server(lambda _, writer: accepted.put_nowait(writer), sock=listener)
    _, writer = await asyncio.open_connection(*address)
    for end in (writer, await accepted.get()):
        print(bool(end.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))

event_loop.run(main())
"""
    (clone / "probe.py").write_text(probe)
    done = machine.run(windows_path(clone / ".venv/Scripts/python.exe"), "probe.py", cwd=clone)
    assert done.stdout.split() == [b"True", b"True"], done.stderr


async def test_a_deck_is_read_in_its_own_process_and_the_template_is_written(server):
    async with table(server.url, game="showdown", start=False) as (host, *_):
        url = f"{server.url}/api/rooms/{host.code}/decks"
        answer = await request("POST", url, headers=bearer(host), content=DECK.encode())
    assert answer.is_success and "Łódź 🐙" in json.dumps(answer.json(), ensure_ascii=False), answer.text
    assert (await request("GET", f"{server.url}/api/deck-template.xlsx")).content.startswith(b"PK")


def test_a_second_double_click_finds_the_running_server(machine, clone, server):
    done = machine.run("cmd", "/c", "buzzroom-windows.cmd", *server.flags, cwd=clone)
    assert (done.returncode, done.stdout.decode().strip()) == (
        0,
        f"Buzzroom is already running, at {server.url}",
    )


def test_a_taken_port_is_named(buzzroom, server):
    said = buzzroom("--host", "127.0.0.1", "--port", server.port, "--data", "other", exit_code=1)
    assert f"Port {server.port} is in use" in said


def test_with_no_python_the_launcher_says_what_to_get(machine, clone, monkeypatch):
    monkeypatch.setitem(machine.environment, "WINEPATH", "")
    done = machine.run("cmd", "/c", "buzzroom-windows.cmd", cwd=clone)
    (line,) = done.stdout.decode().strip().splitlines()
    assert done.returncode == 1 and "python.org" in line


def test_piped_text_keeps_every_letter(buzzroom, clone):
    (clone / "Łódź.txt").write_text(DECK, encoding="utf-8")
    assert "Łódź 🐙" in buzzroom("deck", "check", "Łódź.txt")
    assert "Łask.txt" in buzzroom("deck", "check", "Łask.txt", exit_code=1)


def test_help_and_the_simulation_print_to_a_pipe(buzzroom):
    assert "fairness" in buzzroom("--help")
    assert "Flips per game" in buzzroom("simulate", "caper", "--games", 5)


def test_the_load_tester_runs_in_two_processes_and_prints_its_table(buzzroom, server, clone):
    flags = ("--rooms", 2, "--seconds", 2, "--pace", "instant", "--processes", 2, "--html", "load.html")
    assert "Action to last seat" in buzzroom("load", "--url", server.url, *flags)
    assert "<svg" in (clone / "load.html").read_text(encoding="utf-8")


def test_the_fairness_bench_starts_a_server_of_its_own_and_prints_its_table(machine, buzzroom, monkeypatch):
    monkeypatch.setitem(machine.environment, "PYTHONPATH", windows_path(Path(PATIENT_BENCH["PYTHONPATH"])))
    flags = ("--races", 2, "--method", "friendly", "--gap", 20)
    assert "2 races a cell" in buzzroom("fairness", *flags)
