"""The evening as one value. It is stored, so a new field needs a default, and no default may change."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field, InstanceOf

from buzzroom.engine.evening.cup import Cup
from buzzroom.engine.evening.door import Door
from buzzroom.engine.evening.guests import Guest
from buzzroom.engine.evening.hosting import Hosting
from buzzroom.engine.evening.lesson import Lesson
from buzzroom.engine.evening.names import default_name
from buzzroom.engine.evening.results import Attendance, with_names_hidden
from buzzroom.engine.evening.standings import Carried, Past
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import DeckInUse, PackInUse, PlaylistEntry, Result, RoomSettings
from buzzroom.engine.messages.requests import Role


@dataclass(frozen=True, slots=True)
class Evening:
    game: str
    settings: RoomSettings
    hosting: Hosting
    door: Door
    game_settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    deck: DeckInUse | None = None
    pack: PackInUse | None = None
    public: bool = False
    """Strangers meet here, so it has no host, and shows no text of theirs."""
    starts_us: int | None = None
    """When a public room starts its next game."""

    guests: dict[str, Guest] = field(default_factory=dict)
    guests_ever: int = 0
    merged: dict[str, str] = field(default_factory=dict)
    """For an entry that proved to be a second one, the guest whose it was."""
    removed: tuple[str, ...] = ()
    """Those who have played and were removed. Their names are hidden."""

    seats: tuple[str, ...] = ()
    queue: tuple[str, ...] = ()
    first: str | None = None
    team_names: dict[int, str] = field(default_factory=dict)
    lesson: Lesson | None = None
    cup: Cup | None = None

    playlist: tuple[PlaylistEntry, ...] = ()
    entries_ever: int = 0
    cued: int | None = None
    """The entry that the chosen game stands for."""
    is_closed: bool = False

    games: int = 0
    """How many have started."""
    attendance: dict[str, Attendance] = field(default_factory=dict)
    """Everyone who has sat in the running game."""
    carried: dict[str, Carried] = field(default_factory=dict)
    counted_after: int = 0
    """The standings are `carried` and the games after this one."""
    past: Annotated[InstanceOf[Past], Field(exclude=True)] = field(default_factory=Past)

    @property
    def players(self) -> list[Guest]:
        return [self.guests[player] for player in self.seats]

    @property
    def uploads_in_use(self) -> set[str]:
        """The ids of the decks and packs that the store must not drop to make space."""
        listed = (each for entry in self.playlist for each in (entry.deck, entry.pack))
        return {each.id for each in (self.deck, self.pack, *listed) if each}

    @property
    def hidden_name(self) -> str:
        return default_name("player", self.settings.language)

    def guest(self, guest_id: str) -> Guest:
        guest = self.guests.get(guest_id)
        if guest is None or not (guest.is_inside or guest_id in self.seats):
            raise Refusal("no_such_player", "Nobody in this room has that id.")
        return guest

    def player(self, guest_id: str) -> Guest:
        guest = self.guest(guest_id)
        if guest_id not in self.seats:
            raise Refusal("no_such_player", "That guest has no seat.")
        return guest

    def role(self, guest: Guest) -> Role:
        return "screen" if guest.kind == "screen" else "player" if guest.id in self.seats else "spectator"

    def resolve(self, entry: str) -> str:
        """The guest whom an id in a result now stands for."""
        return self.merged.get(entry, entry)

    def shown(self, result: Result) -> Result:
        removed = {row.id for row in result.players if self.resolve(row.id) in self.removed}
        return with_names_hidden(result, removed, self.hidden_name)

    def with_guests(self, *guests: Guest) -> "Evening":
        return replace(self, guests=self.guests | {guest.id: guest for guest in guests}) if guests else self
