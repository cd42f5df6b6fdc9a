"""Removing, handing over and standing in work as a host expects."""

from dataclasses import replace

import pytest
from pydantic import ValidationError

from buzzroom.engine.messages.events import CloseCode
from buzzroom.engine.messages.requests import Join
from support.rooms import HOST_TOKEN, Night


def refusal(guest):
    return guest.latest.get("error", {}).get("code")


def names(night):
    return [player["name"] for player in night.host.room["players"]]


@pytest.mark.parametrize("role", ["player", "screen"])
def test_a_removed_browser_stays_out_over_a_restart_until_the_host_relents_and_others_get_in(role):
    night = Night()
    night.host.say("remove", id=night.join("Pest", role=role, device="pest").id)
    night.crash()
    again = night.join("Someone else", role="spectator", device="pest")
    assert (refusal(again), again.closed) == ("removed", CloseCode.REMOVED)
    assert [refusal(night.join("Sam", device=device)) for device in ("another", None)] == [None, None]
    night.resume(night.host).say("door", readmit=True)
    assert refusal(night.join("Pest", device="pest")) is None


def test_removing_a_second_tab_of_the_hosts_own_browser_bars_nothing():
    night = Night(players=0)
    host = night.join("Ana", host_token=HOST_TOKEN, device="laptop")
    host.say("remove", id=night.join(role="screen", device="laptop").id)
    assert refusal(night.join(role="screen", device="laptop")) is None


@pytest.mark.parametrize("dealt_in", [False, True])
def test_a_guest_on_a_second_phone_claims_their_seat_and_gets_it_with_its_cards(dealt_in):
    night = Night("showdown", 4, timers="short")
    lost = night.players[3]
    if dealt_in:
        night.start()
    second_phone = night.join("guest 3")
    night.wait(s=9)
    assert "claims" not in night.host.room["players"][-1]
    lost.drop()
    while dealt_in and second_phone.id not in night.host.game["trophies"]:
        night.wait(s=1)
    assert night.host.room["players"][-1]["claims"] == lost.id
    assert night.host.say("give_seat", seat=lost.id, to=second_phone.id) is None
    assert second_phone.id == lost.id
    if dealt_in:
        assert len(second_phone.game["hand"]["twists"]) == 4
        while night.host.game["round"] < 3:
            night.wait(s=1)
    assert names(night) == [f"Guest {n}" for n in range(4)]


def test_a_namesake_who_was_there_alongside_claims_nothing():
    night = Night()
    night.join("Guest 2")
    night.wait(s=11)
    night.players[2].drop()
    assert "claims" not in night.host.room["players"][-1]


def test_a_stand_in_cannot_take_the_room_from_its_owner():
    night = Night()
    owner, stand_in, _ = night.players
    owner.drop()
    night.wait(s=20)
    assert (stand_in.room["host"], stand_in.room["owner"]) == (stand_in.id, owner.id)
    stand_in.say("make_host", id=stand_in.id)
    assert stand_in.say("remove", id=owner.id) == "not_allowed"
    assert (
        stand_in.say("give_seat", seat=owner.id, to=night.join("Guest 0", role="spectator").id)
        == "not_allowed"
    )
    assert night.resume(owner).room["host"] == owner.id


def hosted_on_a_screen(**settings):
    night = Night(players=0, **settings)
    return night, night.join(role="screen", host_token=HOST_TOKEN), night.join("Ana"), night.join("Ben")


def test_a_phone_takes_the_big_screens_controls_and_the_screen_keeps_the_room():
    _, screen, ana, ben = hosted_on_a_screen(phone_host=True)
    assert [guest.say("take_controls") for guest in (ana, ben)] == [None, "not_allowed"]
    assert (ana.say("add_bot"), ana.say("remove", id=screen.id)) == (None, "not_allowed")
    screen.say("take_controls")
    assert ana.room["host"] == screen.id
    ben.say("take_controls")
    ben.say("leave")
    assert ana.room["host"] == screen.id


def test_the_controls_are_not_on_offer_unasked_or_to_a_streams_audience():
    assert hosted_on_a_screen()[2].say("take_controls") == "not_allowed"
    _, screen, ana, _ = hosted_on_a_screen(phone_host=True)
    screen.say("door", hide_code=True)
    assert ana.say("take_controls") == "not_allowed"


@pytest.mark.parametrize(
    ("chosen", "typed", "code"),
    [
        ("open sesame ", "open sesame", None),
        ("sam's party", " Sam’s  party ", None),
        ("café", "cafe\u0301", None),
        ("open sesame", "open Sesame", "wrong_password"),
    ],
)
def test_a_password_survives_a_phones_keyboard(chosen, typed, code):
    night = Night()
    night.host.say("door", password=chosen)
    assert refusal(night.join("Sam", password=typed)) == code


def test_a_password_stored_by_the_first_release_still_opens():
    night = Night()
    evening = night.room.evening
    night.room.evening = replace(evening, door=replace(evening.door, password=evening.door.salted("Open ")))
    assert refusal(night.join("Sam", password="Open ")) is None


def test_the_host_lets_one_big_screen_into_a_locked_room_and_no_player():
    night = Night()
    night.host.say("door", locked=True, password="secret", admit_screen=True)
    assert [refusal(night.join(role=role)) for role in ("player", "screen", "screen")] == [
        "locked",
        None,
        "locked",
    ]


@pytest.mark.parametrize("name", ["\u2800", "\u3164", "\uffa0 \u115f\u200b"])
def test_a_name_that_looks_blank_is_refused(name):
    with pytest.raises(ValidationError, match="visible"):
        Join(name=name)


def test_with_timers_off_the_others_can_vote_to_go_on_without_a_host_who_has_walked_away():
    night = Night("showdown", 4, timers="off", pace="instant")
    night.host.say("add_bot")
    host, *others = night.start().players
    while host.game["step"] != "judge":
        host.move("advance", wait=host.game["wait"], all=True)
    wait = host.game["wait"]
    assert host.move("move_on", wait=wait) == "not_allowed"
    for _ in range(2):
        others[0].move("move_on", wait=wait)
    night.wait(s=600)
    assert (host.game["step"], len(host.game["impatient"])) == ("judge", 2)
    others[1].move("move_on", wait=wait)
    assert (host.game["round"], "impatient" in host.game) == (2, False)


def test_one_removed_guest_is_let_back_in_and_the_other_stays_out():
    night = Night()
    pests = {device: night.join(device, device=device).id for device in ("forgiven", "pest")}
    for pest in pests.values():
        night.host.say("remove", id=pest)
    night.crash()
    host = night.resume(night.host)
    assert host.room["barred"] == list(pests.values())
    host.say("door", readmit=pests["forgiven"])
    assert [refusal(night.join(device, device=device)) for device in pests] == [None, "removed"]
    assert (host.room["barred"], host.room["removed"]) == ([pests["pest"]], 1)
