"""Reads typed notes: `Q:` and `A:` lines with headings between, and Aiken's options and `ANSWER:` lines."""

import re
from collections.abc import Iterator, Sequence

from buzzroom.server.files.remarks import Notes, Remark, excerpt
from buzzroom.server.packs.draft import Draft

_NUMBERED = r"(?:[-*•]\s*)?(?:\d{1,5}\s*[.):]\s+)?"
_QUESTION = re.compile(
    rf"{_NUMBERED}\**(?:(?:q|question|frage|pregunta)\s*\d*\s*[:.)]|[fp]\s*\d*\s*:)\**\s*(.*)", re.IGNORECASE
)
_ANSWER_WORDS = r"(?:correct )?answer|ans|antwort|lösung|respuesta|solución"
_ANSWER = re.compile(
    rf"{_NUMBERED}\**(?:(?:{_ANSWER_WORDS}|a|r)\s*\d*\s*:|a\d+\s*[.)])\**\s*(.*)", re.IGNORECASE
)
_INLINE_ANSWER = re.compile(rf"\s(?=(?:(?i:{_ANSWER_WORDS})|A|R)\d*:\s)")
_OPTION = re.compile(r"\(?([A-J])[.)]\s+(.*)", re.IGNORECASE)
_GIFT = re.compile(r"\{\s*(?:[=~#][^{}]*|T|F|TRUE|FALSE)\}")

Lines = Sequence[tuple[Remark, str]]


def is_gift(data: bytes) -> bool:
    return bool(_GIFT.search(data[:100_000].decode("latin-1")))


def are_notes(lines: Lines) -> bool:
    return any(_ANSWER.match(line) or _QUESTION.match(line) for _, line in lines)


def drafts_in_notes(lines: Lines, notes: Notes) -> Iterator[Draft]:
    draft: Draft | None = None
    loose: list[tuple[Remark, str]] = []
    """Lines with no label: a heading, or Aiken's question."""
    is_apart = False

    def begin(place: Remark, text: str) -> Draft:
        for at, line in loose[:-1]:
            notes.add("stray", at, text=excerpt(line))
        if loose:
            notes.add("round", loose[-1][0], text=excerpt(loose[-1][1]))
        heading = loose[-1][1].strip("#*=-: ") if loose else ""
        loose.clear()
        return Draft(place, {"question": [text], "round": [heading], "option": [], "answer": []})

    for place, line in ((at, part) for at, whole in lines for part in _INLINE_ANSWER.split(whole, 1)):
        if not line.strip("-=_* "):
            is_apart = True
            continue
        asked, answered, option = _QUESTION.match(line), _ANSWER.match(line), _OPTION.match(line)
        if asked or ((answered or option) and loose):
            if draft:
                yield _finished(draft)
            at, text = (place, asked[1]) if asked else loose.pop()
            draft = begin(at, text if asked else re.sub(f"^{_NUMBERED}", "", text))
        if asked:
            pass
        elif draft and answered:
            draft.cells["answer"].append(answered[1])
        elif draft and option:
            draft.cells["option"].append(option[2])
        elif draft and not (loose or is_apart or draft.cells["answer"] or draft.cells["option"]):
            draft.cells["question"][0] += f" {line}"
        else:
            loose.append((place, line))
        is_apart = False
    if draft:
        yield _finished(draft)
    for at, line in loose:
        notes.add("stray", at, text=excerpt(line))


def _finished(draft: Draft) -> Draft:
    cells = draft.cells
    # "A. Paris" alone is the answer, and not the first of some options.
    if len(cells["option"]) == 1 and not cells["answer"]:
        cells["answer"], cells["option"] = cells["option"], []
    elif cells["option"] and re.fullmatch(r"[A-J](?:[, ]+[A-J])*", draft.one("answer"), re.IGNORECASE):
        cells["place"] = cells.pop("answer")
    return draft
