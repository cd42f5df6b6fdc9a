"""The event loop, which is libuv's on every system, with timers good to a millisecond.

Python's own loop for Windows closes a listening socket for good when a connection is reset while it is being
accepted (CPython issue 93821), and leaves Nagle's algorithm on, which holds a reply back by 40 ms.
"""

import asyncio
import sys
from collections.abc import Coroutine
from typing import TypeVar

T = TypeVar("T")

if sys.platform == "win32":
    import ctypes

    from winloop import new_event_loop as _new_winloop

    _THIS_PROCESS = ctypes.c_void_p(-1)
    _PROCESS_POWER_THROTTLING = 4
    _EXECUTION_SPEED, _IGNORE_TIMER_RESOLUTION = 0x1, 0x4

    def new_event_loop() -> asyncio.AbstractEventLoop:
        # Windows wakes a process on a 15.6 ms tick unless it asks for a finer one.
        ctypes.windll.winmm.timeBeginPeriod(1)
        # Windows 11 takes that back, and slows the process, once its window is hidden, as it is behind the
        # browser. Older ones refuse a flag that they do not know, and then keep the earlier call.
        for controls in (_EXECUTION_SPEED, _EXECUTION_SPEED | _IGNORE_TIMER_RESOLUTION):
            version, turned_on = 1, 0
            state = (ctypes.c_uint32 * 3)(version, controls, turned_on)
            if set_information := getattr(ctypes.windll.kernel32, "SetProcessInformation", None):
                set_information(_THIS_PROCESS, _PROCESS_POWER_THROTTLING, state, ctypes.sizeof(state))
        return _new_winloop()

else:
    from uvloop import new_event_loop


def run(main: Coroutine[object, object, T]) -> T:
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(main)
