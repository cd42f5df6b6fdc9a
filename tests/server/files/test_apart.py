"""Reading a file in its own process."""

import asyncio
import subprocess
import sys

import pytest

from buzzroom.engine import Deck
from buzzroom.server.decks import read_deck
from buzzroom.server.decks.reading import stored_reading
from buzzroom.server.files import apart
from buzzroom.server.files.remarks import FileError


async def imported(data, **options):
    return Deck.model_validate_json(
        (await apart.apart(stored_reading, data, "en", **options)).split(b"\n")[1]
    )


async def test_the_reading_is_the_same_as_in_process() -> None:
    data = "twist: müde 🐙\ntwist: müde 🐙".encode()
    assert await imported(data) == read_deck(data).deck


async def test_a_refusal_keeps_its_message_and_its_tables() -> None:
    with pytest.raises(FileError, match='Row 2: "Bär" is not a type') as refusal:
        await imported("type,text\nBär,x".encode())
    assert refusal.value.tables[0]["rows"] == [["type", "text"], ["Bär", "x"]]


async def test_a_reader_that_crashes_becomes_a_refusal(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(apart, "_COMMAND", (sys.executable, "-c", "raise MemoryError"))
    with pytest.raises(FileError, match="could not be read"):
        await imported(b"twist: wet")


@pytest.mark.parametrize(("megabytes", "fits"), [(100, True), (1100, False)])
async def test_a_reader_has_only_so_much_memory(monkeypatch, tmp_path, megabytes, fits):
    (tmp_path / "greedy.py").write_text("def job(data, language, size):\n    return bytes(size)[:1]\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    job = apart.apart(__import__("greedy").job, b"", "en", size=megabytes * 2**20)
    (outcome,) = await asyncio.gather(job, return_exceptions=True)
    assert (outcome == b"\0") if fits else ("too much memory" in str(outcome))


async def test_a_reader_is_stopped_once_it_has_used_its_share_of_the_processor(monkeypatch):
    monkeypatch.setattr(apart, "CLOCK_SECONDS_PER_CPU_SECOND", 10**6)
    with pytest.raises(FileError, match="too long"):
        await imported(b"twist: wet", cpu_s=0.001)


async def test_stuck_readers_are_stopped_and_the_queue_is_bounded(monkeypatch: pytest.MonkeyPatch) -> None:
    with monkeypatch.context() as patch:
        patch.setattr(apart, "_COMMAND", (sys.executable, "-c", "import time; time.sleep(600)"))
        patch.setattr(apart, "CLOCK_SECONDS_PER_CPU_SECOND", 0.005)
        readings = [imported(b"") for _ in range(2 * apart.MAX_PENDING)]
        errors = await asyncio.gather(*readings, return_exceptions=True)
    assert "too long" in str(errors[0])
    assert any("busy" in str(error) for error in errors)
    assert (await imported(b"twist: wet")).twists == ("wet",)


def test_a_server_leaves_the_heavy_libraries_to_the_reader() -> None:
    heavy = {"openpyxl", "chardet", "PIL", "python_calamine"}
    code = f"import sys, buzzroom.server.serving; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
