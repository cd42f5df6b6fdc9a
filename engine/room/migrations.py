"""Older snapshots, rewritten as the present format. Every format that was ever released must keep loading."""

from typing import Any

from pydantic_core import to_json

from buzzroom.engine.evening.results import placed
from buzzroom.engine.match import records
from buzzroom.engine.match.state import MatchState
from buzzroom.engine.match.storing import adapter
from buzzroom.engine.messages.events import CupGame, Result, ResultRow

Json = dict[str, Any]

_DOOR = {
    "locked": "locked",
    "password_digest": "password",
    "hide_code": "hide_code",
    "reactions": "reactions",
}
_DOOR |= {"removed_devices": "barred", "screen_awaited_us": "screen_awaited_us"}
_AS_THEY_WERE = ("game", "settings", "game_settings", "deck", "public", "starts_us", "first")


def to_format_3(stored: Json) -> tuple[Json, bytes, list[Result]]:
    """The first line's fields, the second line, and the results that can be recovered."""
    stored = _to_format_2(stored) if stored["format"] == 1 else stored
    room, journal, members = stored["room"], stored["room"]["journal"], stored["room"].get("members", [])
    starts, ends = journal.get("game_starts", []), journal.get("game_ends", [])
    match, tallies = adapter(MatchState).validate_python(stored["match"]), room.get("standings", {})
    names = {each: tally.get("name") for each, tally in tallies.items()} | {
        m["id"]: m["name"] for m in members
    }
    seats = [member["id"] for member in members if member["role"] == "player"]
    results, cup = _heats(room, names)
    if match.phase == "over":
        heat = results.pop().heat if results and (room["cup"].get("playing") is None) else None
        results.append(_last_result(stored, match, len(starts), heat))
    evening = {name: room[name] for name in _AS_THEY_WERE if name in room} | {
        "hosting": {"token": room["host_token_digest"], "is_inherited": "host_awaited_us" in room}
        | {name: room[name] for name in ("owner", "deputy", "chosen_screen") if name in room},
        "door": {"salt": room["host_token_digest"]}
        | {new: room[old] for old, new in _DOOR.items() if old in room},
        "guests": {member["id"]: _guest(member, room) for member in members},
        "guests_ever": room.get("members_ever", 0),
        "seats": seats,
        "queue": [member["id"] for member in members if member.get("queued")],
        "cup": cup,
        "games": len(starts),
        "attendance": {player: {"joined": match.seq} for player in seats if match.phase == "playing"},
        "carried": {
            each: (names[each], tally.get("games", 0), tally.get("wins", 0))
            for each, tally in tallies.items()
            if names[each]
        },
        "counted_after": len(starts) - (match.phase == "playing"),
    }
    spans = [(start, ends[place] if place < len(ends) else None) for place, start in enumerate(starts)]
    record = {"code": room["code"], "evening": evening, "spans": spans, "sideline": room.get("sideline", {})}
    head = stored | {"now_us": room.get("now_us", 0), "journal": (journal["space"], journal.get("length", 0))}
    if room["game"] == "buzzer" and stored["game"]:
        head["game"] = stored["game"] | {"undos": stored["game"]["deeds"]}
    return head, to_json(record), results


def _guest(member: Json, room: Json) -> Json:
    away_us, tally = member.get("away_since_us"), room.get("standings", {}).get(member["id"], {})
    kind = "bot" if member.get("bot") else "keyboard" if member.get("keyboard") else "person"
    presence = "left" if member.get("left") else "absent" if member.get("absent") else "away"
    kept = ("id", "name", "joined_us", "joined_in_game", "team", "handicap_ms", "reactions_us")
    # A room was taught as a whole.
    known = room.get("taught", [])
    return {name: member[name] for name in kept if name in member} | {
        "kind": "screen" if member["role"] == "screen" else kind,
        "level": member.get("bot"),
        "credentials": {
            "token": member.get("token_digest"),
            "device": member.get("device"),
            "password": member.get("password_digest"),
        },
        "presence": "here" if away_us is None else presence,
        "since_us": away_us or 0,
        "namesakes": [member["namesake"]] if "namesake" in member else [],
        "turn": {
            "games": tally.get("games", 0),
            "last_game": member.get("last_game", 0),
            "benched": member.get("benched", False),
        },
        "taught": known,
        "played": known or ([room["game"]] if tally else []),
    }


def _heats(room: Json, names: dict[str, str | None]) -> tuple[list[Result], Json | None]:
    """A cup's games had no numbers, so they get some below zero, which no route reaches."""
    cup = room.get("cup")
    if cup is None:
        return [], None
    played, results = cup.get("played", []), []
    for number, (heat, scores) in enumerate(zip(played, cup.get("scores", []), strict=True), -len(played)):
        rows = [
            ResultRow(id=each, name=names.get(each) or "Bot", place=0, score=scores[each]) for each in scores
        ]
        winners, rows = placed(rows, heat.get("winners", []))
        game = CupGame(cup=0, round=heat["round"], final=heat["final"])
        results.append(
            Result(
                number=number, game=room["game"], winners=winners, players=rows, seats=[*scores], heat=game
            )
        )
    playing = cup.get("playing") and {"cup": 0} | cup["playing"]
    entrants = [each["id"] for each in room["members"] if each["role"] == "player" or each.get("queued")]
    return results, {"number": 0, "entrants": entrants, "playing": playing}


def _last_result(stored: Json, match: MatchState, number: int, heat: CupGame | None) -> Result:
    """That of the game whose results were on show, as those showed them."""
    room = stored["room"]
    players = [member for member in room["members"] if member["role"] == "player"]
    scores = room["cup"]["scores"][-1] if heat else _scores(room["game"], stored["game"])
    rows = [
        ResultRow(
            id=player["id"],
            name=player["name"],
            team=player.get("team"),
            place=0,
            score=scores.get(player["id"]),
            bot=bool(player.get("bot")),
            left=player.get("left", False),
            record=records.record_of(match, player["id"]) if match.flip else None,
        )
        for player in players
        if not scores or player["id"] in scores
    ]
    _, rows = placed(rows, match.winners)
    seats = [row.id for row in rows]
    seats.sort(key=[player["id"] for player in players].index)
    return Result(
        number=number,
        game=room["game"],
        winners=match.winners,
        players=rows,
        seats=seats,
        closest=match.closest,
        heat=heat,
    )


def _scores(name: str, game: Json) -> dict[str, int]:
    """No older format kept scores outside a cup, so they are read from the built-in games' fields."""
    if name == "caper":
        return {seat["id"]: -len(seat["deck"] + seat["pile"]) for seat in game["table"]["seats"]}
    if name == "showdown":
        return {player: seat["trophies"] for player, seat in game["table"]["seats"].items()}
    if name == "buzzer":
        return {player: game["points"].get(side, 0) for player, side in game["sides"].items()}
    return {}


def _to_format_2(stored: Json) -> Json:
    """Format 1 kept the match and the journal's counts in the room, and their newest values in `latest`."""
    room, latest = stored["room"], stored["latest"]
    journal = room | {"length": latest["journal_length"], "space": latest["journal_space"]}
    chances = {name: room[name] | {"draws": latest[name]} for name in ("chance", "jitter")}
    # It counted wins and no games, so those who have won are known to have played only so many.
    standings = {
        member["id"]: {"games": wins, "wins": wins}
        for member in room.get("members", ())
        if (wins := member.get("wins"))
    }
    return {
        "room": room | {"now_us": latest["now_us"], "journal": journal, "standings": standings},
        "match": room | room.get("play", {}) | latest | chances,
        "game": stored["game"],
    }
