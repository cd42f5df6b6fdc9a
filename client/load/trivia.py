"""The scenario for the built-in Trivia: ten questions that everyone answers, paced from the big screen."""

import random

from buzzroom.client.load import Room

GAME = "trivia"
HOST = "screen"
SETTINGS = {"quizmaster": True, "seconds": 60}

# The room takes about so long over all its answers, however many players it has.
ANSWERING_S = 8


async def play(room: Room) -> None:
    scores = dict.fromkeys(room.players, 0)
    for number in range(1, room.view.total + 1):
        await room.wait_for(lambda view, number=number: view.flip == number)  # type: ignore[misc]
        given = await _answer_all(room)
        await room.wait_for(lambda view: view.solution)
        view = room.view
        assert view.marks.keys() == given.keys(), "An answer that was confirmed has no mark."
        for player, mark in view.marks.items():
            if view.question.kind == "choice":
                is_right = view.question.options[given[player]["choice"]] in view.solution
                assert (mark is not None) == is_right, "A choice was marked wrongly."
            assert mark is None or 500 <= mark <= 1000, "A right answer earned too much or too little."
            scores[player] += mark or 0
        assert view.scores == scores, "The scores do not add up to the marks."
        await room.think(4, 8)
        await room.act(room.host, {"type": "advance"})


async def _answer_all(room: Room) -> dict[str, dict[str, object]]:
    question, given = room.view.question, {}
    for player in random.sample(room.players, len(room.players)):
        await room.think(0, 2 * ANSWERING_S / len(room.players))
        answer: dict[str, object] = {"text": str(random.randint(1, 2000))}
        if question.kind == "choice":
            answer = {"choice": random.randrange(len(question.options))}
        if await room.answer(player, {"type": "answer", **answer}):
            given[player] = answer
    return given
