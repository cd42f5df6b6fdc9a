"""Work is shared out by its cost. Here a cost is time that a test adds to the held clock."""

import asyncio
import json
import sys
from contextlib import AsyncExitStack
from functools import partial
from itertools import pairwise

import pytest

from buzzroom.engine import MS
from buzzroom.engine.room.inputs import Dropped, Received
from buzzroom.engine.room.room import Room
from buzzroom.engine.scoring import Lag, Stamp
from buzzroom.server.rooms import codes
from buzzroom.server.rooms.queue import PLACES_FOR_A_LINK, Entry, InputQueue
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.runtime.work import Visitor, WorkBudget
from buzzroom.server.sockets.link import SocketLink
from support.server import running_redis, running_server
from support.sockets import Phone, eventually, new_room, request, table

PROXIED = {"trusted_proxies": "127.0.0.1"}
LOUD = {"X-Forwarded-For": "203.0.113.1"}
MEMORY_CAP = ("prlimit", f"--data={768 * 2**20}", sys.executable, "-m", "buzzroom.cli")


def costly(monkeypatch, node, kind, ms):
    """Gives each message of this type a cost, and returns the types of all, in the order applied."""
    applied, apply = [], Room.apply

    def counting(room, event, *arguments):
        if isinstance(event, Received):
            applied.append(json.loads(event.frame)["type"])
            node.clock.now += ms * MS * (applied[-1] == kind)
        return apply(room, event, *arguments)

    monkeypatch.setattr(Room, "apply", counting)
    return applied


def frames(*messages):
    texts = (json.dumps(message).encode() for message in messages)
    return b"".join(bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text for text in texts)


def hold_the_lane(monkeypatch, node):
    opened = asyncio.Event()
    monkeypatch.setattr(node.work, "_rest", opened.wait)
    return opened


async def test_whoever_is_over_budget_waits_and_loses_nothing_and_holds_up_nobody_else(serving, monkeypatch):
    async with serving(**PROXIED) as node, AsyncExitStack() as stack:
        host, *_ = await stack.enter_async_context(table(node.url, players=6, pace="party"))
        other, *_ = await stack.enter_async_context(table(node.url, start=False))
        loud = await stack.enter_async_context(Phone(node.url, host.code, additional_headers=LOUD))
        await loud.join(role="spectator")
        applied, lane = costly(monkeypatch, node, "sit", ms=3), hold_the_lane(monkeypatch, node)
        toggles = [{"type": "sit", "seated": place % 2 == 0} for place in range(21)]
        loud.socket.transport.write(frames(*toggles, {"type": "sync"}))
        await eventually(lambda: applied)
        await other.say("start")
        await other.hear("game")
        at_once = applied.count("sit")
        assert at_once <= 3 and applied[at_once:] == ["start"]
        await host.say("tap", flip=0, action="grab")
        await eventually(lambda: "tap" in applied)
        assert applied[at_once + 1 :][: PLACES_FOR_A_LINK + 1] == ["sit"] * PLACES_FOR_A_LINK + ["tap"]
        lane.set()
        await loud.hear("synced")
        assert applied.count("sit") == 21 and loud.room["spectators"][0]["queued"]


async def test_a_socket_whose_messages_pile_up_is_not_read_until_they_are_done(serving, monkeypatch):
    async with serving() as node, table(node.url, players=1, start=False) as (host,):
        applied, lane = costly(monkeypatch, node, "even_out", ms=100), hold_the_lane(monkeypatch, node)
        monkeypatch.setattr(SocketLink, "may_read", lambda *_: True)
        host.socket.transport.write(frames(*[{"type": "even_out"}] * 1000, {"type": "sync"}))
        (link,) = node.links
        await eventually(lambda: not link._socket.transport.is_reading())
        assert len(applied) == 1 and node.registry.runners[host.code]._queue.waiting(link._number) < 50
        lane.set()
        codes = [(await host.hear("error"))["code"] for _ in range(1000)]
        assert set(codes) == {"no_reactions"} and await host.hear("synced")


@pytest.fixture
async def two_nodes(serving, monkeypatch, tmp_path):
    monkeypatch.setattr("buzzroom.server.cluster.relay.LEASE_MS", 600_000)
    with running_redis() as redis:
        async with serving(redis=redis.url) as one, serving(redis=redis.url, data=tmp_path / "two") as two:
            yield one, two


async def test_a_socket_on_another_node_is_held_too_and_loses_nothing(two_nodes, monkeypatch):
    owner, other = two_nodes
    async with table(owner.url, other.url, players=2, start=False) as (_, guest):
        costly(monkeypatch, owner, "even_out", ms=100)
        lane, (link,) = hold_the_lane(monkeypatch, owner), other.links
        guest.socket.transport.write(frames(*[{"type": "even_out"}] * 30))
        await eventually(lambda: not link._socket.transport.is_reading())
        await guest.say("sync")
        lane.set()
        assert {(await guest.hear("error"))["code"] for _ in range(30)} == {"not_host"}
        assert await guest.hear("synced")


async def test_a_node_takes_all_the_batches_that_wait_in_one_turn_of_its_loop(two_nodes, monkeypatch):
    node, other = two_nodes
    relay, turns, taken_in = node.registry.relay, [], []
    monkeypatch.setattr(relay, "_take_output", lambda *_: taken_in.append(len(turns)))
    pipeline = other.store.redis.pipeline(transaction=True)
    for _ in range(40):
        other.store.post(pipeline, relay.name, b'{"sender":"another","downs":[{"links":[]}]}')
    await pipeline.execute()
    while len(taken_in) < 40:
        turns.append(await asyncio.sleep(0))
    assert len(set(taken_in)) < 5


def test_a_socket_that_is_not_held_yet_has_a_bound_on_what_waits():
    queue, visitor = InputQueue(), Visitor("far away")
    taken = [queue.add(Entry(Received(1, b"x" * 600, Stamp({}, Lag())), 0, visitor, 1)) for _ in range(200)]
    assert 90 < sum(taken) < 110 and taken == sorted(taken, reverse=True)
    assert queue.add(Entry(Dropped(1), 0, visitor, 1))


async def test_a_press_is_timed_when_its_socket_was_read_whatever_it_then_waits_for(serving, monkeypatch):
    async with serving() as node, table(node.url, game="buzzer", pace="party") as (host, ana, ben):
        await host.say("open")
        await ben.hear("game", lambda view: view["live"])
        lane, runner = hold_the_lane(monkeypatch, node), node.registry.runners[host.code]
        node.work.charge(Visitor("127.0.0.1"), 1000 * MS, node.clock.now)
        for waiting, phone in enumerate((ben, ana), 1):
            node.clock.now += 20 * MS
            await phone.say("tap", flip=1, action="buzz")
            await eventually(lambda waiting=waiting: runner._queue and len(runner._queue.entries) == waiting)
        node.clock.now += 700 * MS
        lane.set()
        order = (await host.hear("game", lambda view: view["order"]))["order"]
        assert [(place["id"], place["behind_us"]) for place in order] == [(ben.id, None), (ana.id, 20 * MS)]


async def test_an_address_over_budget_is_not_read_and_its_requests_wait_but_nobody_elses(
    serving, monkeypatch
):
    async with (
        serving(**PROXIED) as node,
        table(node.url, start=False) as (host, *_),
        Phone(node.url, host.code, additional_headers=LOUD) as loud,
    ):
        await loud.join()
        applied, lane = costly(monkeypatch, node, "", ms=0), hold_the_lane(monkeypatch, node)
        node.work.charge(Visitor("203.0.113.1"), 100 * MS, node.clock.now)
        loud.socket.transport.write(frames(*[{"type": "sync"}] * 100))
        waiting = asyncio.create_task(request("GET", f"{node.url}/livez", headers=LOUD))
        await eventually(lambda: len(node.work._lane.get(("203.0.113.1", False), ())) == 2)
        assert (await request("GET", f"{node.url}/livez")).is_success
        assert not applied and not waiting.done()
        lane.set()
        assert (await waiting).is_success
        await eventually(lambda: len(applied) == 100)


def served_by_the_lane(virtual_time, names, job_us):
    """Whose jobs ran, in order, and the time from the start of each to the next."""
    served, clock = [], Clock()

    def work(budget, name):
        began_us = clock.now_us()
        virtual_time.spend(job_us / 1e6)
        budget.charge(Visitor(name), job_us, clock.now_us())
        served.append((name, began_us))

    async def fill_the_lane():
        budget = WorkBudget(clock)
        for name in names:
            budget.put_off(Visitor(name), partial(work, budget, name))
        lane = asyncio.create_task(budget.run())
        await asyncio.sleep(6)
        lane.cancel()

    virtual_time.run(fill_the_lane())
    order, times_us = zip(*served, strict=True)
    return "".join(order), [later - sooner for sooner, later in pairwise(times_us)]


def test_the_slow_lane_serves_addresses_in_turn_and_after_a_burst_rests_in_proportion(virtual_time):
    order, gaps_us = served_by_the_lane(virtual_time, "a" * 598 + "bb", 5 * MS)
    assert order[:6] == "ababaa"
    # At first the lane has the whole core. Then it has half, so 5 ms of work is followed by 5 ms of rest.
    assert gaps_us[:50] == pytest.approx([5 * MS] * 50, abs=MS)
    assert gaps_us[-20:] == pytest.approx([10 * MS] * 20, abs=MS)


def test_the_slow_lane_rests_after_a_long_job_even_in_a_burst(virtual_time):
    assert served_by_the_lane(virtual_time, "aaaa", 20 * MS)[1] == pytest.approx([30 * MS] * 3, abs=MS)


def test_codes_grow_longer_as_a_server_fills():
    lengths = [codes.length_for(rooms) for rooms in (1, 50, 1000, 20_000, 10**9)]
    assert lengths == [4, 4, 6, 7, 8]
    assert all(a <= b for a, b in pairwise(map(codes.length_for, range(2000))))


@pytest.fixture(scope="module", params=["sqlite", "two nodes"])
def urls(request):
    """Real servers with nearly the default limits, under a cap on their memory."""
    env = {"BUZZROOM_TRUSTED_PROXIES": "127.0.0.1", "BUZZROOM_GUESSES_PER_MINUTE": "10"}
    env |= {"BUZZROOM_MAX_CONNECTIONS_PER_ADDRESS": "160"}
    if request.param == "sqlite":
        with running_server(env=env, command=MEMORY_CAP) as server:
            yield [server.url] * 2
        return
    with running_redis() as redis:
        first, second = (running_server("--redis", redis.url, env=env, command=MEMORY_CAP) for _ in "12")
        with first as one, second as two:
            yield [one.url, two.url]


async def made(url, game, **settings):
    async def when_not_overloaded():
        answer = await request("POST", f"{url}/api/rooms", json={"game": game, "settings": settings})
        return answer.status_code != 503 and answer.json()

    return await eventually(when_not_overloaded)


@pytest.mark.slow
async def test_a_hall_joins_and_votes_at_once_and_meets_no_limit_but_that_on_sockets_which_nodes_share(urls):
    room, hall = (
        await made(urls[0], "showdown", pace="instant", timers="off"),
        {"X-Forwarded-For": "203.0.113.2"},
    )
    quiz = await made(urls[0], "buzzer")

    async def arrive(place, code, **fields):
        phone = await stack.enter_async_context(Phone(urls[place % 2], code, additional_headers=hall))
        await phone.join(**fields)
        reading.append(asyncio.create_task(read(phone)))
        return phone

    async def read(phone):
        while True:
            await phone.next()

    async with AsyncExitStack() as stack:
        reading = []
        stack.callback(lambda: [task.cancel() for task in reading])
        host = await arrive(0, room["code"], host_token=room["host_token"])
        guests = await asyncio.gather(
            *(arrive(n, room["code"], role="player" if n < 2 else "spectator") for n in range(149)),
            *(arrive(n, quiz["code"]) for n in range(10)),
        )
        await host.say("start")
        for step in ("challenger", "twist"):
            await eventually(lambda step=step: host.latest.get("game", {}).get("step") == step)
            await host.say("advance", round=1, wait=host.game["wait"])
        await eventually(lambda: host.game["step"] == "case")
        for voter in guests[2:149]:
            await voter.say("vote", round=1, pair="pair1")
        await eventually(lambda: all(v.latest.get("game", {}).get("voted") for v in guests[2:149]))
        assert not [guest.latest["error"] for guest in guests if "error" in guest.latest]
        for url in urls:
            async with Phone(url, quiz["code"], additional_headers=hall) as extra:
                assert await extra.refusal() == ("too_many_connections", 1008)


async def test_simultaneous_guesses_at_codes_and_passwords_get_no_more_answers_than_the_limit(urls):
    room, loop = await made(urls[0], "caper"), asyncio.get_running_loop()

    async def try_password(place):
        async with Phone(urls[place % 2], room["code"], additional_headers=LOUD) as phone:
            await phone.say("join", password=f"guess {place}")
            return (await phone.refusal())[0]

    async def try_code(place):
        return (await request("GET", f"{urls[place % 2]}/api/rooms/XXXX", headers=LOUD)).json()["code"]

    async with Phone(urls[0], room["code"]) as host:
        await host.join(host_token=room["host_token"])
        await host.say("door", password="pie")
        await host.hear("room", lambda room: room["has_password"])
        began_s = loop.time()
        answers = await asyncio.gather(*(each(n) for n in range(40) for each in (try_password, try_code)))
    regained = (loop.time() - began_s) // 6
    assert set(answers) <= {"wrong_password", "no_such_room", "rate_limited"}
    assert 10 <= len(answers) - answers.count("rate_limited") <= 10 + regained


async def raw(url, data):
    """All that the server says to these bytes, until it closes."""
    reader, writer = await asyncio.open_connection("127.0.0.1", int(url.rpartition(":")[2]))
    writer.write(data)
    try:
        return await reader.read()
    finally:
        writer.transport.abort()


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (b"X: " + b"x" * 53 * 2**20, 431),
        (b"X: y\r\n" * 2000, 431),
        (b"Content-Length: " + b"0" * 5001 + b"\r\n\r\n", 400),
    ],
    ids=["one long header", "many headers", "a long number"],
)
async def test_a_head_past_its_limits_is_refused(urls, head, status):
    assert (await raw(urls[0], b"POST /api/rooms HTTP/1.1\r\n" + head))[9:12] == b"%d" % status


async def test_the_limit_on_all_rooms_holds_for_simultaneous_requests(serving):
    with running_redis() as redis:
        async with serving(redis=redis.url, max_rooms=5) as one, serving(redis=redis.url, max_rooms=5) as two:
            await eventually(lambda: two.store.redis.exists("buzzroom:{limits}:rooms"))
            posts = (
                request("POST", f"{node.url}/api/rooms", json={"game": "caper"}) for node in [one, two] * 8
            )
            assert (
                sorted(answer.status_code for answer in await asyncio.gather(*posts))
                == [201] * 5 + [503] * 11
            )


@pytest.mark.parametrize(
    "start",
    [
        b"GET / HTTP/1.1\r\nHost:",
        b"POST /api/rooms HTTP/1.1\r\nConnection: close\r\nContent-Length: 9\r\n\r\n{",
    ],
)
async def test_an_unfinished_request_is_timed_out(serving, start):
    async with serving(request_timeout_s=0.2) as node:
        answer = await raw(node.url, start)
    assert answer[9:12] == b"408" and b'"request_timeout"' in answer


async def test_an_address_with_a_crowd_of_unfinished_requests_gets_less_time_and_is_logged(serving, caplog):
    async with serving(request_timeout_s=3600, max_connections_per_address=2) as node:
        hanging = [asyncio.create_task(raw(node.url, b"GET / HT")) for _ in range(3)]
        ended, waiting = await asyncio.wait(hanging, return_when=asyncio.FIRST_COMPLETED)
        assert (ended.pop().result()[9:12], len(waiting)) == (b"408", 2)
        assert "One address has 3" in caplog.text
        for task in waiting:
            task.cancel()


async def test_requests_under_way_and_new_sockets_are_limited(serving):
    async with serving(max_requests_per_address=8, connections_per_minute=1) as node:
        code = (await new_room(node.url))["code"]
        async with Phone(node.url, code) as first, Phone(node.url, code) as second:
            assert await second.refusal() == ("rate_limited", 1008)
            assert await first.join()
        start = b"POST /api/rooms HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"
        hanging = [asyncio.create_task(raw(node.url, start)) for _ in range(3)]
        ended, waiting = await asyncio.wait(hanging, return_when=asyncio.FIRST_COMPLETED)
        assert (ended.pop().result()[9:12], len(waiting)) == (b"429", 2)
        for task in waiting:
            task.cancel()
