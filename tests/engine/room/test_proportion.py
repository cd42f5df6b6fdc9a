"""A change costs what it changes, and a guest has only the powers that the host gave."""

import pytest

from buzzroom.engine.messages.requests import Join
from buzzroom.engine.room.inputs import Arrived, Dropped, Said, Tick
from buzzroom.engine.scoring import Lag, Stamp
from support.rooms import HOST_TOKEN, Night


def said(guest, frame):
    return Said(guest.link, frame.encode(), Stamp({}, Lag()))


def burst(night, *events):
    """The type of each message that the events come to, with how many get it."""
    outputs = [night.room.apply(event, night.now, more=event is not events[-1]) for event in events]
    return [(send.message.type, len(send.links)) for output in outputs for send in output.sends]


def test_a_vote_is_one_view_for_the_voter_and_is_stored_but_not_journalled():
    night = Night("showdown", pace="instant")
    audience = [night.join(role="spectator") for _ in range(10)]
    night.start()
    for step in ("challenger", "twist"):
        for player in map(night.by_id, night.host.game["waiting"]):
            player.move("play", card=player.game["hand"][f"{step}s"][0]["id"])
    entries, seq = len(night.journal), audience[0].game["seq"]
    heard = [len(guest.inbox) for guest in night.guests.values()]
    assert audience[0].move("vote", pair="pair1") is None
    news = [len(guest.inbox) - before for guest, before in zip(night.guests.values(), heard, strict=True)]
    assert news == [0, 0, 0, 1, *[0] * 9]
    assert (audience[0].game["voted"], audience[0].game["seq"]) == ("pair1", seq + 1)
    assert len(night.journal) == entries
    night.crash()
    assert night.resume(audience[0]).game["voted"] == "pair1"


def test_a_burst_of_changes_is_one_room_message():
    night = Night(players=6)
    audience = [night.join(role="spectator") for _ in range(10)]
    assert burst(night, *(said(guest, '{"type":"sit"}') for guest in audience)) == [("room", 16)]
    assert all(member.queued for member in night.room.state.members[6:])


def test_in_a_burst_a_newcomer_is_still_welcomed_first_and_one_who_went_is_not():
    night = Night().start()
    arrivals = [Arrived(link, Join(role="spectator"), f"token{link}") for link in (50, 51, 52)]
    probe = Said(50, b'{"type":"sync"}', Stamp({}, Lag()))
    assert burst(night, *arrivals, Dropped(52), probe) == [
        *[("welcome", 1)] * 2,
        ("room", 5),
        *[("game", 1)] * 2,
        ("synced", 1),
    ]


def test_only_a_welcomed_guests_probe_is_answered_without_being_applied():
    night = Night().start()
    room, probe = night.room, '{"type":"sync","sent_us":7}'
    answer = room.answer_probe(said(night.host, probe), 123)
    assert (answer.sent_us, answer.room_us) == (7, 123)
    for other in (
        '{"type":"sync","sent_us":-1}',
        '{"type":"remove","id":"sync"}',
        '{"type":"flip","flip":0}',
    ):
        assert room.answer_probe(said(night.host, other), 123) is None
    strangers = Said(50, probe.encode(), Stamp({}, Lag()))
    assert room.answer_probe(strangers, 123) is None
    room.apply(Arrived(50, Join(role="spectator"), "token50"), night.now_us, more=True)
    assert room.answer_probe(strangers, 123) is None


def test_the_journal_holds_games_and_not_the_lobby_or_the_audience():
    night = Night(players=6)
    assert night.journal == []
    entries = len(night.start().journal)
    watcher = night.join(role="spectator")
    for seated in (True, False):
        watcher.say("sit", seated=seated)
    assert len(night.journal) == entries
    night.players[1].drop()
    assert not night.journal[entries]["message"]["players"][1]["connected"]


def test_only_what_a_race_hangs_on_is_urgent():
    night, tap = Night(), '{"type":"tap","flip":1,"action":"grab"}'
    watcher, is_urgent = night.join(role="spectator"), night.room.is_urgent
    assert is_urgent(said(night.host, tap)) and is_urgent(Tick())
    assert not any(
        map(is_urgent, [said(watcher, tap), said(night.host, '{"type":"sit"}'), said(watcher, "{")])
    )
    assert not Night(pace="instant").room.is_urgent(Tick())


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


@pytest.mark.parametrize("device", [None, "another browser"])
def test_a_stand_in_only_keeps_the_game_moving(device):
    night = Night("showdown", players=4).start()
    owner, stand_in, absent, other = night.players
    owner.drop()
    absent.drop()
    night.wait(s=20)
    tabs = {
        seat: night.join(f"Guest {n}", role="spectator", device=device)
        for seat, n in ((owner, 0), (absent, 2))
    }
    answers = [
        *(stand_in.say("give_seat", seat=seat.id, to=tab.id) for seat, tab in tabs.items()),
        stand_in.say("remove", id=other.id),
        stand_in.say("rename", id=other.id, name="Fool"),
        stand_in.say("door", locked=True),
    ]
    assert answers == ["not_allowed"] * 5
    assert [stand_in.say(kind) for kind in ("pause", "end_game", "start")] == [None] * 3
