"""The questions that ship with Buzzroom, for each language. A question's round is its category."""

import csv
from functools import cache
from importlib.resources import files

from buzzroom.engine.pack import Pack, Question, read_number
from buzzroom.server.packs.choices import mixed


@cache
def builtin_pack(language: str) -> Pack:
    """The files are clean, and the reader of people's files would slow every start."""
    text = files("buzzroom.server.packs").joinpath(f"builtin-{language}.csv").read_text("utf-8")
    _, *rows = csv.reader(text.splitlines())
    return Pack(questions=tuple(_question(*row) for row in rows), is_built_in=True)


def _question(category: str, difficulty: str, text: str, answer: str, *rest: str) -> Question:
    *wrong, explanation = rest
    number = None if any(wrong) else read_number(answer, "en")
    return Question(
        text=text,
        kind="choice" if any(wrong) else "typed" if number is None else "number",
        options=mixed(text, [answer, *wrong]) if any(wrong) else (),
        answers=tuple(answer.split(" | ")),
        number=number,
        round=category,
        difficulty=difficulty,
        explanation=explanation,
    )
