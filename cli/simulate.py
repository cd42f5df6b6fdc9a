"""`buzzroom simulate`."""

import json
from enum import StrEnum
from typing import Annotated

import typer


class Simulated(StrEnum):
    CAPER = "caper"


def simulate(
    game: Simulated,
    players: Annotated[int, typer.Option(min=3, max=6)] = 4,
    games: Annotated[int, typer.Option(min=1)] = 3000,
    seed: int = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Play many games between equal bots that never foul, and print what an average one is like."""
    from buzzroom.engine.games.caper import simulation

    figures = simulation.simulate(players, games, seed)
    if as_json:
        print(json.dumps(figures))
        return
    print(f"{games:,} games of {game.title()} between {players} players")
    print(f"Flips per game:           {figures['flips_mean']:.1f}")
    print(f"Challenges per game:      {figures['challenges_mean']:.1f}")
    print(f"  with partners:          {figures['partner_share']:.1%}")
    print(f"  swapped:                {figures['swapped_share']:.1%}")
    print(f"Games that need a redeal: {figures['redeal_share']:.1%}")
