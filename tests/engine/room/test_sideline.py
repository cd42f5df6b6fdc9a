"""Racing along without a seat."""

from buzzroom.engine import MS
from support.rooms import Night


def table_with_a_challenge():
    night = Night("caper", 3).start("AB/", "bb/a", "cc/")
    guests = [night.join(role="spectator") for _ in range(3)]
    return night.flip(), guests


def race(guest, action, ms, **fields):
    return guest.say("race_along", flip=guest.game["flip"], action=action, reaction_us=ms * MS, **fields)


def test_a_guest_hears_how_they_would_have_placed_and_the_game_is_as_without_them():
    (night, (quick, slow, wrong)), (alone, _) = table_with_a_challenge(), table_with_a_challenge()
    for each in (night, alone):
        each.wait(ms=400)
    slow.measure(least_us=200 * MS, median_us=200 * MS)
    race(quick, "grab", 300, seat="p1")
    race(wrong, "guard", 350, seat="p1")
    race(wrong, "grab", 390, seat="p1")
    assert "placed" not in quick.latest and "closing" not in night.host.latest
    for each in (night, alone):
        each.host.tap("grab", reaction_us=400 * MS)
        each.settle()
    heard = [message for message in night.host.inbox if message["type"] != "links"]
    assert (night.journal, heard) == (alone.journal, alone.host.inbox)
    night.wait(ms=200)
    race(slow, "guard", 550)
    placed = [guest.all("placed") for guest in (quick, slow, wrong)]
    assert [(p["place"], p["margin_us"], p["foul"], p["points"]) for (p,) in placed] == [
        (1, -100 * MS, None, 2),
        (2, 150 * MS, None, 1),
        (None, None, "wrong_action", 0),
    ]


def test_the_leaderboard_is_sent_once_for_a_race_and_outlasts_a_restart():
    night, guests = table_with_a_challenge()
    night.wait(ms=400)
    for ms, guest in zip((390, 250, 320), guests, strict=True):
        race(guest, "grab", ms)
    night.host.tap("grab", reaction_us=350 * MS)
    night.settle()
    night.wait(s=1)
    (board,) = night.host.all("sideline")
    assert [leader["id"] for leader in board["leaders"]] == [guests[n].id for n in (1, 2, 0)]
    night.flip().crash()
    assert night.resume(guests[0]).latest["sideline"] == board


def test_a_race_that_the_table_missed_is_the_guests():
    night, (guest, *_) = table_with_a_challenge()
    night.wait(ms=500)
    race(guest, "grab", 500)
    night.wait(s=8)
    assert (guest.latest["verdict"]["outcome"], guest.latest["placed"]["place"]) == ("void", 1)


def test_what_cannot_be_raced_is_refused_or_ignored():
    night, (guest, *_) = table_with_a_challenge()
    assert race(night.host, "grab", 300) == "not_allowed"
    assert race(guest, "buzz", 300) == "no_such_action"
    assert race(guest, "grab", 300, seat=guest.id) == "no_such_player"
    assert guest.tap("grab") == "not_playing"
    assert guest.say("race_along", flip=7, action="grab") is None
    assert "placed" not in guest.latest
