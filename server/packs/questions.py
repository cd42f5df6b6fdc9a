"""Makes questions of drafts. One that cannot be played is left out, with a note that says why."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from buzzroom.engine import pack
from buzzroom.engine.pack import Question, read_number
from buzzroom.server.files.remarks import Notes, Remark, Unreadable, excerpt, one_line
from buzzroom.server.files.sheet import Number
from buzzroom.server.packs import choices
from buzzroom.server.packs.draft import Draft
from buzzroom.server.packs.vocabulary import kind_named

FindMedia = Callable[[str, str, Remark], str]
"""Takes `picture` or `sound`, the cell and its place. Gives an id, or nothing with a note."""

# Fewer choices than this have the right one first by chance too often.
LEAST_TO_SEE_A_PATTERN = 3
_ALTERNATIVE = re.compile(r"(?<!\\)\|")
_LONGEST = {
    "explanation": pack.MAX_REMARK_LENGTH,
    "notes": pack.MAX_REMARK_LENGTH,
    "difficulty": pack.MAX_ROUND_LENGTH,
}


class Skipped(Remark, Exception):
    """Why a row is no question."""


class Questions:
    def __init__(self, notes: Notes, language: str, find_media: FindMedia) -> None:
        self._notes, self._language, self._find_media = notes, language, find_media
        self._found: dict[tuple[object, ...], tuple[Question, Remark]] = {}
        self._round = ""

    def add(self, drafts: Sequence[Draft], round: str = "", is_json: bool = False) -> None:
        """Takes the drafts of one sheet."""
        from_zero = any(
            draft.all("answer") == ["0"] and draft.all("option") and "0" not in draft.all("option")
            for draft in drafts
        )
        first = 0 if is_json and from_zero else 1
        counting = choices.counting_in(drafts, first)
        self._round = one_line(round)[: pack.MAX_ROUND_LENGTH] or self._round
        for draft in drafts:
            self._round = one_line(draft.one("round"))[: pack.MAX_ROUND_LENGTH] or self._round
            try:
                question = self._question(draft, counting, first)
            except Skipped as why:
                self._notes.add(why.key, draft.place, None, text=excerpt(draft.one("question")), **why.values)
                continue
            same = (
                question.text,
                question.answers,
                *sorted(question.options),
                question.picture,
                question.sound,
            )
            if earlier := self._found.get(same):
                self._notes.add("duplicate", draft.place, text=excerpt(question.text), first=earlier[1])
            elif len(self._found) == pack.MAX_PACK_QUESTIONS:
                raise Unreadable("many_questions", draft.place)
            else:
                self._found[same] = question, draft.place

    def all(self) -> tuple[Question, ...]:
        questions = [question for question, _ in self._found.values()]
        chosen = [question for question in questions if question.options]
        if len(chosen) < LEAST_TO_SEE_A_PATTERN or any(
            each.options[0] not in each.answers for each in chosen
        ):
            return tuple(questions)
        return tuple(_mixed(question) if question.options else question for question in questions)

    def _question(self, draft: Draft, counting: choices.Counting | None, first: int) -> Question:
        text = self._line(draft, draft.one("question"), pack.MAX_QUESTION_LENGTH)
        if not text:
            raise Skipped("no_question")
        kind = kind_named(draft.one("type"))
        options = [self._line(draft, cell) for cell in draft.cells.get("option", ())]
        wrong = [*filter(None, (self._line(draft, cell) for cell in draft.all("wrong")))]
        if kind in ("typed", "number") and not draft.all("answer"):
            # Quizizz lists the spellings that it accepts as options.
            cells, options = draft.all("option"), []
        elif any(options):
            right = self._right_options(draft, options, counting, first)
            cells, options = [options[place] for place in sorted(right)], [*filter(None, options)]
        else:
            cells, options = draft.all("answer"), []
        if not (options or wrong):
            cells = [part for cell in cells for part in _alternatives(cell)]
        answers = [*dict.fromkeys(filter(None, (self._line(draft, cell) for cell in cells)))]
        if not answers:
            raise Skipped("no_answer")
        fields = self._extras(draft) | {"text": text, "answers": answers[: pack.MOST_ANSWERS]}
        shown = [*dict.fromkeys([*(options or answers), *wrong])]
        if len(shown) > 1 and (options or wrong) and kind not in ("typed", "number"):
            if len(shown) > pack.MOST_OPTIONS:
                raise Skipped("many_options", most=pack.MOST_OPTIONS)
            question = Question(kind="choice", options=tuple(shown), **fields)
            return question if options else _mixed(question)
        number = self._number(draft, cells[0], kind) if len(answers) == 1 and kind != "typed" else None
        if number is None and kind == "number":
            raise Skipped("no_number", answer=excerpt(answers[0]))
        return Question(kind="typed" if number is None else "number", number=number, **fields)

    def _right_options(
        self, draft: Draft, options: list[str], counting: choices.Counting | None, first: int
    ) -> set[int]:
        cells = draft.all("answer")
        places = choices.by_place(draft.all("place") or cells, options, first)
        texts = set() if draft.all("place") else choices.by_text(cells, options)
        if not (places or texts):
            raise Skipped("no_right_option", answer=excerpt(draft.one("place") or draft.one("answer")))
        if not (places and texts) or places == texts:
            return places or texts
        # The templates of quiz sites all count places, and all have a time for each question.
        counting = counting or ("places" if "seconds" in draft.cells else None)
        if counting is None:
            raise Skipped("place_or_text", answer=excerpt(cells[0]))
        right = places if counting == "places" else texts
        taken = excerpt(options[min(right)])
        self._notes.add(f"taken_as_{counting}", draft.place, answer=excerpt(cells[0]), option=taken)
        return right

    def _number(self, draft: Draft, cell: str, kind: str | None) -> float | None:
        text = one_line(cell)
        # A code such as 007 is typed, unless its row says that it is a number.
        if kind != "number" and re.match(r"0\d|\+", text):
            return None
        number = read_number(text, "en" if isinstance(cell, Number) else self._language)
        if read_number(text, "en") != read_number(text, "de") and not isinstance(cell, Number):
            self._notes.add("two_readings", draft.place, answer=excerpt(text), number=f"{number:g}")
        return number

    def _extras(self, draft: Draft) -> dict[str, Any]:
        fields: dict[str, Any] = {"round": self._round}
        for role, most in _LONGEST.items():
            fields[role] = self._notes.clean(draft.one(role), draft.place)
            if len(fields[role]) > most:
                self._notes.add("cut", draft.place, text=excerpt(fields[role]), most=most)
                fields[role] = fields[role][:most].rstrip()
        fields["points"] = self._whole(draft, "points", 0, pack.MOST_POINTS)
        fields["seconds"] = self._whole(draft, "seconds", pack.LEAST_SECONDS, pack.MOST_SECONDS)
        for role in ("picture", "sound"):
            fields[role] = self._find_media(role, draft.one(role), draft.place) if draft.one(role) else ""
        return fields

    def _whole(self, draft: Draft, role: str, least: int, most: int) -> int | None:
        cell = draft.one(role)
        found = re.fullmatch(r"([\d., ]*\d) ?(?:[sp][a-z]*\.?)?", cell.strip(), re.IGNORECASE)
        readings = (read_number(found[1], language) for language in ("en", "de")) if found else ()
        value = max((int(each) for each in readings if each is not None and each.is_integer()), default=-1)
        if cell and not least <= value <= most:
            self._notes.add("bad_amount", draft.place, text=excerpt(cell), least=least, most=most)
        return value if least <= value <= most else None

    def _line(self, draft: Draft, cell: str, most: int = pack.MAX_ANSWER_LENGTH) -> str:
        if len(text := self._notes.clean(cell, draft.place)) > most:
            raise Skipped("long_text", length=len(text), most=most)
        return text


def _alternatives(cell: str) -> list[str]:
    """Spellings have a bar between them, and a bar that is part of one has a backslash before it."""
    return [part.replace("\\|", "|") for part in _ALTERNATIVE.split(cell)] if "|" in cell else [cell]


def _mixed(question: Question) -> Question:
    options = choices.mixed(question.text, question.options)
    answers = tuple(option for option in options if option in question.answers)
    return question.model_copy(update={"options": options, "answers": answers})
