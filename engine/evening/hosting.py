"""Whose room it is, who runs it, and who stands in for them."""

from dataclasses import dataclass, replace
from typing import Literal

from buzzroom.engine.durations import SECOND
from buzzroom.engine.evening.guests import AWAY_US, GONE_US, Guest, Guests, Presence, digest

ASK_US = 120 * SECOND


@dataclass(frozen=True, slots=True)
class Ask:
    """A guest wants to host, and needs most of the voters who are connected to agree."""

    kind: Literal["controls", "reclaim"]
    guest: str
    voters: tuple[str, ...]
    until_us: int
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()

    def undecided(self, guests: Guests) -> list[str]:
        here = (voter for voter in self.voters if voter in guests and guests[voter].connected)
        return [voter for voter in here if voter not in self.yes and voter not in self.no]

    def needs(self, guests: Guests) -> int:
        return (len(self.yes) + len(self.no) + len(self.undecided(guests))) // 2 + 1

    def is_granted(self, guests: Guests) -> bool:
        return len(self.yes) >= self.needs(guests)

    def is_lost(self, guests: Guests, now_us: int) -> bool:
        asker = guests.get(self.guest)
        is_waiting = asker is not None and asker.presence in (Presence.HERE, Presence.OUTSIDE)
        can_win = len(self.yes) + len(self.undecided(guests)) >= self.needs(guests)
        return not (is_waiting and can_win and now_us < self.until_us)


@dataclass(frozen=True, slots=True)
class Hosting:
    token: str
    """The digest of the host token."""
    owner: str | None = None
    deputy: str | None = None
    """The player who has the controls of an owner that is a big screen."""
    stand_in: str | None = None
    is_inherited: bool = False
    """The room passed on because its owner was away or left, and not by their choice."""
    vacant_us: int | None = None
    """Since when others have been waiting for whoever is in charge."""
    ask: Ask | None = None
    chosen_screen: str | None = None

    @property
    def chief(self) -> str | None:
        """Who has a host's powers."""
        return self.deputy or self.owner

    @property
    def host(self) -> str | None:
        """Who keeps play moving."""
        return self.stand_in or self.chief

    @property
    def due_us(self) -> int | None:
        """When it next changes by itself."""
        wait_us = GONE_US if self.owner else AWAY_US
        times = (
            None if self.vacant_us is None else self.vacant_us + wait_us,
            self.ask.until_us if self.ask else None,
        )
        return min(filter(None, times), default=None)

    def is_token(self, token: str | None) -> bool:
        return token is not None and digest(token) == self.token

    def given_to(self, owner: str) -> "Hosting":
        return Hosting(self.token, owner, chosen_screen=self.chosen_screen)

    def without(self, guest: str) -> "Hosting":
        """The guest has left. If the room was theirs, it passes on at once."""
        if guest == self.owner:
            return replace(self, owner=self.deputy, deputy=None, is_inherited=True)
        return replace(self, deputy=None) if guest == self.deputy else self

    def renamed(self, old: str, new: str) -> "Hosting":
        ranks = {rank: new for rank in ("owner", "deputy", "stand_in") if getattr(self, rank) == old}
        return replace(self, **ranks)  # type: ignore[arg-type]

    def trusts(self, screen: Guest, guests: Guests) -> bool:
        """Whether the host chose this screen, or is at it."""
        device = guests[self.owner].credentials.device if self.owner else None
        return screen.id in (self.owner, self.chosen_screen) or (
            device is not None and device == screen.credentials.device
        )


def settle(hosting: Hosting, guests: Guests, heir: str | None, may_stand_in: bool, now_us: int) -> Hosting:
    """Finds a stand-in or a new owner if one is due. `heir` is the connected guest who is next in line."""
    chief, stand_in = guests.get(hosting.chief or ""), guests.get(hosting.stand_in or "")
    keeper = stand_in.id if stand_in and not stand_in.absent else heir
    if keeper is None or (chief and chief.connected):
        return replace(hosting, stand_in=None, vacant_us=None)
    vacant_us = now_us if hosting.vacant_us is None else hosting.vacant_us
    # A new room waits a moment for its maker.
    wait_us = GONE_US if chief else 0 if hosting.is_inherited else AWAY_US
    if now_us < vacant_us + wait_us:
        return replace(
            hosting, stand_in=keeper if chief and chief.absent and may_stand_in else None, vacant_us=vacant_us
        )
    if hosting.deputy and hosting.owner and guests[hosting.owner].connected:
        return replace(hosting, deputy=None, stand_in=None, vacant_us=None)
    # A stand-in whose phone has just dropped may never be back, so the room goes to someone who is here.
    owner = keeper if guests[keeper].connected else heir or keeper
    return replace(hosting.given_to(owner), is_inherited=True)
