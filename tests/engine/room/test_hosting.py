import pytest

from buzzroom.engine.messages.events import CloseCode
from buzzroom.engine.room.commands import COMMANDS
from support.rooms import HOST_TOKEN, Night

HOST_COMMANDS = [message for message in COMMANDS if message.__doc__.startswith("Host")]


@pytest.mark.parametrize("command", HOST_COMMANDS, ids=lambda command: command.__name__)
def test_only_the_host_can(command):
    night = Night()
    before = night.state()
    kind = command.model_fields["type"].default
    assert night.players[1].say(kind, id="p3", name="X", ms=1, teams=0, seat="p3", to="p2") == "not_host"
    assert night.state() == before


def test_a_game_needs_its_players_and_bots_count():
    night = Night(players=2)
    assert night.host.say("start") == "too_few_players"
    night.host.say("add_bot", level="hard")
    assert night.start().host.room["players"][2]["bot"] == "hard"
    assert night.host.say("start") == "wrong_phase"


def test_a_pause_suspends_deadlines_and_moves():
    night = Night("showdown").start()
    night.wait(s=50)
    night.host.say("pause")
    night.wait(s=500)
    guest = night.players[1]
    assert guest.move("play", card=guest.game["hand"]["challengers"][0]["id"]) == "paused"
    night.host.say("pause", paused=False)
    assert guest.game["left_ms"] == 10_000
    night.wait(s=9.9)
    assert guest.game["step"] == "challenger"
    night.wait(s=0.1)
    assert guest.game["step"] == "twist"


def test_a_pause_voids_an_open_challenge_but_lets_a_race_under_way_finish():
    idle, racing = (Night().start("AEE/", "EE/a", "EE/B").flip() for _ in range(2))
    idle.host.say("pause")
    assert idle.host.latest["verdict"]["outcome"] == "void"
    racing.wait(ms=300)
    racing.host.tap("grab")
    racing.host.say("pause")
    racing.players[1].tap("guard", reaction_us=250_000)
    racing.wait(s=1)
    assert racing.host.latest["verdict"]["by"] == "p2"


def test_a_room_switches_games_with_nobody_rejoining():
    night = Night("showdown", players=8).start()
    assert night.host.say("configure", game="caper") == "wrong_phase"
    night.host.say("end_game")
    night.host.say("configure", game="caper", settings={"timing": "strict", "auto_flip": True})
    room = night.start().players[7].room
    assert (len(room["players"]), len(room["spectators"]), room["settings"]["timing"]) == (6, 2, "strict")
    assert night.players[7].game["game"] == "caper"


@pytest.mark.parametrize(
    "settings", [{"timing": "fast"}, {"laps": 2}, {"seed": 1}, {"pace": "instant", "x": 1}]
)
def test_bad_settings_change_nothing(settings):
    night = Night()
    before = night.state()
    assert night.host.say("configure", settings=settings) == "bad_settings"
    assert night.state() == before


def test_a_locked_room_lets_only_its_own_back_in():
    night = Night()
    night.host.say("door", locked=True, hide_code=True)
    assert night.host.room["hide_code"]
    assert night.join("New").inbox[0]["code"] == "locked"
    assert night.resume(night.players[1]).id == "p2"
    assert night.join(role="screen", host_token=HOST_TOKEN).id


def test_a_password_can_be_set_and_removed():
    night = Night()
    night.host.say("door", password="pie")
    assert night.join().inbox[0]["code"] == "password_required"
    assert night.join(password="cake").inbox[0]["code"] == "wrong_password"
    assert night.join(password="pie").room["has_password"]
    night.host.say("door", password="")
    assert night.join().id


def test_the_host_renames_and_removes():
    night = Night()
    night.host.say("rename", id="p2", name="Guest 0")
    night.host.say("remove", id="p3")
    assert [player["name"] for player in night.host.room["players"]] == ["Guest 0", "Guest 0 2"]
    assert (night.players[2].inbox[-1]["code"], night.players[2].closed) == ("removed", CloseCode.REMOVED)
    assert night.host.say("remove", id="p3") == "no_such_player"


def test_hosting_that_was_handed_over_stays_so_after_a_reload():
    night = Night()
    night.host.say("make_host", id="p2")
    assert night.join(token=night.host.token, host_token=HOST_TOKEN).room["host"] == "p2"


@pytest.mark.parametrize("order", [["p1", "p2"], ["p1", "p2", "p2"], ["p1", "p2", "p9"]])
def test_a_seat_order_names_everyone_once(order):
    assert Night().host.say("arrange", order=order) == "no_such_player"


def test_even_it_out_levels_measured_reactions():
    night = Night(players=4)
    assert night.host.say("even_out") == "no_reactions"
    for guest, reactions in zip(night.players, ([250, 260, 900], [600], [2000]), strict=False):
        for ms in reactions:
            guest.say("warm_up", reaction_us=ms * 1000)
    night.host.say("remove", id="p3")
    night.host.say("even_out")
    assert [player["handicap_ms"] for player in night.players[3].room["players"]] == [340, 0, 0]
