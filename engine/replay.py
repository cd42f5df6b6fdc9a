"""The replay file: one game's stretch of a journal, and a check of every verdict in it."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import one_line
from buzzroom.engine.messages.events import GameView, RoomSettings, ScoredTap, Verdict
from buzzroom.engine.parsing import explain
from buzzroom.engine.scoring import FALSE_START_US, MAX_ALLOWANCE_US, rank, reaction_us

FORMAT = 1


class ReplayError(Exception):
    """The file is no replay that can be checked, or a verdict in it does not follow from its evidence."""


class _Header(BaseModel):
    format: Literal["buzzroom-replay"]
    version: int


class _Entry(BaseModel):
    at_us: int
    message: dict[str, Any]


class _Replay(_Header):
    game: str
    entries: list[_Entry]


def replay_file(entries: list[bytes]) -> bytes:
    game = json.loads(entries[0])["message"]["game"] if entries else ""
    header = json.dumps({"format": "buzzroom-replay", "version": FORMAT, "game": game})
    return b'%b, "entries": [\n%b\n]}\n' % (header[:-1].encode(), b",\n".join(entries))


def check_replay(data: bytes, games: Mapping[str, type[Game]]) -> int:
    """How many verdicts the replay holds, if all follow from their evidence."""
    try:
        if _Header.model_validate_json(data).version > FORMAT:
            raise ReplayError("A newer Buzzroom wrote this replay. Upgrade to check it.")
        replay = _Replay.model_validate_json(data)
        if replay.game not in games:
            raise ReplayError(f"This is a replay of {one_line(replay.game)[:32]}, which is not installed.")
        return _check_entries([entry.message for entry in replay.entries], games[replay.game])
    except ValidationError as error:
        raise ReplayError(f"This is not a Buzzroom replay: {explain(error)}") from None


class _Room(BaseModel):
    settings: dict[str, Any]


def _check_entries(messages: list[dict[str, Any]], game: type[Game]) -> int:
    settings, view, verdicts = RoomSettings(), None, 0
    for message in messages:
        if message.get("type") == "room":
            chosen = _Room.model_validate(message).settings
            settings = RoomSettings.model_validate(
                {name: chosen[name] for name in ("timing", "pace") if name in chosen}
            )
        elif message.get("type") == "game":
            view = game.view_model.model_validate(message)
        elif message.get("type") == "verdict":
            verdict, verdicts = Verdict.model_validate(message), verdicts + 1
            if difference := _difference(verdict, settings, game, view):
                raise ReplayError(
                    one_line(f"Verdict {verdicts}, on flip {verdict.flip}, differs: {difference}.")
                )
    return verdicts


def _difference(
    verdict: Verdict, settings: RoomSettings, game: type[Game], view: GameView | None
) -> str | None:
    if verdict.outcome == "void":
        return None if verdict.by is None else "it is void, yet names a player"
    if not verdict.taps or view is None:
        return "it has no evidence"
    for tap in verdict.taps:
        if difference := _score_difference(tap, settings, game):
            return f"the tap of {tap.id} {difference}"
    best = min(rank(tap) for tap in verdict.taps)
    leaders = [tap for tap in verdict.taps if rank(tap) == best]
    decider = next((tap for tap in leaders if (tap.id, tap.action) == (verdict.by, verdict.action)), None)
    if decider is None:
        return f"it names {verdict.by}, but the best tap was that of {leaders[0].id} ({leaders[0].action})"
    outcome = game.outcome(view, decider)
    return (
        None
        if outcome in (None, verdict.outcome)
        else f"it says {verdict.outcome}, but the table says {outcome}"
    )


def _score_difference(tap: ScoredTap, settings: RoomSettings, game: type[Game]) -> str | None:
    if not 0 <= tap.allowance_us <= (0 if settings.timing == "arrival" else MAX_ALLOWANCE_US):
        return f"had an allowance that {settings.timing} timing never gives"
    reacted_us = reaction_us(tap.arrived_us, tap.claim_us, tap.least_rtt_us, tap.allowance_us)
    if reacted_us + tap.handicap_us != tap.score_us:
        return f"scores {reacted_us + tap.handicap_us} µs, not {tap.score_us} µs"
    if tap.false_start != (settings.pace == "party" and not game.room_clock and reacted_us < FALSE_START_US):
        return "was no false start" if tap.false_start else "was a false start"
    return None
