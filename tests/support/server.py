"""Real processes for tests: the server, and Redis."""

import errno
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
import redis
from programs import GROUPS, is_ci

START_WITHIN_S = 300
# Linux gives outgoing connections ports from 32768 up, so none of them can take one of these.
PORTS = range(20_000, 32_768)
MOST_CLAIMS = 200
PATIENT_BENCH = {"PYTHONPATH": str(Path(__file__).with_name("patient_bench"))}
"""In this environment a benchmark never gives up on a busy machine."""

_claims = deque()
# Tests may seed the shared generator, and every worker would then try the same ports.
_random = random.Random()


def free_port():
    """A port that no other run of the tests will take, also while its server is down."""
    while True:
        port, claim = _random.choice(PORTS), socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0buzzroom-test-port-{port}")
            socket.create_server(("127.0.0.1", port)).close()
        except OSError as error:
            claim.close()
            if error.errno != errno.EADDRINUSE:
                raise
            continue
        _claims.append(claim)
        if len(_claims) > MOST_CLAIMS:
            _claims.popleft().close()
        return port


def program(name):
    """Its path. Where it is missing, the test that asks is skipped, or fails in CI."""
    rows = [(group, need) for group in GROUPS for need in group.needs if need.program == name]
    assert rows, f"Add {name} to a group in scripts/programs.py."
    group, need = rows[0]
    return need.path or give_up_on(group)


def give_up_on(group):
    (pytest.fail if is_ci() else pytest.skip)(group.excuse)


class Process:
    """A program that can be killed and started again on the same port."""

    def __init__(self, command, port, folder, is_ready, env=None):
        self.command, self.port, self.env, self._is_ready = command, port, env, is_ready
        self.url = f"http://127.0.0.1:{port}"
        self._folder, self._log = folder, Path(folder) / f"{port}.log"
        self.process = None

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self._folder,
                env=os.environ | (self.env or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        give_up = time.monotonic() + START_WITHIN_S
        while not self._is_ready(self):
            assert self.process.poll() is None and time.monotonic() < give_up, self.log
            time.sleep(0.03)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    @contextmanager
    def running(self):
        try:
            self.start()
            yield self
        finally:
            self.kill()


def answers_health_check(server):
    with suppress(OSError, httpx.TransportError):
        socket.create_connection(("127.0.0.1", server.port)).close()
        return httpx.get(f"{server.url}/healthz", trust_env=False, verify=False).is_success
    return False


def _answers_ping(server):
    with suppress(OSError, redis.RedisError):
        socket.create_connection(("127.0.0.1", server.port)).close()
        with redis.Redis(port=server.port, host="127.0.0.1") as client:
            return client.ping()
    return False


@contextmanager
def running_server(*flags, data=None, env=None, command=(sys.executable, "-m", "buzzroom.cli")):
    with tempfile.TemporaryDirectory() as folder:
        port = free_port()
        place = ["--host", "127.0.0.1", "--port", str(port), "--data", str(data or folder)]
        arguments = [*command, "serve", *place, *map(str, flags)]
        with Process(arguments, port, folder, answers_health_check, env).running() as server:
            yield server


@contextmanager
def running_redis():
    with tempfile.TemporaryDirectory() as folder:
        port = free_port()
        flags = ["--bind", "127.0.0.1", "--port", str(port), "--appendonly", "yes", "--appendfsync", "always"]
        with Process([program("redis-server"), *flags], port, folder, _answers_ping).running() as server:
            server.url = f"redis://127.0.0.1:{port}"
            yield server
