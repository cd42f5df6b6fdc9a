"""A real room with no server around it: time moves when a test says so, and messages are plain JSON."""

import json
from itertools import count

from buzzroom.engine import MS, SECOND, Deck
from buzzroom.engine.caper.game import Caper
from buzzroom.engine.caper.table import Seat, Table
from buzzroom.engine.messages.requests import Join
from buzzroom.engine.room import snapshot
from buzzroom.engine.room.inputs import Arrived, Dropped, Measured, Recovered, Said, Stalled, Tick
from buzzroom.engine.room.room import House, Room
from buzzroom.engine.scoring import Lag, Stamp
from buzzroom.engine.showdown.game import Showdown

HOST_TOKEN = "the-host-token"
GAMES = {"caper": Caper, "showdown": Showdown}


def deck_of(challengers=300, twists=300, contests=60):
    counts = {"challengers": challengers, "twists": twists, "contests": contests}
    return Deck(**{kind: [f"<{kind} {n}>" for n in range(total)] for kind, total in counts.items()})


def table_of(*seats, turn=0):
    """Each seat is "deck/pile". A to E are Grabs, a to e their Guards, x a Switcheroo. Tops are last."""
    return Table([Seat(f"p{place}", *seat.split("/")) for place, seat in enumerate(seats, 1)], turn)


class Guest:
    def __init__(self, night, link):
        self.night, self.link = night, link
        self.inbox, self.latest, self.reveals = [], {}, {}
        self.closed = None
        self.lag = Lag()

    id = property(lambda self: self.latest["welcome"]["you"])
    token = property(lambda self: self.latest["welcome"]["token"])
    room = property(lambda self: self.latest["room"])
    game = property(lambda self: self.latest["game"])

    def all(self, kind):
        return [message for message in self.inbox if message["type"] == kind]

    def say(self, kind, stalled=False, **fields):
        """Sends a message, and returns the code of the error that it got, if any."""
        return self.say_raw(json.dumps({"type": kind, **fields}).encode(), stalled)

    def say_raw(self, frame, stalled=False):
        before = len(self.inbox)
        since = {flip: self.night.now - at for flip, at in self.reveals.items()}
        self.night.apply(Said(self.link, frame, Stamp(since, self.lag, stalled)))
        return next((m["code"] for m in self.inbox[before:] if m["type"] == "error"), None)

    def tap(self, action, **fields):
        return self.say("tap", **{"flip": self.game["flip"], "action": action, **fields})

    def move(self, kind, **fields):
        return self.say(kind, **{"round": self.game["round"], **fields})

    def measure(self, **lag):
        self.lag = Lag(**lag)
        self.night.apply(Measured(self.link, self.lag))

    def drop(self):
        self.closed = "dropped"
        self.night.apply(Dropped(self.link))


class Night:
    def __init__(self, game="caper", players=3, seed="1", deck=None, games=GAMES, watchers=20, **settings):
        self.house = House(games, deck or deck_of(), watchers, max_journal_bytes=1)
        self.room = Room.create(self.house, "TEST", game, settings, HOST_TOKEN, seed)
        self.now, self.journal, self.guests, self._links = 0, [], {}, count(1)
        self.stored = self.room.dump()
        self.players = [self.join(f"Guest {n}", host_token=None if n else HOST_TOKEN) for n in range(players)]

    host = property(lambda self: self.players[0])
    rules = property(lambda self: self.room.party.play.game)

    def apply(self, event):
        sends = self.room.apply(event, self.now)
        if any(send.journal for send in sends):
            self.stored = self.room.dump()
            assert snapshot.load(self.stored, self.house.games)[0] == self.room.state, (
                "a change was not stored"
            )
        for send in sends:
            message = json.loads(send.message.model_dump_json()) if send.message else None
            if send.journal:
                self.journal.append({"at_us": self.now, "message": message})
            for guest in (self.guests[link] for link in send.links):
                assert not guest.closed, "a message was addressed to a closed link"
                if message:
                    guest.inbox.append(message)
                    guest.latest[message["type"]] = message
                if send.reveal:
                    kept = {flip: at for flip, at in guest.reveals.items() if flip == send.reveal - 1}
                    guest.reveals = kept | {send.reveal: self.now}
                guest.closed = send.close

    def join(self, name=None, **fields):
        guest = Guest(self, next(self._links))
        self.guests[guest.link] = guest
        self.apply(Arrived(guest.link, Join(name=name, **fields), f"token-{guest.link}-secret"))
        return guest

    def resume(self, guest):
        return self.join(token=guest.token)

    def by_id(self, player):
        return next(g for g in self.guests.values() if not g.closed and g.id == player)

    def wait(self, ms=0, s=0):
        until = self.now + round(ms * MS + s * SECOND)
        while (deadline := self.room.deadline_us()) is not None and deadline <= until:
            self.now = max(self.now, deadline)
            self.apply(Tick())
            assert self.room.deadline_us() != deadline, "a tick did nothing about its deadline"
        self.now = until

    def stall(self):
        self.apply(Stalled())

    def crash(self):
        """Loses all that was not stored, and every connection."""
        for guest in self.guests.values():
            guest.closed = guest.closed or "crashed"
        self.room = Room.load(self.house, self.stored)
        self.now = self.room.state.now_us
        self.apply(Recovered())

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
        state, play = self.room.state, self.room.party.play
        stored = json.loads(snapshot.dump(state, snapshot.dump_room(state), play and play.game))
        stored["room"].pop("now_us", None)
        del stored["latest"]["now_us"]
        return stored
