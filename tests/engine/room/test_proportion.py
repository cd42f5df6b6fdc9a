"""A change costs what it changes, however many are in the room."""

import json

import pytest

from buzzroom.engine import MS
from buzzroom.engine.games.buzzer.game import Buzzer
from buzzroom.engine.match.storing import KeptGame
from support.rooms import HOST_TOKEN, Night


class Hall(Night):
    """A big screen that hosts a quiz, and phones that have joined as the web client does."""

    merges_rooms = True

    def __init__(self, phones, game="buzzer", **settings):
        super().__init__(game, 0, watchers=150, **settings)
        self.players = [self.join(role="screen", host_token=HOST_TOKEN)]
        self.phones = []
        for number in range(phones):
            self.phones.append(self.join(f"Guest {number}", brief=True))
            self.wait(ms=20)
        self.wait(s=1)

    def all_buzz(self):
        self.host.send("open")
        self.wait(ms=400)
        for phone in self.phones:
            phone.tap("buzz", at_us=self.now_us)
            self.wait(ms=1000 / len(self.phones))
        self.wait(s=1)

    def take_bytes(self):
        """The most that any phone has been sent since this was last asked."""
        sizes = [
            sum(len(json.dumps(each, separators=(",", ":"))) for each in phone.inbox) for phone in self.phones
        ]
        for phone in self.phones:
            phone.inbox.clear()
        return max(sizes), sum(sizes) // len(sizes)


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


def test_in_a_crowd_a_burst_of_changes_is_one_room_message_which_no_answer_overtakes():
    hall = Hall(30)
    heard = len(hall.host.inbox)
    for phone in hall.phones[:10]:
        phone.send("warm_up", reaction_us=300 * MS)
    late = hall.join("Late")
    for guest in (late, hall.phones[9]):
        guest.send("sync")
    hall.wait(s=1)
    assert [message["type"] for message in hall.host.inbox[heard:]] == ["room"] * 2
    assert [message["type"] for message in late.inbox] == ["welcome", "room", "synced"]
    assert [message["type"] for message in hall.phones[9].inbox[-2:]] == ["brief", "synced"]
    assert hall.phones[9].room["own"]["player"]["reaction_us"] == 300 * MS


def test_a_phone_that_is_just_back_can_buzz_before_it_has_been_announced():
    hall = Hall(30).start()
    hall.host.send("open")
    lost = hall.phones[0]
    lost.drop()
    hall.wait(s=1)
    hall.phones[1].drop()
    hall.resume(lost).send("tap", flip=1, action="buzz")
    hall.wait(s=1)
    assert hall.host.game["answering"] == lost.id


def test_the_journal_holds_games_and_not_the_lobby_or_who_comes_and_goes():
    night = Night(players=6)
    assert night.journal == []
    entries = len(night.start().journal)
    watcher = night.join(role="spectator")
    for seated in (True, False):
        watcher.say("sit", seated=seated)
    night.players[1].drop()
    night.resume(night.players[1]).send("leave")
    assert [entry["message"]["players"][1]["held"] for entry in night.journal[entries:]] == [True]


@pytest.mark.parametrize("phones", [10, 100, pytest.param(500, marks=pytest.mark.slow)])
def test_a_phone_is_sent_at_most_5_kb_for_a_question_and_little_for_others_who_join_or_resume(phones):
    hall = Hall(phones)
    assert hall.take_bytes()[1] < 12_000
    hall.start().wait(s=1)
    hall.take_bytes()
    hall.all_buzz()
    for right in (False, False, True):
        hall.host.send("rule", right=right)
    assert hall.take_bytes()[0] <= 5000
    assert [place["id"] for place in hall.host.game["order"]] == [phone.id for phone in hall.phones]
    entries, last = len(hall.journal), hall.phones[-1]
    assert (last.game["own"]["buzz"]["place"], last.game["own"]["rank"], last.game["right"]) == (
        phones,
        2,
        "p4",
    )
    for phone in hall.phones:
        phone.drop()
    hall.phones = [hall.join(token=phone.token, brief=True) for phone in hall.phones]
    hall.wait(s=1)
    assert hall.take_bytes()[1] < (12_000 if phones == 10 else 3000) and len(hall.journal) == entries
    assert hall.phones[-1].game | {"seq": 0} == last.game | {"seq": 0}


@pytest.mark.parametrize("game", ["caper", "showdown", "buzzer"])
def test_in_a_small_room_a_brief_phone_comes_to_the_same_room_as_any_other(game):
    hall = Hall(4, game)
    whole = hall.join("Whole")
    for step in ("start", "pause", "end_game", "door"):
        hall.host.send(step, locked=True)
        assert hall.phones[0].room == whole.room


def test_a_phone_that_becomes_the_host_is_sent_whole_views():
    hall = Hall(30).start()
    phone = hall.phones[0]
    hall.host.send("make_host", id=phone.id)
    hall.wait(s=1)
    assert (len(phone.room["players"]), len(phone.game["scores"])) == (29, 29)


def test_a_large_game_is_not_written_out_for_each_buzz_and_a_failed_call_still_loses_none(monkeypatch):
    monkeypatch.setattr("buzzroom.engine.match.storing.LARGE_GAME_BYTES", 0)
    hall, dumps, dump = Hall(20).start(), [], KeptGame._dump
    hall.should_save = lambda step: step.must_save
    hall.host.send("open")
    hall.phones[0].tap("buzz")
    hall.wait(ms=200)
    hall.phones[1].tap("buzz")
    monkeypatch.setattr(KeptGame, "_dump", lambda kept: dumps.append(1) or dump(kept))
    for phone in hall.phones[2:]:
        phone.tap("buzz")
    assert not dumps
    monkeypatch.setattr(Buzzer, "_rule", lambda game, *_: game.question.buzzes.clear() or 1 / 0)
    hall.on_fault = lambda fault: None
    assert hall.host.say("rule", right=True) == "game_fault"
    hall.wait(s=1)
    assert len(hall.host.game["order"]) == 20
