"""Shares the races out among rooms, paces them so that nothing is overloaded, and scores them."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from buzzroom.client.fairness.links import PAIRS, WIFI, WIRED, Pair, name_of
from buzzroom.client.fairness.results import METHODS, Cell, Results, Sample
from buzzroom.client.fairness.track import Hand, Mode, Race, Track
from buzzroom.engine.durations import MS

REACTION_US = (300 * MS, 400 * MS)
LIE_US = 101 * MS
GAP_TOLERANCE_US = 2 * MS
PULSE_S = 0.01
STALL_S = 0.04
RACES_A_ROOM = 50
MOST_TRIES = 50
# A race on the slowest links takes about this long, so this many rooms for each race a second keep the pace.
RACE_S = 1.25
MODES: dict[str, Mode] = {
    "arrival": "arrival",
    "mean-rtt": "arrival",
    "friendly": "friendly",
    "strict": "strict",
    "tv": "tv",
    "remote": "remote",
}


@dataclass(frozen=True, slots=True)
class Programme:
    methods: tuple[str, ...] = tuple(METHODS)
    gaps_ms: tuple[float, ...] = (5, 20)
    races: int = 1000
    rate: float = 160
    """Races a second, over all rooms."""
    seed: int = 1
    key: str | None = field(default=None, repr=False)
    pairs: tuple[Pair, ...] = PAIRS


class _Heat(NamedTuple):
    """The races of one room. With no gap, they are the liar's."""

    mode: Mode
    pair: Pair
    gap_ms: float | None
    numbers: range


class Bench:
    def __init__(self, url: str, programme: Programme, on_race: Callable[[], object] = lambda: None) -> None:
        self._url, self._programme, self._on_race = url, programme, on_race
        self._cells = {
            (method, gap_ms, pair): Cell(method=method, gap_ms=gap_ms, pair=name_of(pair))
            for method in programme.methods
            for gap_ms in programme.gaps_ms
            for pair in programme.pairs
        }
        self._gains_us: list[int] = []
        self._waits_us: list[int] = []
        self._redone = self._void = 0
        self._next_slot_s = self._stalled_s = 0.0

    async def run(self) -> Results:
        started_s, cpu_s = time.perf_counter(), time.process_time()
        heats = iter(heats_of(self._programme))
        pulse = asyncio.create_task(self._watch_for_stalls())
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(max(round(self._programme.rate * RACE_S), 1)):
                    group.create_task(self._work(heats))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            pulse.cancel()
        seconds = time.perf_counter() - started_s
        return Results(
            cells=list(self._cells.values()),
            liar_gain=Sample.of(self._gains_us),
            verdict_wait=Sample.of(self._waits_us),
            redone=self._redone,
            void=self._void,
            bench_cpu=round((time.process_time() - cpu_s) / seconds, 3),
            seconds=round(seconds, 1),
            seed=self._programme.seed,
        )

    async def _watch_for_stalls(self) -> None:
        """While the bench stands still its proxies do too, a delay that no link was meant to have."""
        while True:
            before_s = time.perf_counter()
            await asyncio.sleep(PULSE_S)
            if time.perf_counter() - before_s > PULSE_S + STALL_S:
                self._stalled_s = time.perf_counter()

    async def _work(self, heats: Iterator[_Heat]) -> None:
        for heat in heats:
            seed = f"{self._programme.seed} {heat.mode} {name_of(heat.pair)} {heat.gap_ms} {heat.numbers}"
            random, track = Random(seed), Track(self._url, self._programme.key, heat.mode, heat.pair, seed)
            async with AsyncExitStack() as stack:
                # Opening a room is about as much work as four races.
                await self._turn(4)
                await track.open(stack)
                for number in heat.numbers:
                    await self._race(track, heat, quicker=number % 2, random=random)
                    self._on_race()

    async def _turn(self, weight: int = 1) -> None:
        now_s = time.perf_counter()
        slot_s = max(self._next_slot_s, now_s)
        self._next_slot_s = slot_s + weight / self._programme.rate
        await asyncio.sleep(slot_s - now_s)

    async def _race(self, track: Track, heat: _Heat, quicker: int, random: Random) -> None:
        for _ in range(MOST_TRIES):
            await self._turn()
            began_s = time.perf_counter()
            reaction_us, gap_us = random.randint(*REACTION_US), round((heat.gap_ms or 0) * MS)
            if heat.gap_ms is None:
                race = await track.race(Hand(reaction_us, claim_us=LIE_US))
            else:
                race = await track.race(*(Hand(reaction_us + gap_us * (side != quicker)) for side in (0, 1)))
            if race.winner is None:
                self._void += 1
            elif self._stalled_s > began_s:
                self._redone += 1
            elif heat.gap_ms is None:
                return self._gains_us.append(race.true_us[0] - race.taps[0].score_us)
            elif abs(race.true_us[1 - quicker] - race.true_us[quicker] - gap_us) > GAP_TOLERANCE_US:
                self._redone += 1
            else:
                return self._score(heat, heat.gap_ms, race, quicker)
        raise ConnectionError("This machine is too busy to time a race. Try a lower --rate.")

    def _score(self, heat: _Heat, gap_ms: float, race: Race, quicker: int) -> None:
        true_gap_ms = (race.true_us[1 - quicker] - race.true_us[quicker]) / MS
        winners = {heat.mode: race.winner, "mean-rtt": winner_less_mean_round_trip(race, heat.pair)}
        for method in self._programme.methods:
            if MODES[method] == heat.mode:
                self._cells[method, gap_ms, heat.pair].count(winners[method] == quicker, true_gap_ms)
        first = min(race.taps, key=lambda side: race.taps[side].arrived_us)
        # Behind TLS the proxy cannot tell when a reveal or a verdict passed.
        if heat.mode == "friendly" and heat.pair == (WIFI, WIFI) and first in race.decided_us:
            self._waits_us.append(
                race.decided_us[first] - race.written_us[first] - race.taps[first].arrived_us
            )


def winner_less_mean_round_trip(race: Race, pair: Pair) -> int:
    """Who would have won by the server's arrival stamps, less each link's exact mean round trip."""
    return min(race.taps, key=lambda side: race.taps[side].arrived_us - pair[side].mean_round_trip_ms * MS)


def heats_of(programme: Programme) -> list[_Heat]:
    """Slow links first, so that no long heat is left to run alone at the end."""
    modes = dict.fromkeys(MODES[method] for method in programme.methods)
    kinds: list[tuple[Mode, Pair, float | None]] = [
        (mode, pair, gap_ms)
        for pair in reversed(programme.pairs)
        for mode in modes
        for gap_ms in programme.gaps_ms
    ]
    if "strict" in modes:
        kinds.append(("strict", (WIRED, WIRED), None))
    # A short programme uses short heats, to fill the rooms that the pace allows.
    size = 2 * min(max(int(programme.races * len(kinds) / programme.rate / 8), 1), RACES_A_ROOM // 2)
    numbers = range(programme.races)
    return [_Heat(*kind, numbers[start : start + size]) for kind in kinds for start in numbers[::size]]
