"""Holds each lobby's estimate against whole games, played in a real room on a simulated clock.

    scripts/python benchmarks/lengths.py

Caper's players are bots of the level `normal`. In the other games, scripted guests take times that are
guesses at people's, so this checks a game's own waits and its arithmetic, and not those guesses.
"""

import argparse
import json
from collections.abc import Callable
from random import Random
from statistics import mean
from typing import Any

from buzzroom.engine import SECOND, Chance, Game
from buzzroom.engine.games.buzzer.game import Buzzer
from buzzroom.engine.games.caper.game import Caper
from buzzroom.engine.games.showdown.game import Showdown
from buzzroom.engine.games.trivia.game import Trivia
from buzzroom.engine.testing import Playtest
from buzzroom.engine.testing.playtest import HOST_TOKEN
from buzzroom.server.packs.builtin import builtin_pack

# Each player's seconds for a step are drawn evenly from these.
SHOWDOWN_S = {
    "challenger": (10, 35),
    "twist": (10, 35),
    "spoken": (10, 20),
    "typed": (20, 50),
    "judge": (20, 40),
}
TRIVIA_S = (2, 12)
ASKING_S, BUZZING_S, ANSWERING_S, CHATTING_S = (5, 15), (1, 7), (3, 9), (5, 15)
CASES: list[tuple[type[Game], int, dict[str, Any]]] = [
    *((Caper, players, {}) for players in (3, 4, 5, 6)),
    (Caper, 4, {"auto_flip": True}),
    (Caper, 4, dict(Caper.when_short)),
    *((Showdown, players, {}) for players in (4, 10)),
    (Showdown, 10, dict(Showdown.when_short)),
    (Showdown, 6, {"cases": "typed", "timers": "long"}),
    *((Trivia, players, {"questions": 20}) for players in (2, 8, 30)),
    (Trivia, 8, dict(Trivia.when_short)),
    (Buzzer, 8, dict(Buzzer.when_short)),
]


def minutes_of(kind: type[Game], players: int, settings: dict[str, Any], seed: int) -> tuple[int, float]:
    """The estimate, and what one game took."""
    room = Playtest(kind, 0 if kind is Caper else players + (kind is Buzzer), seed=str(seed), **settings)
    if kind is Caper:
        room.players = [room.join(role="screen", host_token=HOST_TOKEN)]
        for _ in range(players):
            room.host.send("add_bot")
    room.config.packs["en"] = builtin_pack("en")  # type: ignore[index]
    estimate, random = room.host.room["minutes"], Random(seed)
    room.start()
    while room.host.room["phase"] == "playing":
        STEPS[kind](room, random)
    return estimate, room.now_us / (60 * SECOND)


def _to_deadline(room: Playtest[Any], random: Random) -> None:
    room.wait(ms=((room.room.deadline_us() or 0) - room.now_us) / 1000)


def _everyone_moves(
    room: Playtest[Any], random: Random, seconds: tuple[int, int], step: Callable[[], object]
) -> None:
    kind, began_us, before = type(room.game), room.now_us, step()
    plans = (
        (guest, kind.bot(kind.view_model.model_validate(guest.game), guest.id, "normal", Chance("any")))
        for guest in room.players
    )
    due = [(began_us + random.uniform(*seconds) * SECOND, guest, plan.move) for guest, plan in plans if plan]
    for at_us, guest, move in sorted(due, key=lambda each: each[0]):
        while step() == before and room.now_us < at_us:
            room.wait(ms=100)
        if step() == before:
            guest.send_frame(move.model_dump_json().encode())
    while step() == before:
        _to_deadline(room, random)


def _showdown(room: Playtest[Any], random: Random) -> None:
    step = room.host.game["step"]
    seconds = SHOWDOWN_S.get(room.host.room["settings"]["cases"] if step == "case" else step, (0, 0))
    _everyone_moves(room, random, seconds, lambda: (room.host.game["wait"], room.host.room["phase"]))


def _trivia(room: Playtest[Any], random: Random) -> None:
    _everyone_moves(room, random, TRIVIA_S, lambda: (room.host.game["step"], room.host.room["phase"]))


def _buzzer(room: Playtest[Any], random: Random) -> None:
    room.wait(s=random.uniform(*ASKING_S))
    if room.host.room["phase"] != "playing":
        return
    room.host.send("open")
    room.players[1].tap("buzz", after_ms=1000 * random.uniform(*BUZZING_S))
    room.wait(s=random.uniform(*ANSWERING_S))
    room.host.send("rule", right=True)
    room.wait(s=random.uniform(*CHATTING_S))


STEPS = {Caper: _to_deadline, Showdown: _showdown, Trivia: _trivia, Buzzer: _buzzer}


def measure(kind: type[Game], players: int, settings: dict[str, Any], games: int) -> dict[str, Any]:
    # Only Caper's length varies much from game to game.
    runs = [
        minutes_of(kind, players, settings, seed)
        for seed in range(games if kind is Caper else max(games // 20, 1))
    ]
    took = sorted(minutes for _, minutes in runs)
    return {
        "game": kind.name,
        "players": players,
        "settings": settings,
        "estimate": runs[0][0],
        "mean": round(mean(took), 1),
        "nine_in_ten_within": round(took[len(took) * 9 // 10], 1),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--games", type=int, default=60, help="Of Caper for each row, and a twentieth of the others."
    )
    games = parser.parse_args().games
    for case in CASES:
        print(json.dumps(measure(*case, games)), flush=True)
