"""A Caper bot. Usage: python examples/caper_bot.py URL CODE"""

import asyncio
import sys

from buzzroom.client import CaperView, Flip, connect, contestants


async def play(url: str, code: str) -> None:
    async with connect(url, code, name="Robin") as bot:
        while not (view := await bot.wait_for(CaperView)).winners:
            if action := contestants(view).get(bot.id):
                await asyncio.sleep(0.15)  # Under 100 ms is a false start.
                await bot.tap(action, flip=view.flip)
            elif view.turn == bot.id:
                await bot.send(Flip(flip=view.flip))
        print("I won!" if bot.id in view.winners else "Good game.")


asyncio.run(play(*sys.argv[1:]))
