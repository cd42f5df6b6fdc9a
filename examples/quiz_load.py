"""A load test for the plug-in in examples/quiz-buzzer. Usage: buzzroom load --url URL --scenario FILE"""

import random

from buzzroom.client.load import Room

GAME = "quiz"
SETTINGS = {"points": 3}
STAGES = ["20:50", "60:50", "2:200", "30:200"]


async def play(room: Room) -> None:
    while not room.view.winners:
        await room.think(2, 5)
        await room.act(room.host, {"type": "open"}, until=lambda view: view.live)
        verdict = await room.race("buzz")
        if verdict.outcome == "won":
            assert room.view.answering == verdict.by
            await room.think(1, 3)
            await room.act(room.host, {"type": "score", "right": random.random() < 0.7})
