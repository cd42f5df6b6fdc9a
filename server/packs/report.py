"""A quiz's report, cut from its journal: as a page that prints, and as a workbook."""

import json
from html import escape
from typing import Literal

from buzzroom.engine.messages.events import ReportEntry, Reseated, Result
from buzzroom.server.files.remarks import catalogue
from buzzroom.server.files.writing import Cell, Rows, xlsx_file

Format = Literal["html", "xlsx"]

_STYLE = """
body { font: 11pt/1.35 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { width: 100%; border-collapse: collapse; margin-bottom: 1.5rem }
th, td { padding: .25rem .5rem; border-bottom: 1px solid #bbb; text-align: start; overflow-wrap: anywhere }
th { overflow-wrap: normal }
h2, h3 { break-after: avoid }
tr { break-inside: avoid }
"""


def write_report(data: bytes, language: str, format: Format, merged: dict[str, str]) -> bytes:
    """A job for `apart`. `data` is the game's result, and then its journal's entries, a line each."""
    head, *lines = data.splitlines()
    result, entries, word = Result.model_validate_json(head), _entries(lines), catalogue(language)
    names = {row.id: row.name for row in result.players}

    def header(*keys: str) -> list[Cell]:
        return [word[f"report.{key}"] for key in keys]

    questions = [header("number", "question", "solution", "asked", "answered", "right", "share")]
    given: dict[int, list[list[Cell]]] = {}
    right_by = dict.fromkeys(names, 0)
    for entry in entries:
        right = sum(bool(answer.right) for answer in entry.answers)
        share = round(100 * right / entry.asked) if entry.asked else None
        solution = " / ".join(entry.solution)
        questions.append([entry.number, entry.text, solution, entry.asked, len(entry.answers), right, share])
        for answer in sorted(entry.answers, key=lambda answer: answer.time_us):
            player = answer.id if answer.id in names else merged.get(answer.id, answer.id)
            ruling = "" if answer.right is None else word["report.yes" if answer.right else "report.no"]
            row: list[Cell] = [names.get(player, ""), answer.text, ruling, round(answer.time_us / 1e6, 2)]
            given.setdefault(entry.number, []).append([*row, answer.points])
            right_by[player] = right_by.get(player, 0) + bool(answer.right)
    players = [header("place", "player", "team", "points", "right")]
    for each in result.players:
        team = result.team_names.get(each.team or 0, each.team)
        players.append([each.place, each.name, team, each.score, right_by[each.id]])
    of_answers = header("player", "answer", "right", "seconds", "points")
    if format == "xlsx":
        answers = [
            [entry.number, entry.text, *row] for entry in entries for row in given.get(entry.number, ())
        ]
        return xlsx_file(
            {
                word["report.questions"]: questions,
                word["report.players"]: players,
                word["report.answers"]: [[*header("number", "question"), *of_answers], *answers],
            }
        )
    title = escape(f"{word['report.title']}: {result.game.capitalize()}")
    parts = [f"<h1>{title}</h1><h2>{word['report.players']}</h2>", _table(players, language)]
    parts += [
        f"<h2>{word['report.questions']}</h2>",
        _table(questions, language),
        f"<h2>{word['report.answers']}</h2>",
    ]
    for entry in (entry for entry in entries if entry.number in given):
        parts += [f"<h3>{entry.number}. <bdi>{escape(entry.text)}</bdi></h3>"]
        parts += [_table([of_answers, *given[entry.number]], language)]
    start = f'<!doctype html><html lang="{language}"><meta charset="utf-8">'
    start += '<meta name="viewport" content="width=device-width">'
    return "\n".join([f"{start}<title>{title}</title><style>{_STYLE}</style>", *parts]).encode()


def _entries(lines: list[bytes]) -> list[ReportEntry]:
    entries: list[ReportEntry] = []
    for message in (json.loads(line)["message"] for line in lines):
        if message["type"] == "report":
            entry = ReportEntry.model_validate(message)
            # An undo may have taken the game back to an earlier question.
            while entries and entries[-1].number >= entry.number:
                entries.pop()
            entries += [entry] * bool(entry.number)
        elif (reseated := Reseated.model_validate(message)).same:
            for answer in (answer for entry in entries for answer in entry.answers):
                answer.id = reseated.new if answer.id == reseated.old else answer.id
    return entries


def _table(rows: Rows, language: str) -> str:
    def shown(cell: Cell) -> str:
        if isinstance(cell, float):
            return f"{cell:.2f}".replace(".", "." if language == "en" else ",")
        return escape("" if cell is None else str(cell))

    head = "".join(f"<th>{shown(cell)}" for cell in rows[0])
    body = "".join("<tr>" + "".join(f'<td dir="auto">{shown(cell)}' for cell in row) for row in rows[1:])
    return f"<table><thead><tr>{head}<tbody>{body}</table>"
