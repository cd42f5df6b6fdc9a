"""A real room with scripted guests and a clock that a test moves."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar, cast, get_args

from buzzroom.engine.deck import Deck
from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import Language
from buzzroom.engine.messages.requests import Join
from buzzroom.engine.pack import Pack, Question, QuestionKind
from buzzroom.engine.plugin import check_class
from buzzroom.engine.room.inputs import Connected, Dropped, Input, Received, Recovered, Stalled, Tick
from buzzroom.engine.room.room import Room, RoomConfig, Step
from buzzroom.engine.room.uploads import PACK_MARK, Upload, UploadNeeded
from buzzroom.engine.scoring import Lag, Stamp

G = TypeVar("G", bound=Game)
Json = dict[str, Any]

HOST_TOKEN = "the-host-token"
NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo")
SAMPLE_DECK = Deck(**{kind: tuple(f"<{kind} {n}>" for n in range(300)) for kind in Deck.model_fields})
SAMPLE_PACK = Pack(
    questions=tuple(
        Question(
            text=f"<question {n}>",
            kind=kind,
            options=(f"<wrong {n}>", f"<answer {n}>") if kind == "choice" else (),
            answers=(str(777_000 + n) if kind == "number" else f"<answer {n}>",),
            number=777_000 + n if kind == "number" else None,
            round=f"<round {n // 3}>",
            explanation=f"<explanation {n}>",
            notes=f"<notes {n}>",
            picture="" if n % 4 else f"p{n:031}",
        )
        for n, kind in enumerate(get_args(QuestionKind) * 2, 1)
    )
)
_BUILT_IN = SAMPLE_PACK.model_copy(update={"is_built_in": True})


class Guest:
    """One connection to the room. Messages are plain JSON, as a browser gets them."""

    def __init__(self, playtest: "Playtest[Any]", link: int) -> None:
        self.link, self.lag = link, Lag()
        self.inbox: list[Json] = []
        self.latest: dict[str, Json] = {}
        """The last message of each type. `brief` messages are added up under `room` and `game`."""
        self.closed: object = None
        self._playtest = playtest
        self._reveals_us: dict[int, int] = {}

    @property
    def id(self) -> str:
        return str(self.latest["welcome"]["you"])

    @property
    def token(self) -> str:
        return str(self.latest["welcome"]["token"])

    @property
    def room(self) -> Json:
        return self.latest["room"]

    @property
    def game(self) -> Json:
        """This guest's latest view of the game."""
        return self.latest["game"]

    def send(self, kind: str, /, **fields: Any) -> None:
        """Sends a message of this type. Raises `Refusal` if it is turned down."""
        if error := self.send_frame(json.dumps({"type": kind, **fields}).encode()):
            raise Refusal(error["code"], error["message"], **error["details"])

    def tap(self, action: str, after_ms: float = 0) -> None:
        """Waits, and then presses a buzzer on the latest reveal."""
        self._playtest.wait(ms=after_ms)
        self.send("tap", flip=self.game["flip"], action=action, at_us=self._playtest.now_us)

    def send_frame(self, frame: bytes, stalled: bool = False) -> Json | None:
        """Returns the `error` that the frame got, if any."""
        heard = len(self.inbox)
        since_us = {flip: self._playtest.now_us - at_us for flip, at_us in self._reveals_us.items()}
        self._playtest.apply(Received(self.link, frame, Stamp(since_us, self.lag, stalled)))
        return next((message for message in self.inbox[heard:] if message["type"] == "error"), None)

    def drop(self) -> None:
        """Loses the connection. `Playtest.resume` brings the guest back."""
        self.closed = "dropped"
        self._playtest.apply(Dropped(self.link))

    def receive(self, message: Json, reveal: int) -> None:
        self.inbox.append(message)
        self.latest[message["type"]] = message
        if message["type"] == "brief":
            known = {} if message.get("afresh") else self.latest[message["of"]]
            kept = {field: value for field, value in known.items() if field not in message.get("unset", ())}
            own = {"own": message["own"]} if "own" in message else {}
            self.latest[message["of"]] = kept | message["set"] | own
        if reveal:
            earlier = {flip: at_us for flip, at_us in self._reveals_us.items() if flip == reveal - 1}
            self._reveals_us = earlier | {reveal: self._playtest.now_us}


class Playtest(Generic[G]):
    """A room in its lobby, with its players joined. The first of them hosts.

    Keyword arguments are settings. Whatever the game's code raises, other than `Refusal`, is raised again.
    """

    guest_class = Guest
    may_record = True

    def __init__(
        self,
        game: type[G],
        players: int | None = None,
        /,
        *,
        seed: str = "1",
        deck: Deck = SAMPLE_DECK,
        pack: Pack | None = None,
        **settings: Any,
    ) -> None:
        self.config = self.configure({check_class(game).name: game}, deck)
        self.config = replace(self.config, packs=dict.fromkeys(get_args(Language), _BUILT_IN))
        self.room = Room.create(self.config, "TEST", game.name, settings, HOST_TOKEN, seed)
        self.now_us = 0
        self.guests: dict[int, Guest] = {}
        self.journal: list[Json] = []
        self.results: list[bytes] = []
        self.uploads: dict[str, Deck | Pack] = {}
        self._match = self._evening = b""
        self.save()
        count = game.min_players + (not game.host_plays) if players is None else players
        self.players = [
            self.join(self.name_of(n), host_token=None if n else HOST_TOKEN) for n in range(count)
        ]
        if pack:
            self.use_pack(pack)

    @property
    def host(self) -> Guest:
        return self.players[0]

    @property
    def game(self) -> G:
        """The running game itself. A test may read its fields, or set them to stage a situation."""
        assert self.room.match.game, "No game has started."
        return cast(G, self.room.match.game)

    @property
    def stored(self) -> bytes:
        return b"%b\n%b" % (self._match, self._evening)

    def start(self) -> "Playtest[G]":
        self.host.send("start")
        return self

    def use_pack(self, pack: Pack) -> None:
        """The host uploads it, and picks it."""
        self.uploads[pack_id := f"{PACK_MARK}{len(self.uploads)}"] = pack
        self.host.send("use_pack", pack=pack_id)

    def join(self, name: str | None = None, **fields: Any) -> Guest:
        """A new connection. The fields are those of `join`, such as `role="spectator"`."""
        link = len(self.guests) + 1
        guest = self.guests[link] = self.guest_class(self, link)
        self.apply(Connected(link, Join(name=name, **fields), f"token-{link}-secret"))
        return guest

    def resume(self, guest: Guest) -> Guest:
        """A new connection to the guest's seat."""
        return self.join(token=guest.token)

    def wait(self, ms: float = 0, s: float = 0) -> None:
        """Moves the clock on. Timers, bots and races act as their times come."""
        until_us = self.now_us + round(ms * MS + s * SECOND)
        while (deadline_us := self.room.deadline_us()) is not None and deadline_us <= until_us:
            self.now_us = max(self.now_us, deadline_us)
            self.apply(Tick())
            assert self.room.deadline_us() != deadline_us, "The room did nothing about its deadline."
        self.now_us = until_us

    def stall(self) -> None:
        """The server stands still for long enough to spoil a race."""
        self.apply(Stalled())

    def crash(self) -> None:
        """The server is killed and started again. Every connection is lost."""
        for guest in self.guests.values():
            guest.closed = guest.closed or "crashed"
        self.room = Room.load(self.config, self.stored, self.results)
        self.now_us = self.room.now_us
        self.apply(Recovered())

    # What follows is for the kit's own subclasses.

    def configure(self, games: Mapping[str, type[Game]], deck: Deck) -> RoomConfig:
        return RoomConfig(games, deck, max_watchers=20, max_journal_bytes=2**40, merges_rooms=False)

    def name_of(self, place: int) -> str:
        return NAMES[place % len(NAMES)]

    def on_fault(self, fault: Exception) -> None:
        raise fault

    def should_save(self, step: Step) -> bool:
        return step.is_unsaved

    def save(self) -> None:
        self._match, _, entries, evening, results = self.room.save(self.may_record)
        self._evening = evening or self._evening
        self.journal += map(json.loads, entries)
        self.results += [result for _, result in results]

    def apply(self, event: Input) -> None:
        if (kept := self.room.match.kept) and not kept.unchecked:
            # The test may have set the game's fields.
            kept.store()
        try:
            step = self.room.apply(event, self.now_us)
        except UploadNeeded as needed:
            step = self.room.apply(
                event, self.now_us, Upload(needed.upload_id, self.uploads.get(needed.upload_id))
            )
        if self.should_save(step):
            self.save()
        for send in step.sends:
            message = json.loads(send.payload) if send.payload and send.links else None
            for guest in (self.guests[link] for link in send.links):
                assert not guest.closed, "A message was addressed to a closed link."
                if message:
                    guest.receive(message, send.reveal)
                guest.closed = send.close
        for fault in step.faults:
            self.on_fault(fault)
