"""`buzzroom` with its default limits, which takes seeds and does not notice that its machine is busy.

A server that stands still voids the open race, and one that lags refuses new rooms. On a busy machine either
would hide what a test asks about.
"""

import sys
from pathlib import Path
from unittest.mock import patch

COMMAND = (sys.executable, __file__)

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[1])
    from buzzroom.cli import main
    from buzzroom.server.runtime.clock import Clock
    from support.seeding import seeds_allowed

    with (
        patch.object(Clock, "stalled_since", lambda *_: False),
        patch.object(Clock, "overloaded", False),
        seeds_allowed(),
    ):
        main()
