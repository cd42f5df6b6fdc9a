"""Plays a whole Showdown with three clients. Usage: python examples/showdown_party.py URL"""

import asyncio
import random
import sys

from buzzroom.client import Case, Client, Pick, Play, ShowdownView, Start, connect, create_room


async def play(client: Client) -> ShowdownView:
    answered = None
    while not (view := await client.wait_for(ShowdownView)).winners:
        # Others' moves bring new views too, so answer each step only once.
        if client.id not in view.waiting or answered == (view.round, view.step):
            continue
        answered = view.round, view.step
        if view.step == "case":
            await client.send(Case(round=view.round, text="It speaks for itself."))
        elif view.step == "judge":
            pair = random.choice(view.pairs)
            print(f"{view.contest.text}: {pair.challenger.text}, {pair.twist.text}")
            await client.send(Pick(round=view.round, pair=pair.id))
        else:
            cards = view.hand.challengers if view.step == "challenger" else view.hand.twists
            await client.send(Play(round=view.round, card=random.choice(cards).id))
    return view


async def main(url: str) -> None:
    room = await create_room(url, "showdown", {"pace": "instant"})
    async with (
        connect(url, room.code, name="Ada", host_token=room.host_token) as ada,
        connect(url, room.code, name="Ben") as ben,
        connect(url, room.code, name="Cleo") as cleo,
    ):
        await ada.send(Start())
        last, _, _ = await asyncio.gather(play(ada), play(ben), play(cleo))
        print("Won by", " and ".join(player.name for player in ada.room.players if player.id in last.winners))


asyncio.run(main(sys.argv[1]))
