"""Friends who are apart, their reactions, and public rooms, which have no host."""

import json

import pytest

from buzzroom.engine.messages.events import CloseCode
from buzzroom.engine.room import auto_host
from buzzroom.engine.room.room import Room
from support.rooms import Night


def test_apart_no_screen_takes_the_cards_and_no_keyboard_has_a_seat():
    night = Night(apart=True)
    screen = night.join(role="screen")
    screen.say("showing", visible=True)
    night.host.say("choose_screen", id=screen.id)
    assert night.host.room["tv"] is None
    assert night.join("Kim", keyboard=screen.token).latest["error"]["code"] == "not_allowed"
    night.host.say("configure", settings={"apart": False})
    assert night.host.room["tv"] == screen.id
    night.join("Kim", keyboard=screen.token)
    assert night.host.say("configure", settings={"apart": True}) == "bad_settings"


def test_apart_cases_are_typed_also_after_a_change_of_game():
    night = Night(apart=True)
    night.host.say("configure", game="showdown")
    assert night.host.say("configure", settings={"cases": "spoken"}) == "bad_settings"
    assert night.start().rules.settings.cases == night.host.room["settings"]["cases"] == "typed"
    night.host.say("end_game")
    night.host.say("configure", settings={"apart": False})
    assert night.host.room["settings"]["cases"] == "spoken"


def test_reactions_are_a_fixed_set_at_a_limited_rate_until_the_host_turns_them_off():
    night = Night().start()
    host, guest, _ = night.players
    entries = len(night.journal)
    assert [guest.say("react", reaction=kind) for kind in ("hello", "clap", "cry")] == [
        "malformed",
        None,
        "rate_limited",
    ]
    assert host.all("reaction") == [{"type": "reaction", "id": guest.id, "reaction": "clap"}]
    assert len(night.journal) == entries
    night.wait(s=1)
    assert guest.say("door", reactions=False) == "not_host"
    host.say("door", reactions=False)
    assert (guest.say("react", reaction="clap"), guest.room["reactions"]) == ("not_allowed", False)


def test_of_a_crowds_reactions_everyone_sees_a_dozen_and_their_own():
    night = Night()
    crowd = [night.join(role="spectator") for _ in range(20)]
    assert [guest.say("react", reaction="wow") for guest in crowd] == [None] * 20
    assert [len(guest.all("reaction")) for guest in (night.host, crowd[-1])] == [12, 13]


def public(people):
    night = Night(players=0, **auto_host.SETTINGS)
    night.room = Room.create(night.config, "TEST", "caper", auto_host.SETTINGS, "nobody's", "1", public=True)
    return night, [night.join("<rude>") for _ in range(people)]


def bots(guest):
    return [bool(player["bot"]) for player in guest.room["players"]]


def play(night, guests, until):
    """These guests make whatever move a bot would."""
    kind = night.config.games["caper"]
    for _ in range(10_000):
        if until():
            return
        for guest in (guest for guest in guests if night.room.match.awaits(guest.id)):
            if plan := kind.bot(
                kind.view_model.model_validate(guest.game),
                guest.id,
                "hard",
                night.room.match.state.jitter.copy(),
            ):
                guest.say_raw(plan.move.model_dump_json().encode())
        night.wait(ms=300)
    pytest.fail("It never came to that.")


def test_a_public_room_starts_by_itself_with_bots_and_people_take_over_at_the_next_game():
    night, (first,) = public(1)
    assert (first.room["starts_in_ms"], first.room["settings"]["timing"]) == (15_000, "strict")
    night.wait(s=15)
    assert (first.room["phase"], bots(first)) == ("playing", [False, True, True])
    second = night.join()
    play(night, [first], until=lambda: first.room["phase"] == "over")
    night.wait(s=12)
    assert (first.room["games"], sorted(bots(first))) == (2, [False, False, True])
    assert second.id in [seat["id"] for seat in first.game["seats"]]


def test_a_full_public_table_starts_sooner_also_after_a_restart():
    night, guests = public(6)
    night.crash()
    guests = [night.resume(guest) for guest in guests]
    night.wait(s=5)
    assert (guests[0].room["phase"], bots(guests[0])) == ("playing", [False] * 6)


def test_no_guest_of_a_public_room_has_a_hosts_power_or_shows_any_text():
    night, (guest,) = public(1)
    night.wait(s=15)
    screen = night.join("<rude>", role="screen")
    night.wait(s=10)
    fields = {"id": guest.id, "seat": guest.id, "to": guest.id, "name": "<rude>", "ms": 1, "teams": 0}
    kinds = [kind for kind in Night().host.room["may"]["p1"] if kind != "assign_team"]
    answers = {sender.say(kind, **fields) for kind in [*kinds, "pause"] for sender in (guest, screen)}
    assert (answers, guest.say("take_controls"), guest.room["host"]) == ({"not_host"}, "not_allowed", None)
    assert "rude" not in json.dumps([guest.inbox, screen.inbox])


def test_an_idle_player_loses_their_seat_and_those_who_play_keep_theirs():
    night, (idle, *keen) = public(3)
    night.wait(s=15)
    play(night, keen, until=lambda: idle.closed)
    assert (idle.closed, idle.latest["error"]["code"]) == (CloseCode.REMOVED, "idle")
    assert keen[0].room["phase"] == "playing"
    play(night, keen, until=lambda: keen[0].room["games"] == 2)
    assert not any(guest.closed for guest in keen) and sorted(bots(keen[0])) == [False, False, True]


@pytest.mark.parametrize("how", ["drop", "stare"])
def test_a_public_room_that_everyone_has_left_is_clean_and_quiet(how):
    night, guests = public(3)
    night.wait(s=16)
    for guest in guests if how == "drop" else ():
        guest.drop()
    night.wait(s=300)
    assert (night.room.evening.guests, night.room.deadline_us()) == ({}, None)
    assert night.join().room["phase"] == "lobby"
