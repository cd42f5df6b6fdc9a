"""A guest: one person, bot or big screen, with one id for the whole evening."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from hashlib import sha256
from typing import Literal

from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import BLANKS, MAX_NAME_LENGTH
from buzzroom.engine.messages.requests import BotLevel

AWAY_US = 20 * SECOND
GONE_US = 600 * SECOND
# A dead phone still looks connected until its heartbeat is missed.
UNNOTICED_US = 10 * SECOND
RECENT_REACTIONS = 7

Kind = Literal["person", "keyboard", "screen", "bot"]


class Presence(StrEnum):
    HERE = "here"
    AWAY = "away"
    """Disconnected, and waited for."""
    ABSENT = "absent"
    """Away for so long that a bot holds their seat. Their place is kept."""
    GONE = "gone"
    """Away for so long that they give way to others. Their token still works."""
    LEFT = "left"
    OUTSIDE = "outside"
    """At the door, waiting to be vouched for."""


@dataclass(frozen=True, slots=True)
class Credentials:
    """What moves when a guest changes phones. Each is a digest."""

    token: str | None = None
    device: str | None = None
    password: str | None = None
    """A screen's: the room's password when it was let in."""


@dataclass(frozen=True, slots=True)
class Turn:
    """A guest's standing in a rotation."""

    games: int = 0
    last_game: int = 0
    benched: bool = False


@dataclass(frozen=True, slots=True)
class Guest:
    id: str
    name: str
    kind: Kind = "person"
    level: BotLevel | None = None
    credentials: Credentials = Credentials()
    presence: Presence = Presence.HERE
    since_us: int = 0
    """When they were last here, unless they are now."""
    joined_us: int = 0
    joined_in_game: int = 0
    """The number of the game that was running when they came, if any."""
    asked: str = ""
    """The look of the name that they asked for, if they got another."""
    namesakes: tuple[str, ...] = ()
    """Earlier guests who may be the same person."""
    team: int | None = None
    has_picked_team: bool = False
    handicap_ms: int = 0
    reactions_us: tuple[int, ...] = ()
    turn: Turn = Turn()
    taught: tuple[str, ...] = ()
    played: tuple[str, ...] = ()
    remote: bool = False
    """They are somewhere else than the others."""

    @property
    def connected(self) -> bool:
        return self.presence is Presence.HERE

    @property
    def absent(self) -> bool:
        return self.presence not in (Presence.HERE, Presence.AWAY)

    @property
    def left(self) -> bool:
        return self.presence is Presence.LEFT

    @property
    def is_inside(self) -> bool:
        return self.presence not in (Presence.LEFT, Presence.OUTSIDE)

    @property
    def is_expected(self) -> bool:
        """A person who is here, or whose phone is only asleep."""
        return self.kind != "bot" and self.presence in (Presence.HERE, Presence.AWAY, Presence.ABSENT)

    def reacted(self, reactions_us: Iterable[int]) -> "Guest":
        return replace(self, reactions_us=(*self.reactions_us, *reactions_us)[-RECENT_REACTIONS:])


Guests = Mapping[str, Guest]


def digest(secret: str) -> str:
    """How tokens, devices and passwords are stored."""
    return sha256(secret.encode(errors="replace")).hexdigest()[:32]


def bearer(guests: Guests, token: str) -> Guest | None:
    wanted = digest(token)
    return next((guest for guest in guests.values() if guest.credentials.token == wanted), None)


def named(guest: Guest, name: str, guests: Guests) -> Guest:
    """The guest with this name, numbered if someone else has it or one that looks the same."""
    others = (each for each in guests.values() if each.id != guest.id and each.is_inside)
    taken = set() if guest.kind == "screen" else {look(each.name) for each in others if each.kind != "screen"}
    given, number = name, 1
    while look(given) in taken:
        number += 1
        given = f"{name[: MAX_NAME_LENGTH - len(str(number)) - 1].rstrip()} {number}"
    return replace(guest, name=given, asked=look(name) if number > 1 else "")


def answers_to(guest: Guest, name_look: str) -> bool:
    return name_look == guest.asked or name_look == look(guest.name)


def namesakes(guests: Guests, name: str) -> tuple[str, ...]:
    """Who a newcomer may be: whoever has this name, or has dropped out under a longer or shorter one."""
    wanted = look(name)
    return tuple(
        guest.id
        for guest in guests.values()
        if guest.kind == "person"
        and (answers_to(guest, wanted) or (not guest.connected and _is_short_for(wanted, look(guest.name))))
    )


def claim_of(guest: Guest, guests: Guests) -> str | None:
    """The namesake who dropped out last before this guest came, as when a first phone has died."""
    if not (guest.namesakes and guest.connected):
        return None
    earlier = (guests[each] for each in guest.namesakes if each in guests)
    lost = [
        each for each in earlier if not each.connected and each.since_us <= guest.joined_us + UNNOTICED_US
    ]
    return max(lost, key=lambda each: each.since_us).id if lost else None


def next_presence(guest: Guest) -> tuple[int, Presence] | None:
    """When a guest who stays away is next given up on, and what they are from then."""
    if guest.presence is Presence.AWAY:
        return guest.since_us + AWAY_US, Presence.ABSENT
    return (guest.since_us + GONE_US, Presence.GONE) if guest.presence is Presence.ABSENT else None


def look(name: str) -> str:
    """The same for names that a reader could not tell apart."""
    if name.isascii():
        return name.lower().strip()
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(
        each for each in folded if unicodedata.category(each) != "Cf" and each not in BLANKS
    ).strip()


def _is_short_for(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) > 1 and long.startswith(short) and not long[-1].isdigit()
