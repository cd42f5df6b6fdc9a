"""What the operator can see and do, on one node or across a cluster."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Literal

from pydantic import BaseModel, Field

from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.room import snapshot
from buzzroom.server.admin.agent import Agent
from buzzroom.server.admin.channel import ANSWER_WITHIN_S, Channel
from buzzroom.server.admin.orders import (
    Announce,
    Answer,
    Ban,
    Close,
    Drain,
    Locate,
    NodeStatus,
    Order,
    Report,
)
from buzzroom.server.admin.rooms import RoomDetails, RoomSummary, details_of, summary_of
from buzzroom.server.node import Node
from buzzroom.server.proxies import ban_of_proxy
from buzzroom.server.runtime.logs import log_event
from buzzroom.server.sockets.link import NO_SUCH_ROOM
from buzzroom.server.stores.redis import RedisStore


class Nodes(BaseModel):
    nodes: list[NodeStatus]
    silent: int = Field(description="Nodes that did not answer in time.")
    cluster: bool


class Rooms(BaseModel):
    rooms: list[RoomSummary] = Field(description="Those that a node is running come first.")
    total: int


class Outcome(BaseModel):
    sockets: int = Field(description="How many were told, or closed.")
    silent: int = Field(description="Nodes that did not answer in time, and may not have acted yet.")


class Console:
    def __init__(self, node: Node) -> None:
        self._node, self.agent = node, Agent(node)
        self._channel = (
            Channel(node.store, self.agent.carry_out, self.agent.load_bans)
            if isinstance(node.store, RedisStore)
            else None
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """A node with no admin key of its own still follows orders and keeps bans."""
        if self._channel is None:
            await self.agent.load_bans()
        async with asyncio.TaskGroup() as tasks:
            jobs = [tasks.create_task(self.agent.keep_shedding())]
            if self._channel:
                jobs.append(tasks.create_task(self._channel.keep_listening()))
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._channel.is_listening.wait(), ANSWER_WITHIN_S)
            yield
            for job in jobs:
                job.cancel()

    async def nodes(self) -> Nodes:
        answers, silent = await self._ask(Report())
        nodes = sorted((answer.node for answer in answers), key=lambda node: node.name)
        return Nodes(nodes=nodes, silent=silent, cluster=self._channel is not None)

    async def rooms(self, prefix: str, offset: int, limit: int) -> Rooms:
        answers, _ = await self._ask(Report())
        owners = {code: answer.node.name for answer in answers for code in answer.codes}
        stored = {code for code in await self._node.store.codes() if code.startswith(prefix)}
        codes = sorted(stored & owners.keys()) + sorted(stored - owners.keys())
        rooms = []
        for code in codes[offset : offset + limit]:
            try:
                if saved := await self._node.store.read(code):
                    rooms.append(summary_of(snapshot.load(saved, self._node.config.games), owners.get(code)))
            except Refusal:
                rooms.append(RoomSummary(code=code))
            # SQLite's reads never wait, and races must not wait for a long list.
            await asyncio.sleep(0)
        return Rooms(rooms=rooms, total=len(codes))

    async def room(self, code: str) -> RoomDetails:
        saved = await self._node.store.read(code)
        if saved is None:
            raise Refusal(*NO_SUCH_ROOM)
        answers, _ = await self._ask(Locate(code=code))
        owner = next((answer.node.name for answer in answers if code in answer.codes), None)
        addresses = {token: address for answer in answers for token, address in answer.addresses.items()}
        return details_of(snapshot.load(saved, self._node.config.games), owner, addresses)

    async def close_room(self, code: str, by: Literal["operator", "host"], reason: str = "") -> Outcome:
        if not await self._exists(code):
            raise Refusal(*NO_SUCH_ROOM)
        # Guests are told first. Once the room is gone, all that they could learn is that it does not exist.
        outcome = await self._order(Close(code=code, message=f"The {by} closed this room. {reason}".strip()))
        if await self._node.store.delete(code):
            await self._node.count_rooms(-1)
            log_event("room_closed", room=code, by=by)
        return outcome

    async def announce(self, message: str) -> Outcome:
        return await self._order(Announce(message=message))

    async def bans(self) -> list[str]:
        return sorted(await self._node.store.bans())

    async def set_ban(self, address: str, is_banned: bool) -> Outcome:
        if is_banned and any(address in answer.proxies for answer in (await self._ask(Report()))[0]):
            raise Refusal("not_allowed", ban_of_proxy(address))
        if not await self._node.store.set_ban(address, is_banned) and not is_banned:
            raise Refusal("not_found", f"{address} is not banned.")
        return await self._order(Ban(address=address, is_banned=is_banned))

    async def set_draining(self, name: str, is_draining: bool) -> NodeStatus:
        nodes = (await self.nodes()).nodes
        if all(node.name != name for node in nodes):
            raise Refusal("not_found", "No node has that name.")
        has_heir = any(node.name != name and node.state in ("ready", "overloaded") for node in nodes)
        if is_draining and self._channel and not has_heir:
            raise Refusal("last_node", "No other node could take its rooms. Start another node first.")
        answers, _ = await self._ask(Drain(node=name, is_draining=is_draining))
        for answer in answers:
            if answer.node.name == name:
                return answer.node
        raise Refusal("not_found", "That node has stopped answering.")

    async def _exists(self, code: str) -> bool:
        try:
            return await self._node.store.read(code) is not None
        except Refusal:
            # It cannot be read, but it can be deleted.
            return True

    async def _order(self, order: Order) -> Outcome:
        answers, silent = await self._ask(order)
        return Outcome(sockets=sum(answer.sockets for answer in answers), silent=silent)

    async def _ask(self, order: Order) -> tuple[list[Answer], int]:
        return await self._channel.ask(order) if self._channel else ([self.agent.carry_out(order)], 0)
