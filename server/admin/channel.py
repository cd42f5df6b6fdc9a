"""Puts an order to every node of a cluster through Redis, and gathers their answers.

Redis says how many nodes heard an order, so there is no list of nodes to keep up to date.
"""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from itertools import count

from pydantic import BaseModel, ValidationError
from redis.exceptions import OutOfMemoryError

from buzzroom.server.admin.orders import Answer, Order
from buzzroom.server.stores import StoreError
from buzzroom.server.stores.redis import RedisStore

log = logging.getLogger(__name__)

ANSWER_WITHIN_S = 2
CHECK_AFTER_S = 2
RETRY_S = 0.25


class _Question(BaseModel):
    number: int
    reply_to: str
    order: Order


class _Reply(BaseModel):
    number: int
    answer: Answer


class Channel:
    def __init__(
        self, store: RedisStore, carry_out: Callable[[Order], Answer], catch_up: Callable[[], Awaitable[None]]
    ) -> None:
        """`catch_up` is called at each subscription, since orders may have been missed before it."""
        self._store, self._carry_out, self._catch_up = store, carry_out, catch_up
        self._replies = f"buzzroom:{{admin}}:replies:{secrets.token_hex(8)}"
        # Channels are shared by all of a Redis's numbered databases, and each may hold another cluster.
        self._orders = f"buzzroom:{{admin}}:orders:{store.client.database}"
        self._numbers = count()
        self._awaited: dict[int, asyncio.Queue[Answer]] = {}
        self.is_listening = asyncio.Event()
        self._is_refused = False
        """A full Redis refuses subscriptions. This node can then give orders, but hears no other node."""

    async def ask(self, order: Order) -> tuple[list[Answer], int]:
        """The answers, and how many nodes heard but gave none in time."""
        question = _Question(number=next(self._numbers), reply_to=self._replies, order=order)
        if self._is_refused:
            return [self._carry_out(order)], await self._store.publish(
                self._orders, question.model_dump_json()
            )
        if not self.is_listening.is_set():
            raise StoreError("This node cannot hear the others just now.")
        queue = self._awaited[question.number] = asyncio.Queue[Answer]()
        answers: list[Answer] = []
        try:
            heard = await self._store.publish(self._orders, question.model_dump_json())
            if not heard:
                raise StoreError("No node hears the operator's orders just now.")
            with suppress(TimeoutError):
                async with asyncio.timeout(ANSWER_WITHIN_S):
                    while len(answers) < heard:
                        answers.append(await queue.get())
        finally:
            del self._awaited[question.number]
        return answers, heard - len(answers)

    async def keep_listening(self) -> None:
        while True:
            # The node itself logs the loss of its store.
            try:
                with self._store.errors():
                    await self._listen()
            except StoreError as failure:
                self._is_refused = isinstance(failure.__cause__, OutOfMemoryError)
            if self._is_refused:
                with suppress(StoreError):
                    await self._catch_up()
            self.is_listening.clear()
            await asyncio.sleep(RETRY_S)

    async def _listen(self) -> None:
        async with aclosing(self._store.client.subscription()) as subscription:
            await subscription.subscribe(self._orders, self._replies)
            unconfirmed = {self._orders, self._replies}
            while True:
                with self._store.errors():
                    heard = await subscription.next(CHECK_AFTER_S)
                if heard is None:
                    # A connection can die without a word, and then nobody hears this.
                    if not await self._store.publish(self._replies, ""):
                        return
                elif heard.data is not None:
                    await self._take(heard.channel, heard.data)
                elif heard.channel not in unconfirmed:
                    return
                elif not (unconfirmed := unconfirmed - {heard.channel}):
                    self._is_refused = False
                    await self._catch_up()
                    self.is_listening.set()

    async def _take(self, channel: str, data: bytes) -> None:
        try:
            if channel == self._orders:
                question = _Question.model_validate_json(data)
                reply = _Reply(number=question.number, answer=self._carry_out(question.order))
                await self._store.publish(question.reply_to, reply.model_dump_json())
            elif data:
                reply = _Reply.model_validate_json(data)
                if queue := self._awaited.get(reply.number):
                    queue.put_nowait(reply.answer)
        except ValidationError:
            log.warning("An order from another node was not understood. Is that node of a newer release?")
