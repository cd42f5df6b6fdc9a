"""What a game can ask of its room, tried through the public kit alone."""

from dataclasses import dataclass, field
from typing import Literal

import pytest

from buzzroom.engine import MS, SECOND, Game, GameView, Message, Refusal, Verdict
from buzzroom.engine.games.showdown.game import Showdown
from buzzroom.engine.testing import Playtest, check_game


class Open(Message):
    type: Literal["open"] = "open"
    without: list[str] = []  # noqa: RUF012
    wait_ms: int = 0


class Timers(Message):
    type: Literal["timers"] = "timers"


class View(GameView):
    flip: int
    live: bool
    names: list[str]
    teams: dict[int, list[str]]


@dataclass
class Buzz(Game):
    name, title, min_players, max_players, web = "buzz", "Buzz", 2, 8, ("buzzroom.web", "none")
    view_model, moves, actions, max_teams = View, (Open, Timers), ("buzz",), 3

    order: list[str] = field(default_factory=list)
    rung: list[str] = field(default_factory=list)

    @classmethod
    def start(cls, stage, settings):
        return cls()

    def move(self, stage, sender, move):
        if isinstance(move, Open):
            stage.open_race(without=move.without, wait_us=move.wait_ms * MS)
        else:
            for name in ("kept", "cancelled"):
                stage.set_timer(name, SECOND)
            stage.cancel_timer("cancelled")
            stage.cancel_timer("never set")

    def timer(self, stage, name):
        self.rung.append(name)

    def decide(self, stage, tap):
        self.order = [each.id for each in stage.taps]
        stage.declare(Verdict(outcome="foul" if tap.false_start else "won"))

    def capacity(self):
        return self.max_players

    def view(self, stage, viewer):
        names = [stage.name(player) for player in (*stage.players, "nobody")]
        return View(flip=stage.flip, live=stage.live, names=names, teams=stage.teams)


class Spoken(Buzz):
    room_clock = True


def test_a_race_that_waits_gives_every_tap_ranked_by_reaction_and_ends_once_all_are_in():
    room = Playtest(Buzz, 3).start()
    ana, ben, cy = room.players
    ana.send("open", wait_ms=2000)
    cy.tap("buzz", after_ms=200)
    ana.tap("buzz", after_ms=1500)
    assert ben.latest["closing"]["beat_us"] == 2200 * MS
    room.wait(ms=100)
    ben.send("tap", flip=1, action="buzz", reaction_us=1600 * MS)
    assert room.game.order == [cy.id, ben.id, ana.id]


def test_a_race_that_waits_ends_without_a_hand_that_never_comes():
    room = Playtest(Buzz, 2).start()
    room.host.send("open", wait_ms=1000)
    room.host.tap("buzz", after_ms=200)
    room.wait(ms=1299)
    assert room.game.order == []
    room.wait(ms=1)
    assert room.game.order == [room.host.id]


def test_a_player_who_is_left_out_neither_counts_nor_is_waited_for():
    room = Playtest(Buzz, 2).start()
    ana, ben = room.players
    ana.send("open", without=[ana.id])
    ana.tap("buzz", after_ms=150)
    ben.tap("buzz", after_ms=100)
    ana.tap("buzz", after_ms=100)
    assert room.game.order == [ben.id]
    assert "photo" not in ben.latest


def test_on_the_rooms_clock_the_press_decides_and_nothing_is_a_false_start():
    room = Playtest(Spoken, 2).start()
    ana, ben = room.players
    room.join(role="screen").send("showing", visible=True)
    assert (ana.room["room_clock"], ana.room["tv"]) == (True, None)
    room.wait(s=5)
    ana.send("open")
    opened_us = room.now_us
    room.wait(ms=60)
    ana.send("tap", flip=1, action="buzz", at_us=opened_us + 50 * MS, reaction_us=1)
    assert ben.latest["closing"]["beat_at_us"] == opened_us + 50 * MS
    room.wait(ms=200)
    ben.send("tap", flip=1, action="buzz", at_us=opened_us + 30 * MS, reaction_us=200 * MS)
    verdict = ana.latest["verdict"]
    assert (verdict["outcome"], verdict["by"], verdict["margin_us"]) == ("won", ben.id, 20 * MS)


def test_one_timer_can_be_cancelled():
    room = Playtest(Buzz).start()
    room.host.send("timers")
    room.wait(s=2)
    assert room.game.rung == ["kept"]


def test_a_game_reads_names():
    assert Playtest(Buzz).start().host.game["names"] == ["Ana", "Ben", ""]


def test_guests_pick_teams_and_only_the_host_picks_for_others():
    room = Playtest(Buzz, 3)
    ana, ben, cy = room.players
    ben.send("team", team=2)
    ana.send("team", team=2, id=cy.id)
    for fields, reason in (({"team": 1, "id": ana.id}, "Only the host"), ({"team": 4}, "at most 3")):
        with pytest.raises(Refusal, match=reason):
            ben.send("team", **fields)
    assert [player.get("team") for player in ana.room["players"]] == [None, 2, 2]
    assert room.start().host.game["teams"] == {"2": [ben.id, cy.id]}
    with pytest.raises(Refusal, match="wait until"):
        ben.send("team", team=None)


def test_dealt_teams_are_even_and_a_latecomer_joins_the_smallest_even_after_a_restart():
    room = Playtest(Buzz, 5)
    room.host.send("deal_teams", teams=2)
    assert [len(team) for team in room.start().host.game["teams"].values()] == [3, 2]
    room.crash()
    assert room.join("Late").room["players"][-1]["team"] == 2


def test_a_view_is_built_once_for_all_who_share_it(monkeypatch):
    room = Playtest(Showdown, 3, pace="instant").start()
    audience = [room.join("Sam", role="spectator") for _ in range(15)]
    for kind in ("challengers", "twists"):
        for player in room.players[1:]:
            player.send("play", round=1, card=player.game["hand"][kind][0]["id"])
    for place, voter in enumerate(audience[:11]):
        voter.send("vote", round=1, pair=f"pair{place % 2 + 1}")
    built, view = [], Showdown.view
    monkeypatch.setattr(Showdown, "view", lambda *arguments: built.append(1) or view(*arguments))
    room.host.send("advance", round=1, wait=room.host.game["wait"])
    assert len(built) == len(["public", "pair1", "pair2", *room.players])
    assert [voter.game["voted"] for voter in audience[8:12]] == ["pair1", "pair2", "pair1", None]


@pytest.mark.parametrize("game", [Buzz, Spoken])
def test_these_survive_chaos(game):
    check_game(game, seeds=range(3))
