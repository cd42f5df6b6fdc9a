"""Plays the games through the pages, as guests would."""

import asyncio
from collections.abc import Sequence

from browser.party import Guest, Json, until

from buzzroom.client import CaperView, Client, contestants

Seat = Guest | Client


def challenge_in(view: Json) -> dict[str, str]:
    return dict(contestants(CaperView.model_validate(view))) if view["live"] else {}


async def start(host: Guest, *guests: Guest) -> None:
    await host.page.locator(".lobby-start button:enabled, .results-actions .primary").click()
    for guest in (host, *guests):
        await guest.sees("main.play")


async def flip(watcher: Guest, seats: Sequence[Seat]) -> None:
    """Has the player whose turn it is flip, and waits for the table to change."""
    view = watcher.view
    seat = next(seat for seat in seats if seat.id == view["turn"])
    if isinstance(seat, Guest):
        await seat.sees(f".caper[data-flip='{view['flip']}'] .caper-flip[aria-disabled=false]")
        await seat.page.locator(".caper-flip").click(force=True)
    else:
        await seat.send({"type": "flip", "flip": view["flip"]})
    await until(lambda: watcher.view["seq"] > view["seq"])


async def flip_to_challenge(watcher: Guest, seats: Sequence[Seat]) -> dict[str, str]:
    while not (challenge := challenge_in(watcher.view)):
        if any(seat["deck"] for seat in watcher.view["seats"]):
            await flip(watcher, seats)
        else:
            await asyncio.sleep(0.02)
    return challenge


async def buzz(watcher: Guest, seat: Seat, action: str) -> Json:
    """Taps on the flip that is showing, and returns the verdict, which that one tap must decide."""
    view, before = watcher.view, watcher.count("verdict")
    if isinstance(seat, Guest):
        await seat.sees(f".caper[data-flip='{view['flip']}']")
        await seat.touch(f".buzzer[data-action={action}]")
    else:
        await until(lambda: seat.game and seat.game.seq >= view["seq"])
        await seat.tap(action)
    await until(lambda: watcher.count("verdict") > before and watcher.view["seq"] > view["seq"])
    verdict = watcher.last("verdict")
    assert (verdict["flip"], verdict["by"], verdict["action"]) == (view["flip"], seat.id, action)
    return verdict


async def play_caper(watcher: Guest, seats: Sequence[Seat]) -> None:
    """The earliest of `seats` wins every race that it is in, which makes for a short game."""
    while not watcher.view["winners"]:
        challenge = await flip_to_challenge(watcher, seats)
        racer = next(seat for seat in seats if seat.id in challenge)
        await buzz(watcher, racer, challenge[racer.id])


async def act_in_showdown(seat: Seat, view: Json, case: str = "") -> None:
    """Makes the move that this step wants of the seat, with its first card or pair."""
    step, number = view["step"], view["round"]
    if isinstance(seat, Client):
        await until(lambda: seat.game and seat.game.seq >= view["seq"])
        mine = seat.game.model_dump()
        if step in ("challenger", "twist"):
            move = {"type": "play", "card": mine["hand"][f"{step}s"][0]["id"]}
        else:
            pair = view["pairs"][len(view["cases"]) % len(view["pairs"])]["id"]
            move = {"type": "case" if step == "case" else "pick", "pair": pair, "text": case or None}
        await seat.send({**move, "round": number})
        return
    stage = seat.page.locator(f".showdown[data-round='{number}'][data-step={step}]")
    await stage.locator("button.slip, button.pair").first.click()
    if step == "case" and case:
        await stage.locator("[name=text]").fill(case)
    if step in ("case", "judge"):
        await stage.locator(".decision button:enabled").click()


def awaited(view: Json) -> list[object]:
    return [view[field] for field in ("wait", "waiting", "winners")]


async def play_step(watcher: Guest, seats: Sequence[Seat], case: str = "") -> None:
    """Plays on until Showdown's step changes."""
    step = watcher.view["step"]
    while (view := watcher.view)["step"] == step and not view["winners"]:
        if view["waiting"]:
            await act_in_showdown(next(seat for seat in seats if seat.id == view["waiting"][0]), view, case)
        # Marking a pair changes the view too, before the move that ends the wait.
        await until(lambda: awaited(watcher.view) != awaited(view))


def longest_deck() -> bytes:
    words = "an extraordinarily overconfident wombat with Donaudampfschifffahrtsgesellschaft papers " * 3
    rows = [
        f"{kind},{f'{n} {words}'[:200]}" for kind in ("challenger", "twist", "contest") for n in range(60)
    ]
    return "\n".join(["type,text", *rows]).encode()


async def upload(host: Guest, deck: bytes) -> None:
    await host.press("Deck")
    file = {"name": "deck.csv", "mimeType": "text/csv", "buffer": deck}
    await host.page.locator("[type=file]").set_input_files(file)
    await host.sees(".deck-preview")


async def line_up(watcher: Guest, *hands: Client) -> None:
    """Has each buzz in Buzzer, once the one before has a place."""
    for hand in hands:
        await until(lambda: hand.game and hand.game.flip == watcher.view["flip"] and hand.game.live)  # noqa: B023
        places = len(watcher.view["order"])
        await hand.tap("buzz")
        await until(lambda: len(watcher.view["order"]) > places)  # noqa: B023
