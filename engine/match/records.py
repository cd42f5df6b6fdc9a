"""What a game's races add up to: wins, fouls, reactions and the closest race."""

from collections.abc import Sequence
from statistics import median_low

from buzzroom.engine.durations import SECOND
from buzzroom.engine.match.state import MatchState, RaceTally
from buzzroom.engine.messages.events import ClosestRace, Races, ScoredTap, Verdict

# Anything slower was a hint, a pause or a trip to the kitchen.
SLOWEST_REACTION_US = 4 * SECOND
# This bounds the snapshot of a game that never ends.
GAME_REACTIONS = 100


def runner_up(taps: list[ScoredTap]) -> ScoredTap | None:
    """The best of the other taps that could have won, on the same flip."""
    return next((tap for tap in taps[1:] if not tap.foul and tap.flip == taps[0].flip), None)


def margin_us(taps: list[ScoredTap]) -> int | None:
    return second.score_us - taps[0].score_us if (second := runner_up(taps)) else None


def is_too_close(taps: list[ScoredTap]) -> bool:
    """Whether the errors of the two clocks could have changed the order."""
    second = runner_up(taps)
    return (
        second is not None
        and second.score_us - taps[0].score_us < taps[0].uncertainty_us + second.uncertainty_us
    )


def reaction_of(tap: ScoredTap) -> int | None:
    """The tap's time, if it says how quick its player is."""
    reacted_us = tap.score_us - tap.handicap_us
    return (
        None
        if tap.false_start or tap.foul or tap.stand_in or reacted_us > SLOWEST_REACTION_US
        else reacted_us
    )


def merge(state: MatchState, kept: str, other: str) -> None:
    """Two players are one person."""
    if theirs := state.tallies.pop(other, None):
        ours = state.tallies.get(kept, RaceTally())
        reactions_us = (ours.reactions_us + theirs.reactions_us)[:GAME_REACTIONS]
        state.tallies[kept] = RaceTally(ours.won + theirs.won, ours.fouls + theirs.fouls, reactions_us)
    if closest := state.closest:
        renamed = {side: kept for side in ("winner", "runner_up") if getattr(closest, side) == other}
        state.closest = closest.model_copy(update=renamed)


def note_verdict(state: MatchState, verdict: Verdict) -> None:
    is_won, by_stand_in = verdict.outcome == "won", bool(verdict.taps) and verdict.taps[0].stand_in
    if verdict.by and not by_stand_in:
        tally = state.tallies.setdefault(verdict.by, RaceTally())
        tally.won += is_won
        tally.fouls += not is_won
    if is_won:
        note_race(state, verdict.taps, new=verdict.taps)


def note_race(state: MatchState, taps: list[ScoredTap], new: list[ScoredTap]) -> None:
    """Takes in a race that was won. Of its taps, `new` have not been counted yet."""
    for tap in new:
        tally = state.tallies.setdefault(tap.id, RaceTally())
        if (reacted_us := reaction_of(tap)) is not None and len(tally.reactions_us) < GAME_REACTIONS:
            tally.reactions_us.append(reacted_us)
    if (second := runner_up(taps)) and not (taps[0].stand_in or second.stand_in):
        margin = second.score_us - taps[0].score_us
        if state.closest is None or margin < state.closest.margin_us:
            state.closest = ClosestRace(winner=taps[0].id, runner_up=second.id, margin_us=margin)


def usual_us(reactions_us: Sequence[int]) -> int | None:
    return median_low(reactions_us) if reactions_us else None


def record_of(state: MatchState, player: str) -> Races:
    tally = state.tallies.get(player, RaceTally())
    best_us, median_us = min(tally.reactions_us, default=None), usual_us(tally.reactions_us)
    return Races(won=tally.won, fouls=tally.fouls, best_us=best_us, median_us=median_us)
