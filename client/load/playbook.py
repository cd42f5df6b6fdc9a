"""Reads a scenario file: a few constants, and a `play` function."""

import inspect
import runpy
import traceback
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, ValidationError, field_validator

from buzzroom.client.load.scenario import Step
from buzzroom.engine.parsing import explain

BUILT_IN = {game: Path(__file__).with_name(f"{game}.py") for game in ("buzzer", "trivia")}


class Playbook(BaseModel):
    game: str = Field(alias="GAME")
    settings: dict[str, JsonValue] = Field({}, alias="SETTINGS")
    players: int = Field(6, ge=1, alias="PLAYERS")
    host: Literal["player", "screen"] = Field("player", alias="HOST")
    steps: tuple[Annotated[Step, BeforeValidator(lambda text: Step.parse(str(text)))], ...] = Field(
        (), alias="STAGES"
    )
    play: Callable[[Any], Awaitable[object]]

    @field_validator("play")
    @classmethod
    def _is_async(cls, play: object) -> object:
        if not inspect.iscoroutinefunction(play):
            raise ValueError("write it as `async def play(room)`")
        return play


class BadPlaybook(Exception):
    pass


@cache
def read_playbook(file: Path) -> Playbook:
    try:
        names = runpy.run_path(str(file))
    except Exception as error:
        raise BadPlaybook(describe(error, file)) from None
    try:
        return Playbook.model_validate(names)
    except ValidationError as error:
        raise BadPlaybook(f"{file.name}: {explain(error)}") from None


def describe(error: Exception, file: Path) -> str:
    """One line, which points into the user's own file."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    if not frames:
        return f"{file.name}: {type(error).__name__}: {error}"
    return f"{file.name}, line {frames[-1].lineno}: {type(error).__name__}: {str(error) or frames[-1].line}"
