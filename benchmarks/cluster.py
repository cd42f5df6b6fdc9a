"""What the Redis store costs, and the hop between two nodes."""

import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace

from benchmarks.play import play, play_on_sqlite
from benchmarks.rig import Figures, Sizes, on_server_core
from buzzroom.client.local_server import free_port, listening, local_server


def on_redis(sizes: Sizes, nodes: int, is_sharded: bool = False) -> Figures:
    port = free_port()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--dir", folder, "--save", ""]
        if is_sharded:
            command += ["--cluster-enabled", "yes", "--cluster-port", str(free_port())]
            command += ["--cluster-announce-ip", "127.0.0.1"]
        store = stack.enter_context(listening([*on_server_core(), *command], port))
        if is_sharded:
            _take_every_slot(port)
        url = f"{'redis+cluster' if is_sharded else 'redis'}://127.0.0.1:{port}"
        servers = [
            stack.enter_context(local_server("--redis", url, launcher=on_server_core())) for _ in range(nodes)
        ]
        window = play([server.url for server in servers], [each.pid for each in (store, *servers)], sizes)
    redis_us, *node_us = (1e6 * cpu_s / window.counts["flips"] for cpu_s in window.cpu_s)
    return {
        **window.figures(),
        "redis_us_per_flip": redis_us,
        "node_us_per_flip": [round(us) for us in node_us],
    }


def _take_every_slot(port: int) -> None:
    ask = ["redis-cli", "-p", str(port), "cluster"]
    subprocess.run([*ask, "addslotsrange", "0", "16383"], check=True, capture_output=True)
    while b"cluster_state:ok" not in subprocess.check_output([*ask, "info"]):
        time.sleep(0.1)


def redis(sizes: Sizes) -> Figures:
    """With a quarter of the rooms, since two nodes and Redis share the server's core."""
    if not shutil.which("redis-server"):
        raise SystemExit("This part needs redis-server.")
    sizes = replace(sizes, rooms=max(sizes.rooms // 4, 1))
    return {
        "sqlite": play_on_sqlite(sizes).figures(),
        "one_node": on_redis(sizes, nodes=1),
        "one_node_on_redis_cluster": on_redis(sizes, nodes=1, is_sharded=True),
        "two_nodes_seats_split": on_redis(sizes, nodes=2),
    }
