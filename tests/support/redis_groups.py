"""A real Redis Cluster, and a real primary with its replica and a Sentinel, as processes on the loopback."""

import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import redis

from support.server import START_WITHIN_S, Process, free_port, program

SLOTS = 16384


def call(server, command, *arguments):
    """Redis's own answer, which the client does not interpret."""
    connection = redis.Connection(
        host="127.0.0.1", port=server.port, password=server.password, decode_responses=True, protocol=2
    )
    try:
        connection.send_command(command, *arguments)
        return connection.read_response()
    finally:
        connection.disconnect()


def wait_until(condition):
    give_up = time.monotonic() + START_WITHIN_S
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.03)


def _answers(server):
    with suppress(OSError, redis.RedisError):
        return call(server, "PING")
    return False


def _start(stack, settings, password=None, flags=()):
    folder, port = Path(stack.enter_context(tempfile.TemporaryDirectory())), free_port()
    secret = [f"requirepass {password}"] if password else []
    (folder / "redis.conf").write_text("\n".join(["bind 127.0.0.1", f"port {port}", *secret, *settings, ""]))
    server = Process([program("redis-server"), folder / "redis.conf", *flags], port, folder, _answers)
    server.password = password
    return stack.enter_context(server.running())


def _has_copied(replica):
    return "master_link_status:up" in call(replica, "INFO", "replication")


class RedisCluster:
    """Three primaries. The first is the only server that `url` names."""

    def __init__(self, stack):
        self._stack, self.servers = stack, []
        self.primaries = [self._add() for _ in range(3)]
        for place, primary in enumerate(self.primaries):
            call(primary, "CLUSTER ADDSLOTSRANGE", SLOTS * place // 3, SLOTS * (place + 1) // 3 - 1)
        wait_until(self._is_settled)
        self.url = f"redis+cluster://127.0.0.1:{self.primaries[0].port}"

    def client(self):
        return redis.RedisCluster(host="127.0.0.1", port=self.primaries[-1].port)

    def holder(self, key):
        with self.client() as client:
            return next(each for each in self.servers if each.port == client.get_node_from_key(key).port)

    def add_replica(self, primary):
        replica = self._add()
        wait_until(self._is_settled)
        call(replica, "CLUSTER REPLICATE", primary.id)
        wait_until(lambda: _has_copied(replica) and all(self._knows(each, "slave") for each in self.servers))
        return replica

    def move_slot(self, key):
        """Moves the key's slot to another primary, by the steps that `redis-cli --cluster reshard` takes."""
        source = self.holder(key)
        target = next(each for each in self.primaries if each is not source)
        slot = call(source, "CLUSTER KEYSLOT", key)
        call(target, "CLUSTER SETSLOT", slot, "IMPORTING", source.id)
        call(source, "CLUSTER SETSLOT", slot, "MIGRATING", target.id)
        while keys := call(source, "CLUSTER GETKEYSINSLOT", slot, 10):
            call(source, "MIGRATE", "127.0.0.1", target.port, "", 0, 5000, "KEYS", *keys)
        for server in dict.fromkeys([target, source, *self.primaries]):
            call(server, "CLUSTER SETSLOT", slot, "NODE", target.id)
        wait_until(lambda: self._is_settled() and self.holder(key) is target)

    def _add(self):
        bus = free_port()
        settings = ["cluster-enabled yes", f"cluster-port {bus}", "cluster-node-timeout 1000"]
        server = _start(
            self._stack, [*settings, "repl-diskless-sync-delay 0", "cluster-replica-validity-factor 0"]
        )
        server.id = call(server, "CLUSTER MYID")
        call(server, "CLUSTER SET-CONFIG-EPOCH", len(self.servers) + 1)
        for other in self.servers:
            call(other, "CLUSTER MEET", "127.0.0.1", server.port, bus)
        self.servers.append(server)
        return server

    def _knows(self, server, word):
        return word in call(server, "CLUSTER NODES")

    def _is_settled(self):
        infos = [call(server, "CLUSTER INFO") for server in self.servers]
        epochs = {info.partition("cluster_current_epoch:")[2].split()[0] for info in infos}
        return (
            len(epochs) == 1
            and all("cluster_state:ok" in info for info in infos)
            and all(self._knows(server, other.id) for server in self.servers for other in self.servers)
        )


class Watched:
    """A primary, a replica and a Sentinel, all with passwords. `url` names a dead Sentinel first."""

    def __init__(self, stack):
        common = ["masterauth p@ss", "repl-diskless-sync-delay 0"]
        self.primary = _start(stack, common, "p@ss")
        self.replica = _start(stack, [*common, f"replicaof 127.0.0.1 {self.primary.port}"], "p@ss")
        wait_until(lambda: _has_copied(self.replica))
        watch = [f"monitor party 127.0.0.1 {self.primary.port} 1", "auth-pass party p@ss"]
        watch += ["down-after-milliseconds party 1500", "failover-timeout party 3000"]
        self.sentinel = _start(stack, [f"sentinel {line}" for line in watch], "watch", ["--sentinel"])
        wait_until(lambda: "'ok'" in str(call(self.sentinel, "SENTINEL REPLICAS", "party")))
        hosts = f"127.0.0.1:{free_port()},127.0.0.1:{self.sentinel.port}"
        self.url = f"redis+sentinel://:p%40ss@{hosts}/party/3?sentinel_password=watch"


@contextmanager
def running_group(kind):
    with ExitStack() as stack:
        yield kind(stack)
