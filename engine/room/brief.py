"""Brief views: a phone is sent what its screen shows, and after the first time only what has changed."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json

from buzzroom.engine.messages.base import Model
from buzzroom.engine.messages.events import Crowd, Photo, RoomView, Verdict

Json = dict[str, Any]

# A room of up to so many guests is sent whole. A phone has no space for longer lists.
CROWD = 24
SHOWN = 12
SHOWN_TAPS = 6
_NO_NEWS = {"seq"}
_LISTS = {
    "players",
    "spectators",
    "standings",
    "result",
    "records",
    "up_next",
    "bracket",
    "late",
    "may",
    "names",
}


class Section:
    """What the brief clients know of one view."""

    def __init__(self, of: str) -> None:
        self._of = of
        self._shared: Json = {}
        self._own: dict[int, object] = {}

    def knows(self, link: int) -> bool:
        return link in self._own

    def forget(self, link: int) -> None:
        """That client will next be sent all of it."""
        self._own.pop(link, None)

    def update(
        self, shared: Json, own: Mapping[str, object], links: Mapping[str, int]
    ) -> list[tuple[list[int], bytes]]:
        """The messages that bring these guests' links up to date, each with the links that get it."""
        before, self._shared, known, self._own = self._shared, shared, self._own, {}
        changes = {
            field: value for field, value in shared.items() if field not in before or before[field] != value
        }
        unset = [field for field in before if field not in shared]
        is_news = bool(unset or changes.keys() - _NO_NEWS)
        head = {"type": "brief", "of": self._of}
        patch = to_json(head | {"set": changes} | ({"unset": unset} if unset else {}))
        whole = b"" if known.keys() >= {*links.values()} else to_json(head | {"afresh": True, "set": shared})
        groups: dict[bytes, list[int]] = {}
        for guest, link in links.items():
            mine = self._own[link] = own.get(guest, {})
            message = patch if link in known else whole
            if mine != known.get(link, {}):
                groups.setdefault(b'%b,"own":%b}' % (message[:-1], to_json(mine)), []).append(link)
            elif is_news or link not in known:
                groups.setdefault(message, []).append(link)
        return [(group, message) for message, group in groups.items()]


def is_crowd(room: RoomView) -> bool:
    return len(room.players) + len(room.spectators) > CROWD


def cut_room(room: RoomView) -> tuple[Json, dict[str, Json]]:
    """What every phone shows of the room, and what each shows of its own guest.

    In a crowd the first holds nothing that one guest's coming or going changes, so filling a hall is linear.
    """
    if not is_crowd(room):
        return room.model_dump(mode="json"), {}
    own: dict[str, Json] = {}
    rows = room.result.players if room.result else []
    lists: dict[str, list[Any]] = {
        "player": room.players,
        "spectator": room.spectators,
        "standing": room.standings,
    }
    for name, entries in (lists | {"row": rows}).items():
        for entry in entries:
            own.setdefault(entry.id, {})[name] = _json(entry)
    names = room.names | {guest.id: guest.name for guest in lists["player"] + lists["spectator"]}
    for guest, mine in own.items():
        if guest in room.may:
            mine["may"] = room.may[guest]
        if claim := (mine.get("player") or mine.get("spectator") or {}).get("claims"):
            mine["names"] = {claim: names.get(claim, "")}
    for guest in room.lesson.ready if room.lesson else ():
        own[guest]["ready"] = True
    for guest in room.up_next[SHOWN:]:
        own[guest]["up_next"] = True
    heats = [heat for heat in room.bracket if len(heat.players) <= SHOWN][-SHOWN // 3 :]
    players = room.players if len(room.players) <= SHOWN else []
    standings, up_next, champions = room.standings[:SHOWN], room.up_next[:SHOWN], room.champions[:SHOWN]
    mentioned = [room.host, room.owner, *up_next, *champions, *(each.id for each in standings)]
    mentioned += (player for heat in heats for player in heat.players)
    shared: Json = room.model_dump(mode="json", exclude=_LISTS) | {
        "players": [*map(_json, players)],
        "spectators": [],
        "standings": [*map(_json, standings)],
        "records": [*map(_json, room.records)] if players else [],
        "up_next": up_next,
        "champions": champions,
        "bracket": [*map(_json, heats)],
        "may": {role: room.may[role] for role in ("player", "spectator") if role in room.may},
        "names": {guest: names[guest] for guest in mentioned if guest in names},
        "crowd": _json(_crowd(room)),
    }
    if room.lesson:
        shared["lesson"] |= {"ready": []}
    if result := room.result:
        cut = {
            "players": rows[:SHOWN],
            "winners": result.winners[:SHOWN],
            "seats": result.seats if players else [],
        }
        shared["result"] = _json(result.model_copy(update=cut))
    return shared, own


def cut_race(race: Verdict | Photo) -> Verdict | Photo:
    return race.model_copy(update={"taps": race.taps[:SHOWN_TAPS]})


def _crowd(room: RoomView) -> Crowd:
    teams = sorted({player.team for player in room.players if player.team})
    return Crowd(players=_rounded(len(room.players)), watching=_rounded(len(room.spectators)), teams=teams)


def _rounded(count: int) -> int:
    return count - count % (1 if count <= SHOWN else 10 if count < 100 else 50)


def _json(model: Model) -> Json:
    json: Json = model.__pydantic_serializer__.to_python(model, mode="json")
    return json
