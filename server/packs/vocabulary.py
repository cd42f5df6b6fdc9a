"""The words that head a pack's columns and name its kinds of question, in English, German and Spanish."""

import re

from buzzroom.server.files.sheet import Roles, Row, label

_ANSWER = r"(?:answers?|antwort(?:en)?|respuestas?)"
_OPTION = r"(?:options?|choices?|optionen|opcion(?:es)?|alternativ[ae]s?|auswahl|antwortmoglichkeit(?:en)?)"
_RIGHT = r"(?:correct|right|richtige?n?|korrekte?|correctas?|correcto)"
_WRONG = r"(?:incorrect|wrong|false|falsche?|incorrectas?|falsas?|erroneas?|distractors?|distraktor(?:en)?)"
_NTH = r"(?:\d|[a-j])"
_HEADERS = {
    "number": r"(?:question |frage |pregunta |q )?(?:#|no|nr|num|number|nummer|numero)|id",
    "question": r"questions?(?: text)?|q|fragen?(?:text)?|preguntas?|enunciado|prompt|text|texto|term|front",
    "place": rf"{_RIGHT} {_OPTION} (?:letters?|buchstaben?)|letras? {_RIGHT}",
    "answer": rf"(?:{_RIGHT} )?{_ANSWER}(?: {_RIGHT})?|{_RIGHT}(?: {_OPTION})?|{_OPTION} {_RIGHT}|"
    rf"(?:alternative|other|accepted|weitere|otras) {_ANSWER}|also accept|"
    r"ans|solutions?|lo(?:e)?sung(?:en)?|solucion|key|definition|back",
    "wrong": rf"(?:{_WRONG}(?: {_ANSWER}| {_OPTION})?|(?:{_ANSWER}|{_OPTION}) {_WRONG})(?: {_NTH})?",
    "option": rf"(?:{_ANSWER}|{_OPTION}) {_NTH}|{_OPTION}",
    "round": r"rounds?|category|topic|section|runde|kategorie|thema|ronda|categoria|tema",
    "type": r"(?:question )?type|kind|(?:frage)?typ|art|tipo(?: de pregunta)?",
    "points": r"points?|pts|score|value|worth|marks?|punkte?|puntos?|puntuacion",
    "seconds": r"time(?: limit| in seconds)?|seconds|secs|zeit(?:limit)?|sekunden|"
    r"(?:limite de )?tiempo|segundos",
    "explanation": r"(?:answer )?explanation|erkla(?:e)?rung|erlauterung|explicacion|fun fact",
    "notes": r"(?:host )?notes?|comments?|notiz(?:en)?|anmerkung(?:en)?|hinweise?|notas?",
    "picture": r"(?:picture|image|photo|bild|foto|imagen)(?: link| url| file| name| file name|datei)?",
    "sound": r"(?:sound|audio|music|ton|musik|sonido|musica)(?: link| url| file| name| file name|datei)?",
    "difficulty": r"difficulty|level|schwierigkeit|dificultad",
}
_HEADER = re.compile("|".join(f"(?P<{role}>{words})" for role, words in _HEADERS.items()))
ROLES = tuple(role for role in _HEADERS if role not in ("number", "place"))
# A lone letter is a header only beside others.
_LETTERS = {"f": "question", "p": "question", "a": "answer", "r": "answer"}
_KINDS = {
    "number": r"numbers?|numeric(?:al)?|nearest|closest|estimate|zahl|schatz(?:en|frage)|numero|numerica",
    "typed": r"typed?|type answer|text|short answer|fill in the blanks?|open|getippt|freitext|escrita|texto",
    "choice": r"choice|auswahl|opcion",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in _KINDS.items()))


def role_of(cell: str) -> str | None:
    # A template's header may go on with advice, on a line of its own.
    for part in (cell, cell.partition("\n")[0]):
        if found := _HEADER.fullmatch(label(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", part))):
            return found.lastgroup
    return None


def is_known(cell: str) -> bool:
    return role_of(cell) is not None or label(cell) in _LETTERS


def roles_in(row: Row) -> Roles:
    """What a row would say of its columns, if it were the header."""
    labels = {column: label(cell) for column, cell in row.cells.items()}
    letters = dict.fromkeys("abcdef", "option") if "b" in labels.values() else _LETTERS
    found = {column: role_of(cell) or letters.get(labels[column]) for column, cell in row.cells.items()}
    roles = {column: role for column, role in found.items() if role}
    # JSON often has a list of `answers`, and then says which is `correct`.
    answers = [column for column, role in roles.items() if role == "answer"]
    listed = [column for column in answers if re.fullmatch(_ANSWER, labels[column])]
    if 1 < len(listed) < len(answers):
        roles |= dict.fromkeys(listed, "option")
    return roles


def kind_named(cell: str) -> str | None:
    found = _KIND.fullmatch(label(cell))
    return found.lastgroup if found else None
