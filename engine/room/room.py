"""One room: takes an input and its time, and gives back what to send. The only way in is `Room.apply`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from buzzroom.engine.chance import Chance
from buzzroom.engine.deck import Deck
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import CloseCode, RoomSettings
from buzzroom.engine.parsing import parse_request
from buzzroom.engine.room import commands, roster, settings, snapshot
from buzzroom.engine.room.inputs import Arrived, Dropped, Input, Measured, Recovered, Said, Stalled
from buzzroom.engine.room.outbox import Connection, Send
from buzzroom.engine.room.party import Party
from buzzroom.engine.room.state import RoomState, digest

_GUESSES = ("bad_token", "wrong_password")


@dataclass(frozen=True, slots=True)
class House:
    """What a server offers all its rooms."""

    games: Mapping[str, type[Game]]
    deck: Deck
    max_watchers: int
    max_journal_bytes: int


class Room:
    __slots__ = ("_dumped", "_house", "party", "state")

    def __init__(self, house: House, state: RoomState, game: Game | None = None) -> None:
        self._house, self._dumped = house, b""
        self.state = state
        self.party = Party(state, game, house.games, house.deck)

    @classmethod
    def create(
        cls, house: House, code: str, game: str, chosen: Mapping[str, Any], host_token: str, seed: str
    ) -> Self:
        state = RoomState(code, game, RoomSettings(), digest(host_token), Chance(seed), Chance(f"{seed}~"))
        state.journal_space = house.max_journal_bytes
        settings.choose(state, house.games, game, chosen)
        return cls(house, state)

    @classmethod
    def load(cls, house: House, stored: bytes) -> Self:
        """A stored room. Its first input must be `Recovered`."""
        return cls(house, *snapshot.load(stored, house.games))

    def dump(self) -> bytes:
        play, outbox = self.party.play, self.party.outbox
        if not outbox.only_game_moved:
            self._dumped, outbox.only_game_moved = snapshot.dump_room(self.state), True
        return snapshot.dump(self.state, self._dumped, play.game if play else None)

    def fit_in_journal(self, entries: list[bytes]) -> list[bytes]:
        """All of them, or none. A full journal stops for good, so that it never has a gap."""
        self.state.journal_space -= sum(map(len, entries))
        return entries if self.state.journal_space >= 0 else []

    def apply(self, event: Input, now_us: int) -> list[Send]:
        """May raise `DeckNeeded`, having changed nothing: supply the deck, and apply the input again."""
        party = self.party
        self.state.now_us = now_us
        if isinstance(event, Said):
            self._hear(event)
        elif isinstance(event, Measured):
            party.measure(event.link, event.lag)
        elif isinstance(event, Arrived):
            self._admit(event)
        elif isinstance(event, Dropped):
            party.lose(event.link)
        elif isinstance(event, Stalled):
            party.interrupt()
        elif isinstance(event, Recovered):
            party.recover()
        party.settle()
        return party.outbox.take()

    def deadline_us(self) -> int | None:
        """When the room next needs a `Tick`."""
        return self.party.deadline_us()

    def _hear(self, said: Said) -> None:
        party = self.party
        sender = self.state.member(party.outbox.members.get(said.link))
        if sender is None:
            return
        try:
            commands.obey(party, sender, parse_request(said.frame, party.kind.moves), said.stamp)
        except Refusal as refusal:
            party.outbox.refuse(said.link, refusal)

    def _admit(self, arrived: Arrived) -> None:
        party, join = self.party, arrived.join
        can_play = join.role == "player" and bool(party.kind.actions or not join.keyboard)
        try:
            member = roster.admit(
                self.state,
                join,
                arrived.fresh_token,
                self._house.max_watchers,
                can_play and party.has_free_seat,
            )
        except Refusal as refusal:
            close = CloseCode.BAD_GUESS if refusal.code in _GUESSES else CloseCode.REFUSED
            party.outbox.refuse(arrived.link, refusal, close)
        else:
            party.greet(member, Connection(arrived.link, join.token or arrived.fresh_token))
