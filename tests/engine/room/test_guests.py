import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from buzzroom.engine import Refusal
from buzzroom.engine.messages.events import CloseCode
from buzzroom.engine.messages.requests import Join
from buzzroom.engine.parsing import parse_request
from buzzroom.engine.room.inputs import Connected
from support.rooms import HOST_TOKEN, Night

BOTH = pytest.mark.parametrize("game", ["caper", "showdown"])


def names(guest):
    return [player["name"] for player in guest.room["players"]]


@BOTH
def test_a_join_is_answered_with_welcome_then_room_then_game(game):
    night = Night(game).start()
    assert [message["type"] for message in night.join("Late").inbox][:3] == ["welcome", "room", "game"]


def test_guests_of_one_name_can_be_told_apart():
    night = Night(players=0)
    for name in ("Sam", "sam", " Sam\u200b", "Ｓam", "x" * 24, "x" * 24):
        guest = night.join(name)
    assert names(guest) == ["Sam", "sam 2", "Sam\u200b 3", "Ｓam 4", "x" * 24, "x" * 22 + " 2"]


@pytest.mark.parametrize("name", ["ليلى", "👩‍👩‍👧 Zoë", "<b>Al</b>"])
def test_a_name_is_kept_as_typed(name):
    assert names(Night(players=0).join(name)) == [name]


def test_a_name_loses_what_would_disturb_its_neighbours():
    assert names(Night(players=0).join("a\u202eb\x1b\n c")) == ["ab c"]


@BOTH
def test_a_token_resumes_the_seat_with_its_cards(game):
    night = Night(game).start()
    guest = night.players[1]
    guest.drop()
    assert night.host.room["players"][1]["connected"] is False
    back = night.resume(guest)
    assert (back.id, back.game, names(back)) == (guest.id, guest.game, names(guest))


def test_a_second_tab_takes_the_seat_and_the_first_is_told_why():
    night = Night()
    second = night.resume(night.host)
    assert (night.host.inbox[-1]["code"], night.host.closed) == ("replaced", CloseCode.REPLACED)
    night.host.drop()
    assert [player["connected"] for player in second.room["players"]] == [True] * 3


def test_a_join_that_is_sent_again_seats_nobody_twice():
    night = Night()
    guest = night.join()
    guest.drop()
    night.guests[99] = again = type(guest)(night, 99)
    night.apply(Connected(99, Join(), guest.token))
    assert (again.id, len(again.room["players"])) == (guest.id, 4)


@BOTH
def test_an_absent_players_name_gives_neither_seat_nor_hand_until_the_host_hands_it_over(game):
    night = Night(game).start()
    absent = night.players[1]
    absent.drop()
    newcomer = night.join("Guest 1")
    assert newcomer.id != absent.id
    assert not any(newcomer.game.get("hand", {}).values())
    assert night.host.say("give_seat", seat="p3", to=newcomer.id) == "not_allowed"
    assert night.host.say("give_seat", seat=absent.id, to=newcomer.id) is None
    assert (newcomer.id, newcomer.game.get("hand")) == (absent.id, absent.game.get("hand"))
    assert night.resume(absent).inbox[0]["code"] == "bad_token"
    assert night.resume(newcomer).id == absent.id


def test_leaving_gives_up_the_seat_and_the_token():
    night = Night()
    night.players[1].say("leave")
    assert (names(night.host), night.players[1].closed) == (["Guest 0", "Guest 2"], CloseCode.DONE)
    assert night.resume(night.players[1]).closed == CloseCode.BAD_GUESS


def test_no_token_or_password_is_stored():
    night = Night()
    night.host.say("door", password="swordfish")
    stored = night.stored.decode() + json.dumps(night.journal)
    assert not [secret for secret in (HOST_TOKEN, night.host.token, "swordfish") if secret in stored]


def test_a_seventh_guest_at_caper_watches_and_gets_the_next_seat():
    night = Night(players=7)
    seventh = night.players[6]
    assert seventh.room["spectators"] == [{"id": "p7", "name": "Guest 6", "connected": True, "queued": True}]
    night.players[2].say("sit", seated=False)
    assert names(seventh)[-1] == "Guest 6"


def test_someone_who_arrives_during_caper_watches_and_plays_the_next_game():
    night = Night().start().flip()
    late = night.join("Late")
    assert (len(late.room["players"]), late.tap("grab")) == (3, "not_playing")
    night.host.say("end_game")
    assert night.start().host.game["seats"][3]["id"] == late.id


def test_a_person_takes_a_bots_seat_at_a_full_table():
    night = Night(players=5)
    night.host.say("add_bot")
    assert night.host.say("add_bot") == "table_full"
    assert names(night.join("Sixth"))[-1] == "Sixth"


def test_watchers_are_limited_and_those_who_went_make_space():
    night = Night(watchers=2)
    first, _ = night.join(role="spectator"), night.join(role="screen")
    assert night.join(role="spectator").inbox[0]["code"] == "room_full"
    assert night.join("A player").id
    first.drop()
    assert len(night.join(role="spectator").room["spectators"]) == 1


def test_a_bot_holds_the_seat_of_someone_away_for_20_s_and_gives_it_back():
    night = Night().start()
    night.players[1].drop()
    night.wait(s=19.9)
    assert not night.host.room["players"][1]["held"]
    night.wait(s=600)
    assert night.host.room["players"][1]["held"]
    assert any(verdict["by"] == "p2" for verdict in night.host.all("verdict"))
    assert not night.resume(night.players[1]).room["players"][1]["held"]


def test_a_bot_plays_a_leavers_caper_seat_until_the_game_ends():
    night = Night(players=4).start("AB/", "CB/", "DB/", "EB/").flip()
    night.players[1].say("leave")
    night.wait(s=2)
    assert night.host.game["flip"] == 2
    night.host.say("end_game")
    assert names(night.host) == ["Guest 0", "Guest 2", "Guest 3"]


@BOTH
def test_with_nobody_there_a_room_pauses_and_sets_no_timer(game):
    night = Night(game).start()
    for guest in night.players:
        guest.drop()
    cards = night.state()["game"]["table"]
    night.wait(s=9999)
    assert (night.room.deadline_us(), night.state()["game"]["table"]) == (None, cards)
    assert night.resume(night.host).room["paused"] is None
    assert night.room.deadline_us() > night.now


def test_when_the_host_leaves_another_player_hosts_at_once():
    night = Night(players=4)
    night.host.say("leave")
    assert night.players[1].room["host"] == "p2"
    assert night.players[1].say("start") is None


def test_a_host_who_is_away_for_long_is_stood_in_for_and_takes_it_back():
    night = Night()
    night.host.drop()
    night.wait(s=19)
    assert night.players[1].room["host"] == "p1"
    night.wait(s=1)
    assert night.players[1].room["host"] == "p2"
    assert night.resume(night.host).room["host"] == "p1"


def test_a_room_whose_maker_never_comes_gets_a_host():
    night = Night(players=0)
    guest = night.join("Early")
    assert guest.say("start") == "not_host"
    night.wait(s=20)
    assert guest.room["host"] == guest.id
    assert night.join(host_token="wrong").closed == CloseCode.BAD_GUESS
    assert night.join(host_token=HOST_TOKEN).room["host"] != guest.id


def test_the_tv_shows_live_cards_only_while_it_is_there_visible_and_wanted():
    night = Night()
    screen, second = night.join(role="screen"), night.join(role="screen")
    assert night.host.room["tv"] is None
    screen.say("showing", visible=True)
    second.say("showing", visible=True)
    assert night.host.room["tv"] == screen.id
    screen.say("showing", visible=False)
    assert night.host.room["tv"] == second.id
    night.host.say("configure", settings={"display": "phones"})
    assert night.host.room["tv"] is None
    night.join("Child", keyboard=second.token)
    assert night.host.room["tv"] == second.id
    second.drop()
    assert night.host.room["tv"] is None
    assert night.host.say("showing", visible=True) == "not_allowed"


def test_tv_play_times_a_press_against_the_tvs_paint_alone():
    night = Night()
    screen = night.join(role="screen")
    screen.say("showing", visible=True)
    shown = night.start("AEE/", "EE/a", "EE/B").flip().now
    night.wait(ms=50)
    night.host.say("painted", flip=1, at_us=shown)
    screen.say("painted", flip=1, at_us=shown + 40_000)
    night.wait(ms=400)
    night.host.tap("grab", at_us=shown + 400_000, reaction_us=200_000)
    assert night.settle()["taps"][0]["score_us"] == 360_000


def test_keyboard_seats_sit_out_a_game_that_needs_a_hand():
    night = Night()
    child = night.join("Child", keyboard=night.join(role="screen").token)
    night.host.say("configure", game="showdown")
    assert "Child" not in names(child)
    night.host.say("configure", game="caper")
    assert "Child" in names(child)
    assert night.join(keyboard=night.host.token).closed == CloseCode.BAD_GUESS


def test_everyone_hears_when_a_link_turns_poor_and_when_it_mends():
    night = Night()
    night.players[1].measure(median_us=50_000, high_us=600_000)
    assert night.host.latest["links"]["grades"] == {"p2": "poor"}
    night.players[1].measure(median_us=50_000, high_us=60_000)
    assert night.host.latest["links"]["grades"] == {}


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)
FIELDS = "flip action reaction_us round card pair text id ms order first settings game seat to name wait"
TYPES = (
    "tap pass flip play write case pick vote advance configure arrange rename give_seat handicap join nope"
)
FRAMES = st.binary(max_size=30) | st.builds(
    lambda kind, fields: json.dumps({"type": kind, **fields}).encode(),
    st.sampled_from(TYPES.split()),
    st.dictionaries(
        st.sampled_from(FIELDS.split()), JSON | st.sampled_from([0, 1, "p2", "grab"]), max_size=4
    ),
)


@given(
    st.sampled_from(["caper", "showdown"]), st.booleans(), st.integers(0, 2), st.lists(FRAMES, max_size=12)
)
def test_a_refused_message_changes_nothing_and_nobody_else_hears_of_it(game, started, sender, frames):
    night = Night(game).start() if started else Night(game)
    for frame in frames:
        before, heard = night.state(), len(night.players[sender - 1].inbox)
        if night.players[sender].say_raw(frame):
            assert (night.state(), len(night.players[sender - 1].inbox)) == (before, heard)


@given(st.text("\u095b\u0344a \x00\u200b\u202e", max_size=30))
def test_a_join_that_is_accepted_once_is_accepted_again_by_another_node(name):
    with suppress(Refusal):
        join = parse_request(json.dumps({"type": "join", "name": name}).encode())
        assert len(Join.model_validate_json(join.model_dump_json()).name or "") <= 24


def test_a_guests_screen_cannot_take_the_cards_in_mid_game():
    night = Night().start()
    screen = night.join(role="screen")
    screen.say("showing", visible=True)
    assert night.host.room["tv"] is None
    night.host.say("end_game")
    assert night.start().host.room["tv"] == screen.id


def test_the_host_token_makes_a_seated_guest_host_while_the_owner_is_away():
    night = Night()
    night.host.drop()
    assert night.join(token=night.players[1].token, host_token=HOST_TOKEN).room["host"] == "p2"


@pytest.mark.parametrize("way_in", ["host_token", "keyboard"])
def test_no_way_in_escapes_the_limit_on_watchers(way_in):
    night = Night("showdown", watchers=2)
    screen = night.join(role="screen")
    fields = (
        {"role": "screen", "host_token": HOST_TOKEN} if way_in == "host_token" else {"keyboard": screen.token}
    )
    assert [night.join(**fields) for _ in range(6)][-1].inbox[0]["code"] == "room_full"


def test_asking_for_the_seat_one_has_announces_nothing():
    night = Night()
    entries = len(night.journal)
    assert night.host.say("sit") is None
    assert len(night.journal) == entries


def test_an_idle_pause_ends_when_only_bots_are_left_to_end_it():
    night = Night().start()
    screen = night.join(role="screen")
    night.wait(s=3600)
    for guest in night.players:
        guest.say("leave")
    night.wait(s=3600)
    assert screen.room["phase"] == "over"


def test_the_first_one_back_after_an_outage_waits_for_the_others():
    night = Night().start()
    night.crash()
    night.wait(s=600)
    first = night.resume(night.host)
    assert [player["held"] for player in first.room["players"]] == [False] * 3
    night.wait(s=20)
    assert [player["held"] for player in first.room["players"]] == [False, True, True]


def test_bots_at_instant_pace_make_one_round_of_moves_for_each_input():
    night = Night("showdown", players=0, pace="instant")
    screen = night.join(role="screen", host_token=HOST_TOKEN)
    for _ in range(12):
        screen.say("add_bot")
    screen.say("start")
    assert len(screen.all("game")) == 1
    night.wait(s=1)
    assert screen.room["phase"] == "over"
