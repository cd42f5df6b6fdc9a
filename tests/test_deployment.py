"""The Dockerfile's steps and the compose file's topology, as plain processes, with no Docker engine."""

import asyncio
import json
import os
import shlex
import shutil
import socket
import ssl
import struct
import subprocess
import sys
import threading
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest
import yaml
from failover_rig import Redis

from support.old_release import old_release
from support.server import Process, answers_health_check, free_port, program, running_redis
from support.sockets import (
    Phone,
    assert_one_history,
    eventually,
    metric,
    new_room,
    play_all,
    replay_of,
    request,
    table,
)

ROOT = Path(__file__).parent.parent
NODE_ADDRESSES = ("127.0.0.2", "127.0.0.3", "127.0.0.4")


def compose(part="services", **env):
    command = [program("docker-compose"), "config"]
    return yaml.safe_load(subprocess.check_output(command, cwd=ROOT, env=os.environ | env))[part]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Runs each COPY and RUN with the image's paths moved into a folder. Returns the other instructions."""
    root, rest = tmp_path_factory.mktemp("image"), {}
    (root / "src").mkdir()
    for line in filter(None, (ROOT / "Dockerfile").read_text().splitlines()):
        instruction, _, text = line.partition(" ")
        text = text.replace("/opt/", f"{root}/opt/").replace("/data", f"{root}/data")
        if instruction == "COPY" and not text.startswith("--from"):
            *sources, target = text.split()
            for source in sources:
                copy = shutil.copytree if (ROOT / source).is_dir() else shutil.copy
                copy(ROOT / source, root / "src" / target)
        elif instruction == "RUN":
            # Only root can give a folder away, so it stays with whoever runs the tests.
            words = shlex.split(text.replace("10001", str(os.getuid()), 1).replace("10001", str(os.getgid())))
            subprocess.run(
                [sys.executable if word == "python" else word for word in words], cwd=root / "src", check=True
            )
        else:
            rest[instruction] = text
    shutil.rmtree(root / "src")
    rest["ENV"] = dict(pair.split("=") for pair in rest["ENV"].split())
    rest["command"] = json.loads(rest["ENTRYPOINT"]) + json.loads(rest["CMD"])
    return rest


@contextmanager
def name_server():
    """Answers every A query with all the nodes, as Docker's DNS does for a scaled service."""

    def answer():
        with suppress(OSError):
            while True:
                query, asker = udp.recvfrom(512)
                question = query[12 : query.index(0, 12) + 5]
                addresses = NODE_ADDRESSES if question[-4:-2] == b"\0\1" else ()
                records = [
                    b"\xc0\x0c" + struct.pack("!HHIH", 1, 1, 1, 4) + socket.inet_aton(a) for a in addresses
                ]
                header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
                udp.sendto(header + question + b"".join(records), asker)

    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        threading.Thread(target=answer, daemon=True).start()
        yield f"127.0.0.1:{udp.getsockname()[1]}"


def answers_at_its_url(process):
    with suppress(httpx.TransportError):
        return httpx.get(f"{process.url}/healthz", trust_env=False, verify=False).is_success
    return False


@contextmanager
def topology(image, folder, site, changes=({}, {}, {})):
    """`changes` are to each node's environment."""
    with ExitStack() as stack:
        store, resolver = stack.enter_context(running_redis()), stack.enter_context(name_server())
        node_port, port, nodes = free_port(), free_port(), []
        for address, change in zip(NODE_ADDRESSES, changes, strict=True):
            place = {"BUZZROOM_HOST": address, "BUZZROOM_PORT": str(node_port), "BUZZROOM_REDIS": store.url}
            env = image["ENV"] | compose(ADMIN_KEY="admin")["node"]["environment"] | place | change
            nodes.append(Process(image["command"], node_port, folder, answers_at_its_url, env))
            nodes[-1].url = f"http://{address}:{node_port}"
            stack.enter_context(nodes[-1].running())
        env = {"SITE": f"{site}:{port}", "NODE_PORT": str(node_port), "RESOLVER": resolver}
        env |= {"HTTP_PORT": str(free_port()), "XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
        command = [program("caddy"), "run", "--config", ROOT / "deploy/Caddyfile", "--adapter", "caddyfile"]
        proxy = Process(command, port, folder, answers_at_its_url, env)
        proxy.url = f"https://{site}:{port}" if site else proxy.url
        yield stack.enter_context(proxy.running()), nodes


def test_the_compose_file_publishes_only_the_proxy_and_can_scale():
    services = compose(DOMAIN="party.example.org")
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert "container_name" not in services["node"]
    assert services["proxy"]["environment"]["SITE"] == "party.example.org"
    assert compose()["proxy"]["environment"]["SITE"] == ":80"
    assert "--appendonly yes --appendfsync always" in " ".join(services["redis"]["command"])


def test_a_read_only_node_has_a_temporary_folder_for_spreadsheets():
    node = compose()["node"]
    assert node["read_only"] and [mount.partition(":")[0] for mount in node["tmpfs"]] == ["/tmp"]


def test_ipv6_guests_reach_the_proxy_under_their_own_address_and_nodes_are_found_by_ipv4():
    services, networks = compose(), compose("networks")
    (outside,) = (name for name in services["proxy"]["networks"] if not networks[name].get("internal"))
    (inside,) = services["node"]["networks"]
    assert networks[outside]["enable_ipv6"] and not networks[inside].get("enable_ipv6")
    assert inside in services["proxy"]["networks"] and inside in services["redis"]["networks"]


def test_the_image_is_not_root_and_its_health_check_follows_the_server(image, tmp_path):
    assert image["USER"] == "10001:10001"
    port = free_port()
    env = image["ENV"] | {
        "BUZZROOM_PORT": str(port),
        "BUZZROOM_HOST": "127.0.0.1",
        "BUZZROOM_ADMIN_KEY": "admin",
    }
    check = json.loads(image["HEALTHCHECK"].partition("CMD")[2])
    assert subprocess.run(check, env=env, capture_output=True, check=False).returncode == 1
    with Process(image["command"], port, tmp_path, answers_health_check, env).running():
        assert subprocess.run(check, env=env, check=False).returncode == 0
        nodes, key = f"http://127.0.0.1:{port}/api/admin/nodes", {"Buzzroom-Key": "admin"}
        name = httpx.get(nodes, headers=key, trust_env=False).json()["nodes"][0]["name"]
        httpx.put(f"{nodes}/{name}/drain", headers=key, trust_env=False).raise_for_status()
        assert subprocess.run(check, env=env, check=False).returncode == 0


def test_logs_are_capped_by_a_driver_that_can_and_http_3_has_its_port():
    services = compose()
    assert {service["logging"]["driver"] for service in services.values()} == {"json-file"}
    assert any("443" in str(port) and "udp" in str(port) for port in services["proxy"]["ports"])


async def test_behind_the_proxy_a_rolling_deploy_ends_no_game(image, tmp_path):
    with topology(image, tmp_path, site="") as (proxy, nodes):
        assert (await request("GET", f"{proxy.url}/metrics")).status_code == 404
        async with table(proxy.url, players=4) as phones:
            for flips, node in zip((3, 6, 9), nodes, strict=True):
                await play_all(
                    phones, until=lambda view, flips=flips: view["flip"] >= flips, resume_at=proxy.url
                )
                node.process.terminate()
                assert await asyncio.to_thread(node.process.wait) == 0
                await asyncio.to_thread(node.start)
            await play_all(phones, resume_at=proxy.url)
            assert_one_history(phones, (await replay_of(proxy.url, phones[0])).json())
        assert not [phone for phone in phones if phone.token in nodes[0].log + proxy.log]


async def test_the_proxy_keeps_each_room_on_one_node_and_finds_another_if_that_drains_or_dies(
    image, tmp_path
):
    async def each(name):
        return [await metric(node.url, f"buzzroom_{name}") for node in nodes if node.process.poll() is None]

    async def has_emptied():
        return (await each("connections"))[0] == 0

    with topology(image, tmp_path, site="") as (proxy, nodes):
        async with AsyncExitStack() as stack:
            tables = [
                await stack.enter_async_context(table(proxy.url, players=2, start=False)) for _ in range(40)
            ]
            phones = [phone for pair in tables for phone in pair]
            assert all(await each("rooms")) and await each("relayed_connections") == [0, 0, 0]

            key = {"Buzzroom-Key": "admin"}
            listed = (await request("GET", f"{proxy.url}/api/admin/nodes", headers=key)).json()["nodes"]
            name = next(node["name"] for node in listed if node["pid"] == nodes[0].process.pid)
            await request("PUT", f"{proxy.url}/api/admin/nodes/{name}/drain", headers=key)
            await eventually(has_emptied)
            nodes[1].kill()
            for phone in phones:
                await phone.resume()
            assert await each("rooms") == [0, 40]


async def test_the_proxy_finds_the_one_node_of_three_that_still_reaches_redis(image, tmp_path):
    async def are_empty():
        return [await metric(node.url, "buzzroom_connections") for node in nodes[:2]] == [0, 0]

    async with AsyncExitStack() as stack:
        await (redis := Redis(stack, program("redis-server"))).start()
        ports = (redis.wire.port, redis.wire.port, redis.port)
        changes = [{"BUZZROOM_REDIS": f"redis://127.0.0.1:{port}"} for port in ports]
        proxy, nodes = await asyncio.to_thread(stack.enter_context, topology(image, tmp_path, "", changes))
        tables = [
            await stack.enter_async_context(table(proxy.url, players=1, start=False)) for _ in range(12)
        ]
        assert not await are_empty()
        await redis.wire.close()
        await eventually(are_empty)
        for (phone,) in tables:
            assert (await request("GET", f"{proxy.url}/api/rooms/{phone.code}")).is_success
            async with Phone(proxy.url, phone.code) as again:
                await again.join(token=phone.token)
                details = f"{nodes[2].url}/api/admin/rooms/{phone.code}"
                assert (
                    '"127.0.0.1"' in (await request("GET", details, headers={"Buzzroom-Key": "admin"})).text
                )


async def test_in_an_upgrade_guests_find_and_enter_new_rooms_while_two_nodes_of_three_are_old(
    image, tmp_path
):
    _, old = old_release(tmp_path / "old")
    with topology(image, tmp_path, "", (old, old, {})) as (proxy, nodes):
        for _ in range(6):
            code = (await new_room(nodes[2].url))["code"]
            assert (await request("GET", f"{proxy.url}/api/rooms/{code}")).json()["code"] == code
            async with Phone(proxy.url, code) as guest:
                await guest.join(name="Sam")
        assert (await request("GET", f"{nodes[0].url}/healthz")).json()["version"] == "0.1.0"


async def test_given_a_name_the_proxy_serves_tls_and_join_links_follow(image, tmp_path):
    with topology(image, tmp_path, site="localhost") as (proxy, _):
        room = await new_room(proxy.url)
        assert room["join_url"] == f"{proxy.url}/?room={room['code']}"
        trust = ssl.create_default_context(cafile=tmp_path / "caddy/pki/authorities/local/root.crt")
        async with Phone(proxy.url, room["code"], ssl=trust, origin=proxy.url) as phone:
            assert (await phone.join(name="Sam")).room["code"] == room["code"]
