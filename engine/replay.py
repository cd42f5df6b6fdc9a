"""The replay file: one game's stretch of a journal, and a check of every result in it."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from buzzroom.engine.chance import Chance
from buzzroom.engine.evening.results import placed
from buzzroom.engine.game import Game
from buzzroom.engine.match import records
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.messages.base import one_line
from buzzroom.engine.messages.events import GameView, Photo, Reseated, Result, RoomView, ScoredTap, Verdict
from buzzroom.engine.parsing import explain
from buzzroom.engine.scoring import FALSE_START_US, MAX_ALLOWANCE_US, rank, reaction_us

FORMAT = 2
SEPARATOR, CLOSING = b",\n", b"\n]}\n"


class ReplayError(Exception):
    """The file is no replay that can be checked, or a result in it does not follow from its evidence."""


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
    return opening(entries) + SEPARATOR.join(entries) + CLOSING


def opening(first_entries: list[bytes]) -> bytes:
    """All of a replay file that comes before its entries."""
    game = json.loads(first_entries[0])["message"]["game"] if first_entries else ""
    header = json.dumps({"format": "buzzroom-replay", "version": FORMAT, "game": game})
    return b'%b, "entries": [\n' % header[:-1].encode()


def check_replay(data: bytes, games: Mapping[str, type[Game]]) -> int:
    """How many verdicts the replay holds, if every result follows from its evidence."""
    try:
        if _Header.model_validate_json(data).version > FORMAT:
            raise ReplayError("A newer Buzzroom wrote this replay. Upgrade to check it.")
        replay = _Replay.model_validate_json(data)
        if replay.game not in games:
            raise ReplayError(f"This is a replay of {one_line(replay.game)[:32]}, which is not installed.")
        audit = _Audit(games[replay.game])
        for entry in replay.entries:
            audit.take(entry.message)
    except ValidationError as error:
        raise ReplayError(f"This is not a Buzzroom replay: {explain(error)}") from None
    return audit.verdicts


def _on_paper(view: GameView) -> GameView:
    """The view with the winners that the game's own rules named."""
    return view.model_copy(update={"winners": view.winners_on_paper or view.winners})


def _result_difference(result: Result, view: GameView) -> str | None:
    winners, rows = placed(result.players, _on_paper(view).winners)
    if not sorted(winners) == sorted(result.winners) == sorted(view.winners):
        return f"its winners should be {', '.join(winners) or 'nobody'}"
    return None if rows == result.players else "its places do not follow from its scores"


class _Audit:
    """Follows a game's messages in order, and works each result out again."""

    def __init__(self, game: type[Game]) -> None:
        self.verdicts = 0
        self._game, self._state = game, MatchState(Chance(""), Chance(""))
        self._room: RoomView | None = None
        self._view: GameView | None = None
        self._verdict: Verdict | None = None
        """The last verdict, with the taps that have joined it since."""
        self._raced_view: GameView | None = None
        self._is_verdict_new = self._is_reseated = False
        self._won_by_stand_in: str | None = None

    def take(self, message: dict[str, Any]) -> None:
        subject, difference = "The final result", None
        match message.get("type"):
            case "room":
                room = RoomView.model_validate(message)
                difference, self._room = self._room_difference(room), room
            case "game":
                view = self._game.view_model.model_validate(message)
                subject = self._verdict_name() if self._is_verdict_new else f"View {view.seq}"
                # A view cannot be compared with one in which a seat had another id.
                difference = None if self._is_reseated else self._view_difference(view)
                self._view, self._is_verdict_new, self._is_reseated = view, False, False
            case "reseated":
                self._reseat(Reseated.model_validate(message))
            case "verdict":
                self._verdict = verdict = self._game.verdict_model.model_validate(message)
                self.verdicts, self._raced_view, self._is_verdict_new = self.verdicts + 1, self._view, True
                subject, difference = self._verdict_name(), self._verdict_difference(verdict)
                records.note_verdict(self._state, verdict)
                is_bots_win = verdict.outcome == "won" and any(tap.stand_in for tap in verdict.taps[:1])
                self._won_by_stand_in = verdict.by if is_bots_win else None
            case "photo" if self._verdict:
                subject = self._verdict_name()
                difference = self._photo_difference(self._verdict, Photo.model_validate(message))
        if difference:
            raise ReplayError(one_line(f"{subject} differs: {difference}."))

    def _verdict_name(self) -> str:
        return f"Verdict {self.verdicts}, on flip {self._verdict and self._verdict.flip},"

    def _reseat(self, reseated: Reseated) -> None:
        old, new, self._is_reseated = reseated.old, reseated.new, True
        if reseated.same:
            records.merge(self._state, new, old)
        if verdict := self._verdict:
            taps = [tap.model_copy(update={"id": new}) if tap.id == old else tap for tap in verdict.taps]
            self._verdict, self._raced_view = verdict.model_copy(update={"taps": taps}), None

    def _room_difference(self, room: RoomView) -> str | None:
        if room.phase != "over" or self._room is None or self._view is None:
            return None
        if room.result:
            difference = _result_difference(room.result, self._view)
        else:
            difference = self._wins_difference(room, self._room, self._view)
        rows = room.result.players if room.result else []
        for player, record in (
            *((each.id, each) for each in room.records),
            *((row.id, row.record) for row in rows),
        ):
            if record and record.model_dump(exclude={"id"}) != dict(records.record_of(self._state, player)):
                return f"the races of {player} do not add up to their record"
        closest = (room.closest, (room.result or room).closest)
        return difference or (
            None if closest == (self._state.closest,) * 2 else "another race was the closest"
        )

    def _wins_difference(self, room: RoomView, before: RoomView, view: GameView) -> str | None:
        """Format 1 has no result. It counted wins, less one whose last race a bot had won for its player."""
        credited = set(view.winners) - {self._won_by_stand_in} if before.phase != "over" else set()
        earlier_wins = {player.id: player.wins for player in before.players}
        for player in (player for player in room.players if player.id in earlier_wins):
            if player.wins != (wins := earlier_wins[player.id] + (player.id in credited)):
                return f"its winners give {player.id} {wins} wins, not {player.wins}"
        return None

    def _view_difference(self, view: GameView) -> str | None:
        if self._view is None or self._room is None:
            return None
        present = [player.id for player in self._room.players if not player.held]
        if self._view.winners and view.winners != self._view.winners:
            return "its winners changed after the end"
        verdict = self._verdict if self._is_verdict_new else None
        return self._game.audit(_on_paper(self._view), verdict, _on_paper(view), present)

    def _verdict_difference(self, verdict: Verdict) -> str | None:
        if verdict.outcome == "void":
            return None if verdict.by is None else "it is void, yet names a player"
        if not verdict.taps or self._view is None:
            return "it has no evidence"
        if difference := self._taps_difference(verdict):
            return difference
        best = verdict.taps[0]
        if (best.id, best.action, best.flip) != (verdict.by, verdict.action, verdict.flip):
            return f"it names {verdict.by}, but the best tap was that of {best.id} ({best.action})"
        outcome = self._game.outcome(self._view, best)
        return (
            None
            if outcome in (None, verdict.outcome)
            else f"it says {verdict.outcome}, but the table says {outcome}"
        )

    def _photo_difference(self, verdict: Verdict, photo: Photo) -> str | None:
        new = [tap for tap in photo.taps if tap not in verdict.taps]
        if len(new) != 1 or len(photo.taps) != len(verdict.taps) + 1 or photo.taps[0] in new:
            return "its photo finish changes a tap that was already in"
        if verdict.outcome == "won":
            records.note_race(self._state, photo.taps, new)
        self._verdict = verdict.model_copy(update={"taps": photo.taps})
        return self._taps_difference(photo)

    def _taps_difference(self, race: Verdict | Photo) -> str | None:
        for tap in race.taps:
            if difference := self._tap_difference(tap):
                return f"the tap of {tap.id} {difference}"
        if race.taps != (ranked := sorted(race.taps, key=rank)):
            return f"its taps are out of order, and the best was that of {ranked[0].id} ({ranked[0].action})"
        margin_us = records.margin_us(race.taps)
        # The first release gave a photo finish with no runner-up a margin of 0.
        if race.margin_us != margin_us and not (
            isinstance(race, Photo) and (race.margin_us, margin_us) == (0, None)
        ):
            return f"its margin is {margin_us} µs, not {race.margin_us} µs"
        return (
            None
            if race.too_close == records.is_too_close(race.taps)
            else "it is wrong about being too close to call"
        )

    def _tap_difference(self, tap: ScoredTap) -> str | None:
        settings = self._room.settings if self._room else {}
        if not 0 <= tap.allowance_us <= (0 if settings.get("timing") == "arrival" else MAX_ALLOWANCE_US):
            return f"had an allowance that {settings.get('timing')} timing never gives"
        reacted_us = reaction_us(tap.arrived_us, tap.claim_us, tap.least_rtt_us, tap.allowance_us)
        if reacted_us + tap.handicap_us != tap.score_us:
            return f"scores {reacted_us + tap.handicap_us} µs, not {tap.score_us} µs"
        if tap.clamped != (tap.claim_us not in (None, reacted_us)):
            return "was not clamped" if tap.clamped else "was clamped"
        has_false_starts = settings.get("pace") != "instant" and not self._game.room_clock
        if tap.false_start != (has_false_starts and reacted_us < FALSE_START_US):
            return "was no false start" if tap.false_start else "was a false start"
        # The first release marked no tap, so only a mark that is there can be wrong.
        if tap.foul and self._raced_view and tap.foul != self._game.foul(self._raced_view, tap):
            return f"is wrongly marked {tap.foul}"
        return None
