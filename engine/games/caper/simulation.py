"""Whole games between equally quick players who never foul, for comparing the rules with other models."""

from collections import Counter

from buzzroom.engine.chance import Chance
from buzzroom.engine.games.caper.table import Table, challenge, is_swapped


def simulate(players: int, games: int, seed: int) -> dict[str, float]:
    chance = Chance(f"simulation:{seed}")
    totals: Counter[str] = Counter()
    for _ in range(games):
        totals += _play([str(seat) for seat in range(players)], chance)
    return {
        "games": games,
        "flips_mean": totals["flips"] / games,
        "challenges_mean": totals["challenges"] / games,
        "partner_share": totals["partners"] / totals["challenges"],
        "swapped_share": totals["swapped"] / totals["challenges"],
        "redeal_share": totals["redealt"] / games,
    }


def _play(players: list[str], chance: Chance) -> Counter[str]:
    table = Table.deal(players, players[0], chance)
    counts: Counter[str] = Counter()
    while True:
        if table.exhausted:
            table.redeal(chance)
            counts["redealt"] = 1
        table.flip()
        counts["flips"] += 1
        tops = table.tops()
        if contestants := challenge(tops):
            counts.update(challenges=1, partners=len(contestants) > 2, swapped=is_swapped(tops))
            _, winners = table.win(chance.choice(list(contestants)), chance)
            if winners:
                return counts
