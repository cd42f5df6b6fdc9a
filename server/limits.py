"""Rates and counts that keep one visitor from spoiling the server for the rest."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_address, ip_network
from secrets import compare_digest
from typing import NamedTuple
from weakref import WeakValueDictionary

from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import Refusal
from buzzroom.server.runtime import metrics
from buzzroom.server.runtime.allowance import Allowance
from buzzroom.server.runtime.work import Visitor as Visitor
from buzzroom.server.settings import ServerSettings
from buzzroom.server.stores import StoreError
from buzzroom.server.stores.ledger import Ledger

MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
# A socket may save up this long's worth of messages, since a bad link delivers them in a clump.
MESSAGE_BURST_S = 5
DECKS_AT_ONCE = 2
# The address of all who come through a tunnel that cannot be believed about who they are.
THROUGH_TUNNEL = "tunnel"
# A try is charged until it proves right, so tries under way may hold only a small part of the allowance.
GUESS_SHARE_AT_ONCE = 0.1


class _Rate(NamedTuple):
    most: int
    period_us: int
    message: str


@dataclass(slots=True)
class Guess:
    is_wrong: bool = False


def over_limit(code: str, message: str) -> Refusal:
    metrics.REFUSALS.labels(code).inc()
    return Refusal(code, message)


def matches(offered: str | None, key: str | None) -> bool:
    return bool(offered and key and compare_digest(offered.encode(errors="replace"), key.encode()))


class Limits:
    def __init__(self, settings: ServerSettings, ledger: Ledger) -> None:
        self._settings, self._ledger = settings, ledger
        self._rates = {
            "rooms": _Rate(
                settings.rooms_per_address_per_hour,
                HOUR,
                "One address may make {} rooms an hour. Try again in a few minutes.",
            ),
            "guesses": _Rate(
                settings.guesses_per_minute,
                MINUTE,
                "Too many wrong codes or passwords from here. Wait a minute.",
            ),
            "files": _Rate(
                settings.files_per_minute,
                MINUTE,
                "One address may send or fetch {} files a minute. Wait a moment.",
            ),
            "quick-plays": _Rate(
                settings.quick_plays_per_minute,
                MINUTE,
                "One address may ask for {} tables a minute. Wait a moment.",
            ),
            "connections": _Rate(
                settings.connections_per_minute,
                MINUTE,
                "One address may connect {} times a minute. Wait a moment.",
            ),
        }
        self._storage = Allowance(settings.stored_bytes_per_address_per_day, DAY)
        self._connections: Counter[str] = Counter()
        self._all_connections = 0
        self._unreported: set[str] = set()
        self._has_unreported = asyncio.Event()
        self._queues: WeakValueDictionary[tuple[str, str], asyncio.Semaphore] = WeakValueDictionary()

    def visitor(self, host: str, key: str | None) -> Visitor:
        unlimited = self._settings.testing or matches(key, self._settings.operator_key)
        return Visitor(household(host), key, unlimited)

    async def connect(self, visitor: Visitor) -> None:
        """Counts a socket before anything is awaited, so that simultaneous ones cannot all slip in."""
        settings = self._settings
        if self._all_connections >= settings.max_connections and not settings.testing:
            raise over_limit("server_full", "This server has all the players it can take. Try again soon.")
        self._all_connections += 1
        if visitor.unlimited:
            return
        self._connections[visitor.address] += 1
        count, most = self._connections[visitor.address], settings.max_connections_per_address
        try:
            # While the store is away, sockets are still taken, so that they can be told to wait.
            with suppress(StoreError):
                await self._spend("connections", visitor)
                count += await self._report(visitor.address) if count <= most else 0
            if count > most:
                raise over_limit(
                    "too_many_connections", f"At most {most} connections may come from one address."
                )
        except BaseException:
            self.disconnect(visitor)
            raise

    def disconnect(self, visitor: Visitor) -> None:
        self._all_connections -= 1
        if visitor.unlimited:
            return
        self._connections[visitor.address] -= 1
        if not self._connections[visitor.address]:
            del self._connections[visitor.address]
        self._report_soon(visitor.address)

    async def keep_reporting(self) -> None:
        """Tells the other nodes of counts that have changed."""
        while True:
            await self._has_unreported.wait()
            self._has_unreported.clear()
            while self._unreported:
                address = self._unreported.pop()
                with suppress(StoreError):
                    await self._report(address)

    async def _report(self, address: str) -> int:
        """Gives the other nodes' count. Reports can overtake each other, so a stale one is made again."""
        count = self._connections[address]
        elsewhere = await self._ledger.note_sockets(address, count)
        if count != self._connections[address]:
            self._report_soon(address)
        return elsewhere

    def _report_soon(self, address: str) -> None:
        self._unreported.add(address)
        self._has_unreported.set()

    def message_allowance(self, visitor: Visitor) -> Allowance | None:
        most = self._settings.messages_per_second * MESSAGE_BURST_S
        return None if visitor.unlimited else Allowance(most, MESSAGE_BURST_S * SECOND)

    async def check_create_key(self, visitor: Visitor) -> None:
        settings = self._settings
        if settings.create_key:
            async with self.guess(visitor) as guess:
                keys = (settings.create_key, settings.operator_key)
                guess.is_wrong = not any(matches(visitor.key, key) for key in keys)
            if guess.is_wrong:
                raise over_limit(
                    "key_required", "Making a room on this server takes a key. Ask its operator."
                )

    async def create_room(self, visitor: Visitor) -> None:
        await self._spend("rooms", visitor)

    async def quick_play(self, visitor: Visitor) -> None:
        await self._spend("quick-plays", visitor)

    async def transfer_file(self, visitor: Visitor) -> None:
        await self._spend("files", visitor)

    def store(self, visitor: Visitor, size_bytes: int) -> bool:
        """Whether the address may add so much to the store."""
        key = f"storage:{visitor.address}"
        return visitor.unlimited or self._ledger.spend_here(key, self._storage, size_bytes)

    @asynccontextmanager
    async def guess(self, visitor: Visitor) -> AsyncIterator[Guess]:
        """Goes around any look at a code, password, token or key. It charges first, and refunds if right.

        So a refused guesser learns nothing from a lucky guess, however many they send at once.
        """
        guess = Guess()
        if visitor.unlimited:
            yield guess
            return
        rate = self._rates["guesses"]
        async with self.queue("guesses", visitor, max(int(rate.most * GUESS_SHARE_AT_ONCE), 1)):
            await self._spend("guesses", visitor)
            try:
                yield guess
            finally:
                if not guess.is_wrong:
                    with suppress(StoreError):
                        await self._ledger.refund(f"guesses:{visitor.address}", rate)

    def queue(self, what: str, visitor: Visitor, at_once: int = DECKS_AT_ONCE) -> asyncio.Semaphore:
        """Lets an address do only so much of one thing at a time. The rest waits."""
        queue = asyncio.Semaphore(at_once)
        return queue if visitor.unlimited else self._queues.setdefault((what, visitor.address), queue)

    async def _spend(self, what: str, visitor: Visitor) -> None:
        rate = self._rates[what]
        if not (visitor.unlimited or await self._ledger.spend(f"{what}:{visitor.address}", rate)):
            raise over_limit("rate_limited", rate.message.format(rate.most))


def household(host: str) -> str:
    """One IPv6 subscriber holds a whole /64, so that counts as one address."""
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return host
