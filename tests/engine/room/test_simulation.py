"""Evenings of guests who join, leave, drop, return, repeat themselves and idle, on a server that crashes.

scripts/test tests/engine/room/test_simulation.py --evenings 5000 --timeout 0
scripts/test tests/engine/room/test_simulation.py --evenings 1 --first-evening SEED
"""

import json
import random
import re

from buzzroom.engine import Chance
from buzzroom.engine.caper.cards import cards_for
from buzzroom.engine.replay import check_replay, replay_file
from buzzroom.engine.room import snapshot
from support.rooms import GAMES, Night, deck_of

CARD = re.compile(r"<(?:challengers|twists) \d+>")


class Evening:
    def __init__(self, seed):
        self.luck = luck = random.Random(seed)
        self.chance = Chance(str(seed))
        game = luck.choice(list(GAMES))
        settings = {
            "pace": luck.choice(["party", "instant"]),
            "timing": luck.choice(["friendly", "strict", "arrival"]),
        }
        if game == "showdown":
            settings |= {"redraw": True, "blank_card": True, "cases": luck.choice(["typed", "spoken"])}
            settings |= {"timers": luck.choice(["short", "off"]), "laps": luck.choice([1, 1, 2])}
        deck = deck_of(*luck.choice([(28, 28, 7), (90, 90, 20)]))
        self.night = Night(game, luck.randint(3, 7), str(seed), deck, **settings).start()
        self.last_said, self.read = {}, {}

    @property
    def here(self):
        return [guest for guest in self.night.guests.values() if not guest.closed]

    @property
    def away(self):
        state = self.night.room.state
        gone = {guest.token: guest for guest in self.night.guests.values() if "welcome" in guest.latest}
        return [guest for token, guest in gone.items() if (m := state.bearer(token)) and not m.connected]

    def run(self):
        for _ in range(250):
            self.misbehave()
            self.check()
        self.play_to_the_end()
        for guest in self.here:
            guest.drop()
        self.night.wait(s=60)
        assert self.night.room.deadline_us() is None, "a timer is left"
        state = self.night.room.state
        assert len(self.night.journal) == state.journal_length
        for start, stop in zip(state.game_starts, state.game_ends, strict=False):
            check_replay(
                replay_file([json.dumps(entry).encode() for entry in self.night.journal[start:stop]]), GAMES
            )
        return self.night.journal

    def misbehave(self):
        night, luck = self.night, self.luck
        guest = luck.choice(self.here) if self.here else None
        odds = {"play": 50, "wait": 18, "idle": 2, "drop": 4, "return": 6, "join": 2, "leave": 1}
        odds |= {"repeat": 6, "blunder": 5, "host": 4, "second tab": 1, "stall": 1, "crash": 1}
        match luck.choices(list(odds), list(odds.values()))[0]:
            case "wait":
                night.wait(ms=luck.randint(1, 1500))
            case "idle":
                night.wait(s=luck.randint(5, 70))
            case "return" if self.away:
                absentee = luck.choice(self.away)
                member = night.room.state.bearer(absentee.token).id
                assert night.resume(absentee).id == member, "a seat was lost"
            case "join":
                night.join("Sam", role=luck.choice(["player", "player", "spectator", "screen"]))
            case "stall":
                night.stall()
            case "crash":
                night.crash()
            case deed if guest:
                self.act(guest, deed)

    def act(self, guest, deed):
        luck, view = self.luck, guest.latest.get("game", {})
        anyone = luck.choice(self.night.room.state.members).id
        match deed:
            case "play":
                self.play(guest)
            case "drop":
                guest.drop()
            case "leave":
                guest.say("leave")
            case "second tab":
                self.night.resume(guest)
            case "repeat" if guest.link in self.last_said:
                guest.say_raw(self.last_said[guest.link])
            case "blunder":
                kind = luck.choice(
                    ["tap", "flip", "pass", "redraw", "write", "vote", "advance", "showing", "sit"]
                )
                fields = {name: view.get(name, 0) for name in ("flip", "round", "wait")}
                guest.say(kind, action="grab", text="Me", pair="pair1", visible=True, **fields)
            case "host":
                host = next((g for g in self.here if g.id == guest.room["host"]), guest)
                kinds = [
                    "start",
                    "start",
                    "pause",
                    "pause",
                    "add_bot",
                    "remove",
                    "give_seat",
                    "make_host",
                    "handicap",
                ]
                kind = luck.choice([*kinds, "configure", *["end_game"] * (luck.random() < 0.2)])
                fields = {"id": anyone, "seat": anyone, "to": guest.id, "game": luck.choice(list(GAMES))}
                host.say(kind, paused=luck.random() < 0.3, ms=80, **fields)

    def play(self, guest):
        if guest.room["phase"] != "playing":
            return
        game = GAMES[guest.room["game"]]
        view = game.view_model.model_validate(guest.game)
        if plan := game.bot(view, guest.id, "hard", self.chance):
            if plan.move.type == "tap":
                self.night.wait(ms=150)
            self.last_said[guest.link] = plan.move.model_dump_json().encode()
            guest.say_raw(self.last_said[guest.link])

    def play_to_the_end(self):
        """One player who keeps playing is enough, whoever else has gone."""
        night, state = self.night, self.night.room.state
        seated = [guest for guest in self.away + self.here if state.bearer(guest.token).role == "player"]
        for guest in self.here:
            guest.drop()
        stayer = night.resume(seated[0]) if seated else night.join(role="screen")
        night.wait(s=20)
        stayer.say("pause", paused=False)
        for _ in range(20_000):
            if stayer.room["phase"] != "playing":
                return
            if stayer.room["paused"] == "idle":
                stayer.say("pass", flip=0)
            self.play(stayer)
            night.wait(ms=900)
            self.check()
        raise AssertionError(f"the game never ended: {stayer.room}")

    def check(self):
        state, play = self.night.room.state, self.night.room.party.play
        assert snapshot.load(self.night.stored, GAMES)[0].members == state.members, "a change was not stored"
        if play and state.game == "caper":
            seats = play.game.table.seats
            assert sorted("".join(seat.deck + seat.pile for seat in seats)) == sorted(cards_for(len(seats)))
        elif play:
            self.check_showdown_cards(play.game)
        for guest in self.here:
            news = guest.inbox[self.read.get(guest.link, 0) :]
            self.read[guest.link] = len(guest.inbox)
            numbers = [message["seq"] for message in news if message["type"] == "game"]
            assert numbers == sorted(numbers)
            if play and numbers:
                assert numbers[-1] == state.seq, "someone missed a view"
                if state.game == "showdown":
                    self.check_secrets(guest, play.game)

    def check_showdown_cards(self, game):
        for kind, pile in game.table.piles.items():
            held = [card for seat in game.table.seats.values() for card in seat.hand[kind]]
            played = [choice.card for keeper in game.round.keepers if (choice := getattr(keeper, kind))]
            assert sorted(pile.stock + pile.discards + held + played) == list(range(len(pile.texts)))

    def check_secrets(self, guest, game):
        table, keepers = game.table, game.round.keepers
        seat = table.seats.get(guest.id)
        may_see = {
            table.piles[kind].texts[card]
            for kind in table.piles
            for card in (seat.hand[kind] if seat else ())
        }
        may_see |= {table.card("challenger", k.challenger).text for k in keepers if k.holder == guest.id}
        for keeper in keepers[: game.turned]:
            may_see |= {table.card(kind, getattr(keeper, kind)).text for kind in table.piles}
        assert set(CARD.findall(json.dumps(guest.game))) <= may_see, "a secret leaked"
        assert (guest.game["authors"] is None) == (game.step != "result")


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
