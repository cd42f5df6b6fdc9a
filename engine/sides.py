"""For games that are played alone or in teams. A side is a team, such as `team2`, or a player in none."""

from collections.abc import Mapping

from buzzroom.engine.game import Stage


def sides_of(stage: Stage) -> dict[str, str]:
    """Each seated player's side."""
    teams = {player: f"team{team}" for team, players in stage.teams.items() for player in players}
    return {player: teams.get(player, player) for player in stage.players}


def teams_in(sides: Mapping[str, str]) -> dict[str, list[str]]:
    """The players of each side that is a team."""
    teams: dict[str, list[str]] = {}
    for player, side in sides.items():
        if side != player:
            teams.setdefault(side, []).append(player)
    return teams


def leaders(scores: Mapping[str, int], teams: Mapping[str, list[str]]) -> list[str]:
    """The players of the sides with the highest score."""
    best = max(scores.values(), default=0)
    return [player for side in scores if scores[side] == best for player in teams.get(side, [side])]
