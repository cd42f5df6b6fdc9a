"""Evenings of guests who join, leave, drop, return, blunder and idle, on a server that stalls and crashes."""

import json
from collections.abc import Callable, Iterable
from typing import Any, Generic

from buzzroom.engine.chance import Chance
from buzzroom.engine.game import Game
from buzzroom.engine.match.storing import adapter
from buzzroom.engine.plugin import setting_choices
from buzzroom.engine.replay import check_replay, replay_file
from buzzroom.engine.room import snapshot
from buzzroom.engine.testing.inventing import invent
from buzzroom.engine.testing.playtest import G, Guest, Json, Playtest

STEPS = 250
ODDS = {"play": 50, "wait": 18, "idle": 2, "drop": 4, "return": 6, "join": 2, "leave": 1, "repeat": 6}
ODDS |= {"blunder": 5, "host": 4, "second tab": 1, "stall": 1, "crash": 1}
DEEDS = [deed for deed, odds in ODDS.items() for _ in range(odds)]
HOST_REQUESTS = (
    "start",
    "start",
    "pause",
    "pause",
    "add_bot",
    "remove",
    "give_seat",
    "make_host",
    "handicap",
    "bench",
)


def check_game(
    game: type[G],
    *,
    secrets: Callable[[G, str | None], Iterable[str]] | None = None,
    invariant: Callable[[G], None] | None = None,
    seeds: Iterable[int] = range(10),
) -> None:
    """Plays one chaotic evening for each seed, and raises at the first thing that goes wrong.

    The game must never fail, must come back whole from a restart, must play the same from the same seed, and
    its replays must be confirmed. `secrets(game, viewer)` gives the texts that this viewer must not be sent
    just now, where None is the public. `invariant(game)` asserts whatever else must always hold.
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
    def __init__(
        self,
        game: type[G],
        seed: int,
        secrets: Callable[[G, str | None], Iterable[str]] | None = None,
        invariant: Callable[[G], None] | None = None,
    ) -> None:
        self._secrets, self._invariant = secrets, invariant
        self.luck = luck = Chance(f"chaos:{seed}")
        choices = setting_choices(game) | {"pace": ["party", "instant"], "timing": ["friendly", "strict"]}
        choices.setdefault("seating", ["stay", "rotate", "cup"])
        self.playtest = self.open_room(
            game, seed, {name: luck.choice(each) for name, each in choices.items()}
        )
        if game.max_teams:
            self.playtest.host.send("deal_teams", teams=luck.between(0, game.max_teams))
        self.playtest.start()
        self._last_frames: dict[int, bytes] = {}
        self._checked: dict[int, int] = {}

    def open_room(self, game: type[G], seed: int, settings: Json) -> Playtest[G]:
        players = self.luck.between(max(game.min_players, 1), min(game.max_players, game.min_players + 4))
        return Playtest(game, players + (not game.host_plays), seed=str(seed), **settings)

    @property
    def here(self) -> list[Guest]:
        return [guest for guest in self.playtest.guests.values() if not guest.closed]

    @property
    def away(self) -> list[Guest]:
        state = self.playtest.room.state
        by_token = {
            guest.token: guest for guest in self.playtest.guests.values() if "welcome" in guest.latest
        }
        return [guest for token, guest in by_token.items() if (m := state.bearer(token)) and not m.connected]

    def run(self) -> list[Json]:
        playtest = self.playtest
        for _ in range(STEPS):
            self.misbehave()
            self.check()
        self.wind_down()
        journal = playtest.room.state.journal
        for start, stop in zip(journal.game_starts, [*journal.game_ends, journal.length], strict=False):
            entries = [json.dumps(entry).encode() for entry in playtest.journal[start:stop]]
            check_replay(replay_file(entries), playtest.config.games)
        return playtest.journal

    def wind_down(self) -> None:
        for guest in self.here:
            guest.drop()
        self.playtest.wait(s=60)
        assert self.playtest.room.deadline_us() is None, (
            "A timer still runs in a room that everyone has left."
        )

    def misbehave(self) -> None:
        playtest, luck = self.playtest, self.luck
        match luck.choice(DEEDS):
            case "wait":
                playtest.wait(ms=luck.between(1, 1500))
            case "idle":
                playtest.wait(s=luck.between(5, 70))
            case "return" if self.away:
                absentee = luck.choice(self.away)
                assert playtest.resume(absentee).id == absentee.id, "A seat was lost."
            case "join":
                playtest.join("Sam", role=luck.choice(["player", "player", "spectator", "screen"]))
            case "stall":
                playtest.stall()
            case "crash":
                playtest.crash()
                for guest in luck.sample(self.away, luck.between(0, len(self.away))):
                    playtest.resume(guest)
            case deed if self.here:
                self.act(luck.choice(self.here), deed)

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
                guest.send("leave")
            case "second tab":
                self.playtest.resume(guest)
            case "repeat" if guest.link in self._last_frames:
                guest.send_frame(self._last_frames[guest.link])
            case "host":
                anyone = luck.choice(self.playtest.room.state.members).id
                kind = luck.choice([*HOST_REQUESTS, "configure", *["end_game"] * (luck.fraction() < 0.2)])
                game = luck.choice(list(self.playtest.config.games))
                fields = {"id": anyone, "seat": anyone, "to": guest.id, "game": game, "ms": 80}
                self.say(host, {"type": kind, "paused": luck.fraction() < 0.3, **fields})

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
            schema = adapter(luck.choice(kind.moves)).json_schema()
            self.say(guest, invent(schema, [view, [player["id"] for player in guest.room["players"]]], luck))
        else:
            self.say(
                guest,
                {"type": luck.choice(["sit", "showing"]), "visible": True, "seated": luck.fraction() < 0.8},
            )

    def say(self, guest: Guest, message: Json) -> None:
        if message["type"] == "tap":
            self.playtest.wait(ms=self.luck.between(50, 300))
        self._last_frames[guest.link] = json.dumps(message).encode()
        guest.send_frame(self._last_frames[guest.link])

    def check(self) -> None:
        playtest, match = self.playtest, self.playtest.room.match
        stored = snapshot.load(playtest.stored, playtest.config.games)
        assert stored.room.members == playtest.room.state.members, "A change to the room was not stored."
        if match.game is None:
            return
        assert _fields(stored.game) == _fields(match.game), (
            "The game would not come back the same from a restart. Keep all that it knows in its dataclass's "
            "fields, with values of the annotated types."
        )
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


def _fields(game: Game | None) -> Any:
    """A dataclass compares only its fields, and an attribute that is no field is what a restart loses."""
    return game, getattr(game, "__dict__", None)
