"""Evenings of guests who join, leave, drop, return, blunder and idle, on a server that stalls and crashes."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Generic

from buzzroom.engine.chance import Chance
from buzzroom.engine.evening.guests import bearer
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Message
from buzzroom.engine.plugin import setting_choices
from buzzroom.engine.replay import check_replay, replay_file
from buzzroom.engine.room import snapshot
from buzzroom.engine.testing.inventing import invent
from buzzroom.engine.testing.playtest import SAMPLE_PACK, G, Guest, Json, Playtest
from buzzroom.engine.testing.promises import Promises, Sent

ODDS = {"play": 50, "wait": 18, "idle": 2, "drop": 4, "return": 5, "join": 2, "leave": 1, "repeat": 4}
ODDS |= {"blunder": 5, "host": 6, "second tab": 1, "stall": 1, "crash": 1}
ODDS |= {"same phone": 1, "new phone": 2, "overreach": 2, "vouch": 2, "long sleep": 1, "plan": 3}
DEEDS = [deed for deed, odds in ODDS.items() for _ in range(odds)]
HOST_REQUESTS: tuple[str, ...] = (
    "start",
    "start",
    "start",
    "pause",
    "pause",
    "give_seat",
    "give_seat",
    "configure",
)
HOST_REQUESTS += (
    "add_bot",
    "remove",
    "make_host",
    "handicap",
    "bench",
    "team",
    "let_in",
    "door",
    "set_remote",
)
GUEST_REQUESTS = ("sit", "sit", "showing", "got_it", "take_controls", "reclaim", "team")


def check_game(
    game: type[G],
    *,
    secrets: Callable[[G, str | None], Iterable[str]] | None = None,
    invariant: Callable[[G], None] | None = None,
    seeds: Iterable[int] = range(10),
) -> None:
    """Plays one chaotic evening for each seed, and raises at the first thing that goes wrong.

    The game must never fail, must come back whole from a restart, must play the same from the same seed, and
    its replays must be confirmed. The evening's rules must hold around it. `secrets(game, viewer)` gives the
    texts that this viewer must not be sent just now, where None is the public. `invariant(game)` asserts
    whatever else must always hold.
    """
    if game.has_secrets and secrets is None:
        raise TypeError("This game has secrets. Pass `secrets`, so that they can be looked for in its views.")
    for seed in seeds:
        try:
            journal, again = (Evening(game, seed, secrets, invariant).run() for _ in range(2))
            assert journal == again, "The same seed played differently. Draw only from `stage.chance`."
        except Exception as failure:
            failure.add_note(f"To play only this evening, pass seeds=[{seed}].")
            raise


class Evening(Generic[G]):
    steps = 250
    deeds = DEEDS

    def __init__(
        self,
        game: type[G],
        seed: int,
        secrets: Callable[[G, str | None], Iterable[str]] | None = None,
        invariant: Callable[[G], None] | None = None,
    ) -> None:
        self._secrets, self._invariant = secrets, invariant
        self.luck = luck = Chance(f"chaos:{seed}")
        choices: dict[str, list[Any]] = setting_choices(game) | {
            "pace": ["party", "instant"],
            "timing": ["friendly", "strict"],
        }
        choices |= {
            "seating": ["stay", "rotate", "cup", "auto"],
            "lesson": [False, True],
            "phone_host": ["ask", True],
        }
        lists = [
            name
            for name, value in game.settings_model().model_dump(mode="json").items()
            if type(value) is list
        ]
        chosen = {name: luck.choice(each) for name, each in choices.items()}
        self.playtest = self.open_room(
            game, seed, chosen | {name: [chosen[name]] for name in lists if name in chosen}
        )
        if game.max_teams:
            self.playtest.host.send("deal_teams", teams=luck.between(0, game.max_teams))
        if game.uses_pack and luck.fraction() < 0.7:
            self.playtest.use_pack(SAMPLE_PACK)
        self.playtest.start()
        self._last_frames: dict[int, bytes] = {}
        self._checked: dict[int, int] = {}
        self._phones: dict[int, tuple[str, str]] = {}
        """The name that each connection asked for, and its device."""
        self._sent: list[Sent] = []
        self._promises = Promises(self.playtest)

    def open_room(self, game: type[G], seed: int, settings: Json) -> Playtest[G]:
        players = self.luck.between(max(game.min_players, 1), min(game.max_players, game.min_players + 4))
        return Playtest(
            game,
            players + (not game.host_plays or bool(settings.get(game.host_runs_if or ""))),
            seed=str(seed),
            **settings,
        )

    @property
    def here(self) -> list[Guest]:
        return [
            guest for guest in self.playtest.guests.values() if not guest.closed and "room" in guest.latest
        ]

    @property
    def away(self) -> list[Guest]:
        guests = self.playtest.room.evening.guests
        by_token = {
            guest.token: guest for guest in self.playtest.guests.values() if "welcome" in guest.latest
        }
        return [
            guest for token, guest in by_token.items() if (m := bearer(guests, token)) and not m.connected
        ]

    def run(self) -> list[Json]:
        playtest = self.playtest
        for _ in range(self.steps):
            self.misbehave()
            self.check()
        self.wind_down()
        for start, stop, _ in playtest.room.journal.spans:
            entries = [json.dumps(entry).encode() for entry in playtest.journal[start:stop]]
            check_replay(replay_file(entries), playtest.config.games)
        return playtest.journal

    def wind_down(self) -> None:
        self.drop_everyone()
        self.playtest.wait(s=60)
        assert self.playtest.room.deadline_us() is None, (
            "A timer still runs in a room that everyone has left."
        )

    def drop_everyone(self) -> None:
        for guest in list(self.playtest.guests.values()):
            if not guest.closed:
                guest.drop()

    def arrive(self, name: str, device: str | None = None, **fields: Any) -> Guest:
        device = device or f"phone {len(self.playtest.guests)}"
        guest = self.playtest.join(name, device=device, **fields)
        self._phones[guest.link] = name, device
        return guest

    def misbehave(self) -> None:
        playtest, luck = self.playtest, self.luck
        match luck.choice(self.deeds):
            case "wait":
                playtest.wait(ms=luck.between(1, 1500))
            case "idle":
                playtest.wait(s=luck.between(5, 70))
            case "return" if self.away:
                absentee = luck.choice(self.away)
                assert playtest.resume(absentee).id == absentee.id, "A seat was lost."
            case "join":
                self.arrive("Sam", role=luck.choice(["player", "player", "spectator", "screen"]))
            case "long sleep" if luck.fraction() < 0.3:
                playtest.wait(s=luck.between(300, 700))
            case "same phone" if self._phones:
                name, device = self._phones[luck.choice(list(self._phones))]
                self.arrive(luck.choice([name, name, "Kim"]), device)
            case "new phone" if self.away:
                self.change_phones(luck.choice(self.away))
            case "stall":
                playtest.stall()
            case "crash":
                playtest.crash()
                for guest in luck.sample(self.away, luck.between(0, len(self.away))):
                    playtest.resume(guest)
            case deed if self.here:
                self.act(luck.choice(self.here), deed)

    def change_phones(self, lost: Guest) -> None:
        """They come back under any name. The host joins the two, or the players vouch for the host."""
        luck, evening = self.luck, self.playtest.room.evening
        name = luck.choice([evening.guests[lost.id].name, "Diana"])
        if lost.id == evening.hosting.chief:
            self.arrive(name, reclaim=True)
            return
        guest = self.arrive(name)
        host = next((each for each in self.here if each.id == evening.hosting.host), None)
        if host and not guest.closed and luck.fraction() < 0.7:
            self.say(host, {"type": "give_seat", "seat": lost.id, "to": guest.id, "same": True})

    def act(self, guest: Guest, deed: str) -> None:
        luck = self.luck
        host = next((each for each in self.here if each.id == guest.room["host"]), guest)
        match deed:
            case "play" if guest.room["phase"] == "playing":
                if not self.play_as_bot(guest):
                    self.blunder(luck.choice([guest, host]))
            case "blunder":
                self.blunder(guest)
            case "drop":
                guest.drop()
            case "leave":
                self.say(guest, {"type": "leave"})
            case "second tab":
                self.playtest.resume(guest)
            case "repeat" if guest.link in self._last_frames:
                self.say(guest, json.loads(self._last_frames[guest.link]))
            case "vouch" if ask := guest.room.get("ask"):
                for voter in self.here:
                    self.say(voter, {"type": "vouch", "id": ask["id"], "yes": luck.fraction() < 0.8})
            case "plan":
                self.plan(host)
            case "host" | "overreach":
                anyone = luck.choice(list(self.playtest.room.evening.guests))
                kind = luck.choice([*HOST_REQUESTS, *["end_game"] * (luck.fraction() < 0.2)])
                fields = {"id": anyone, "seat": anyone, "to": guest.id, "ms": 80, "team": luck.between(1, 2)}
                fields |= {"same": luck.choice([None, True, False]), "locked": luck.fraction() < 0.2}
                fields |= {
                    "game": luck.choice(list(self.playtest.config.games)),
                    "paused": luck.fraction() < 0.3,
                }
                self.say(host if deed == "host" else guest, {"type": kind, **fields})

    def plan(self, host: Guest) -> None:
        """The host lines games up, goes on to the next, cuts one short, or closes the evening."""
        luck, room = self.luck, host.room
        if room["phase"] == "playing":
            if luck.fraction() < 0.3:
                self.say(host, {"type": "wrap_up"})
            return
        ids = [entry["id"] for entry in room.get("playlist", {}).get("entries", ()) if not entry["result"]]
        changes: list[Json] = [
            {"minutes": luck.between(5, 30)},
            {"add": {"game": luck.choice(list(self.playtest.config.games))}},
            {"keep": luck.sample(ids, luck.between(0, len(ids)))},
            {"cue": luck.choice(ids or [1])},
        ]
        kind = luck.choice(["playlist", "playlist", "next_game", "close_evening"])
        self.say(host, {"type": kind, **luck.choice(changes)})

    def play_as_bot(self, guest: Guest) -> bool:
        kind = self.playtest.config.games[guest.room["game"]]
        if guest.id not in self.playtest.room.match.lineup.players:
            return False
        plan = kind.bot(kind.view_model.model_validate(guest.game), guest.id, "hard", self.luck)
        if plan:
            self.say(guest, plan.move.model_dump(mode="json"))
        return plan is not None

    def blunder(self, guest: Guest) -> None:
        luck, kind = self.luck, self.playtest.config.games[guest.room["game"]]
        view = guest.latest.get("game", {})
        if kind.actions and luck.fraction() < (0.6 if view.get("live") else 0.1):
            action, flip = luck.choice(kind.actions), view.get("flip", 0)
            deed = luck.choice(["tap", "tap", "tap", "pass", "race_along"])
            self.say(guest, {"type": deed, "flip": flip, "action": action})
        elif kind.moves and luck.fraction() < 0.9:
            schema = _schema(luck.choice(kind.moves))
            self.say(guest, invent(schema, [view, [player["id"] for player in guest.room["players"]]], luck))
        else:
            fields = {"visible": True, "seated": luck.fraction() < 0.8, "team": 1}
            self.say(guest, {"type": luck.choice(GUEST_REQUESTS), **fields})

    def say(self, guest: Guest, message: Json) -> None:
        if message["type"] == "tap":
            self.playtest.wait(ms=self.luck.between(50, 300))
        if guest.closed:
            return
        sender, seen = guest.id, guest.room
        is_current = self.playtest.room.is_published and "crowd" not in seen
        self._last_frames[guest.link] = json.dumps(message).encode()
        error = guest.send_frame(self._last_frames[guest.link])
        self._sent.append(
            Sent(sender, message, seen if is_current else None, error["code"] if error else None)
        )

    def check(self) -> None:
        sent, self._sent = self._sent, []
        self._promises.check(sent)
        self.check_game()

    def check_game(self) -> None:
        playtest, match = self.playtest, self.playtest.room.match
        stored = snapshot.load(playtest.stored, playtest.config.games)
        if match.game is None:
            return
        assert _fields(stored.game) == _fields(match.game), (
            "The game would not come back the same from a restart. Keep all that it knows in its dataclass's "
            "fields, with values of the annotated types."
        )
        assert stored.match == match.state, "A change to the match was not stored."
        if self._invariant:
            self._invariant(playtest.game)
        public = next(e["message"] for e in reversed(playtest.journal) if e["message"]["type"] == "game")
        self._check_secrets(None, public)
        for guest in self.here:
            news, self._checked[guest.link] = (
                guest.inbox[self._checked.get(guest.link, 0) :],
                len(guest.inbox),
            )
            if numbers := [message["seq"] for message in news if message["type"] == "game"]:
                assert numbers == sorted(numbers), "Someone's views came out of order."
                assert numbers[-1] >= public["seq"], "Someone missed a view."
                self._check_secrets(guest.id, guest.game)
        viewers = {match.game.view_key(guest.id): guest.id for guest in self.here} | {None: None}
        views = {key: match.view(viewer) for key, viewer in viewers.items()}
        for guest in self.here:
            assert match.view(guest.id) == views[match.game.view_key(guest.id)], (
                f"{guest.id} gets a view built for another viewer. See `has_secrets` and `view_key`."
            )

    def _check_secrets(self, viewer: str | None, view: Json) -> None:
        sent = json.dumps(view, ensure_ascii=False)
        for secret in self._secrets(self.playtest.game, viewer) if self._secrets else ():
            is_leaked = json.dumps(secret, ensure_ascii=False)[1:-1] in sent
            assert not is_leaked, f"The secret {secret!r} leaked to {viewer or 'the public'}."


@cache
def _schema(move: type[Message]) -> Json:
    return move.model_json_schema()


def _fields(game: Game | None) -> Any:
    """A dataclass compares only its fields, and an attribute that is no field is what a restart loses."""
    return game, getattr(game, "__dict__", None)
