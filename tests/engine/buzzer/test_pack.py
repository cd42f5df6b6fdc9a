"""Buzzer with a pack of questions."""

import json

from buzzroom.engine import Pack, Question
from support.rooms import Night

PACK = Pack(
    questions=(
        Question(
            text="Band?",
            kind="typed",
            answers=("ABBA",),
            notes="Swedish",
            explanation="Four initials",
            points=3,
        ),
        Question(text="Sky?", kind="choice", options=("green", "blue"), answers=("blue",), picture="p1"),
    )
)


def buzz(night, guest):
    guest.tap("buzz", at_us=night.now)
    night.wait(s=1)


def test_only_the_hosts_phone_has_the_answer_until_the_question_is_over():
    night = Night("buzzer", 3, pack=PACK)
    host, ana, _ = night.players
    others = [ana, night.join(role="screen"), night.join(role="spectator")]
    night.start()
    assert host.game["key"]["text"] == "Band?"
    host.say("open")
    buzz(night, ana)
    assert (host.game["key"]["notes"], others[1].game["shown"]["text"]) == ("Swedish", "Band?")
    sent = json.dumps([night.journal, *(guest.inbox for guest in others)])
    assert not any(word in sent for word in ("ABBA", "Swedish", "initials", "Sky?"))
    host.say("rule", right=True)
    assert (ana.game["shown"]["solution"], ana.game["scores"][ana.id], host.game["key"]["text"]) == (
        ["ABBA"],
        3,
        "Sky?",
    )
    assert "Swedish" not in json.dumps(ana.inbox)


def test_a_laptop_that_hosts_reveals_the_answer_after_the_buzz_and_then_nobody_else_may_answer():
    night = Night("buzzer", 3, pack=PACK)
    laptop, (_, ana, ben) = night.join(role="screen"), night.players
    night.host.say("make_host", id=laptop.id)
    laptop.say("start"), laptop.say("open")
    assert laptop.say("reveal") == "wrong_step"
    buzz(night, ana), buzz(night, ben)
    assert "ABBA" not in json.dumps(laptop.inbox)
    laptop.say("reveal")
    assert (laptop.game["shown"]["solution"], laptop.game["answering"]) == (["ABBA"], ana.id)
    laptop.say("rule", right=False)
    assert (laptop.game["asking"], laptop.game["answering"]) == (False, None)


def test_the_pack_is_outside_the_snapshot_outlives_a_restart_and_is_followed_by_spoken_questions():
    night = Night("buzzer", 3, pack=PACK).start()
    night.host.say("open"), night.host.say("close")
    assert b"Sky?" not in night.stored
    night.crash()
    host = night.resume(night.host)
    host.say("open")
    assert host.game["shown"]["options"] == ["green", "blue"]
    host.say("close"), host.say("open")
    assert ("shown" in host.game, host.game["question"], host.game["live"]) == (False, 3, True)


def test_the_report_lists_each_question_with_its_rulings():
    night = Night("buzzer", 3, pack=PACK).start()
    host, ana, ben = night.players
    host.say("open")
    buzz(night, ana), buzz(night, ben)
    host.say("rule", right=False), host.say("rule", right=True)
    (entry,) = [each["message"] for each in night.journal if each["message"]["type"] == "report"]
    assert (entry["text"], entry["solution"], entry["asked"]) == ("Band?", ["ABBA"], 2)
    assert [(each["id"], each["right"], each["points"]) for each in entry["answers"]] == [
        (ana.id, False, 0),
        (ben.id, True, 3),
    ]
