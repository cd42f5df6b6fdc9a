"""Who is connected on which link, what each of them is to be sent, and what of that goes into the journal."""

from collections.abc import Iterable
from typing import NamedTuple

from buzzroom.engine.durations import MS
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Message, Refusal, encode
from buzzroom.engine.messages.events import (
    CloseCode,
    Closing,
    GameView,
    LinkGrade,
    Links,
    Photo,
    Reaction,
    RoomView,
    Synced,
    Verdict,
    Welcome,
    error_for,
)
from buzzroom.engine.messages.requests import Role
from buzzroom.engine.room import brief
from buzzroom.engine.room.journal import Journal

# These say nothing that a room stores. Every other message waits until the room as it then was is stored.
FLEETING = frozenset({Synced, Closing, Reaction, Links})
# In a crowd, `room` messages are spaced by about ten times what one costs, and changes between are merged.
GAP_FOR_EACH_GUEST_US = MS // 2
GAP_FOR_EACH_ENTRY_SENT_US = 3
_NOT_IN_REPLAYS: dict[str, object] = {
    "spectators": [],
    "standings": [],
    "may": {},
    "names": {},
    "ask": None,
    "playlist": None,
}
_REPLACED = ("replaced", "This seat was opened in another tab or on another device.")


class Send(NamedTuple):
    links: tuple[int, ...]
    message: Message | None
    payload: bytes
    """The message as JSON, encoded once for all its links."""
    reveal: int = 0
    """The flip that this message reveals. Links stamp the moment that they write it."""
    close: CloseCode | None = None


class Connection(NamedTuple):
    link: int
    token: str
    is_brief: bool = False


class Publisher:
    def __init__(self, journal: Journal) -> None:
        self.now_us = 0
        self.sends: list[Send] = []
        self.faults: list[Exception] = []
        """What the game's code raised. The room has dealt with them, and they are for the log."""
        self.connections: dict[str, Connection] = {}
        self.guests: dict[int, str] = {}
        """Whose each link is."""
        self.viewers: dict[str, int] = {}
        """The links of those who have had their first `room`."""
        self.unwelcomed: list[str] = []
        self.showing: list[str] = []
        """The screens that are ready to show live cards."""
        self.is_stale = False
        """Whether the viewers, the screens or the links have changed since the last `room`."""
        self.next_room_us = 0
        self.behind: dict[str, list[Message]] = {}
        """Those who await the next `room`, with the answers that must not overtake it."""
        self._journal = journal
        self._all: tuple[int, ...] = ()
        self._whole: tuple[int, ...] = ()
        self._brief: dict[str, int] = {}
        self._room_section, self._game_section = brief.Section("room"), brief.Section("game")
        self._room: RoomView | None = None
        self._recorded: object = None
        self._grades: dict[str, LinkGrade] = {}
        self._sent_grades: dict[str, LinkGrade] = {}

    # Connections.

    def connect(self, guest: str, connection: Connection) -> None:
        """Gives a guest to a connection, taking them from any other."""
        self.dismiss(guest, CloseCode.REPLACED, Refusal(*_REPLACED))
        self.connections[guest], self.guests[connection.link], self.is_stale = connection, guest, True
        self.unwelcomed.append(guest)
        self.behind[guest] = []

    def move(self, old: str, new: str) -> None:
        """The connection starts afresh, as this guest's."""
        if connection := self.disconnect(old):
            self.connect(new, connection)

    def disconnect(self, guest: str) -> Connection | None:
        connection = self.connections.pop(guest, None)
        if connection is None:
            return None
        del self.guests[connection.link]
        for known in (self.behind, self._grades, self._brief):
            known.pop(guest, None)
        for listed in (self.unwelcomed, self.showing):
            if guest in listed:
                listed.remove(guest)
        if self.viewers.pop(guest, None) is not None:
            self._all = tuple(self.viewers.values())
            self._whole = tuple(link for link in self._whole if link != connection.link)
        self._room_section.forget(connection.link)
        self._game_section.forget(connection.link)
        self.is_stale = True
        return connection

    def dismiss(self, guest: str, close: CloseCode, refusal: Refusal | None = None) -> None:
        if connection := self.disconnect(guest):
            self.refuse(connection.link, refusal, close)

    def note_showing(self, screen: str, is_showing: bool) -> None:
        if is_showing != (screen in self.showing):
            (self.showing.append if is_showing else self.showing.remove)(screen)
            self.is_stale = True

    def note_grade(self, guest: str, grade: LinkGrade) -> None:
        if grade != self._grades.get(guest, "good"):
            self._grades = {
                each: mark for each, mark in (self._grades | {guest: grade}).items() if mark != "good"
            }
            self.is_stale = True

    # Messages.

    def refuse(self, link: int, refusal: Refusal | None, close: CloseCode | None = None) -> None:
        error = error_for(refusal) if refusal else None
        self.sends.append(Send((link,), error, encode(error) if error else b"", close=close))

    def reply(self, link: int, message: Message) -> None:
        self.sends.append(Send((link,), message, encode(message)))

    def welcome(self, guest: str, role: Role) -> None:
        link, token, _ = self.connections[guest]
        self.reply(link, Welcome(you=guest, token=token, role=role))

    def send(self, guests: Iterable[str], message: Message, reveal: int = 0) -> None:
        if links := tuple([self.viewers[guest] for guest in guests if guest in self.viewers]):
            self.sends.append(Send(links, message, encode(message), reveal))
            for link in links if self._brief and isinstance(message, GameView) else ():
                self._game_section.forget(link)

    def broadcast(self, message: Message) -> None:
        payload = encode(message)
        self._journal.append(self.now_us, payload)
        if self._brief and isinstance(message, Verdict | Photo) and len(message.taps) > brief.SHOWN_TAPS:
            self.sends.append(Send(self._whole, message, payload))
            self.sends.append(Send(tuple(self._brief.values()), None, encode(brief.cut_race(message))))
        else:
            self.sends.append(Send(self._all, message, payload))

    def store_now(self) -> None:
        self.sends.append(Send((), None, b""))

    def record(self, message: Message) -> None:
        self._journal.append(self.now_us, encode(message))

    def show(self, view: GameView, reveal: int, to: Iterable[str] | None, is_new: bool, game: Game) -> None:
        payload = encode(view)
        if is_new:
            self._journal.append(self.now_us, payload)
        cut = game.brief(view) if self._brief else None
        links = (
            self._all if to is None else tuple(self.viewers[guest] for guest in to if guest in self.viewers)
        )
        if cut is None:
            self.sends.append(Send(links, view, payload, reveal))
            return
        wanted = set(links)
        self.sends.append(Send(tuple(link for link in self._whole if link in wanted), view, payload, reveal))
        shared = cut.view.model_dump(mode="json") | {"brief_names": self._names(cut.named)}
        # Whoever has had the last brief view is owed this one too, since the next is told as a change to it.
        phones = {
            guest: link
            for guest, link in self._brief.items()
            if link in wanted or (not is_new and self._game_section.knows(link))
        }
        for group, message in self._game_section.update(shared, cut.own, phones):
            self.sends.append(Send(tuple(group), None, message, reveal))

    def show_room(
        self, room: RoomView, needs_whole: Iterable[str | None], inside: Iterable[str]
    ) -> list[str]:
        """Sends the room to those for whom it is new. Returns who has yet to be sent the game."""
        before, self._room, were_brief, were_viewers = self._room, room, self._brief, self.viewers
        self.viewers = {guest: self.connections[guest].link for guest in inside}
        self._brief = {
            guest: link for guest, link in self.viewers.items() if self.connections[guest].is_brief
        }
        for guest in needs_whole:
            self._brief.pop(guest or "", None)
        self._all = tuple(self.viewers.values())
        self._whole = tuple(link for guest, link in self.viewers.items() if guest not in self._brief)
        newcomers = [
            guest
            for guest in self.viewers
            if guest not in were_viewers or (guest in were_brief) != (guest in self._brief)
        ]
        if before is None or (before.games, before.game) != (room.games, room.game) or room.phase == "lobby":
            self._game_section = brief.Section("game")
        for guest in newcomers:
            self._game_section.forget(self.viewers[guest])
        whole = (
            self._whole if room != before else [self.viewers[g] for g in newcomers if g not in self._brief]
        )
        self._send_room(room, tuple(whole))
        self._send_grades(newcomers, brief.is_crowd(room))
        self.is_stale = False
        guests = len(room.players) + len(room.spectators)
        gap_us = guests * (GAP_FOR_EACH_GUEST_US + GAP_FOR_EACH_ENTRY_SENT_US * len(whole))
        self.next_room_us = self.now_us + gap_us if brief.is_crowd(room) else 0
        return newcomers

    def send_deferred(self) -> None:
        behind, self.behind = self.behind, {}
        for guest, replies in behind.items():
            for reply in replies:
                self.reply(self.connections[guest].link, reply)

    def report(self, fault: Exception) -> None:
        self.faults.append(fault)

    def _send_room(self, room: RoomView, whole: tuple[int, ...]) -> None:
        # A replay needs the table, and not who came and went around it.
        table = [
            (each.id, each.name, each.bot, each.held, each.team, each.handicap_ms) for each in room.players
        ]
        recorded, self._recorded = self._recorded, (room.games, room.phase, room.paused, room.tv, table)
        is_recorded = self._journal.is_in_game and recorded != self._recorded
        if is_recorded:
            self._journal.append(self.now_us, encode(room.model_copy(update=_NOT_IN_REPLAYS)))
        if whole:
            self.sends.append(Send(whole, room, encode(room)))
        shared, own = brief.cut_room(room) if self._brief else ({}, {})
        for group, message in self._room_section.update(shared, own, self._brief):
            self.sends.append(Send(tuple(group), None, message))

    def _send_grades(self, newcomers: list[str], is_crowd: bool) -> None:
        """In a crowd, a phone hears only of its own link."""
        grades, sent = self._grades, self._sent_grades
        self._sent_grades = dict(grades)
        phones = self._brief if is_crowd else {}
        told = self.viewers if grades != sent else newcomers if grades else ()
        self.send([guest for guest in told if guest not in phones], Links(grades=grades))
        for guest in sorted(phones.keys() & (grades.keys() | sent.keys())):
            if grades.get(guest) != sent.get(guest):
                self.send([guest], Links(grades={guest: grades[guest]} if guest in grades else {}))

    def _names(self, guests: Iterable[str]) -> dict[str, str]:
        room = self._room
        names = room.names | {each.id: each.name for each in room.players} if room else {}
        return {guest: names[guest] for guest in guests if guest in names}
