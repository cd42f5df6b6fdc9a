"""Who may come in: the lock, the password, and the browsers of those who were removed."""

import unicodedata
from dataclasses import dataclass, field, replace

from buzzroom.engine.durations import SECOND
from buzzroom.engine.evening.guests import digest
from buzzroom.engine.messages import requests
from buzzroom.engine.messages.base import Refusal

SCREEN_WAIT_US = 300 * SECOND
MOST_BARRED = 200
REMOVED = ("removed", "The host removed you from the room.")
_SMART_PUNCTUATION = str.maketrans("‘’‚“”„–—", "'''\"\"\"--")


@dataclass(frozen=True, slots=True)
class Door:
    salt: str
    locked: bool = False
    password: str | None = None
    hide_code: bool = False
    reactions: bool = True
    barred: tuple[str, ...] = ()
    """The devices of removed guests."""
    barred_guests: dict[str, str] = field(default_factory=dict)
    """Who was removed on each of those devices. Format 2 did not note it."""
    screen_awaited_us: int = 0
    """Until when one big screen is let past the lock and the password."""

    def changed(self, change: requests.Door, now_us: int) -> "Door":
        door = replace(
            self, **change.model_dump(include={"locked", "hide_code", "reactions"}, exclude_none=True)
        )
        if change.password is not None:
            door = replace(
                door, password=self.salted(meant) if (meant := _as_meant(change.password)) else None
            )
        if change.admit_screen:
            door = replace(door, screen_awaited_us=now_us + SCREEN_WAIT_US)
        if change.readmit is True:
            return door._barring_only(())
        stay = (each for each in door.barred if door.barred_guests.get(each) != change.readmit)
        return door._barring_only(tuple(stay)) if change.readmit else door

    def barring(self, device: str, guest: str) -> "Door":
        door = replace(self, barred_guests=self.barred_guests | {device: guest})
        return door._barring_only((*self.barred, device)[-MOST_BARRED:])

    def _barring_only(self, devices: tuple[str, ...]) -> "Door":
        guests = {device: guest for device, guest in self.barred_guests.items() if device in devices}
        return replace(self, barred=devices, barred_guests=guests)

    def check_not_barred(self, device: str | None) -> None:
        if device in self.barred:
            raise Refusal(*REMOVED)

    def check_unlocked(self, is_host_away: bool) -> None:
        if self.locked:
            details = {"host_away": 1} if is_host_away else {}
            raise Refusal("locked", "The host has locked this room. Ask them to unlock it.", **details)

    def check_password(self, typed: str | None) -> None:
        if self.password and not typed:
            raise Refusal("password_required", "This room has a password. Ask the host for it.")
        # Format 1 stored a password exactly as it was typed.
        if self.password and typed and self.password not in map(self.salted, (_as_meant(typed), typed)):
            raise Refusal("wrong_password", "That is not this room's password.")

    def salted(self, password: str) -> str:
        return digest(self.salt + password)


def _as_meant(password: str) -> str:
    """Undoes what a phone's keyboard adds: a space, a capital at the start, and curly punctuation."""
    plain = " ".join(unicodedata.normalize("NFKC", password).translate(_SMART_PUNCTUATION).split())
    return plain[:1].lower() + plain[1:]
