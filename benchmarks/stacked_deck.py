"""Runs the `python -m buzzroom.cli …` command that follows, with Caper dealing only Switcheroos.

No challenge can then come up, so all that the server does is flips and heartbeats.
"""

import sys
from unittest.mock import patch

from buzzroom.cli import app
from buzzroom.engine.durations import MS
from buzzroom.engine.games.caper import game, table
from buzzroom.engine.games.caper.cards import SWITCHEROO, cards_for

# Makes up for the time that races take, so that a room flips as often as in real play.
REVEAL_GAP_US = 1600 * MS

if __name__ == "__main__":
    with (
        patch.object(table, "cards_for", lambda players: SWITCHEROO * len(cards_for(players))),
        patch.object(game, "REVEAL_GAP_US", REVEAL_GAP_US),
    ):
        app(sys.argv[sys.argv.index("buzzroom.cli") + 1 :])
