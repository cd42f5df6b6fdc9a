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
    for_room = {name: value for name, value in changes.items() if name in RoomSettings.model_fields}
    for_game = {name: value for name, value in changes.items() if name not in for_room}
    try:
        room_settings = RoomSettings.model_validate(state.settings.model_dump() | for_room)
        game_settings = games[game].settings_model.model_validate(
            state.game_settings.get(game, {}) | for_game
        )
    except ValidationError as error:
        raise Refusal("bad_settings", f"Those settings will not do: {explain(error)}") from None
    if room_settings.apart:
        if clashes := [
            name for name, value in games[game].when_apart.items() if for_game.get(name, value) != value
        ]:
            raise Refusal("bad_settings", f"While guests are apart, {', '.join(clashes)} cannot be changed.")
        if any(member.keyboard and member.connected for member in state.members):
            raise Refusal("bad_settings", "Keyboard players need the big screen's cards. Remove them first.")
    state.game, state.settings = game, room_settings
    state.game_settings[game] = game_settings.model_dump(mode="json", exclude_defaults=True)


def of_game(state: RoomState, kind: type[Game]) -> Settings:
    fixed = kind.when_apart if state.settings.apart else {}
    return kind.settings_model.model_validate({**state.game_settings.get(kind.name, {}), **fixed})
