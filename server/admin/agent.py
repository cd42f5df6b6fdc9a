"""Carries out the operator's orders on this node's own sockets and rooms."""

import asyncio
import os
import secrets
import socket
from contextlib import suppress

from buzzroom.engine.durations import SECOND
from buzzroom.engine.evening.guests import digest
from buzzroom.engine.messages.base import Refusal, encode
from buzzroom.engine.messages.events import CloseCode, Notice
from buzzroom.process.version import version
from buzzroom.server.admin.orders import (
    Announce,
    Answer,
    Ban,
    Close,
    Drain,
    Locate,
    NodeState,
    NodeStatus,
    Order,
)
from buzzroom.server.node import HAND_OVER_S, Node
from buzzroom.server.sockets.framing import text_frame
from buzzroom.server.sockets.link import SocketLink
from buzzroom.server.stores import StoreError

BANNED = ("banned", "This server's operator has banned your address.")
DRAINING = ("draining", "This server is about to restart. Try again in a few minutes.")
SHED_EVERY_S = 0.25
# Long enough to read the results, and shorter than a public table waits before its next game.
LAST_RESULTS_US = 8 * SECOND


class Agent:
    def __init__(self, node: Node) -> None:
        self.name = f"{socket.gethostname().partition('.')[0]}-{secrets.token_hex(2)}"
        self.banned: set[str] = set()
        self._node, self._began_us = node, node.clock.now_us()
        self.is_draining = False
        self._played_us: dict[str, int] = {}
        """When each public table was last seen playing during a drain."""

    @property
    def turns_sockets_away(self) -> bool:
        """A lone server has nowhere to send its guests, so its games go on while it drains."""
        return self._node.is_cut_off or (self.is_draining and self._node.settings.redis is not None)

    def check_takes_rooms(self) -> None:
        """In a cluster a new room is only stored, and another node will run it."""
        if self.is_draining and not self.turns_sockets_away:
            raise Refusal(*DRAINING)

    def carry_out(self, order: Order) -> Answer:
        node, reached = self._node, []
        match order:
            case Announce():
                frame, reached = text_frame(encode(Notice(message=order.message))), self._open_links()
                for link in reached:
                    link.send(frame)
            case Close():
                reached = [link for link in node.links if link.code == order.code and link.is_open]
                for link in reached:
                    link.refuse(Refusal("room_closed", order.message), CloseCode.REMOVED)
            case Ban(is_banned=True):
                self.banned.add(order.address)
                reached = self._turn_out_the_banned()
            case Ban():
                self.banned.discard(order.address)
            case Drain(node=self.name):
                self.is_draining = order.is_draining
                self._played_us.clear()
            case Drain():
                pass
            case Locate():
                links = (link for link in self._open_links() if link.code == order.code)
                addresses = {digest(link.token): link.address for link in links}
                return Answer(node=self._status(), codes=self._owned(), addresses=addresses)
            case _:
                return Answer(node=self._status(), codes=self._owned(), proxies=list(node.proxies.shared))
        return Answer(node=self._status(), sockets=len(reached))

    async def load_bans(self) -> None:
        self.banned = await self._node.store.bans()
        self._turn_out_the_banned()

    async def keep_shedding(self) -> None:
        """Sends guests to other nodes while this one drains or is cut off."""
        while True:
            await asyncio.sleep(SHED_EVERY_S)
            if self.turns_sockets_away:
                for link in self._open_links():
                    link.send_away()
                with suppress(StoreError, TimeoutError):
                    await self._give_up_rooms()
            elif self.is_draining:
                self._close_public_tables()

    def _close_public_tables(self) -> None:
        """They start game after game by themselves, so a lone server would never empty."""
        now_us, tables = self._node.clock.now_us(), self._node.quick_play.playing_by_code()
        self._played_us |= {code: now_us for code, is_playing in tables.items() if is_playing}
        for link in self._open_links():
            played_us = self._played_us.get(link.code)
            if link.code in tables and (played_us is None or now_us - played_us > LAST_RESULTS_US):
                link.refuse(Refusal(*DRAINING), CloseCode.REFUSED)

    async def _give_up_rooms(self) -> None:
        if registry := self._node.registry:
            await asyncio.wait_for(registry.save_all(), HAND_OVER_S)
            for runner in list(registry.runners.values()):
                # Released first, so that the links which it drops do not find it here again.
                await self._node.store.release(runner.code, runner.epoch)
                registry.drop(runner)

    def _turn_out_the_banned(self) -> list[SocketLink]:
        links = [link for link in self._open_links() if link.address in self.banned]
        for link in links:
            link.refuse(Refusal(*BANNED), CloseCode.REMOVED)
        return links

    def _open_links(self) -> list[SocketLink]:
        return [link for link in self._node.links if link.is_open]

    def _owned(self) -> list[str]:
        return list(self._node.registry.runners) if self._node.registry else []

    def _status(self) -> NodeStatus:
        node = self._node
        return NodeStatus(
            name=self.name,
            version=version(),
            pid=os.getpid(),
            state=self._state(),
            uptime_s=(node.clock.now_us() - self._began_us) // SECOND,
            rooms=len(node.registry.runners) if node.registry else 0,
            connections=len(node.links),
        )

    def _state(self) -> NodeState:
        if self.is_draining:
            return "draining"
        if self._node.registry is None:
            return "no_store"
        return "overloaded" if self._node.clock.overloaded else "ready"
