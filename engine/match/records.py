"""What a game's races add up to: wins, fouls, reactions and the closest race."""

from statistics import median_low

from buzzroom.engine.durations import SECOND
from buzzroom.engine.match.lineup import Scorekeeper
from buzzroom.engine.match.state import MatchState, RaceTally
from buzzroom.engine.messages.events import ClosestRace, RaceRecord, ScoredTap, Verdict

# Anything slower was a hint, a pause or a trip to the kitchen.
SLOWEST_REACTION_US = 4 * SECOND
# This bounds the snapshot of a game that never ends.
GAME_REACTIONS = 100


def margin_us(taps: list[ScoredTap]) -> int | None:
    """How far the runner-up was behind, if it raced on the same flip."""
    return taps[1].score_us - taps[0].score_us if len(taps) > 1 and taps[0].flip == taps[1].flip else None


def note_verdict(state: MatchState, keeper: Scorekeeper, verdict: Verdict) -> None:
    if verdict.by is None:
        return
    tally = state.tallies.setdefault(verdict.by, RaceTally())
    if verdict.outcome == "won":
        tally.won += 1
        note_race(state, keeper, verdict.taps, new=verdict.taps)
    else:
        tally.fouls += 1


def note_race(state: MatchState, keeper: Scorekeeper, taps: list[ScoredTap], new: list[ScoredTap]) -> None:
    """Takes in a race that was won. Of its taps, `new` have not been counted yet."""
    for tap in new:
        reacted_us = tap.score_us - tap.handicap_us
        if not tap.false_start and reacted_us <= SLOWEST_REACTION_US:
            keeper.note_reaction(tap.id, reacted_us)
            tally = state.tallies.setdefault(tap.id, RaceTally())
            if len(tally.reactions_us) < GAME_REACTIONS:
                tally.reactions_us.append(reacted_us)
    margin = margin_us(taps)
    if margin is not None and (state.closest is None or margin < state.closest.margin_us):
        state.closest = ClosestRace(winner=taps[0].id, runner_up=taps[1].id, margin_us=margin)


def usual_us(reactions_us: list[int]) -> int | None:
    return median_low(reactions_us) if reactions_us else None


def record_of(state: MatchState, player: str) -> RaceRecord:
    tally = state.tallies.get(player, RaceTally())
    best_us, median_us = min(tally.reactions_us, default=None), usual_us(tally.reactions_us)
    return RaceRecord(id=player, won=tally.won, fouls=tally.fouls, best_us=best_us, median_us=median_us)
