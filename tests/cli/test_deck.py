"""`buzzroom deck check`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from buzzroom.cli.deck import app


@pytest.fixture
def deck_file(tmp_path: Path) -> str:
    path = tmp_path / "deck.txt"
    path.write_text("twist: [red]wet\x1b[2J\ncontest: Bär 🐙\ncontest: Bär 🐙", encoding="utf-8")
    return str(path)


def test_json_goes_to_stdout_and_notes_to_stderr(deck_file: str) -> None:
    result = CliRunner(charset="ascii").invoke(app, ["check", deck_file, "--json"])
    assert json.loads(result.stdout) == {"challengers": [], "twists": ["[red]wet[2J"], "contests": ["Bär 🐙"]}
    assert "duplicate of line 2" in result.stderr


def test_cards_print_as_plain_text_on_an_old_console(deck_file: str) -> None:
    result = CliRunner(charset="cp1252").invoke(app, ["check", deck_file])
    assert result.stdout == "Challengers (0)\nTwists (1)\n  [red]wet[2J\nContests (1)\n  Bär \\U0001f419\n"


@pytest.mark.parametrize("name", ["missing.csv", "empty.csv", "."])
def test_a_bad_file_gives_a_message_and_a_failing_exit(tmp_path: Path, name: str) -> None:
    (tmp_path / "empty.csv").touch()
    result = CliRunner().invoke(app, ["check", str(tmp_path / name), "--json"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"{tmp_path / name}: ")
