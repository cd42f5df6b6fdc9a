"""Rates and counts that keep one visitor from spoiling the server for the rest."""

from collections import Counter
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_address, ip_network
from secrets import compare_digest
from typing import NamedTuple

from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Refusal
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.clock import Clock
from buzzroom.server.settings import ServerSettings

MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
# A socket may save up this long's worth of messages, since a bad link delivers them in a clump.
MESSAGE_BURST_S = 5


class Visitor(NamedTuple):
    address: str
    key: str | None = None
    unlimited: bool = False


@dataclass(slots=True)
class Allowance:
    """`most` at once, and as many again in each period."""

    most: int
    period_us: int
    full_at_us: int = 0

    def is_spent(self, now_us: int) -> bool:
        return self.full_at_us - now_us > self.period_us - self.period_us // self.most

    def spend(self, now_us: int) -> bool:
        if self.is_spent(now_us):
            return False
        self.full_at_us = max(self.full_at_us, now_us) + self.period_us // self.most
        return True


def over_limit(code: str, message: str) -> Refusal:
    metrics.REFUSALS.labels(code).inc()
    return Refusal(code, message)


def matches(offered: str | None, key: str | None) -> bool:
    return bool(offered and key and compare_digest(offered.encode(errors="replace"), key.encode()))


class Limits:
    def __init__(self, settings: ServerSettings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._rates = {
            "rooms": (settings.rooms_per_address_per_hour, HOUR),
            "guesses": (settings.guesses_per_minute, MINUTE),
            "files": (settings.files_per_minute, MINUTE),
        }
        self._allowances: dict[tuple[str, str], Allowance] = {}
        self._connections: Counter[str] = Counter()

    def visitor(self, host: str, key: str | None) -> Visitor:
        unlimited = self._settings.testing or matches(key, self._settings.operator_key)
        return Visitor(_household(host), key, unlimited)

    def connect(self, visitor: Visitor, connections: int) -> None:
        settings = self._settings
        if connections >= settings.max_connections and not settings.testing:
            raise over_limit("server_full", "This server has all the players it can take. Try again soon.")
        most = settings.max_connections_per_address
        if self._connections[visitor.address] >= most and not visitor.unlimited:
            raise over_limit("too_many_connections", f"At most {most} connections may come from one address.")
        self._connections[visitor.address] += 1

    def disconnect(self, visitor: Visitor) -> None:
        self._connections[visitor.address] -= 1
        if not self._connections[visitor.address]:
            del self._connections[visitor.address]

    def message_allowance(self, visitor: Visitor) -> Allowance | None:
        most = self._settings.messages_per_second * MESSAGE_BURST_S
        return None if visitor.unlimited else Allowance(most, MESSAGE_BURST_S * SECOND)

    def create_room(self, visitor: Visitor, stored_rooms: int) -> None:
        settings = self._settings
        keys = (settings.create_key, settings.operator_key)
        if settings.create_key:
            self.check_guesses(visitor)
            if not any(matches(visitor.key, key) for key in keys):
                self.note_wrong_guess(visitor)
                raise over_limit(
                    "key_required", "Making a room on this server takes a key. Ask its operator."
                )
        if not settings.testing and (stored_rooms >= settings.max_rooms or self._clock.overloaded):
            raise over_limit("server_full", "This server is too busy for a new room. Try again soon.")
        most = settings.rooms_per_address_per_hour
        self._spend(
            "rooms", visitor, f"One address may make {most} rooms an hour. Try again in a few minutes."
        )

    def transfer_file(self, visitor: Visitor) -> None:
        most = self._settings.files_per_minute
        self._spend("files", visitor, f"One address may send or fetch {most} files a minute. Wait a moment.")

    def check_guesses(self, visitor: Visitor) -> None:
        """Comes before any look-up, so that a refused guesser learns nothing from a lucky guess."""
        allowance = self._allowances.get(("guesses", visitor.address))
        if allowance and not visitor.unlimited and allowance.is_spent(self._clock.now_us()):
            raise over_limit("rate_limited", "Too many wrong codes or passwords from here. Wait a minute.")

    def note_wrong_guess(self, visitor: Visitor) -> None:
        if not visitor.unlimited:
            self._allowance("guesses", visitor).spend(self._clock.now_us())

    def forget_the_idle(self) -> None:
        now_us = self._clock.now_us()
        self._allowances = {key: kept for key, kept in self._allowances.items() if kept.full_at_us > now_us}

    def _spend(self, what: str, visitor: Visitor, message: str) -> None:
        if not visitor.unlimited and not self._allowance(what, visitor).spend(self._clock.now_us()):
            raise over_limit("rate_limited", message)

    def _allowance(self, what: str, visitor: Visitor) -> Allowance:
        return self._allowances.setdefault((what, visitor.address), Allowance(*self._rates[what]))


def _household(host: str) -> str:
    """One IPv6 subscriber holds a whole /64, so that counts as one address."""
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return host
