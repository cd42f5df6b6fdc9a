"""Evenings of guests who join, leave, drop, return, repeat themselves and idle, on a server that crashes.

scripts/test tests/engine/room/test_simulation.py --evenings 5000 --timeout 0
scripts/test tests/engine/room/test_simulation.py --evenings 1 --first-evening SEED
"""

import pytest

from buzzroom.engine.testing.promises import Promises, Sent
from support.evenings import LongEvening, ShortEvening
from support.party import Party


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


def test_a_watcher_who_joins_again_as_a_player_takes_the_turn_that_sit_would_give():
    def up_next(ask):
        party = Party(12, seating="rotate")
        watcher = party.join("Wes", role="spectator", device="phone")
        for _ in range(2):
            party.play()
        promises = Promises(party)
        promises.check([])
        announced = party.seen["up_next"]
        promises.check(ask(party, watcher))
        assert watcher.id in party.seen["up_next"] and party.seen["up_next"] != announced
        return party.seen["up_next"]

    def sit(party, watcher):
        return [Sent(watcher.id, {"type": "sit"}, None, watcher.say("sit"))]

    def join_again(party, watcher):
        party.join("Wes", device="phone")
        return []

    assert up_next(join_again) == up_next(sit)


def test_a_sleeper_who_was_up_next_had_their_seat_though_they_lose_it_after_the_game():
    party = Party(9, seating="rotate")
    party.play()
    sleeper = party.by_id("p7")
    sleeper.drop()
    promises = Promises(party)
    promises.check([])
    assert sleeper.id in party.seen["up_next"]
    party.start().wait(s=700)
    party.host.send("end", winners=["p1"])
    party.wait(s=1)
    promises.check([])
    assert sleeper.id not in party.seated()
    assert sleeper.id in [row["id"] for row in party.seen["result"]["players"]]
