"""A Caper bot: reads the view as a player would, and is about as quick and as fallible."""

from typing import NamedTuple

from buzzroom.engine.chance import Chance
from buzzroom.engine.durations import MS
from buzzroom.engine.game import Plan
from buzzroom.engine.games.caper.cards import Face
from buzzroom.engine.games.caper.messages import CaperView, Flip
from buzzroom.engine.games.caper.table import OPPOSITE, challenge, is_swapped
from buzzroom.engine.messages.requests import BotLevel, Tap

FLIP_DELAY_US = (700 * MS, 1400 * MS)
SWAP_THINKING_US = 180 * MS


class Skill(NamedTuple):
    quickest_us: int
    spread_us: int
    wrong_button: float
    twitch: float
    """The chance of tapping when a twin of its own card turns up."""


SKILLS: dict[BotLevel, Skill] = {
    "easy": Skill(1100 * MS, 1400 * MS, 0.10, 0.08),
    "normal": Skill(700 * MS, 800 * MS, 0.06, 0.05),
    "hard": Skill(420 * MS, 400 * MS, 0.03, 0.02),
}


def tops_in(view: CaperView) -> dict[str, Face]:
    return {seat.id: Face(seat.top.kind, seat.top.colour) for seat in view.seats if seat.top}


def plan(view: CaperView, me: str, level: BotLevel, chance: Chance) -> Plan | None:
    skill, tops = SKILLS[level], tops_in(view)
    action = _urge(view, tops, me, skill, chance) if view.live else None
    if action:
        # A product of two draws leans towards quick, with the long tail that people have.
        reaction_us = skill.quickest_us + int(skill.spread_us * chance.fraction() * chance.fraction())
        return Plan(Tap(flip=view.flip, action=action), reaction_us + SWAP_THINKING_US * is_swapped(tops))
    if view.turn == me:
        return Plan(Flip(flip=view.flip), chance.between(*FLIP_DELAY_US))
    return None


def _urge(view: CaperView, tops: dict[str, Face], me: str, skill: Skill, chance: Chance) -> str | None:
    if action := challenge(tops).get(me):
        confusion = skill.wrong_button * (2 if is_swapped(tops) else 1)
        return OPPOSITE[action] if chance.fraction() < confusion else action
    mine = tops.get(me)
    twinned = mine is not None and view.flipped not in (me, None) and tops.get(view.flipped or "") == mine
    if mine and twinned and mine.kind != "switcheroo" and chance.fraction() < skill.twitch:
        return mine.kind
    return None
