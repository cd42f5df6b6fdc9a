"""One flat object of settings, checked and split into the room's and the game's."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from buzzroom.engine.game import Game
from buzzroom.engine.messages.base import Refusal, Settings
from buzzroom.engine.messages.events import RoomSettings
from buzzroom.engine.parsing import explain
from buzzroom.engine.room.state import RoomState


def choose(state: RoomState, games: Mapping[str, type[Game]], game: str, changes: Mapping[str, Any]) -> None:
    """Picks the game and applies the changes, or refuses and changes nothing."""
    if game not in games:
        raise Refusal("no_such_game", f"This server plays: {', '.join(games)}.")
    for_rooms = RoomSettings.model_fields.keys() - games[game].settings_model.model_fields.keys()
    for_room = {name: value for name, value in changes.items() if name in for_rooms}
    for_game = {name: value for name, value in changes.items() if name not in for_room}
    try:
        room_settings = RoomSettings.model_validate(state.settings.model_dump() | for_room)
        game_settings = games[game].settings_model.model_validate(
            state.game_settings.get(game, {}) | for_game
        )
    except ValidationError as error:
        raise Refusal("bad_settings", f"Those settings will not do: {explain(error)}") from None
    state.game, state.settings = game, room_settings
    state.game_settings[game] = game_settings.model_dump(mode="json", exclude_defaults=True)


def of_game(state: RoomState, kind: type[Game]) -> Settings:
    return kind.settings_model.model_validate(state.game_settings.get(kind.name, {}))
