"""`buzzroom pack check`."""

import json

from typer.testing import CliRunner

from buzzroom.cli.pack import app


def check(tmp_path, text, *flags):
    (path := tmp_path / "quiz.txt").write_text(text, encoding="utf-8")
    return CliRunner().invoke(app, ["check", str(path), *flags])


def test_questions_go_to_stdout_and_notes_to_stderr(tmp_path):
    result = check(tmp_path, "Frage;Antwort\nBär?;🐻\nWarum?;", "--json")
    assert json.loads(result.stdout) == {
        "questions": [{"text": "Bär?", "kind": "typed", "options": [], "answers": ["🐻"]}]
    }
    assert (result.exit_code, "Row 3" in result.stderr) == (0, True)


def test_a_doubt_names_the_columns_and_the_flag_that_settles_it(tmp_path):
    text = "Art\tWho painted it?\tMonet"
    refused = check(tmp_path, text, "--json")
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "B: Who painted it?" in refused.stderr and "--column 'A=question'" in refused.stderr
    assert "* Monet" in check(tmp_path, text, "--column", "B=question", "--column", "C=answer").stdout
    assert check(tmp_path, text, "--column", "B=nonsense").exit_code == 2
