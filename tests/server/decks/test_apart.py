"""Reading a deck in its own process."""

import asyncio
import subprocess
import sys

import pytest

from buzzroom.engine import Deck
from buzzroom.server.decks import DeckError, Reading, apart, read_deck


async def imported(data):
    stored, notes = await apart.import_deck_apart(data, None, "en")
    return Reading(deck=Deck.model_validate_json(stored), notes=notes)


async def test_the_reading_is_the_same_as_in_process() -> None:
    data = "twist: müde 🐙\ntwist: müde 🐙".encode()
    assert await imported(data) == read_deck(data)


async def test_a_refusal_keeps_its_message() -> None:
    with pytest.raises(DeckError, match='Row 2: "Bär" is not a type'):
        await imported("type,text\nBär,x".encode())


async def test_a_reader_that_crashes_becomes_a_refusal(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(apart, "_COMMAND", (sys.executable, "-c", "raise MemoryError"))
    with pytest.raises(DeckError, match="could not be read"):
        await imported(b"twist: wet")


async def test_a_reader_is_stopped_once_it_has_used_its_share_of_the_processor(monkeypatch):
    *python, code = apart._COMMAND
    monkeypatch.setattr(apart, "_COMMAND", (*python, code.replace(str(apart.CPU_SECONDS), "0.001")))
    with pytest.raises(DeckError, match="too long"):
        await imported(b"twist: wet")


async def test_stuck_readers_are_stopped_and_the_queue_is_bounded(monkeypatch: pytest.MonkeyPatch) -> None:
    with monkeypatch.context() as patch:
        patch.setattr(apart, "_COMMAND", (sys.executable, "-c", "import time; time.sleep(600)"))
        patch.setattr(apart, "TIMEOUT_SECONDS", 0.1)
        readings = [imported(b"") for _ in range(2 * apart.MAX_PENDING)]
        errors = await asyncio.gather(*readings, return_exceptions=True)
    assert "too long" in str(errors[0])
    assert any("busy" in str(error) for error in errors)
    assert (await imported(b"twist: wet")).deck.twists == ("wet",)


def test_importing_the_package_leaves_the_heavy_libraries_alone() -> None:
    code = "import sys, buzzroom.server.decks; print({'openpyxl', 'chardet'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
