"""What differs between Redis 7, the newest Redis, Valkey and managed services, on the real programs."""

import asyncio
import re
import subprocess
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from failover_rig import Redis, until
from programs import NEWEST_REDIS, NEWEST_VALKEY

from buzzroom.server.stores import StoreError
from buzzroom.server.stores.redis import RIGHTS, RedisStore
from support.server import free_port, program
from support.sockets import assert_one_history, eventually, play_all, replay_of, request, table

pytestmark = pytest.mark.slow
DOCS = Path(__file__).parents[2] / "docs"
USER = f"user party on >secret {RIGHTS}"


@pytest.fixture(params=["redis-server", NEWEST_REDIS, NEWEST_VALKEY], ids=["debian", "newest", "valkey"])
async def redis(request):
    async with AsyncExitStack() as stack:
        redis = Redis(stack, program(request.param))
        redis.url = f"redis://party:secret@127.0.0.1:{redis.port}"
        yield redis


def test_the_manual_recommends_the_rights_that_these_tests_use():
    assert f"\n{RIGHTS}\n" in (DOCS / "cluster.md").read_text()


async def test_a_redis_that_would_evict_rooms_is_refused_by_the_name_of_its_setting(redis):
    await redis.start(USER)
    for policy in ("volatile-lru", "allkeys-lfu", "volatile-ttl"):
        await redis.call("CONFIG", "SET", "maxmemory-policy", policy)
        with pytest.raises(StoreError, match="maxmemory-policy"):
            await (store := RedisStore(redis.url)).open()
        await store.close()


async def test_a_policy_that_changes_during_play_stops_no_game_and_health_names_it(redis, serving):
    await redis.start(USER)
    async with serving(redis=redis.url) as node, table(node.url) as phones:
        await redis.call("CONFIG", "SET", "maxmemory-policy", "volatile-lru")
        await redis.call("CLIENT", "KILL", "TYPE", "pubsub")
        await phones[0].hear("welcome")
        assert "maxmemory-policy" in (await request("GET", f"{node.url}/healthz")).json()["warning"]


@pytest.mark.parametrize("is_cluster", [False, True], ids=["single", "cluster"])
async def test_on_a_full_redis_nodes_reconnect_start_relay_and_keep_bans(redis, serving, is_cluster):
    async def is_up():
        return "cluster_state:ok" in await redis.call("CLUSTER", "INFO")

    cluster = ["cluster-enabled yes", f"cluster-port {free_port()}", "cluster-announce-ip 127.0.0.1"]
    await redis.start(USER, *(cluster if is_cluster else []))
    url, key = redis.url.replace("redis:", "redis+cluster:") if is_cluster else redis.url, "admin"
    if is_cluster:
        await redis.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        await until(is_up)
    async with serving(redis=url, admin_key=key) as first, table(first.url) as phones:
        await first.store.set_ban("203.0.113.7", True)
        await redis.call("CONFIG", "SET", "maxmemory", 1000)
        await redis.call("CLIENT", "KILL", "TYPE", "pubsub")
        await phones[0].hear("welcome")
        async with serving(redis=url, admin_key=key, trusted_proxies="127.0.0.1") as second:
            await phones[1].resume(second.url)
            assert await play_all(phones)
            banned = {"X-Forwarded-For": "203.0.113.7"}
            look = await request("GET", f"{second.url}/api/rooms/{phones[0].code}", headers=banned)
            assert look.status_code == 403
            room = f"{second.url}/api/admin/rooms/{phones[0].code}"
            assert (await request("DELETE", room, headers={"Buzzroom-Key": key})).is_success


async def test_the_manuals_backup_works_during_play_with_the_manuals_rights(redis, serving, tmp_path):
    await redis.start(USER, "repl-diskless-sync-delay 0", 'save ""')
    (typed,) = re.findall(r"`redis-cli (-u URL .*?)`", (DOCS / "operating.md").read_text())
    command = [program("redis-cli"), *typed.replace("URL", redis.url).split()]
    async with serving(redis=redis.url) as node, table(node.url) as phones, table(node.url) as busy:
        await play_all(phones, until=lambda view: view["flip"] >= 6)
        copying = asyncio.to_thread(subprocess.run, command, cwd=tmp_path, capture_output=True, text=True)
        done, _ = await asyncio.gather(copying, play_all(busy))
        assert done.returncode == 0 and "NOPERM" not in done.stderr, done.stderr
        assert "warning" not in (await request("GET", f"{node.url}/healthz")).json()
        await redis.kill()
        await redis.start(USER, f"dir {tmp_path}")
        await phones[0].hear("welcome")
        await play_all(phones)
        assert_one_history(phones, (await replay_of(node.url, phones[0])).json())


@pytest.mark.parametrize("redis", ["redis-server"], indirect=True)
async def test_a_service_whose_info_lacks_maxmemory_is_used_within_the_budget(redis, serving):
    async def carry(reader, writer):
        while data := await reader.read(65536):
            writer.write(data.replace(b"\nmaxmemory:", b"\nwithheld_:"))
        writer.close()

    async def withhold(reader, writer):
        redis_reader, redis_writer = await asyncio.open_connection("127.0.0.1", redis.port)
        await asyncio.gather(carry(reader, redis_writer), carry(redis_reader, writer), return_exceptions=True)

    await redis.start()
    async with await asyncio.start_server(withhold, "127.0.0.1", 0) as service:
        url = f"redis://127.0.0.1:{service.sockets[0].getsockname()[1]}"
        async with serving(redis=url, max_store_bytes=1000) as node:
            assert "maxmemory" not in await node.store.redis.info("memory")
            await eventually(lambda: node.store_watch.is_full)
