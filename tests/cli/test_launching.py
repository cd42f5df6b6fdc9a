"""Starting a party: the double click, the second double click, and a port that is not really free."""

import os
import pty
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import bootstrap
import pytest

from buzzroom.server import data_folder
from buzzroom.server.data_folder import DataFolder
from buzzroom.server.listening import CannotServe, listen, listen_near
from support.installing import ROOT
from support.server import free_port, running_server

SERVE = [sys.executable, "-m", "buzzroom.cli", "serve"]
LAUNCHERS = ["buzzroom-linux.sh", "buzzroom-macos.command"]


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@contextmanager
def at_a_desktop(command, folder):
    """Runs a command in a terminal, and gives it with a function that waits for the address it opens."""
    os.mkfifo(opened := folder / "opened")
    env = os.environ | {
        "DISPLAY": ":unused",
        "BROWSER": script(folder / "browser", f'echo "$1" > "{opened}"'),
    }
    terminal, screen = pty.openpty()
    with subprocess.Popen(
        command, cwd=folder, env=env, stdin=screen, stdout=screen, process_group=0
    ) as process:
        try:
            yield process, lambda: opened.read_text().strip()
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            os.close(terminal)
            os.close(screen)


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_launcher_opens_the_party_even_if_its_port_is_taken(launcher, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        command = [ROOT / launcher, "--host", "127.0.0.1", "--port", str(taken), "--data", tmp_path]
        with at_a_desktop(command, tmp_path) as (_, opened):
            address, _, port = opened().rpartition(":")
            assert address == "http://127.0.0.1" and int(port) != taken
            socket.create_connection(("127.0.0.1", int(port))).close()


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize("has_old_python", [False, True])
def test_without_a_new_enough_python_a_launcher_says_what_to_get(launcher, has_old_python, tmp_path):
    (tmp_path / "dirname").symlink_to("/usr/bin/dirname")
    if has_old_python:
        script(tmp_path / "python3", "exit 1")
    done = subprocess.run(
        [ROOT / launcher], env={"PATH": str(tmp_path)}, input="", capture_output=True, text=True
    )
    (line,) = (done.stdout + done.stderr).splitlines()
    assert done.returncode == 1 and "Python 3.11" in line and "python.org" in line


def test_from_a_file_manager_the_linux_launcher_opens_a_terminal(tmp_path):
    (tmp_path / "dirname").symlink_to("/usr/bin/dirname")
    script(tmp_path / "konsole", 'echo "$@"')
    env = {"PATH": str(tmp_path), "DISPLAY": ":unused"}
    said = subprocess.check_output([ROOT / "buzzroom-linux.sh"], env=env, input="", text=True)
    assert said == f"-e /bin/sh {ROOT}/scripts/launch\n"


@pytest.mark.parametrize("flags", [[], ["--any-port", "--port", "1"]])
@pytest.mark.slow
def test_a_second_launch_opens_the_server_that_is_running(tmp_path, flags):
    with (
        running_server(data=tmp_path) as server,
        at_a_desktop([*SERVE, "--data", tmp_path, *flags], tmp_path) as (second, opened),
    ):
        assert (opened(), second.wait()) == (server.url, 0)


@pytest.mark.slow
def test_a_second_server_on_another_port_is_refused_the_folder(tmp_path):
    with running_server(data=tmp_path) as server:
        command = [*SERVE, "--host", "127.0.0.1", "--port", str(free_port()), "--data", tmp_path]
        done = subprocess.run(command, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and f"port {server.port}" in line and "--data" in line


def test_a_folder_whose_holder_never_answers_is_not_taken(tmp_path, monkeypatch):
    with DataFolder(tmp_path).held():
        monkeypatch.setattr(data_folder, "PATIENCE_S", 0.01)
        with pytest.raises(CannotServe, match="does not answer"), DataFolder(tmp_path).held():
            pass


@pytest.mark.parametrize("address", ["127.0.0.1", "::1"])
def test_a_port_is_taken_if_localhost_would_reach_another_program(address, monkeypatch):
    try:
        other = socket.create_server(
            (address, 0), family=socket.AF_INET6 if ":" in address else socket.AF_INET
        )
    except OSError:
        # This machine has no IPv6, and so nothing can hide behind it.
        assert address == "::1"
        other = socket.create_server(("127.0.0.1", 0))
    bind, taken = socket.create_server, other.getsockname()[1]
    # As on macOS and Windows, binding beside the other program succeeds.
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: bind(("127.0.0.1", 0)))
    with other, pytest.raises(CannotServe, match="in use by another program"):
        listen("0.0.0.0", taken)
    listen("0.0.0.0", taken).close()


def test_the_last_port_has_a_neighbour_too():
    with (
        closing(listen_near("127.0.0.1", 65535)) as first,
        closing(listen_near("127.0.0.1", 65535)) as second,
    ):
        assert first.getsockname() != second.getsockname()


def test_a_second_launch_waits_for_the_first_ones_install():
    with bootstrap._one_at_a_time():
        command = [sys.executable, ROOT / "scripts/run", "--help"]
        second = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert second.stderr.readline().startswith("Waiting for another window")
    assert "Usage" in second.communicate()[0]
