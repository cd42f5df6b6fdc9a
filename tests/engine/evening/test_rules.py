"""The evening's rules are functions of values, so these tests need no room."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from buzzroom.engine import SECOND
from buzzroom.engine.evening import cup, hosting, seating
from buzzroom.engine.evening.door import Door
from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.guests import GONE_US, Guest, Presence
from buzzroom.engine.evening.hosting import Hosting
from buzzroom.engine.evening.results import Attendance, placed
from buzzroom.engine.evening.standings import Carried, Past, standings
from buzzroom.engine.evening.table import Table
from buzzroom.engine.messages.events import Result, ResultRow, RoomSettings


def row(name, score, **more):
    return ResultRow(id=name, name=name, place=0, score=score, **more)


@pytest.mark.parametrize(
    ("rows", "named", "winners", "places"),
    [
        ([row("a", 1), row("b", 5), row("c", 1), row("d", 0)], ["b"], ["b"], "b1 a2 c2 d4"),
        ([row("a", 9, barred=True), row("b", 5), row("c", 5)], ["a"], ["b", "c"], "b1 c1 a3"),
        ([row("a", 9, barred=True), row("b", 9)], ["a", "b"], ["b"], "b1 a2"),
        ([row("a", 2, team=1), row("b", 3, team=2), row("c", 3, team=2)], ["b", "c"], ["b", "c"], "b1 c1 a2"),
        ([row("a", None), row("b", None), row("c", -4)], ["b"], ["b"], "b1 c2 a3"),
        ([row("a", 0), row("b", 0)], [], [], "a1 b1"),
    ],
)
def test_places_follow_from_the_winners_and_the_scores(rows, named, winners, places):
    won, ordered = placed(rows, named)
    assert (won, " ".join(f"{each.id}{each.place}" for each in ordered)) == (winners, places)


def test_a_person_was_there_whenever_one_of_their_two_entries_was():
    first, second = Attendance(0).seen(False, 2), Attendance(4)
    assert first.missed_most(10) and not first.joined_with(second, 10).missed_most(10)


def test_standings_are_a_fold_over_results_and_what_an_older_format_had_counted():
    results = [
        Result(number=number, game="any", winners=[winner], players=[row("a", 0), row("b", 0)], seats=[])
        for number, winner in enumerate("aba", 3)
    ]
    ranked = standings(Past.of(results, counted_after=3), {"b": Carried("b", 3, 2)}, str, {"a"}, ())
    assert [(each.id, each.games, each.wins, each.name) for each in ranked] == [
        ("b", 5, 3, "b"),
        ("a", 2, 1, None),
    ]


@given(st.integers(1, 60), st.integers(2, 12))
def test_a_first_round_has_everyone_once_in_heats_that_differ_by_one_at_most(guests, seats):
    here = [f"p{number}" for number in range(guests)]
    heats = cup.draw(cup.Cup(1), [], here, seats, 2).heats
    sizes, drawn = (
        [len(heat.players) for heat in heats],
        [player for heat in heats for player in heat.players],
    )
    assert max(sizes) <= seats and max(sizes) - min(sizes) <= 1
    assert drawn == here[: len(drawn)] and len(here) - len(drawn) == (
        seats == 2 and guests > 2 and guests % 2
    )


@given(
    st.lists(
        st.tuples(st.sampled_from(["person", "bot", "keyboard"]), st.sampled_from(Presence)), max_size=14
    ),
    st.integers(1, 8),
    st.booleans(),
)
def test_whatever_the_table_was_it_is_made_legal_and_then_stays_as_it_is(kinds, most, has_buzzers):
    guests = {
        f"p{n}": Guest(f"p{n}", f"{n}", kind, presence=presence) for n, (kind, presence) in enumerate(kinds)
    }
    before = Evening("any", RoomSettings(), Hosting(""), Door(""), guests=guests, seats=tuple(guests))
    table = Table("Any", 1, most, has_buzzers=has_buzzers)
    after = seating.settle(before, table)
    assert len(after.seats) <= most and not {*after.seats} & {*after.queue}
    assert not [each for each in after.players if each.left or (each.kind == "keyboard" and not has_buzzers)]
    people = {each.id for each in guests.values() if each.kind != "bot" and not each.left}
    assert people <= {*after.seats, *after.queue} and seating.settle(after, table) == after


def test_an_absent_owner_gets_a_stand_in_and_after_ten_minutes_an_heir():
    guests = {"a": Guest("a", "a", presence=Presence.ABSENT), "b": Guest("b", "b")}
    waiting = hosting.settle(Hosting("", "a"), guests, "b", True, SECOND)
    assert (waiting.chief, waiting.host, waiting.due_us) == ("a", "b", 601 * SECOND)
    assert hosting.settle(waiting, guests, "b", False, 2 * SECOND).host == "a"
    assert hosting.settle(waiting, guests, "b", True, 601 * SECOND).chief == "b"
    back = guests | {"a": replace(guests["a"], presence=Presence.HERE)}
    assert hosting.settle(waiting, back, "b", True, 601 * SECOND) == Hosting("", "a")


def test_the_room_does_not_pass_to_a_stand_in_who_has_just_dropped():
    guests = {
        name: Guest(name, name, "person", presence=presence)
        for name, presence in (("host", Presence.GONE), ("ana", Presence.AWAY), ("ben", Presence.HERE))
    }
    before = Hosting("token", owner="host", stand_in="ana", vacant_us=0)
    assert hosting.settle(before, guests, "ben", True, GONE_US - 1).stand_in == "ana"
    assert hosting.settle(before, guests, "ben", True, GONE_US).owner == "ben"
