"""The words that name a kind of card or a column, in English, German and Spanish."""

import re
import unicodedata
from typing import Literal

Kind = Literal["challengers", "twists", "contests"]

_KIND_WORDS: dict[Kind, str] = {
    "challengers": "challenger challengers herausforderer kandidat kandidaten "
    "retador retadores aspirante aspirantes contendiente contendientes",
    "twists": "twist twists wendung wendungen giro giros",
    "contests": "contest contests wettbewerb wettbewerbe wettkampf wettkampfe wettkaempfe "
    "concurso concursos competicion competiciones",
}
KINDS = tuple(_KIND_WORDS)
_KIND_BY_WORD = {word: kind for kind, words in _KIND_WORDS.items() for word in words.split()}

# Best first, since a table may have both a "type" and a "category".
TYPE_HEADERS = ("type", "kind", "typ", "tipo", "art", "kartentyp", "category", "kategorie", "categoria")
TEXT_HEADERS: tuple[str, ...] = (
    "text",
    "texto",
    "kartentext",
    "card",
    "karte",
    "carta",
    "tarjeta",
    "content",
    "inhalt",
)
TEXT_HEADERS += ("name", "nombre", "question", "frage", "pregunta", "prompt", "title", "titel", "description")

_LONGEST_LABEL = 40
_ASIDE_OR_ACCENT = re.compile(r"\(.*?\)|[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def _label(cell: str) -> str:
    """A header without its case, accents, punctuation, bracketed asides or a spare "card"."""
    cell = cell.strip()
    if len(cell) > _LONGEST_LABEL:
        return ""
    words = _WORD.findall(_ASIDE_OR_ACCENT.sub("", unicodedata.normalize("NFKD", cell).casefold()))
    return " ".join([word for word in words if word not in ("card", "cards")] or words)


def kind_named(cell: str) -> Kind | None:
    return _KIND_BY_WORD.get(_label(cell))


def column_headed(cells: dict[int, str], headers: tuple[str, ...]) -> int | None:
    """The column whose cell is the best of these headers, singular or plural."""
    columns = {_label(cell).removesuffix("s"): column for column, cell in reversed(cells.items())}
    return next((columns[header] for header in headers if header in columns), None)
