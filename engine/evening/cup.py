"""A cup: heats, more rounds if they are needed, and a final.

Its games are read from the results. What is still to come is drawn afresh from those who are still in,
so that nobody waits for a guest who has gone, and a latecomer gets a heat until the last one begins.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from buzzroom.engine.messages.events import CupGame, Heat


class Bye(NamedTuple):
    round: int
    guest: str


@dataclass(frozen=True, slots=True)
class Cup:
    number: int
    """That of its first game."""
    entrants: tuple[str, ...] = ()
    """Those who have been drawn, in the order of the draw."""
    byes: tuple[Bye, ...] = ()
    playing: CupGame | None = None
    walkover: str | None = None
    """The champion, if nobody was left to play them."""


class Played(NamedTuple):
    heat: Heat
    marks: Mapping[str, tuple[int, int]]
    """Each player's place, and their score with its sign turned, so that less is better."""


class Draw(NamedTuple):
    heats: Sequence[Heat] = ()
    """The next one first."""
    byes: Sequence[Bye] = ()
    late: Sequence[str] = ()
    """They came after the last heat began, and are not in the cup unless the host lets them in."""


def draw(cup: Cup, played: Sequence[Played], here: Sequence[str], seats: int, least: int) -> Draw:
    """What can be drawn now. The last of `played` may still be under way. No heat has fewer than `least`."""
    heats = [each.heat for each in played]
    if not heats:
        return Draw(_split(1, here, seats, least, final=len(here) <= seats))
    if heats[-1].final or cup.walkover:
        return Draw()
    round = heats[-1].round
    done = {player for heat in heats if heat.round == round for player in heat.players}
    entrants = here if round == 1 else _through(round - 1, heats, cup.byes, here)
    waiting = [player for player in entrants if player not in done]
    # A heat for latecomers alone would push others out of the final, so it takes the host's word.
    late = [player for player in waiting if round == 1 and player not in cup.entrants]
    if len(waiting) >= least and late != waiting:
        return Draw(_split(round, waiting, seats, least, final=False))
    byes = [Bye(round, player) for player in waiting if player not in late]
    if not heats[-1].played:
        return Draw((), byes, late)
    through = _through(round, heats, byes, here)
    # If everyone won, another round would be no smaller.
    if seats < len(through) < len(done) + len(byes):
        return Draw(_split(round + 1, through, seats, least, final=False), byes, late)
    finalists = [player for player in _best_placed(played, [*cup.byes, *byes]) if player in here][:seats]
    return Draw(_split(round + 1, finalists, seats, least, final=True), byes, late)


def _through(round: int, heats: Sequence[Heat], byes: Sequence[Bye], here: Sequence[str]) -> list[str]:
    winners = [player for heat in heats if heat.round == round for player in heat.winners]
    everyone = dict.fromkeys([*winners, *(bye.guest for bye in byes if bye.round == round)])
    return [player for player in everyone if player in here]


def _best_placed(played: Sequence[Played], byes: Sequence[Bye]) -> list[str]:
    """By how far each came, then by their place in that round, and then by their score."""
    marks = [((-bye.round, 0, 0), bye.guest) for bye in byes]
    for heat, of_heat in played:
        for player, (place, score) in of_heat.items():
            marks.append(((-heat.round, 0 if player in heat.winners else place, score), player))
    return list(dict.fromkeys(player for _, player in sorted(marks, key=lambda mark: mark[0])))


def _split(round: int, players: Sequence[str], seats: int, least: int, final: bool) -> list[Heat]:
    """As few heats as will hold the players, as equal in size as they can be. Too small a rest gets byes."""
    heats: list[Heat] = []
    while len(players) >= (least if heats else 1):
        size = max(ceil(len(players) / ceil(len(players) / seats)), min(least, seats))
        heats.append(Heat(round=round, final=final, players=list(players[:size])))
        players = players[size:]
    return heats
