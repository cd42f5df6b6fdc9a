"""What one core of Buzzroom can carry: CPU per action, latency at party pace, and growth with the rooms."""

from dataclasses import replace

from benchmarks.play import play_on_sqlite
from benchmarks.rig import Figures, Sizes


def cpu(sizes: Sizes) -> Figures:
    return play_on_sqlite(sizes).figures()


def party(sizes: Sizes) -> Figures:
    """A longer window, so that rare pauses reach the p99."""
    return play_on_sqlite(replace(sizes, seconds=3 * sizes.seconds)).figures()


def party_with_tvs(sizes: Sizes) -> Figures:
    return play_on_sqlite(sizes, tv_share=0.5).figures()


def scale(sizes: Sizes) -> Figures:
    few, many = play_on_sqlite(replace(sizes, rooms=max(sizes.rooms // 10, 1))), play_on_sqlite(sizes)
    return {
        "few": few.figures(),
        "many": many.figures(),
        "cpu_per_action_growth": many.us_per_flip / few.us_per_flip,
        "memory_per_room_growth": many.kib_per_player / few.kib_per_player,
    }
