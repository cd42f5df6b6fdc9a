"""Writes a pack as a file that reads back to the same questions, and the template to fill in."""

import json
from collections.abc import Mapping
from typing import Literal

from buzzroom.engine.pack import MOST_OPTIONS, Pack, Question, read_number
from buzzroom.server.files.remarks import catalogue
from buzzroom.server.files.sheet import letters
from buzzroom.server.files.writing import Cell, csv_file, xlsx_file

Format = Literal["csv", "xlsx", "json"]

_EXTRAS = ("points", "seconds", "explanation", "notes", "difficulty", "picture", "sound")
_ROWS_TO_FILL = 100


def export_pack(
    pack: Pack, format: Format, language: str = "en", files: Mapping[str, str] | None = None
) -> bytes:
    """`files` gives the name of each picture's and sound's file, where they go along."""
    word, files = catalogue(language), files or {}
    options = [f"{word['column.option']} {letters(place)}" for place in range(MOST_OPTIONS)]
    first = [word[f"column.{role}"] for role in ("round", "type", "question", "answer")]
    rows: list[list[Cell]] = [
        [*first, *options, word["column.place"], *(word[f"column.{r}"] for r in _EXTRAS)]
    ]
    for question in pack.questions:
        named = question.model_copy(
            update={r: files.get(getattr(question, r), "") for r in ("picture", "sound")}
        )
        right = [letters(place) for place, each in enumerate(question.options) if each in question.answers]
        rows.append(
            [
                *(question.round, word[f"kind.{question.kind}"], question.text, _answer(question)),
                *(*question.options, *[""] * MOST_OPTIONS)[:MOST_OPTIONS],
                *(", ".join(right), *(getattr(named, role) for role in _EXTRAS)),
            ]
        )
    if format == "json":
        return _json(rows)
    return csv_file(rows, language) if format == "csv" else xlsx_file({word["column.questions"]: rows})


def template(data: bytes, language: str, format: Format) -> bytes:
    """A job for `apart`."""
    word = catalogue(language)
    wrong = [f"{word['column.wrong']} {number}" for number in (1, 2, 3)]
    header = [word[f"column.{role}"] for role in ("round", "question", "answer")] + wrong
    header += [word[f"column.{role}"] for role in _EXTRAS if role != "difficulty"]
    samples = (word[f"sample.{kind}"].split(";") for kind in ("choice", "typed", "number"))
    rows: list[list[Cell]] = [[*header]]
    rows += ([*row, *[""] * (len(header) - len(row))] for row in samples)
    if format == "json":
        return _json(rows)
    return (
        csv_file(rows, language)
        if format == "csv"
        else xlsx_file({word["column.questions"]: rows}, _ROWS_TO_FILL)
    )


def _answer(question: Question) -> str:
    if question.kind == "number" and read_number(text := question.answers[0], "en") != read_number(
        text, "de"
    ):
        # A fourth decimal keeps it from being read as thousands.
        return f"{question.number:.4f}".removesuffix(".0000")
    return "" if question.options else " | ".join(each.replace("|", "\\|") for each in question.answers)


def _json(rows: list[list[Cell]]) -> bytes:
    header, *body = rows
    items = [
        {key: cell for key, cell in zip(header, row, strict=True) if cell not in ("", None)} for row in body
    ]
    return json.dumps(items, ensure_ascii=False, indent=2).encode() + b"\n"
