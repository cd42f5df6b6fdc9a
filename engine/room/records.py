"""What a room remembers of its races: each player's reactions, and the handicaps that follow from them."""

from statistics import median_low

from buzzroom.engine.durations import MS, SECOND
from buzzroom.engine.messages.base import Refusal
from buzzroom.engine.messages.events import ClosestRace, RaceRecord, ScoredTap, Verdict
from buzzroom.engine.messages.requests import MAX_HANDICAP_MS
from buzzroom.engine.room.state import Member, RaceTally, RoomState

RECENT_REACTIONS = 7
# Anything slower was a hint, a pause or a trip to the kitchen.
SLOWEST_REACTION_US = 4 * SECOND
# Bounds the snapshot of a game that never ends.
GAME_REACTIONS = 100


def margin_us(taps: list[ScoredTap]) -> int | None:
    """How far the runner-up was behind, if it raced on the same flip."""
    return taps[1].score_us - taps[0].score_us if len(taps) > 1 and taps[0].flip == taps[1].flip else None


def note_verdict(state: RoomState, verdict: Verdict) -> None:
    if verdict.by is None:
        return
    tally = state.play.tallies.setdefault(verdict.by, RaceTally())
    if verdict.outcome == "won":
        tally.won += 1
        note_race(state, verdict.taps, new=verdict.taps)
    else:
        tally.fouls += 1


def note_race(state: RoomState, taps: list[ScoredTap], new: list[ScoredTap]) -> None:
    """Takes in a race that was won, of whose taps `new` have not been counted yet."""
    for tap in new:
        member = state.member(tap.id)
        reacted_us = tap.score_us - tap.handicap_us
        if member and not tap.false_start and reacted_us <= SLOWEST_REACTION_US:
            note_reaction(member, reacted_us)
            tally = state.play.tallies.setdefault(tap.id, RaceTally())
            if len(tally.reactions_us) < GAME_REACTIONS:
                tally.reactions_us.append(reacted_us)
    margin, closest = margin_us(taps), state.play.closest
    if margin is not None and (closest is None or margin < closest.margin_us):
        state.play.closest = ClosestRace(winner=taps[0].id, runner_up=taps[1].id, margin_us=margin)


def note_reaction(member: Member, reacted_us: int) -> None:
    member.reactions_us = [*member.reactions_us, reacted_us][-RECENT_REACTIONS:]


def usual_us(reactions_us: list[int]) -> int | None:
    return median_low(reactions_us) if reactions_us else None


def even_out(state: RoomState) -> None:
    usual = [(member, us) for member in state.players if (us := usual_us(member.reactions_us)) is not None]
    if len(usual) < 2:
        raise Refusal("no_reactions", "Two players must have warmed up or raced before it can be evened out.")
    slowest_us = max(us for _, us in usual)
    for member, us in usual:
        member.handicap_ms = min((slowest_us - us) // MS, MAX_HANDICAP_MS)


def game_records(state: RoomState) -> list[RaceRecord]:
    tallies = ((member.id, state.play.tallies.get(member.id, RaceTally())) for member in state.players)
    return [
        RaceRecord(
            id=player,
            won=tally.won,
            fouls=tally.fouls,
            best_us=min(tally.reactions_us, default=None),
            median_us=usual_us(tally.reactions_us),
        )
        for player, tally in tallies
    ]
