"""Reads a Caper table, so that a bot need not repeat the rulebook."""

from buzzroom.engine.games.caper.bot import tops_in
from buzzroom.engine.games.caper.cards import Action
from buzzroom.engine.games.caper.messages import CaperView
from buzzroom.engine.games.caper.table import challenge


def contestants(view: CaperView) -> dict[str, Action]:
    """Who is in the open challenge, and the button that each must press. Empty if there is none."""
    return challenge(tops_in(view)) if view.live else {}
