"""`buzzroom`, on a clock that never reports a stall.

A server that stands still voids the open race. On a busy machine that would hide whether a tap counted.
"""

import sys
from unittest.mock import patch

from buzzroom.cli import main
from buzzroom.server.runtime.clock import Clock

COMMAND = (sys.executable, __file__)

if __name__ == "__main__":
    with patch.object(Clock, "stalled_since", lambda *_: False):
        main()
