"""Which big screen deals, and whom it may let in."""

from support.rooms import HOST_TOKEN, Night


def test_a_strangers_screen_never_deals_in_place_of_the_hosts():
    night = Night(players=0)
    stranger = night.join(role="screen")
    stranger.say("showing", visible=True)
    tv = night.join(role="screen", host_token=HOST_TOKEN)
    tv.say("showing", visible=True)
    assert stranger.room["tv"] == tv.id
    tv.drop()
    assert stranger.room["tv"] is None
    night.resume(tv).say("showing", visible=True)
    assert stranger.room["tv"] == tv.id


def test_the_first_screen_deals_again_after_a_reload_unless_the_host_chooses():
    night = Night()
    first, second = night.join(role="screen"), night.join(role="screen")
    second.say("showing", visible=True)
    first.drop()
    (first := night.resume(first)).say("showing", visible=True)
    assert night.host.room["tv"] == first.id
    assert first.say("choose_screen", id=first.id) == "not_host"
    assert night.host.say("choose_screen", id=night.host.id) == "no_such_player"
    night.host.say("choose_screen", id=second.id)
    assert night.host.room["tv"] == second.id
    second.drop()
    assert night.host.room["tv"] is None


def test_a_screen_seats_keyboard_players_only_if_it_passed_the_password():
    night = Night()
    early = night.join(role="screen")
    night.host.say("door", password="pie")
    late = night.join(role="screen", password="pie")
    assert night.join("Kim", keyboard=early.token).latest["error"]["code"] == "password_required"
    assert "welcome" in night.join("Kim", keyboard=late.token).latest
