"""Each rule of the evening is broken on purpose, and the simulation must say which."""

from dataclasses import replace

import pytest

from buzzroom.engine.evening import arrivals, course, seating, standings, turns
from buzzroom.engine.room import gate
from buzzroom.engine.room.room import Room
from support.evenings import ShortEvening


def leavers_vanish_from_the_result(patch):
    finish = course.finish

    def forgetful(evening, table, ending):
        here = {guest: each for guest, each in evening.attendance.items() if each.away_since is None}
        return finish(replace(evening, attendance=here or evening.attendance), table, ending)

    patch.setattr(course, "finish", forgetful)


def a_missed_game_is_worth_nothing(patch):
    patch.setattr(standings, "PAR", 0)


def a_new_phone_is_a_new_person(patch):
    merge = arrivals.merge
    patch.setattr(
        arrivals, "merge", lambda before, *rest: replace(merge(before, *rest), merged=before.merged)
    )


def a_stand_in_may_remove_guests(patch):
    patch.setitem(gate.POWERS, "remove", (gate.Grant(gate.host_or_stand_in),))


def a_sleeper_loses_their_turn(patch):
    rotation = turns.rotation

    def awake(evening, table):
        return [guest for guest in rotation(evening, table) if evening.guests[guest].connected]

    patch.setattr(turns, "rotation", awake)


def the_table_is_not_cut_down_for_a_smaller_game(patch):
    patch.setattr(seating, "_fit", lambda evening, table: evening)


def a_change_is_announced_and_not_stored(patch):
    save = Room.save

    def lazy(room, *options):
        saved = save(room, *options)
        return saved._replace(evening=None) if room.evening.door.locked else saved

    patch.setattr(Room, "save", lazy)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (leavers_vanish_from_the_result, "played, and are not in the result"),
        (a_missed_game_is_worth_nothing, "points do not follow from the places"),
        (a_new_phone_is_a_new_person, "One connection has been several people|has lost their past"),
        (a_stand_in_may_remove_guests, "is offered a host's powers"),
        (a_sleeper_loses_their_turn, "An announced place was lost"),
        (the_table_is_not_cut_down_for_a_smaller_game, "more players than the game has seats|does not exist"),
        (a_change_is_announced_and_not_stored, "was not stored"),
    ],
)
def test_the_simulation_catches(monkeypatch, fault, complaint):
    fault(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        for seed in range(200):
            ShortEvening(seed).run()
