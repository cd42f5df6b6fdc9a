"""A virtual screen, with an eye on its frame buffer and a finger on its pointer. Neither asks the browser."""

import mmap
import os
import re
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from Xlib import X
from Xlib.display import Display
from Xlib.ext import xtest

MARKER = b"\xff\x00\xff"
"""Magenta, as the frame buffer's bytes."""
LOOK_EVERY_S = 0.0003
GIVE_UP_S = 15
# The eye watches this many pixels of one row. It has seen the card when most of them have changed.
WATCHED = 24


class Screen(NamedTuple):
    display: str
    buffer: Path


class Spot(NamedTuple):
    screen: Screen
    x: int
    y: int


class Hand(NamedTuple):
    watches: Spot
    presses: Spot
    reaction_s: float


class Reaction(NamedTuple):
    seen_s: float
    pressed_s: float


@contextmanager
def virtual_screen(width: int, height: int) -> Iterator[Screen]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-fbdir", folder]
        with subprocess.Popen(
            [*command, "-nolisten", "tcp", "-nocursor"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                hurry(server.pid)
                yield Screen(f":{server.stdout.readline().strip()}", Path(folder) / "Xvfb_screen0")
            finally:
                server.terminate()


def hurry(pid: int = 0) -> None:
    """Puts a process before the browsers, as a real panel and finger are. That takes root."""
    with suppress(PermissionError):
        os.sched_setscheduler(pid, os.SCHED_FIFO, os.sched_param(10))


def find_marker(screen: Screen) -> Spot | None:
    """The middle of the magenta square, if one is showing."""
    data = screen.buffer.read_bytes()
    start, row_bytes = _layout(data)
    pixels = data[start:]
    runs = [found.span() for found in re.finditer(b"(?:%b.){8,}" % MARKER, pixels, re.DOTALL)]
    if not runs:
        return None
    (top, left), (bottom, right) = divmod(runs[0][0], row_bytes), divmod(runs[-1][1], row_bytes)
    return Spot(screen, (left + right) // 8, (top + bottom) // 2)


def react(hands: list[Hand]) -> list[Reaction] | None:
    """Each hand presses its reaction time after its pixels change. None if they never do."""
    with ExitStack() as stack:
        buffers = [stack.enter_context(_mapped(hand.watches.screen)) for hand in hands]
        pointers = [stack.enter_context(closing(Display(hand.presses.screen.display))) for hand in hands]
        rows = [_row(buffer, hand.watches) for buffer, hand in zip(buffers, hands, strict=True)]
        before = [buffer[row] for buffer, row in zip(buffers, rows, strict=True)]
        seen_s: dict[int, float] = {}
        pressed_s: dict[int, float] = {}
        give_up_s = time.perf_counter() + GIVE_UP_S
        while len(pressed_s) < len(hands):
            if time.perf_counter() > give_up_s:
                return None
            for n, hand in enumerate(hands):
                if n not in seen_s:
                    if _has_changed(before[n], buffers[n][rows[n]]):
                        seen_s[n] = time.perf_counter()
                elif n not in pressed_s and time.perf_counter() >= seen_s[n] + hand.reaction_s:
                    xtest.fake_input(pointers[n], X.ButtonPress, 1)
                    pressed_s[n] = time.perf_counter()
                    pointers[n].flush()
            time.sleep(LOOK_EVERY_S)
        time.sleep(0.08)
        for pointer in pointers:
            xtest.fake_input(pointer, X.ButtonRelease, 1)
            pointer.sync()
        return [Reaction(seen_s[n], pressed_s[n]) for n in range(len(hands))]


def rest_finger_on(spot: Spot) -> None:
    with closing(Display(spot.screen.display)) as pointer:
        xtest.fake_input(pointer, X.MotionNotify, x=spot.x, y=spot.y)
        pointer.sync()


@contextmanager
def _mapped(screen: Screen) -> Iterator[mmap.mmap]:
    with screen.buffer.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as buffer:
        yield buffer


def _layout(buffer: bytes | mmap.mmap) -> tuple[int, int]:
    """Where the pixels start in an XWD file, and the bytes in one row of them."""
    header = struct.unpack_from(">25I", buffer)
    return header[0] + 12 * header[19], header[12]


def _row(buffer: mmap.mmap, spot: Spot) -> slice:
    start, row_bytes = _layout(buffer)
    first = start + spot.y * row_bytes + 4 * (spot.x - WATCHED // 2)
    return slice(first, first + 4 * WATCHED)


def _has_changed(before: bytes, now: bytes) -> bool:
    return sum(before[at : at + 3] != now[at : at + 3] for at in range(0, len(now), 4)) > WATCHED / 2
