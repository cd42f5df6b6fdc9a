import asyncio
from collections import Counter
from random import Random
from statistics import mean

import pytest

from buzzroom.client import ScoredTap
from buzzroom.client.clock import now_us
from buzzroom.client.fairness.bench import Programme, heats_of, winner_less_mean_round_trip
from buzzroom.client.fairness.links import FAR, MOBILE, WIFI, WIRED
from buzzroom.client.fairness.proxy import delaying_proxy
from buzzroom.client.fairness.track import Race
from buzzroom.client.intervals import wilson


def test_wilson_intervals_match_known_values():
    assert wilson(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(1000, 1000) == pytest.approx((0.9962, 1), abs=1e-4)


@pytest.mark.parametrize("link", [WIRED, WIFI, MOBILE, FAR])
def test_a_links_stated_mean_is_the_mean_of_its_delays(link):
    random = Random(1)
    drawn_ms = link.down_ms + link.up_ms + 2 * mean(link.extra_ms(random) for _ in range(50_000))
    assert drawn_ms == pytest.approx(link.mean_round_trip_ms, rel=0.03)


@pytest.mark.parametrize("races", [2, 38, 1000])
def test_the_quicker_hand_is_on_each_side_equally(races):
    sides = Counter(
        (heat.mode, heat.pair, heat.gap_ms, number % 2)
        for heat in heats_of(Programme(races=races))
        for number in heat.numbers
    )
    assert set(sides.values()) == {races // 2}


def test_the_mean_round_trip_is_refunded():
    taps = {side: ScoredTap.model_construct(arrived_us=us) for side, us in enumerate((330_000, 560_000))}
    assert winner_less_mean_round_trip(Race((), 1, taps=taps), (WIFI, FAR)) == 1


async def test_the_proxy_delays_and_keeps_order():
    async def echo(reader, writer):
        while data := await reader.read(1):
            writer.write(data)
        writer.close()

    async with (
        await asyncio.start_server(echo, "127.0.0.1", 0) as server,
        delaying_proxy(server.sockets[0].getsockname(), MOBILE, "seed") as address,
    ):
        reader, writer = await asyncio.open_connection(*address)
        sent_us = now_us()
        for byte in range(200):
            writer.write(bytes([byte]))
            await asyncio.sleep(0)
        assert await reader.readexactly(200) == bytes(range(200))
        assert now_us() - sent_us >= (MOBILE.up_ms + MOBILE.down_ms - 1) * 1000
        writer.close()
