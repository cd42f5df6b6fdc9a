import asyncio
import gc
import json
import random
import socket

import pytest
from websockets.frames import Frame, Opcode

from buzzroom.server.rooms.runner import Runner
from buzzroom.server.sockets.http import HttpUntilUpgrade
from buzzroom.server.sockets.link import CHECK_US, DEAD_AFTER_CHECKS, PING_AFTER_CHECKS, SocketLink
from buzzroom.server.sockets.protocol import DirectSocket
from support.proxy import FaultProxy
from support.sockets import Phone, eventually, metric, new_room, play_all, table


@pytest.mark.parametrize("game", ["caper", "showdown"])
@pytest.mark.parametrize("timing", ["friendly", "strict", "arrival"])
async def test_plain_clients_play_a_whole_game_and_a_rematch(server, game, timing):
    async with table(server.url, game=game, players=4, timing=timing) as phones:
        first = await play_all(phones)
        await phones[0].say("start")
        for phone in phones:
            await phone.hear("game", lambda view: not view["winners"])
        second = await play_all(phones)
    assert len({(view["seq"], *view["winners"]) for view in first}) == 1
    assert second[0]["seq"] > first[0]["seq"]
    assert not [message for phone in phones for message in phone.heard if message["type"] == "error"]


async def test_everyone_submitting_at_once_all_counts(server):
    async with table(server.url, game="showdown", players=12) as phones:
        picks = [phone.game["hand"]["challengers"][0] for phone in phones[1:]]
        await asyncio.gather(
            *(p.say("play", round=1, card=c["id"]) for p, c in zip(phones[1:], picks, strict=True))
        )
        keepers = [(await p.hear("game", lambda view: view["step"] == "twist"))["keeper"] for p in phones[1:]]
    assert sorted(keepers, key=str) == sorted(picks, key=str)


async def test_no_frame_shows_anothers_hand(server):
    async with (
        table(server.url, game="showdown", players=4) as phones,
        Phone(server.url, phones[0].code) as screen,
        Phone(server.url, phones[0].code) as watcher,
    ):
        everyone = [*phones, await screen.join(role="screen"), await watcher.join(role="spectator")]
        await play_all(everyone)
    views = {phone: {m["seq"]: m for m in phone.heard if m["type"] == "game"} for phone in everyone}
    compared = 0
    for holder in phones:
        for seq, view in views[holder].items():
            secrets = [json.dumps(card["text"]) for cards in view["hand"].values() for card in cards]
            for other in everyone:
                if other is not holder and seq in views[other]:
                    compared += len(secrets)
                    assert not [secret for secret in secrets if secret in json.dumps(views[other][seq])]
    assert compared > 1000


async def test_a_tap_is_stamped_from_the_moment_its_reveal_was_written(serving):
    async with serving() as node, table(node.url) as phones:
        await phones[0].say("flip", flip=0)
        await phones[1].hear("game")
        node.clock.advance(0.123456)
        await phones[1].say("tap", flip=1, action="grab", reaction_us=110_000)
        assert (await phones[2].hear("closing"))["beat_us"] == 110_000
        node.clock.advance(0.3)
        (tap,) = (await phones[2].hear("verdict"))["taps"]
    assert (tap["arrived_us"], tap["claim_us"], tap["score_us"]) == (123_456, 110_000, 110_000)


async def test_strict_timing_pings_right_behind_each_reveal(serving):
    async with serving() as node, table(node.url, timing="strict") as phones:
        slow = phones[1]
        await eventually(lambda: not any(link._stopwatch.wants_samples for link in node.links))
        slow.socket.transport.pause_reading()
        await phones[0].say("flip", flip=0)
        await phones[0].hear("game")
        node.clock.advance(0.2)
        slow.socket.transport.resume_reading()
        await slow.hear("game")
        await eventually(lambda: all(link._stopwatch.lag.pinged_flip == 1 for link in node.links))
        node.clock.advance(0.3)
        await slow.say("tap", flip=1, action="grab", reaction_us=101_000)
        await slow.hear("closing")
        node.clock.advance(1)
        (tap,) = (await slow.hear("verdict"))["taps"]
    assert (tap["allowance_us"], tap["score_us"], tap["clamped"]) == (250_000, 250_000, True)


async def test_a_server_that_stood_still_voids_the_race(serving):
    async with serving() as node, table(node.url) as phones:
        await phones[0].say("flip", flip=0)
        await phones[1].hear("game")
        node.clock._beat_us = node.clock.now
        node.clock.advance(0.4)
        await phones[1].say("tap", flip=1, action="grab")
        assert (await phones[1].hear("verdict"))["reason"] == "interrupted"


async def test_nobody_is_told_of_a_change_until_it_is_stored(serving):
    async with serving() as node, table(node.url) as phones:
        (runner,) = node.registry.runners.values()
        node.store._writable.clear()
        await phones[0].say("flip", flip=0)
        await eventually(lambda: runner._in_flight)
        await phones[0].say("sync", sent_us=1)
        await (await phones[0].socket.ping())
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(phones[0].hear("game"), 0.01)
        node.store._writable.set()
        assert [(await phones[0].next())["type"] for _ in range(2)] == ["game", "synced"]


async def test_a_probe_gets_the_rooms_clock_and_costs_no_commit(serving):
    async with serving() as node, table(node.url, players=1, start=False) as (phone,):
        await phone.say("sync")
        before_us = (await phone.hear("synced"))["room_us"]
        commits = await metric(node.url, "buzzroom_store_latency_seconds_count")
        node.clock.advance(0.1)
        await phone.say("sync", sent_us=7)
        assert await phone.hear("synced") == {"type": "synced", "sent_us": 7, "room_us": before_us + 100_000}
        assert await metric(node.url, "buzzroom_store_latency_seconds_count") == commits


async def test_a_busy_node_stores_each_slots_changes_together(serving, monkeypatch):
    async with serving() as node, table(node.url) as one, table(node.url) as other:
        monkeypatch.setattr("buzzroom.server.rooms.registry.BUSY_ROOMS", 1)
        await one[0].say("handicap", id=one[0].id, ms=1)
        await one[0].hear("room", lambda room: room["players"][0]["handicap_ms"])
        before = await metric(node.url, "buzzroom_store_latency_seconds_count")
        for phones in (one, other):
            await phones[0].say("flip", flip=0)
        await eventually(lambda: len(node.clock.gathered) == 2)
        monkeypatch.undo()
        node.clock.advance(0.008)
        for phones in (one, other):
            await phones[1].hear("game", lambda game: game["flip"] == 1)
        assert await metric(node.url, "buzzroom_store_latency_seconds_count") == before + 1


async def test_latency_is_counted_in_its_bucket(serving):
    async def counted():
        buckets = (f'buzzroom_action_latency_seconds_bucket{{le="{le}"}}' for le in (0.025, 0.05, "+Inf"))
        return [await metric(node.url, name) for name in (*buckets, "buzzroom_action_latency_seconds_sum")]

    async with serving() as node, table(node.url) as phones:
        before = await counted()
        node.store._writable.clear()
        await phones[0].say("flip", flip=0)
        await eventually(lambda: any(runner._in_flight for runner in node.registry.runners.values()))
        node.clock.advance(0.05)
        node.store._writable.set()
        await phones[1].hear("game")
        assert [now - then for now, then in zip(await counted(), before, strict=True)] == pytest.approx(
            [0, 1, 1, 0.05]
        )


async def test_bad_messages_get_an_error_and_the_socket_lives_on(server):
    async with Phone(server.url, (await new_room(server.url))["code"]) as phone:
        for frame, code in (("{", "malformed"), ('{"type":"start"}', "not_joined"), (b"{}", "malformed")):
            await phone.socket.send(frame)
            assert (await phone.next())["code"] == code
        await phone.socket.send(['{"type":', '"join","na', "", 'me":"Fragments"}'])
        assert (await phone.hear("room"))["players"][0]["name"] == "Fragments"
        await phone.say("join", name="Twice")
        assert (await phone.next())["code"] == "already_joined"
        await phone.say("leave")
        await phone.socket.wait_closed()
    assert phone.socket.close_code == 1000


@pytest.mark.parametrize(
    "frames", ["x" * 4097, "x" * 3_000_000, ["x" * 3000] * 2], ids=["just", "huge", "split"]
)
async def test_a_message_past_the_size_limit_is_refused_even_when_testing(server, frames):
    async with table(server.url, players=2, start=False) as (host, guest):
        sending = asyncio.gather(guest.socket.send(frames), return_exceptions=True)
        assert await guest.refusal() == ("too_large", 1009)
        await sending
        assert await host.hear("room", lambda room: not room["players"][-1]["connected"])


async def test_arbitrary_frames_and_bytes_harm_nobody(server):
    luck = random.Random(1)
    async with table(server.url, game="showdown") as phones:
        for _ in range(60):
            async with Phone(server.url, phones[0].code) as vandal:
                if luck.random() < 0.5:
                    await vandal.join(role="spectator")
                for _ in range(8):
                    frame = Frame(
                        luck.choice([*Opcode][:3] * 3 + [*Opcode]), luck.randbytes(luck.randrange(12))
                    )
                    data = bytearray(frame.serialize(mask=True))
                    data[0] ^= luck.choice([0, 0, 0, 0x80, luck.randrange(256)])
                    vandal.socket.transport.write(bytes(data))
                await vandal.socket.close()
        await phones[1].say("sync")
        await phones[1].hear("synced")
        assert sum(message["type"] == "game" for message in phones[1].heard) == 1
        assert await play_all(phones)
    assert "Traceback" not in server.log


async def test_a_client_that_stops_reading_is_dropped_and_its_room_never_waits(serving):
    async with (
        serving(testing=True, max_backlog_bytes=20_000) as node,
        table(node.url, start=False) as phones,
    ):
        host, deaf = phones[:2]
        deaf.socket.transport.pause_reading()
        (link,) = (link for link in node.links if link._fresh_token == deaf.token)
        link._socket.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        for _ in range(20_000):
            await host.say("handicap", id=host.id, ms=1)
            if len((room := await host.hear("room"))["players"]) == 3 and not room["players"][1]["connected"]:
                break
        assert [player["connected"] for player in host.room["players"]] == [True, False, True]


async def test_heartbeats_find_a_frozen_link_within_ten_seconds_and_keep_a_quiet_one(serving):
    assert DEAD_AFTER_CHECKS * CHECK_US < 10_000_000
    async with (
        serving() as node,
        FaultProxy(int(node.url.rpartition(":")[2])) as proxy,
        table(node.url, proxy.url, players=2, start=False) as (quiet, frozen),
    ):
        await eventually(lambda: not any(link._stopwatch.wants_samples for link in node.links))
        proxy.freeze()
        for checks in (PING_AFTER_CHECKS, DEAD_AFTER_CHECKS - PING_AFTER_CHECKS):
            await eventually(lambda: min(link._silent for link in node.links) < 3)
            for link in list(node.links):
                for _ in range(checks):
                    link.check()
        room = await quiet.hear("room", lambda room: not room["players"][-1]["connected"])
        assert room["players"][0]["connected"]
        await frozen.resume()
        assert frozen.room["players"][1] == room["players"][1] | {"connected": True}


async def test_a_finished_party_is_freed_without_the_garbage_collector(serving):
    def alive():
        kinds = (SocketLink, DirectSocket, Runner, HttpUntilUpgrade)
        return [thing for thing in gc.get_objects() if type(thing) in kinds]

    gc.collect()
    gc.disable()
    try:
        async with serving() as node:
            async with table(node.url) as phones:
                await play_all(phones)
            await eventually(lambda: not node.links)
            node.clock.advance(21)
            await eventually(lambda: not node.registry.runners)
            await eventually(lambda: not alive())
            assert not node.clock.timers
    finally:
        gc.enable()
