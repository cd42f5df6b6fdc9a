"""One flat object of settings, checked and split into the room's and the game's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal, Settings
from buzzroom.engine.messages.events import RoomSettings
from buzzroom.engine.parsing import explain


def choose(
    evening: Evening, games: Mapping[str, type[Game]], game: str, changes: Mapping[str, Any]
) -> Evening:
    """The evening with this game picked and these settings changed."""
    if game not in games:
        raise Refusal("no_such_game", f"This server plays: {', '.join(games)}.")
    kind = games[game]
    for_room = {name: value for name, value in changes.items() if name in RoomSettings.model_fields}
    for_game = {name: value for name, value in changes.items() if name not in for_room}
    try:
        room_settings = RoomSettings.model_validate(evening.settings.model_dump() | for_room)
        game_settings = kind.settings_model.model_validate(evening.game_settings.get(game, {}) | for_game)
    except ValidationError as error:
        raise Refusal("bad_settings", f"Those settings will not do: {explain(error)}") from None
    if room_settings.apart:
        if clashes := [name for name, value in kind.when_apart.items() if for_game.get(name, value) != value]:
            raise Refusal("bad_settings", f"While guests are apart, {', '.join(clashes)} cannot be changed.")
        if any(guest.kind == "keyboard" and guest.connected for guest in evening.guests.values()):
            raise Refusal("bad_settings", "Keyboard players need the big screen's cards. Remove them first.")
    chosen = evening.game_settings | {game: game_settings.model_dump(mode="json", exclude_defaults=True)}
    return replace(evening, game=game, settings=room_settings, game_settings=chosen)


def of_game(evening: Evening, kind: type[Game]) -> Settings:
    fixed = kind.when_apart if evening.settings.apart else {}
    return kind.settings_model.model_validate({**evening.game_settings.get(kind.name, {}), **fixed})


def host_plays(evening: Evening, kind: type[Game]) -> bool:
    is_run = kind.host_runs_if and evening.game_settings.get(kind.name, {}).get(kind.host_runs_if)
    return kind.host_plays and not is_run
