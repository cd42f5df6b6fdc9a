"""The words that name a kind of card or a column, in English, German and Spanish."""

from typing import Literal

from buzzroom.server.files.sheet import label

Kind = Literal["challengers", "twists", "contests"]

# The words for one card of a kind, and for several.
_KIND_WORDS: dict[Kind, tuple[str, str]] = {
    "challengers": (
        "challenger kandidat retador aspirante contendiente",
        "challengers herausforderer kandidaten retadores aspirantes contendientes",
    ),
    "twists": ("twist wendung giro", "twists wendungen giros"),
    "contests": (
        "contest wettbewerb wettkampf concurso competicion",
        "contests wettbewerbe wettkampfe wettkaempfe concursos competiciones",
    ),
}
KINDS = tuple(_KIND_WORDS)
ROLES = (*KINDS, "type", "text")
_KIND_BY_WORD = {word: kind for kind, forms in _KIND_WORDS.items() for word in " ".join(forms).split()}
_PLURALS = {word for _, several in _KIND_WORDS.values() for word in several.split()}

# Best first, since a table may have both a "type" and a "category".
TYPE_HEADERS = ("type", "kind", "typ", "tipo", "art", "kartentyp", "category", "kategorie", "categoria")
TEXT_HEADERS = ("text", "texto", "kartentext", "wording", "content", "inhalt", "idea", "idee")
# These may as well head a card's number, or its author.
MAYBE_TEXT_HEADERS: tuple[str, ...] = ("card", "karte", "carta", "tarjeta", "name", "nombre", "question")
MAYBE_TEXT_HEADERS += ("frage", "pregunta", "prompt", "title", "titel", "description")


def _label(cell: str) -> str:
    words = label(cell).replace("#", "").split()
    return " ".join([word for word in words if word not in ("card", "cards")] or words)


def kind_named(cell: str) -> Kind | None:
    return _KIND_BY_WORD.get(_label(cell)) if " - " not in cell else None


def is_plural(cell: str) -> bool:
    return _label(cell) in _PLURALS


def column_headed(cells: dict[int, str], headers: tuple[str, ...]) -> int | None:
    """The column whose cell is the best of these headers, singular or plural."""
    columns = {_label(cell).removesuffix("s"): column for column, cell in reversed(cells.items())}
    return next((columns[header] for header in headers if header in columns), None)


def is_header(cell: str) -> bool:
    return column_headed({0: cell}, TYPE_HEADERS + TEXT_HEADERS + MAYBE_TEXT_HEADERS) is not None


def is_known(cell: str) -> bool:
    return is_header(cell) or kind_named(cell) is not None
