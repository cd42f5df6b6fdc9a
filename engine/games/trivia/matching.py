"""Whether a typed answer is the right one, as a fair quizmaster would read it."""

import re
import unicodedata
from collections.abc import Iterable

LONG_WORD = 6
_ARTICLES = frozenset(
    [
        "the",
        "a",
        "an",
        "der",
        "die",
        "das",
        "den",
        "dem",
        "ein",
        "eine",
        "el",
        "la",
        "los",
        "las",
        "un",
        "una",
    ]
)
_JOINING = frozenset(("and", "und", "y"))
_UNACCENTED = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "−": "-"})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_APOSTROPHE = re.compile("['’`´]")
_ACCENT = re.compile("[\u0300-\u036f\ufe0e\ufe0f]")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[., ]\d{3})+(?![\d.,]\d|\d)")
# A number keeps its sign and the marks inside it, so that 1.5 is not 15.
_TOKEN = re.compile(r"(?:(?<!\w)-)?\d+(?:[./:]\d+)*|[^\W\d_]+|\S")
_NUMBER_WORD = re.compile(
    r"m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})|"
    r"(?:thir|fou?r|fif|six|seven|eigh|nine?)t?(?:een|y|h|eenth|ieth)?|(?:m|b|tr)illi(?:on|arde?)(?:e?s|en)?|"
    r"(?:zwei|zwan|drei|vier|funf|sechs?|sieb(?:en)?|acht|neun)(?:zehn|zig|ssig)?(?:s?te[nrs]?)?|"
    r"(?:ses|set|och|nov|cuar|cincu)enta|(?:dos|tres|seis|sete|ocho|nove)cient[oa]s|[cq]u(?:ar|in)t[oa]|cuatro"
)

Words = tuple[str, ...]


def words(text: str) -> Words:
    """The text less its case, accents and punctuation. Symbols stay, since C++ is not C."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", _APOSTROPHE.sub("", text).casefold()))
    plain = _THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), plain.translate(_UNACCENTED))
    tokens = _TOKEN.findall(re.sub(r"(?<=\d),(?=\d)", ".", plain))
    kept = [each for each in tokens if len(each) > 1 or each == "#" or unicodedata.category(each)[0] != "P"]
    joined = [each for place, each in enumerate(kept) if each not in _JOINING or place in (0, len(kept) - 1)]
    # An answer that is only punctuation must be typed as it is.
    return tuple(joined) or ("".join(unicodedata.normalize("NFKC", text).split()),)


def spelling(text: str) -> str:
    """The same for all answers that differ only in what is always ignored."""
    return "".join(_without_article(words(text)))


def is_match(given: str, answers: Iterable[str]) -> bool:
    typed = _forms(given)
    return any(_is_near(one, key) for answer in answers for key in _forms(answer) for one in typed)


def _forms(text: str) -> set[Words]:
    spelt_out = unicodedata.normalize("NFC", text).casefold().translate(_SPELT_OUT)
    forms = {words(text), words(spelt_out)}
    return forms | {_without_article(form) for form in forms}


def _without_article(form: Words) -> Words:
    return form[1:] if len(form) > 1 and form[0] in _ARTICLES and form[1][0].isalnum() else form


def _is_near(given: Words, key: Words) -> bool:
    if "".join(given) == "".join(key):
        return True
    differing = [pair for pair in zip(given, key, strict=False) if pair[0] != pair[1]]
    return len(given) == len(key) and len(differing) == 1 and _is_slip(*differing[0])


def _is_slip(given: str, key: str) -> bool:
    """One letter too many, too few, wrong or swapped. Not the first, since Gambia is no slip for Zambia."""
    if len(key) < LONG_WORD or not (given + key).isalpha() or given[0] != key[0]:
        return False
    if _NUMBER_WORD.fullmatch(given) and _NUMBER_WORD.fullmatch(key):
        return False
    at = next((place for place, pair in enumerate(zip(given, key, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return abs(len(given) - len(key)) == 1
    ours, theirs = given[at:], key[at:]
    is_swap = ours[:2] == theirs[:2][::-1] and ours[2:] == theirs[2:]
    return is_swap or ours[1:] in (theirs, theirs[1:]) or ours == theirs[1:]
