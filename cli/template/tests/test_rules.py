import pytest
from buzzroom_quickdraw import Quickdraw

from buzzroom.engine import Refusal
from buzzroom.engine.testing import Playtest, check_game


def test_the_quicker_hand_wins():
    ana, ben = Playtest(Quickdraw, 2, rounds=1, pace="instant").start().players
    ana.send("ready")
    ben.tap("press", after_ms=200)
    ana.tap("press", after_ms=50)
    assert ana.game["winners"] == [ben.id]


def test_a_spectator_cannot_start_a_round():
    spectator = Playtest(Quickdraw).start().join("Sam", role="spectator")
    with pytest.raises(Refusal, match="Only a player"):
        spectator.send("ready")


def test_it_survives_unruly_guests_and_crashes():
    check_game(Quickdraw)
