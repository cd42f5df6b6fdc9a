"""A server on a copy of what an earlier release stored."""

import json
import shutil
import sqlite3
from contextlib import closing, contextmanager

from redis import Redis

from support.redis_groups import RedisCluster, running_group
from support.server import running_redis, running_server


@contextmanager
def server_on(store, folder, scratch):
    if store == "sqlite":
        with closing(sqlite3.connect(shutil.copy(folder / "rooms.sqlite3", scratch))) as db, db:
            db.execute("UPDATE rooms SET expires = 1e12")
        with running_server("--testing", data=scratch) as server:
            yield server
        return
    is_sharded = store == "redis+cluster"
    with (
        running_group(RedisCluster) if is_sharded else running_redis() as redis_server,
        redis_server.client() if is_sharded else Redis(host="127.0.0.1", port=redis_server.port) as redis,
    ):
        for key, value in json.loads((folder / "redis-keys.json").read_text()).items():
            redis.hset(key, mapping=value) if isinstance(value, dict) else redis.rpush(key, *value)
        with running_server("--testing", "--redis", redis_server.url) as server:
            yield server
