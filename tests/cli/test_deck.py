"""`buzzroom deck check`."""

import json
import os
import subprocess
import sys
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
    assert json.loads(result.stdout) == {"challengers": [], "twists": ["[red]wet"], "contests": ["Bär 🐙"]}
    assert "duplicate (Line 2)" in result.stderr


@pytest.mark.parametrize(
    ("env", "contest"),
    [
        ({"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, "Bär 🐙".encode()),
        ({"PYTHONIOENCODING": "cp1252"}, b"B\xe4r \\U0001f419"),
    ],
)
def test_cards_print_as_plain_utf_8_unless_another_encoding_is_chosen(deck_file, env, contest) -> None:
    command = [sys.executable, "-m", "buzzroom.cli", "deck", "check", deck_file]
    printed = subprocess.check_output(command, env=os.environ | env)
    assert printed == b"Challengers (0)\nTwists (1)\n  [red]wet\nContests (1)\n  %b\n" % contest


def test_a_bare_list_is_read_once_its_kind_is_named(tmp_path: Path) -> None:
    (path := tmp_path / "names.txt").write_text("Aunt Vi\nThe cat")
    assert "--kind challengers" in CliRunner().invoke(app, ["check", str(path)]).stderr
    result = CliRunner().invoke(app, ["check", str(path), "--json", "--kind", "challengers"])
    assert json.loads(result.stdout)["challengers"] == ["Aunt Vi", "The cat"]


@pytest.mark.parametrize("name", ["missing.csv", "empty.csv", "."])
def test_a_bad_file_gives_a_message_and_a_failing_exit(tmp_path: Path, name: str) -> None:
    (tmp_path / "empty.csv").touch()
    result = CliRunner().invoke(app, ["check", str(tmp_path / name), "--json"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"{tmp_path / name}: ")
