"""Evenings of guests who join, leave, drop, return, repeat themselves and idle, on a server that crashes.

scripts/test tests/engine/room/test_simulation.py --evenings 5000 --timeout 0
scripts/test tests/engine/room/test_simulation.py --evenings 1 --first-evening SEED
"""

import pytest

from buzzroom.engine.games.buzzer.game import Buzzer
from buzzroom.engine.games.caper.cards import cards_for
from buzzroom.engine.games.caper.game import Caper
from buzzroom.engine.games.showdown.game import Showdown
from buzzroom.engine.testing import chaos
from support.rooms import Night, deck_of


def secrets(game, viewer):
    if not isinstance(game, Showdown):
        return []
    table, keepers, seat = game.table, game.round.keepers, game.table.seats.get(viewer)
    may_see = {
        table.piles[kind].texts[card] for kind in table.piles for card in (seat.hand[kind] if seat else ())
    }
    may_see |= {table.card("challenger", k.challenger).text for k in keepers if k.holder == viewer}
    for keeper in keepers[: game.turned]:
        may_see |= {table.card(kind, getattr(keeper, kind)).text for kind in table.piles}
    # A blunderer may have typed the text of a card from their own hand.
    known = " ".join([*may_see, *(case.text or "" for case in game.round.cases)])
    return [text for pile in table.piles.values() for text in pile.texts if text not in known]


def everything_is_in_one_place(game):
    if isinstance(game, Buzzer):
        sides = [buzz.side for buzz in game.question.buzzes]
        assert len(sides) == len(set(sides)) and set(sides) <= set(game.sides.values())
        return
    if isinstance(game, Caper):
        seats = game.table.seats
        assert sorted("".join(seat.deck + seat.pile for seat in seats)) == sorted(cards_for(len(seats)))
        return
    for kind, pile in game.table.piles.items():
        held = [card for seat in game.table.seats.values() for card in seat.hand[kind]]
        played = [choice.card for keeper in game.round.keepers if (choice := getattr(keeper, kind))]
        assert sorted(pile.stock + pile.discards + held + played) == list(range(len(pile.texts)))


class Evening(chaos.Evening):
    """The kit's evening, with every game on offer, small decks, and a game that must come to its end."""

    def __init__(self, seed):
        super().__init__((Caper, Showdown, Buzzer)[seed % 3], seed, secrets, everything_is_in_one_place)

    def open_room(self, game, seed, settings):
        deck = deck_of(*self.luck.choice([(28, 28, 7), (90, 90, 20)]))
        settings |= {"timing": self.luck.choice(["friendly", "strict", "arrival"])}
        settings |= {"laps": self.luck.choice([1, 1, 2])} if game is Showdown else {}
        return Night(
            game.name, self.luck.between(3, 7 if game is Showdown else 9), str(seed), deck, **settings
        )

    def play_as_bot(self, guest):
        """Buzzer has no bot, so here a guest buzzes, or the host moves the quiz on."""
        if guest.room["game"] != "buzzer":
            return super().play_as_bot(guest)
        host = next((each for each in self.here if each.id == guest.room["host"]), guest)
        if guest.game["live"] and self.luck.fraction() < 0.6:
            at_us = self.playtest.now_us
            self.say(guest, {"type": "tap", "flip": guest.game["flip"], "action": "buzz", "at_us": at_us})
        else:
            deed = self.luck.choice(["rule" if guest.game["answering"] else "open"] * 5 + ["undo"])
            self.say(host, {"type": deed, "right": self.luck.fraction() < 0.4})
        return True

    def check(self):
        super().check()
        for view in (guest.latest.get("game", {}) for guest in self.here):
            assert (view.get("authors") is None) == (view.get("step") != "result")

    def wind_down(self):
        self.play_to_the_end()
        super().wind_down()

    def play_to_the_end(self):
        """One player who keeps playing is enough, whoever else has gone."""
        night, state = self.playtest, self.playtest.room.state
        seated = [guest for guest in self.away + self.here if state.bearer(guest.token).role == "player"]
        for guest in self.here:
            guest.drop()
        stayer = night.resume(seated[0]) if seated else night.join(role="screen")
        night.wait(s=20)
        stayer.say("pause", paused=False)
        if stayer.room["game"] == "buzzer":
            # Only its host ends a quiz, and it waits while none of its players is there.
            night.join("Sam")
            night.by_id(stayer.room["host"]).say("pause", paused=False)
            night.by_id(stayer.room["host"]).say("finish")
        for _ in range(20_000):
            if stayer.room["phase"] != "playing":
                return
            if stayer.room["paused"] == "idle":
                stayer.say("pass", flip=0)
            self.play_as_bot(stayer)
            night.wait(ms=900)
            self.check()
        pytest.fail(f"the game never ended: {stayer.room}")


def test_whatever_anyone_does_the_game_goes_on(pytestconfig):
    first = pytestconfig.getoption("--first-evening")
    for seed in range(first, first + pytestconfig.getoption("--evenings")):
        try:
            assert Evening(seed).run()
        except Exception as failure:
            failure.add_note(f"Replay it with --evenings 1 --first-evening {seed}")
            raise


def test_a_seed_replays_exactly():
    assert Evening(3).run() == Evening(3).run() != Evening(4).run()
