"""`buzzroom` with its default limits, which takes seeds and does not notice that its machine is busy.

A server that stands still voids the open race, and one that lags refuses new rooms. On a busy machine either
would hide what a test asks about.
"""

import sys
from pathlib import Path
from unittest.mock import patch

COMMAND = (sys.executable, __file__)
PATIENT_COMMAND = (*COMMAND, "--patient")
"""No wait of a game that is longer than `LONG_WAIT_US` runs out, however long a test looks at a screen."""
LONG_WAIT_US = 5_000_000
HOUR_US = 3_600_000_000

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[1])
    from buzzroom.cli import main
    from buzzroom.engine.evening import lesson
    from buzzroom.engine.match.stage import CallStage
    from buzzroom.server.runtime.clock import Clock
    from support.seeding import seeds_allowed

    if "--patient" in sys.argv:
        sys.argv.remove("--patient")
        set_timer, lesson.LONGEST_US = CallStage.set_timer, HOUR_US
        CallStage.set_timer = lambda stage, name, us: set_timer(
            stage, name, HOUR_US if us > LONG_WAIT_US else us
        )

    with (
        patch.object(Clock, "stalled_since", lambda *_: False),
        patch.object(Clock, "overloaded", False),
        seeds_allowed(),
    ):
        main()
