"""A room whose game ends when anyone says who has won, for testing what goes on around games."""

from dataclasses import dataclass
from typing import Literal

from buzzroom.engine import Game, GameView, Message, Refusal
from support.rooms import GAMES, HOST_TOKEN, Night


class End(Message):
    type: Literal["end"] = "end"
    winners: list[str]


@dataclass
class Quick(Game):
    """It ends when anyone says who has won. The others are placed by their seats, the last one best."""

    name, title, min_players, max_players, web = "quick", "Quick", 3, 6, ("buzzroom.web", "none")
    view_model, moves = GameView, (End,)

    @classmethod
    def start(cls, stage, settings):
        if any(stage.name(player) == "Trouble" for player in stage.players):
            raise Refusal("not_allowed", "No.")
        return cls()

    def move(self, stage, sender, move):
        stage.finish(move.winners, {player: seat for seat, player in enumerate(stage.players)})

    def view(self, stage, viewer):
        return GameView()

    def capacity(self):
        return 6

    @classmethod
    def bot(cls, view, me, level, chance):
        return None


class Party(Night):
    def __init__(self, guests, **settings):
        super().__init__("quick", guests, games=GAMES | {"quick": Quick}, watchers=60, **settings)

    seen = property(lambda self: self.host.room)

    def seated(self):
        return [player["id"] for player in self.seen["players"]]

    def play(self, winners=slice(1)):
        """One game. Returns its table."""
        table = self.start().seated()
        self.host.send("end", winners=table[winners])
        return table

    def play_cup(self):
        tables = [self.play()]
        while not self.seen["champions"]:
            tables.append(self.play())
        return tables

    def restart(self):
        self.crash()
        self.players = [self.resume(guest) for guest in self.players]


def ids(*numbers):
    return [f"p{number}" for number in numbers]


class Quiz(Night):
    """A game of Buzzer: a host on a phone, and the players, each with a device of their own."""

    def __init__(self, players=3, teams=(), **settings):
        super().__init__("buzzer", 0, **settings)
        self.players = [self.join("Host", host_token=HOST_TOKEN, device="host")]
        self.hands = [self.join(name, device=name) for name in ("Ana", "Ben", "Cy", "Di", "Eli")[:players]]
        self.players += self.hands
        for hand, team in zip(self.hands, teams, strict=False):
            hand.send("team", team=team)
        self.start().wait(s=1)

    def answer(self, hand, right=True):
        """One question, which this hand answers."""
        self.host.send("open")
        self.wait(ms=300)
        hand.tap("buzz")
        self.wait(ms=300)
        self.host.send("rule", right=right)
        return self

    def finish(self):
        self.host.send("finish")
        return self.host.room["result"]


def rows(result, *fields):
    return [tuple(row.get(field) for field in fields) for row in result["players"]]
