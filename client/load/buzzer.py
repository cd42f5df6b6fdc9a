"""The scenario for the built-in Buzzer: ten questions, run from the big screen."""

import random

from buzzroom.client.load import Room

GAME = "buzzer"
HOST = "screen"

QUESTIONS = 10
RIGHT_SHARE = 0.7


async def play(room: Room) -> None:
    rights = 0
    for _ in range(QUESTIONS):
        await room.think(3, 8)
        await room.act(room.host, {"type": "open"}, until=lambda view: view.live)
        half = random.sample(room.players, len(room.players) // 2)
        await room.race("buzz", by=half, reaction_s=(0.5, 2))
        while room.view.answering:
            await room.think(2, 5)
            rights += await _rule(room)
        if room.view.asking:
            await room.act(room.host, {"type": "close"}, until=lambda view: not view.asking)
        assert sum(room.view.scores.values()) == rights, "The scores do not add up to the right answers."
    await room.act(room.host, {"type": "finish"}, until=lambda view: view.winners)


async def _rule(room: Room) -> bool:
    is_right, side = random.random() < RIGHT_SHARE, room.view.answering
    await room.act(room.host, {"type": "rule", "right": is_right}, lambda view: view.answering != side)
    return is_right
