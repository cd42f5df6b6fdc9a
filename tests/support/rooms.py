"""The game kit's playtest, with short cuts for the built-in games."""

import json

from buzzroom.engine import MS, Deck, testing
from buzzroom.engine.games.buzzer.game import Buzzer
from buzzroom.engine.games.caper.game import Caper
from buzzroom.engine.games.caper.table import Seat, Table
from buzzroom.engine.games.showdown.game import Showdown
from buzzroom.engine.games.trivia.game import Trivia
from buzzroom.engine.room import snapshot
from buzzroom.engine.room.inputs import LatencyUpdated
from buzzroom.engine.room.room import RoomConfig
from buzzroom.engine.scoring import Lag
from buzzroom.engine.testing.playtest import HOST_TOKEN as HOST_TOKEN

GAMES = {"caper": Caper, "showdown": Showdown, "buzzer": Buzzer, "trivia": Trivia}


def deck_of(challengers=300, twists=300, contests=60):
    counts = {"challengers": challengers, "twists": twists, "contests": contests}
    return Deck(**{kind: [f"<{kind} {n}>" for n in range(total)] for kind, total in counts.items()})


def table_of(*seats, turn=0):
    """Each seat is "deck/pile". A to E are Grabs, a to e their Guards, x a Switcheroo. Tops are last."""
    return Table([Seat(f"p{place}", *seat.split("/")) for place, seat in enumerate(seats, 1)], turn)


class Guest(testing.Guest):
    """Its messages return the code of the error that they got, if any."""

    def all(self, kind):
        return [message for message in self.inbox if message["type"] == kind]

    def say(self, kind, stalled=False, **fields):
        return self.say_raw(json.dumps({"type": kind, **fields}).encode(), stalled)

    def say_raw(self, frame, stalled=False):
        return (self.send_frame(frame, stalled) or {}).get("code")

    def tap(self, action, **fields):
        return self.say("tap", **{"flip": self.game["flip"], "action": action, **fields})

    def move(self, kind, **fields):
        return self.say(kind, **{"round": self.game["round"], **fields})

    def measure(self, **lag):
        self.lag = Lag(**lag)
        self._playtest.apply(LatencyUpdated(self.link, self.lag))


class Night(testing.Playtest):
    guest_class = Guest
    merges_rooms = False

    def __init__(self, game="caper", players=3, seed="1", deck=None, games=GAMES, watchers=20, **settings):
        self._games, self._watchers = games, watchers
        super().__init__(games[game], players, seed=seed, deck=deck or deck_of(), **settings)

    now = property(lambda self: self.now_us)
    rules = property(lambda self: self.game)

    def configure(self, games, deck):
        return RoomConfig(
            self._games, deck, self._watchers, max_journal_bytes=2**40, merges_rooms=self.merges_rooms
        )

    def name_of(self, place):
        return f"Guest {place}"

    def by_id(self, player):
        return next(g for g in self.guests.values() if not g.closed and g.id == player)

    def start(self, *seats, turn=0):
        """Starts the game; for Caper, on the table given, if any."""
        assert self.host.say("start") is None
        if seats:
            self.rules.table = table_of(*seats, turn=turn)
        return self

    def flip(self):
        """The player in turn asks for a card, and time runs on to the moment that it shows."""
        view = next(guest for guest in self.guests.values() if not guest.closed)
        before = view.game["flip"]
        assert self.by_id(view.game["turn"]).say("flip", flip=before) is None
        while view.game["flip"] == before:
            self.wait(ms=(self.room.deadline_us() - self.now) / MS)
        return self

    def settle(self):
        """Everyone passes on the race under way. Returns its verdict."""
        guests = [guest for guest in self.guests.values() if not guest.closed and "closing" in guest.latest]
        for guest in guests:
            guest.say("pass", flip=guest.latest["closing"]["flip"])
        return guests[0].latest["verdict"]

    def state(self):
        """All that is stored, less the clock."""
        room = self.room
        if room.match.kept:
            room.match.kept.store()
        stored = json.loads(snapshot.dump_match(0, room.journal, room.match.state, room.match.stored_game()))
        return stored | json.loads(snapshot.dump_record(snapshot.Record(room.code, room.evening)))
