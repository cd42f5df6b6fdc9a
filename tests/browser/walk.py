"""Walks a party through every screen of a game, and measures each on every device. See `routes.py`."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from browser.inspector import Look, in_forced_colours, measure, resize, run_axe, size_of
from browser.moves import Seat
from browser.party import LAPTOP, SMALL, TV, Guest, Party, Size, until

from buzzroom.client import Client

SIZES: list[Size] = [SMALL, (390, 844), (740, 320), LAPTOP, TV]
LOOKS: list[Look] = [("de", "wide"), ("es", "wide"), ("en", "wide"), ("en", "narrow")]
# Lists turn their pages long before this, and each further guest only costs time.
MOST_PLAYERS = 60
AUDIENCE = 20
# The first is as wide as a name can be, and the rest differ only at their ends.
NAMES = [
    "W" * 24,
    "عبد الرحمن",
    "<b>Sam</b> 🎉",
    *(f"Wolfgang-Maximilian Wo{n:02}" for n in range(MOST_PLAYERS)),
]
PICTURES = os.environ.get("WALK_PICTURES")
"""A folder for a screenshot of every screen at every size, to be looked at."""


@dataclass(frozen=True)
class Route:
    """How to get through one game."""

    play: Callable[["Walk"], Awaitable[None]]
    """Plays from the first view to the end, so that someone wins, and calls `look` at each screen."""
    settings: Mapping[str, object] = field(default_factory=dict)
    when_full: Mapping[str, object] = field(default_factory=dict)
    """Further settings for a full table."""
    prepare: Callable[["Walk"], Awaitable[None]] | None = None
    """What the host does in the lobby."""
    has_lesson: bool = True


@dataclass(frozen=True)
class Cast:
    is_full: bool
    """The most players and an audience, or else the fewest."""
    tv_hosts: bool
    """The big screen has the host's buttons, and is the only page. Otherwise a phone hosts."""


CASTS = {"fewest": Cast(False, False), "most": Cast(True, False), "tv hosts": Cast(True, True)}


class Walk:
    def __init__(self, party: Party, title: str, *, is_full: bool = False, is_thorough: bool = True) -> None:
        self.party, self.title, self.is_full = party, title, is_full
        self.is_thorough = is_thorough
        """Whether axe-core and forced colours are run too. They depend little on the number of players."""
        self.pages: dict[str, Guest] = {}
        """By role: `host`, `player`, `spectator` and `tv`. A TV that hosts is there once, as `tv`."""
        self.seats: list[Seat] = []
        self.extras: list[Client] = []
        """The players who have no page. There is always one."""
        self.audience: list[Client] = []
        self.faults: list[str] = []

    @property
    def tv(self) -> Guest:
        return self.pages["tv"]

    @property
    def host(self) -> Guest:
        return self.pages.get("host") or self.tv

    def name_of(self, player: str) -> str:
        return str(next(each["name"] for each in self.tv.room["players"] if each["id"] == player))

    async def look(self, screen: str, selector: str, *roles: str, leader: str = "") -> None:
        """Measures these roles' pages, or all, once each shows `selector`. Each must name `leader`."""
        pages = {role: self.pages[role] for role in roles or self.pages if role in self.pages}
        if "host" in roles and "host" not in self.pages:
            pages["tv"] = self.tv
        await asyncio.gather(*(page.sees(selector) for page in pages.values()))
        found = await asyncio.gather(*(self._faults_of(screen, role, leader) for role in pages))
        for role, faults in zip(pages, found, strict=True):
            self.faults += [f"{screen}, {role}: {fault}" for fault in faults]

    async def dialogs(self, role: str, *labels: str) -> None:
        guest = self.host if role == "host" else self.pages.get(role)
        for label in labels if guest else ():
            if await guest.button(label).count():
                await guest.button(label).first.click()
                if label == "Players":
                    await guest.page.locator("dialog summary").nth(1).click()
                await self.look(f"dialog {label}", "dialog", role)
                await guest.page.locator("dialog .sheet-head button").click()

    @asynccontextmanager
    async def stillness(self) -> AsyncIterator[None]:
        """The pages' clocks stand still, so what shows only for a moment stays. Only extras may race."""
        for guest in self.pages.values():
            await guest.page.evaluate("() => { const now = performance.now(); performance.now = () => now }")
        yield
        for guest in self.pages.values():
            await guest.page.evaluate("delete performance.now")

    async def _faults_of(self, screen: str, role: str, leader: str) -> list[str]:
        guest = self.pages[role]
        faults = await measure(guest, SIZES, LOOKS, leader)
        if self.is_thorough:
            faults += await run_axe(guest) + await in_forced_colours(guest)
        if PICTURES:
            own = size_of(guest)
            for size in (LAPTOP,) if role == "tv" else SIZES[:4]:
                await resize(guest, size)
                await guest.page.evaluate("new Promise((drawn) => setTimeout(drawn, 100))")
                path = Path(PICTURES, self.title, f"{screen} {role} {size[0]}.png")
                await guest.page.screenshot(path=path, animations="disabled")
            await resize(guest, own)
        return faults


async def walk_through(party: Party, game: str, route: Route, cast: str) -> list[str]:
    """The faults of every screen, from the empty lobby to the replay."""
    is_full, tv_hosts = CASTS[cast].is_full, CASTS[cast].tv_hosts
    walk = Walk(party, f"{game} {cast}", is_full=is_full, is_thorough=tv_hosts or not is_full)
    await _gather(walk, game, route, tv_hosts)
    if route.prepare:
        await route.prepare(walk)
    await walk.look("lobby", ".lobby .cover svg")
    if walk.is_thorough:
        await walk.dialogs("host", "Players", "Settings", "Teams", "Menu", "Keyboard seats", "Playlist")
        await walk.dialogs("player", "How to play", "Warm up")
    await walk.host.page.locator(".lobby-start button:enabled").click()
    if route.has_lesson:
        await walk.look("lesson", ".lesson .help li")
    await _learn(walk, route)
    await route.play(walk)
    await until(lambda: walk.tv.room.get("result"))
    result = walk.tv.room["result"]
    await walk.look("results", ".results", leader=result["players"][0]["name"])
    await _replay(walk, ["host", "spectator"] if tv_hosts else ["tv", "spectator"])
    return walk.faults


async def pause(walk: Walk) -> None:
    """Any game's route can take this in, at the screen that it would most hate to have covered."""
    await walk.host.press("Menu", "Pause")
    await walk.look("pause", ".curtain", "host", "player", "tv")
    await walk.host.press("Resume")
    await until(lambda: not walk.tv.room["paused"])


async def _gather(walk: Walk, game: str, route: Route, tv_hosts: bool) -> None:
    party, names = walk.party, iter(NAMES)
    async with httpx.AsyncClient(trust_env=False) as http:
        games = (await http.get(f"http://127.0.0.1:{party.port}/api/server")).json()["games"]
    info = next(each for each in games if each["name"] == game)
    settings = {
        **route.settings,
        **(route.when_full if walk.is_full else {}),
        "lesson": True,
        "pace": "party",
    }
    if tv_hosts:
        walk.pages["tv"] = await party.host(game, TV, **settings)
        await walk.look("empty lobby", ".lobby .cover svg")
    else:
        host = walk.pages["host"] = await party.host(game, SMALL, next(names), **settings)
        walk.pages["tv"] = await party.device(TV)
        await walk.tv.page.goto(party.url(f"?room={party.code}&screen"))
        walk.pages["player"] = await party.join(next(names) if walk.is_full else NAMES[-1])
        walk.seats = [host] * host.room.get("host_plays", True) + [walk.pages["player"]]
    players = min(info["max_players"], MOST_PLAYERS) if walk.is_full else info["min_players"]
    walk.extras = [await party.extra(next(names)) for _ in range(max(players - len(walk.seats), 1))]
    walk.seats += walk.extras
    # Where the table is full, those who come now wait for a seat.
    role = "player" if len(walk.seats) == info["max_players"] else "spectator"
    if not tv_hosts:
        spectator = walk.pages["spectator"] = await party.at_door()
        await spectator.page.locator("[name=name]").fill("Great-aunt Wilhelmina XL")
        await spectator.press("Join" if role == "player" else "Just watch")
        await spectator.sees(".room")
    for n in range(AUDIENCE * walk.is_full):
        walk.audience.append(
            await party.extra(f"Great-aunt Wilhelmina {n:02}", role=role if n < 8 else "spectator")
        )
    await until(lambda: len(walk.tv.room["players"]) == len(walk.seats))


async def _learn(walk: Walk, route: Route) -> None:
    if (player := walk.pages.get("player")) and await player.button("Try a practice race").count():
        await player.press("Try a practice race")
        await walk.look("practice", ".warm-up", "player")
    # A room at `instant` pace has no lesson, so that pace is set only now.
    settings = {"lesson": False, "pace": route.settings.get("pace", "party")}
    for message in ({"type": "end_game"}, {"type": "configure", "settings": settings}, {"type": "start"}):
        await walk.host.send(message)
    for guest in walk.pages.values():
        await guest.sees("main.play")


async def _replay(walk: Walk, roles: Sequence[str]) -> None:
    guests = {walk.host if role == "host" else walk.pages.get(role) for role in roles} - {None}
    for guest in guests:
        await guest.press("Watch the replay")
    await walk.look("replay", ".replay", *roles)
    for moment in ("first", "second"):
        if await walk.tv.button("Next photo finish").and_(walk.tv.page.locator(":enabled")).count():
            for guest in guests:
                await guest.press("Next photo finish")
            await walk.look(f"replay of the {moment} race", ".replay", *roles)
    for guest in guests:
        await guest.page.evaluate(
            "steps => { while (steps--) dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' })) }",
            10 * walk.tv.count("game"),
        )
    await walk.look("replay of the end", ".replay .waiting-note", *roles)
