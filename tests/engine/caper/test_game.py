from itertools import pairwise

import pytest

from buzzroom.engine import MS
from support.rooms import Night

# p1's flip shows a Grab against p2's Guard. The other table's first flips match nothing.
CHALLENGE = ("AEE/", "EE/a", "EE/B")
CALM = ("ABCD/", "BCDA/", "CDAB/")


def race(**settings):
    return Night(**settings).start(*CHALLENGE).flip()


def decks(guest):
    return [seat["deck"] for seat in guest.game["seats"]]


def test_the_first_seat_starts_and_nobody_sees_a_deck():
    view = Night().start().host.game
    assert (view["flip"], view["turn"], view["winners"]) == (0, "p1", [])
    assert view["seats"][0] == {"id": "p1", "deck": 12, "pile": 0, "top": None}


def test_the_host_may_name_who_starts_and_reorder_the_seats():
    night = Night()
    night.host.say("arrange", order=["p3", "p1", "p2"], first="p2")
    view = night.start().host.game
    assert ([seat["id"] for seat in view["seats"]], view["turn"]) == (["p3", "p1", "p2"], "p2")


def test_no_card_is_sent_before_its_reveal_and_the_pause_varies():
    night, pauses = Night().start(*CALM), set()
    for _ in range(4):
        night.wait(s=2)
        asked, before = night.now, len(night.host.inbox)
        night.by_id(night.host.game["turn"]).say("flip", flip=night.host.game["flip"])
        assert len(night.host.inbox) == before
        night.flip()
        assert night.host.game["pause_us"] == night.now - asked
        pauses.add(night.now - asked)
    assert len(pauses) == 4


def test_reveals_are_at_least_900_ms_apart():
    night = Night().start(*CALM).flip()
    shown = night.now
    assert night.flip().now - shown >= 900 * MS


def test_a_repeated_or_late_flip_is_harmless():
    night = Night().start(*CALM)
    assert [night.host.say("flip", flip=0) for _ in range(3)] == [None] * 3
    night.wait(s=3)
    assert night.host.say("flip", flip=0) is None
    night.wait(s=3)
    assert night.host.game["flip"] == 1


def test_a_flip_out_of_turn_or_from_the_future_is_refused():
    night = Night().start(*CALM)
    before = night.state()
    assert night.players[1].say("flip", flip=0) == "not_your_turn"
    assert night.host.say("flip", flip=5) == "future_flip"
    assert night.state() == before


def test_nothing_announces_a_challenge_and_no_card_is_flipped_on_to_it():
    night, calm = race(), Night().start("BEE/", "EE/a", "EE/B").flip()
    assert night.host.game | {"seats": None} == calm.host.game | {"seats": None}
    heard = len(night.players[1].inbox)
    assert night.players[1].say("flip", flip=1) is None
    night.wait(s=3.9)
    assert len(night.players[1].inbox) == heard


def test_a_flip_that_a_verdict_overtook_is_no_error():
    night = race()
    night.wait(ms=300)
    night.host.tap("grab")
    night.settle()
    assert night.players[1].say("flip", flip=1) is None


def test_the_right_tap_wins_and_the_next_view_shows_the_cards_moved():
    night = race()
    night.wait(ms=400)
    night.host.tap("grab", reaction_us=380_000)
    verdict = night.settle()
    assert (verdict["outcome"], verdict["by"], verdict["action"], verdict["flip"]) == ("won", "p1", "grab", 1)
    assert [(tap["arrived_us"], tap["score_us"]) for tap in verdict["taps"]] == [(400_000, 380_000)]
    assert [m["type"] for m in night.host.inbox[-3:]] == ["closing", "verdict", "game"]
    assert decks(night.host) == [2, 4, 2]


def test_the_earliest_tap_decides_even_as_a_foul_and_later_ones_cost_nothing():
    night = race()
    night.wait(ms=400)
    night.host.tap("grab", reaction_us=390_000)
    night.players[2].tap("grab", reaction_us=350_000)
    night.players[1].tap("grab", reaction_us=395_000)
    verdict = night.host.latest["verdict"]
    assert (verdict["outcome"], verdict["by"], verdict["reason"]) == ("foul", "p3", "not_yours")
    assert (verdict["overturned"], verdict["margin_us"]) == (True, 40_000)
    assert decks(night.host) == [2, 2, 5]


@pytest.mark.parametrize(
    ("pace", "ms", "reason"), [("party", 99, "false_start"), ("party", 100, None), ("instant", 1, None)]
)
def test_a_tap_sooner_than_100_ms_is_a_false_start(pace, ms, reason):
    night = race(pace=pace)
    night.wait(ms=ms)
    night.host.tap("grab")
    assert night.settle()["reason"] == reason


def test_a_handicap_hides_no_false_start():
    night = race()
    night.host.say("handicap", id="p1", ms=200)
    night.wait(ms=50)
    night.host.tap("grab")
    assert night.settle()["reason"] == "false_start"


def test_a_tap_with_no_face_up_card_does_nothing():
    night = Night().start()
    before = night.state()
    assert night.host.tap("grab") is None
    night.wait(s=1)
    assert night.state() == before


def test_a_tap_cancels_a_pending_reveal():
    night = Night().start(*CALM).flip()
    night.players[1].say("flip", flip=1)
    night.wait(ms=899)
    night.host.tap("grab")
    night.wait(s=3)
    assert (night.host.latest["verdict"]["reason"], night.host.game["flip"]) == ("no_challenge", 1)


def test_a_tap_on_the_previous_card_is_a_foul_that_takes_the_cards_now_up():
    night = Night().start(*CALM).flip().flip()
    night.wait(ms=250)
    night.players[2].tap("grab", flip=1)
    assert night.settle()["reason"] == "too_late"
    assert decks(night.host) == [3, 3, 6]


@pytest.mark.parametrize(("action", "rest_ms"), [("grab", 2000), ("guard", 3500)])
def test_after_a_verdict_no_card_shows_for_a_while_and_taps_do_nothing(action, rest_ms):
    night = race()
    night.wait(ms=300)
    night.host.tap(action)
    night.settle()
    decided, cards = night.now, decks(night.host)
    night.wait(ms=1500)
    assert night.players[1].tap("guard") is None
    assert (len(night.host.all("verdict")), decks(night.host)) == (1, cards)
    assert night.flip().now - decided >= rest_ms * MS


def test_a_slower_hand_still_gets_its_bar_in_the_photo_finish():
    night = race()
    night.wait(ms=300)
    night.host.tap("grab")
    night.settle()
    night.wait(ms=120)
    night.players[1].tap("guard")
    photo = night.players[2].latest["photo"]
    assert ([tap["id"] for tap in photo["taps"]], photo["margin_us"]) == (["p1", "p2"], 120_000)
    assert len(night.host.all("verdict")) == 1


def test_an_unspotted_challenge_gets_a_hint_and_is_then_void():
    night = race()
    night.wait(s=4)
    assert night.host.game["hint"] == ["p1", "p2"]
    night.wait(s=4)
    verdict = night.host.latest["verdict"]
    assert (verdict["outcome"], verdict["by"], verdict["reason"]) == ("void", None, "idle")
    assert (decks(night.host), night.host.game["turn"]) == ([3, 3, 2], "p2")


def test_after_three_voids_in_a_row_the_room_pauses_until_someone_acts():
    night = Night().start()
    night.wait(s=3600)
    assert (len(night.host.all("verdict")), night.host.room["paused"]) == (3, "idle")
    assert night.room.deadline_us() is None
    flips = night.host.game["flip"]
    assert night.flip().host.game["flip"] == flips + 1
    assert night.host.room["paused"] is None


@pytest.mark.parametrize(("waits", "seconds"), [("normal", 8), ("long", 16)])
def test_an_idle_players_flip_is_made_for_them(waits, seconds):
    night = Night(waits=waits).start(*CALM).flip()
    night.wait(s=seconds - 0.001)
    assert night.host.game["flip"] == 1
    night.wait(ms=1)
    assert night.host.game["flip"] == 2


def test_the_table_can_flip_by_itself_at_widely_random_gaps():
    night = Night(auto_flip=True).start("A" * 20 + "/", "B" * 20 + "/", "C" * 20 + "/")
    night.wait(s=60)
    times = [entry["at_us"] for entry in night.journal if entry["message"].get("live")]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert min(gaps) >= 900 * MS
    assert max(gaps) - min(gaps) > 2000 * MS


def test_an_exhausted_table_is_redealt_and_then_rests():
    night = Night().start("A/", "/BB", "/CCC").flip()
    while not night.host.game["redealt"]:
        night.wait(ms=10)
    redealt = night.now
    assert decks(night.host) == [1, 2, 3]
    assert night.players[1].tap("grab") is None
    assert night.flip().now - redealt > 1990 * MS
    assert not night.host.all("closing")


def test_the_game_ends_with_records_and_a_rematch_starts_afresh():
    night = Night().start("A/", "EE/a", "EE/B").flip()
    night.wait(ms=400)
    night.host.tap("grab", reaction_us=300_000)
    night.players[1].tap("guard", reaction_us=312_000)
    night.settle()
    room, last = night.host.room, night.host.game
    assert (room["phase"], last["winners"], room["players"][0]["wins"]) == ("over", ["p1"], 1)
    assert room["records"][0] == {"id": "p1", "won": 1, "fouls": 0, "best_us": 300_000, "median_us": 300_000}
    assert room["closest"] == {"winner": "p1", "runner_up": "p2", "margin_us": 12_000}
    assert night.players[1].say("flip", flip=1) is None
    again = night.start().host.game
    assert (again["flip"], again["winners"], again["seq"] > last["seq"]) == (0, [], True)
    assert night.players[2].say("pass", flip=1) is None


@pytest.mark.parametrize("failure", ["stall", "crash", "stalled tap"])
def test_a_race_that_the_server_spoilt_is_void(failure):
    night = race()
    night.wait(ms=300)
    night.host.tap("grab", stalled=failure == "stalled tap")
    if failure != "stalled tap":
        getattr(night, failure)()
    verdicts = [entry["message"] for entry in night.journal if entry["message"]["type"] == "verdict"]
    assert [(verdict["outcome"], verdict["reason"]) for verdict in verdicts] == [("void", "interrupted")]


def test_pulling_the_plug_is_no_way_out_of_losing():
    night = race()
    night.wait(ms=300)
    night.host.tap("grab")
    night.players[2].say("pass", flip=1)
    night.players[1].drop()
    assert night.host.latest["verdict"]["outcome"] == "won"


def test_resuming_never_resets_the_reveal_stamp():
    night = race()
    night.wait(ms=900)
    night.resume(night.players[1]).tap("guard", reaction_us=150_000)
    tap = night.settle()["taps"][0]
    assert (tap["arrived_us"], tap["score_us"], tap["clamped"]) == (900_000, 600_000, True)


def test_one_seed_gives_one_game_whatever_the_timing():
    def first_cards(pace):
        night = Night(pace=pace, seed="7").start().flip()
        return night.host.game["seats"], night.state()["game"]["table"]

    assert first_cards("party") == first_cards("instant")


def test_harder_bots_are_quicker_and_all_foul_now_and_then():
    night = Night(players=0)
    screen = night.join(role="screen", host_token="the-host-token")
    for level in ("easy", "normal", "hard"):
        screen.say("add_bot", level=level)
    for _ in range(12):
        screen.say("start")
        night.wait(s=3600)
        assert screen.room["phase"] == "over"
    easy, normal, hard = screen.room["players"]
    assert easy["reaction_us"] > normal["reaction_us"] > hard["reaction_us"] > 400_000
    assert hard["wins"] > easy["wins"]
    fouls = [verdict for verdict in screen.all("verdict") if verdict["outcome"] == "foul"]
    assert 0 < len(fouls) < len(screen.all("verdict")) / 4


def test_views_repeat_the_last_verdict_until_the_next_reveal():
    night = race()
    assert "last_verdict" not in night.host.game
    night.wait(ms=300)
    night.host.say("tap", flip=1, action="guard")
    night.wait(s=2)
    (verdict,) = night.host.all("verdict")
    repeated = night.host.game["last_verdict"]
    assert (repeated["by"], repeated["reason"]) == ("p1", "wrong_action")
    assert repeated.items() <= verdict.items()
    assert "last_verdict" not in night.flip().host.game
