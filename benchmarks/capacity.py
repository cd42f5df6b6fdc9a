"""What one core of Buzzroom can carry: CPU per action, latency at party pace, and growth with the rooms."""

from dataclasses import replace

from benchmarks.play import STACKED_DECK, play_on_sqlite
from benchmarks.rig import Figures, Sizes


def cpu(sizes: Sizes) -> Figures:
    return play_on_sqlite(sizes).figures()


def party(sizes: Sizes) -> Figures:
    """A longer window, so that rare pauses reach the p99."""
    return play_on_sqlite(replace(sizes, seconds=3 * sizes.seconds)).figures()


def scale(sizes: Sizes) -> Figures:
    few, many = play_on_sqlite(replace(sizes, rooms=max(sizes.rooms // 10, 1))), play_on_sqlite(sizes)
    return {
        "few": few.figures(),
        "many": many.figures(),
        "cpu_per_action_growth": many.us_per_flip / few.us_per_flip,
        "memory_per_room_growth": many.kib_per_player / few.kib_per_player,
    }


def apart(sizes: Sizes) -> Figures:
    """Parts a flip's cost from a race's, with three runs: idle, normal, and a race on every reveal.

    Above the idle run, CPU = flips x a + races x b in both others, which gives b. A flip is then charged all
    that is not races, idle cost included, as a peer's action is. A fourth run has no races at all.
    """
    normal, raced = play_on_sqlite(sizes), play_on_sqlite(sizes, foul_share=1)
    idle = play_on_sqlite(sizes, playing=False).cores
    stacked = play_on_sqlite(sizes, launcher=STACKED_DECK)
    (flips, races), (other_flips, other_races) = (
        (w.per_s("flips"), w.per_s("races")) for w in (normal, raced)
    )
    race_s = ((raced.cores - idle) * flips - (normal.cores - idle) * other_flips) / (
        other_races * flips - races * other_flips
    )
    return {
        **normal.figures(),
        "us_per_flip": 1e6 * (normal.cores - races * race_s) / flips,
        "us_per_race": 1e6 * race_s,
        "stacked_us_per_flip": stacked.us_per_flip,
        "stacked_flips_per_s": stacked.per_s("flips"),
        "idle_cores": idle,
        "raced_cores": raced.cores,
        "raced_flips_per_s": other_flips,
        "raced_races_per_s": other_races,
    }
