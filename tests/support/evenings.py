"""Simulated evenings: long ones that check the games, and short ones that check the evening's rules."""

import runpy
from dataclasses import dataclass
from pathlib import Path

import pytest

from buzzroom.engine.games.buzzer.game import Buzzer
from buzzroom.engine.games.caper.cards import cards_for
from buzzroom.engine.games.caper.game import Caper
from buzzroom.engine.games.showdown.game import Showdown
from buzzroom.engine.games.trivia.game import Trivia
from buzzroom.engine.testing import chaos
from buzzroom.engine.testing.playtest import SAMPLE_PACK
from support.rooms import GAMES, HOST_TOKEN, Night, deck_of

QUIZ = Path(__file__).parents[2] / "examples/quiz-buzzer/buzzroom_quiz/__init__.py"


def pack_secrets(game, viewer):
    """All of a pack that has not been shown yet. A blunderer may type what their own screen has shown."""
    if viewer and viewer == game.quizmaster:
        return []
    if isinstance(game, Trivia):
        question, is_shown, is_solved = game.paper.question, game.step != "ready", game.step == "solution"
        typed = [vote.text for vote in game.paper.votes]
    else:
        question, is_shown, typed = game.question.written, True, []
        is_solved = game.question.is_revealed or not game.question.asking
    known = [*([question.text, *question.options] if question and is_shown else ()), *typed]
    known += [*question.answers, question.explanation] if question and is_solved else ()
    texts = (text for q in SAMPLE_PACK.questions for text in (q.text, *q.answers, q.explanation, q.notes))
    return [text for text in texts if text not in known]


def secrets(game, viewer):
    if isinstance(game, Trivia | Buzzer):
        return pack_secrets(game, viewer)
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
    if isinstance(game, Trivia):
        assert 1 <= game.number <= game.total and min(game.points.values(), default=0) >= 0
        return
    if isinstance(game, Caper):
        seats = game.table.seats
        assert sorted("".join(seat.deck + seat.pile for seat in seats)) == sorted(cards_for(len(seats)))
        return
    for kind, pile in game.table.piles.items():
        held = [card for seat in game.table.seats.values() for card in seat.hand[kind]]
        played = [choice.card for keeper in game.round.keepers if (choice := getattr(keeper, kind))]
        # A written card is from no pile.
        played = [card for card in played if card is not None]
        assert sorted(pile.stock + pile.discards + held + played) == list(range(len(pile.texts)))


class LongEvening(chaos.Evening):
    """The kit's evening, with every game on offer, small decks, and a game that must come to its end."""

    games = GAMES

    def __init__(self, seed):
        game = list(self.games.values())[seed % len(self.games)]
        super().__init__(game, seed, secrets, everything_is_in_one_place)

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

    def check_game(self):
        super().check_game()
        for view in (guest.latest.get("game", {}) for guest in self.here):
            assert (view.get("authors") is None) == (view.get("step") != "result")

    def wind_down(self):
        self.play_to_the_end()
        super().wind_down()

    def play_to_the_end(self):
        """One player who keeps playing is enough, whoever else has gone."""
        night = self.playtest
        seated = [guest for guest in self.away + self.here if guest.id in night.room.evening.seats]
        self.drop_everyone()
        stayer = night.resume(seated[0]) if seated else night.join(role="screen", host_token=HOST_TOKEN)
        # Only its host ends a quiz, so whoever stays has to inherit the room.
        night.wait(s=20 if stayer.room.get("host_plays", True) else 600)
        stayer.say("pause", paused=False)
        if stayer.room["game"] == "buzzer":
            stayer.say("finish")
        self._promises.forget()
        for _ in range(20_000):
            if stayer.room["phase"] != "playing":
                return
            if stayer.room["paused"] == "idle":
                stayer.say("pass", flip=0)
            self.play_as_bot(stayer)
            if stayer.game.get("step") == "solution":
                stayer.say("advance")
            night.wait(ms=900)
            self.check()
        pytest.fail(f"the game never ended: {stayer.room}")


@dataclass(slots=True)
class ShortCaper(Caper):
    """The first two cards make a race that ends the game."""

    @classmethod
    def start(cls, stage, settings):
        game = super(ShortCaper, cls).start(stage, settings)
        for seat, card in zip(game.table.seats, "AaBCDE", strict=False):
            seat.deck = card
        return game


class ShortEvening(LongEvening):
    """Many short games of every kind, a plug-in's too, among more guests than seats."""

    games = GAMES | {"caper": ShortCaper, "quiz": runpy.run_path(str(QUIZ))["Quiz"]}
    steps = 70
    deeds = (
        *(d for d in chaos.DEEDS if d not in ("play", "wait", "blunder", "repeat")),
        *["go on"] * 14,
        "plan",
        "plan",
    )

    def open_room(self, game, seed, settings):
        settings |= {"max_rounds": 1, "timers": "short"} if game is Showdown else {}
        settings |= {"questions": 1} if game is Trivia else {}
        settings |= {"points": 1} if game.name == "quiz" else {}
        guests = self.luck.between(3, 5) if self.luck.fraction() < 0.5 else self.luck.between(6, 14)
        return Night(game.name, guests, str(seed), deck_of(48, 48, 12), self.games, **settings)

    def act(self, guest, deed):
        if deed != "go on":
            return super().act(guest, deed)
        night, room = self.playtest, guest.room
        host = next((each for each in self.here if each.id == room["host"]), guest)
        if room["phase"] != "playing":
            if room["phase"] == "over" and "next_game" in room["may"].get(host.id, ()):
                self.say(host, {"type": "next_game"})
            return self.say(host, {"type": "start"})
        self.say(host, {"type": "pause", "paused": False})
        for _ in range(self.luck.between(1, 8)):
            if self.here and night.room.match.is_running:
                self.hurry(self.luck.choice(self.here), host)
        return None

    def hurry(self, guest, host):
        view, night = guest.game, self.playtest
        if view["game"] == "caper":
            for each in self.here:
                chaos.Evening.play_as_bot(self, each) if each.game["turn"] == each.id or view[
                    "live"
                ] else None
            night.wait(ms=1200)
        elif view["game"] == "showdown":
            self.say(host, {"type": "advance", "round": view["round"], "wait": view["wait"], "all": True})
        elif view["game"] == "trivia":
            chaos.Evening.play_as_bot(self, guest)
            self.say(host, {"type": "advance"})
        elif view["answering"]:
            self.say(host, {"type": "rule" if view["game"] == "buzzer" else "score", "right": True})
            self.say(host, {"type": "finish"}) if self.luck.fraction() < 0.5 else None
        elif view["live"]:
            self.say(guest, {"type": "tap", "flip": view["flip"], "action": "buzz"})
            night.wait(ms=500)
        else:
            self.say(host, {"type": "open"})

    def check_game(self):
        """The long evenings check the games themselves."""

    def wind_down(self):
        chaos.Evening.wind_down(self)
