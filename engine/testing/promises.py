"""The five rules of an evening, checked after every step of a simulation.

They are worked out from what guests were told and what was stored, and not with the code that keeps them.
"""

import json
from collections.abc import Callable, Iterable
from operator import is_
from typing import Any, NamedTuple

from buzzroom.engine.evening.guests import GONE_US, Presence
from buzzroom.engine.room.room import Room
from buzzroom.engine.testing.playtest import Guest, Json, Playtest

KEEPS_PLAY_MOVING = {"start", "pause", "next_game"}
# These are anyone's, or come with a part that a guest has for a moment.
NO_HOSTS_POWER = {"sit", "warm_up", "team", "name_team", "showing", "take_controls", "reclaim", "vouch"}
GATE_REFUSALS = {"not_host", "not_allowed", "wrong_phase"}
# Which screen deals depends on its connection, and a countdown differs from one moment to the next.
_LIVE_FIELDS = {"tv", "starts_in_ms", "lesson"}


class Sent(NamedTuple):
    """A message that a guest sent, with the room that they then saw, and the error that they got."""

    sender: str
    message: Json
    room: Json | None
    """None if a change had yet to be published."""
    error: str | None


class Promises:
    def __init__(self, playtest: Playtest[Any]) -> None:
        self._playtest = playtest
        self._results: list[bytes] = []
        self._room: Json | None = None
        self._shown: tuple[object, ...] = ()
        self._ownerless_since_us: int | None = None

    def check(self, sent: Iterable[Sent]) -> None:
        """`sent` is what was sent since the last check."""
        playtest, sent = self._playtest, list(sent)
        here = [guest for guest in playtest.guests.values() if not guest.closed and "room" in guest.latest]
        # Most steps are moves in a game, which change nothing that a `room` message shows.
        heard = [guest.room for guest in here]
        shown = (playtest.room.evening, playtest.room.sideline_scores, *heard)
        if self._room and len(shown) == len(self._shown) and all(map(is_, shown, self._shown)):
            self._powers_are_as_declared(self._room, sent)
            return
        self._shown, room = shown, self._what_is_stored(here)
        self._a_result_is_a_value(room)
        self._the_evening_follows_from_its_results(room)
        self._a_guest_is_one_person(here, room)
        self._powers_are_as_declared(room, sent)
        self._a_place_is_kept(room, sent)
        self._the_table_is_legal(room)
        self._room = room

    def forget(self) -> None:
        """For after steps that it was not told of."""
        self._room = self._ownerless_since_us = None

    def _what_is_stored(self, here: list[Guest]) -> Json:
        """The room as a restart would bring it back, which must be all that anyone was told."""
        playtest = self._playtest
        restored = Room.load(playtest.config, playtest.stored, playtest.results)
        assert restored.evening == playtest.room.evening, "A change to the evening was not stored."
        assert restored.match.state == playtest.room.match.state, "A change to the match was not stored."
        room: Json = restored.view().model_dump(mode="json")
        stored, points = (
            _lasting(room),
            {guest: score.points for guest, score in restored.sideline_scores.items()},
        )
        told = {
            id(guest.room): guest
            for guest in here
            if playtest.room.is_published and "crowd" not in guest.room
        }
        for guest in told.values():
            assert _lasting(guest.room) == stored, (
                f"{guest.id} was told of a room that a restart would not bring back."
            )
        for guest in here:
            placed = guest.inbox[-1] if guest.inbox[-1]["type"] == "placed" else None
            assert not placed or placed["points"] == points.get(guest.id, 0), (
                "A waiting guest's points were not stored."
            )
        return room

    def _a_result_is_a_value(self, room: Json) -> None:
        stored, evening = self._playtest.results, self._playtest.room.evening
        assert stored[: len(self._results)] == self._results, "A stored result changed."
        self._results, results = list(stored), [json.loads(each) for each in stored]
        numbers = [result["number"] for result in results]
        assert numbers == sorted(set(numbers)), "A game has two results."
        if room["phase"] == "over":
            assert numbers[-1:] == [room["games"]], "A game has ended with no result."
            last, shown = results[-1], room["result"]
            for row, stored_row in zip(shown["players"], last["players"], strict=True):
                is_removed = evening.resolve(row["id"]) in evening.removed
                hidden = {"name": evening.hidden_name, "removed": True} if is_removed else {}
                assert row == stored_row | hidden, "A result is shown other than it was stored."
            assert shown | {"players": []} == last | {"players": []}, (
                "A result is shown other than it was stored."
            )
            assert self._playtest.room.match.view(None).winners == last["winners"], (
                "The game names other winners."
            )
            assert not any(row.get("barred") for row in last["players"] if row["id"] in last["winners"])
            if self._room and self._room["phase"] == "playing" and self._room["games"] == room["games"]:
                played = {evening.resolve(row["id"]) for row in last["players"]}
                missing = [
                    each["id"] for each in self._room["players"] if evening.resolve(each["id"]) not in played
                ]
                assert not missing, f"{missing} played, and are not in the result."
        for standing in room["standings"]:
            guest, counted = standing["id"], [r for r in results if r["number"] > evening.counted_after]
            games = sum(
                any(evening.resolve(row["id"]) == guest for row in each["players"]) for each in counted
            )
            wins = sum(guest in map(evening.resolve, each["winners"]) for each in counted)
            assert (standing["games"], standing["wins"]) == (games, wins), (
                "The standings do not follow from the results."
            )
            assert guest not in evening.removed, "A removed guest is in the standings."
        if room["champions"] and room["standings"] and results[-1].get("heat", {}).get("final"):
            champions = set(room["champions"]) & {each["id"] for each in room["standings"]}
            assert not champions or room["standings"][0]["id"] in champions, "The champion is not first."

    def _the_evening_follows_from_its_results(self, room: Json) -> None:
        evening, results = self._playtest.room.evening, [json.loads(each) for each in self._results]
        results = [result for result in results if result["number"] > evening.counted_after]
        for standing in room["standings"]:
            points = sum(_points(result, standing["id"], evening.resolve) for result in results)
            assert standing["points"] == points, "The points do not follow from the places."
        done = [(result["entry"], result["number"]) for result in results if "entry" in result]
        assert len(dict(done)) == len(done), "An entry of the playlist was played twice."
        playlist = room.get("playlist", {"entries": [], "cued": None})
        for entry in playlist["entries"]:
            assert entry["result"] == dict(done).get(entry["id"]), (
                "The playlist is not where the results are."
            )
            if entry["id"] == playlist["cued"]:
                is_set = entry["game"] == room["game"] and not entry["result"]
                assert is_set and entry["pack"] in (None, room.get("pack")), "Another game is cued."
        if finale := room.get("finale"):
            assert room["phase"] == "lobby" and finale["games"] == len(results), "The close misses a game."
            bots = {row["id"] for result in results for row in result["players"] if row.get("bot")}
            people = [each for each in room["standings"] if each["id"] not in bots]
            honoured = {
                *finale["champions"],
                *(guest for each in finale["awards"] for guest in each["guests"]),
            }
            assert honoured <= {each["id"] for each in people}, "A bot or a removed guest is honoured."
            assert finale["champions"][:1] == [each["id"] for each in people[:1]], "Another is champion."

    def _a_guest_is_one_person(self, here: list[Guest], room: Json) -> None:
        evening = self._playtest.room.evening
        assert len({guest.id for guest in here}) == len(here), "Two connections are one guest."
        for guest in here:
            ids = [message["you"] for message in guest.inbox if message["type"] == "welcome"]
            assert len({*map(evening.resolve, ids)}) == 1, f"One connection has been several people: {ids}."
            assert evening.guests[guest.id].connected, f"{guest.id} is connected, and listed as away."
        listed = [each["id"] for each in (*room["players"], *room["spectators"])]
        assert len(listed) == len(set(listed)), "A guest is listed twice."
        counted = {each["id"] for each in room["standings"]}
        assert not counted & evening.merged.keys(), "One person has two rows in the standings."
        if self._room and not evening.public:
            for before in self._room["standings"]:
                who = evening.resolve(before["id"])
                now = next((each for each in room["standings"] if each["id"] == who), None)
                is_shown = who in listed and who not in evening.removed
                assert not is_shown or (now and now["wins"] >= before["wins"]), f"{who} has lost their past."

    def _powers_are_as_declared(self, room: Json, sent: list[Sent]) -> None:
        playtest, evening = self._playtest, self._playtest.room.evening
        moves = playtest.config.games[room["game"]].moves
        of_stand_in = {move.model_fields["type"].default for move in moves if move.sent_by == "stand_in"}
        for who, powers in room["may"].items():
            allowed = (
                NO_HOSTS_POWER | {"pause"}
                if who != room["host"]
                else NO_HOSTS_POWER | KEEPS_PLAY_MOVING | of_stand_in
            )
            assert who == evening.hosting.chief or set(powers) <= allowed, (
                f"{who} is offered a host's powers: {set(powers) - allowed}."
            )
        assert room.get("host_plays", True) or not room.get("standing_in"), "A contestant stands in."
        for sender, message, seen, error in sent:
            if seen is None:
                continue
            role = "player" if sender in (each["id"] for each in seen["players"]) else "spectator"
            offered = {
                *seen["may"].get("screen" if sender in seen["screens"] else role, ()),
                *seen["may"].get(sender, ()),
            }
            is_listed = message["type"] in {power for powers in seen["may"].values() for power in powers} - {
                "team"
            }
            if is_listed and message["type"] not in offered and message["type"] not in of_stand_in:
                assert error in GATE_REFUSALS or error == "malformed", f"{sender} sent {message} unoffered."
            assert not (message["type"] in offered - {"team"} and error == "not_host"), (
                f"{sender} was refused {message}."
            )
        heirs = [
            guest
            for guest in evening.guests.values()
            if guest.connected and guest.kind in ("person", "screen")
        ]
        owner = evening.guests.get(evening.hosting.owner or "")
        chief = evening.guests.get(evening.hosting.deputy or "", owner)
        assert not (owner and owner.left), "The room's owner has left."
        if evening.public or not heirs or (chief and chief.connected):
            self._ownerless_since_us = None
        else:
            since_us = self._ownerless_since_us = min(
                self._ownerless_since_us or playtest.now_us, playtest.now_us
            )
            assert playtest.now_us - since_us <= GONE_US, (
                "Guests have had nobody in charge for over ten minutes."
            )

    def _a_place_is_kept(self, room: Json, sent: list[Sent]) -> None:
        before, evening = self._room, self._playtest.room.evening
        if not before or before["settings"]["seating"] not in ("rotate", "cup"):
            return
        if room["settings"]["seating"] == "cup" and room["phase"] == "playing" and len(room["bracket"]) > 1:
            is_new = room["games"] > before["games"]
            assert not is_new or sum(not each["bot"] for each in room["players"]) > 1, (
                "Someone plays a heat alone."
            )
        # Anything that someone asks for, or a game's end, may rightly change who is next.
        is_quiet = not any(each.error is None and each.message["type"] != "start" for each in sent)
        ids = [{each["id"] for each in (*view["players"], *view["spectators"])} for view in (before, room)]
        if not (is_quiet and before["games"] and ids[0] == ids[1] and before["host"] == room["host"]):
            return
        # A watcher who joins again as a player has asked for a seat, with no `sit`.
        if _willing(room) - _willing(before):
            return
        if any(
            evening.guests[guest].presence is Presence.HERE and guest not in _connected(before)
            for guest in ids[1]
        ):
            return
        # Seats that are not drawn yet go to whoever has not gone.
        if before["settings"]["seating"] == "cup" and (before["champions"] or not evening.cup):
            return
        if room["games"] == before["games"] and room["phase"] == before["phase"]:
            assert set(before["up_next"]) <= {*room["up_next"], *evening.seats}, (
                "An announced place was lost."
            )
        elif room["games"] == before["games"] + 1 and before["phase"] != "playing":
            # One long step may hold a whole game, in which a sleeper's ten minutes run out.
            seated = {*evening.seats, *evening.attendance}
            seated |= {row["id"] for row in room.get("result", {}).get("players", ())}
            assert set(before["up_next"]) <= seated, "Someone who was up next got no seat."

    def _the_table_is_legal(self, room: Json) -> None:
        kind, players = self._playtest.config.games[room["game"]], room["players"]
        assert len(players) <= kind.max_players, "The table has more players than the game has seats."
        assert all(each.get("team", 0) <= kind.max_teams for each in players), "A team does not exist."
        if self._room and room["games"] > self._room["games"] and room["phase"] == "playing":
            assert len(self._playtest.room.evening.attendance) >= kind.min_players, (
                "A game began with too few."
            )
        evening = self._playtest.room.evening
        can_sit = [
            each
            for each in room["spectators"]
            if each["queued"] and each["connected"] and evening.guests[each["id"]].kind == "person"
            if room.get("host_plays", True) or each["id"] != evening.hosting.chief
        ]
        assert not can_sit or room.get("no_seat"), "Someone waits, and nobody is told why."
        if can_sit and room["phase"] != "playing" and room["no_seat"] != "cup":
            gone = [each for each in evening.players if each.presence is Presence.GONE or each.kind == "bot"]
            assert len(players) == kind.max_players and not gone, "Someone waits beside a seat that is free."


def _points(result: Json, guest: str, resolve: Callable[[str], str]) -> int:
    sides = {(row["team"] or row["id"], row["place"]) for row in result["players"]}
    least, earned = 50 * (result.get("heat", {}).get("round", 1) > 1), []
    for row in (row for row in result["players"] if resolve(row["id"]) == guest):
        others = sides - {(row["team"] or row["id"], row["place"])}
        beaten = sum((place > row["place"]) + (place == row["place"]) / 2 for _, place in others)
        earned.append(round(least + (100 - least) * (beaten / len(others) if others else 0.5)))
    return max(earned, default=50)


def _connected(room: Json) -> set[str]:
    return {each["id"] for each in (*room["players"], *room["spectators"]) if each["connected"]}


def _willing(room: Json) -> set[str]:
    return {each["id"] for each in (*room["players"], *room["spectators"]) if each.get("queued", True)}


def _lasting(room: Json) -> Json:
    """How quick each player is goes out with the next change, and not after every race."""
    players = [each | {"reaction_us": None} for each in room["players"]]
    return {field: value for field, value in room.items() if field not in _LIVE_FIELDS} | {"players": players}
