"""Turns a server's frame into the most exact model that fits it."""

from pydantic import ConfigDict, ValidationError
from pydantic_core import from_json

from buzzroom.engine.games.buzzer.messages import BuzzerView
from buzzroom.engine.games.caper.messages import CaperVerdict, CaperView
from buzzroom.engine.games.showdown.messages import ShowdownView
from buzzroom.engine.games.trivia.messages import TriviaView
from buzzroom.engine.messages.base import Message
from buzzroom.engine.messages.events import ROOM_EVENTS, GameView, Verdict


class OtherMessage(Message):
    model_config = ConfigDict(extra="allow")


class OtherView(GameView):
    model_config = ConfigDict(extra="allow")


class OtherVerdict(Verdict):
    model_config = ConfigDict(extra="allow")


_BY_TYPE: dict[str, type[Message]] = {
    **{model.model_fields["type"].default: model for model in ROOM_EVENTS},
    "game": OtherView,
    "verdict": OtherVerdict,
}
_BY_GAME: dict[tuple[str, str], type[Message]] = {
    ("game", "buzzer"): BuzzerView,
    ("game", "caper"): CaperView,
    ("verdict", "caper"): CaperVerdict,
    ("game", "showdown"): ShowdownView,
    ("game", "trivia"): TriviaView,
}


def decode(frame: bytes) -> Message:
    """Raises `ValueError` only if the frame is not a JSON object with a `type`."""
    fields = from_json(frame)
    if isinstance(fields, dict):
        kind = str(fields.get("type"))
        for model in (_BY_GAME.get((kind, str(fields.get("game")))), _BY_TYPE.get(kind)):
            try:
                if model:
                    return model.model_validate(fields)
            except ValidationError:
                # A newer server may use a value that this release has no name for.
                continue
    return OtherMessage.model_validate(fields)
