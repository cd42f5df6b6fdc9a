"""Evenings of guests who join, leave, drop, return, repeat themselves and idle, on a server that crashes.

scripts/test tests/engine/room/test_simulation.py --evenings 5000 --timeout 0
scripts/test tests/engine/room/test_simulation.py --evenings 1 --first-evening SEED
"""

import pytest

from support.evenings import LongEvening, ShortEvening


def play(kind, seeds):
    for seed in seeds:
        try:
            kind(seed).run()
        except Exception as failure:
            failure.add_note(f"Replay it with --evenings 1 --first-evening {seed}")
            raise


def seeds(config, share, part):
    """A quarter of them, so that several cores can share the work."""
    first = config.getoption("--first-evening")
    return range(first + part, first + max(config.getoption("--evenings") // share, 1), 4)


@pytest.mark.parametrize("part", range(4))
def test_whatever_anyone_does_the_evenings_rules_hold(pytestconfig, part):
    play(ShortEvening, seeds(pytestconfig, 1, part))


@pytest.mark.parametrize("part", range(4))
def test_whatever_anyone_does_the_game_goes_on(pytestconfig, part):
    play(LongEvening, seeds(pytestconfig, 20, part))


def test_a_seed_replays_exactly():
    assert ShortEvening(3).run() == ShortEvening(3).run() != ShortEvening(4).run()
