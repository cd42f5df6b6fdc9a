"""Turns a file's bytes into text, whatever encoding it was saved in."""

import codecs
import re

from buzzroom.server.decks.collector import Collector
from buzzroom.server.decks.reading import DeckError

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WESTERN = "äöüßáéíóúñàâçèêëîïôùûœãõåæøìò"
# Likeliest first, each with the letters that its users write.
_LATIN_ALPHABETS = {
    "cp1252": _WESTERN,
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
    "cp1250": "ąćęłńóśźżáčďéěíňřšťúůýžőűöüäăâîşţ",
    "cp1254": "çğıöşüâî",
}
_INSIDE_WORDS = "’´–—…\xa0"
_BETWEEN_WORDS = "‘‚“”„«»¡¿€£°•§©®™½¼×²ºª"
_SAMPLE_BYTES = 64 * 1024


def decode(data: bytes, cards: Collector) -> str:
    """The text, with every line ending as a line feed."""
    encoding = _unicode_encoding(data) or _legacy_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise DeckError(
            f"Line {line}: some characters are damaged or in a different encoding. Save the file as UTF-8."
        ) from None
    if not encoding.startswith("utf") and encoding != "cp1252":
        cards.note(f"The encoding was guessed to be {encoding}. If letters look wrong, save it as UTF-8.")
    return re.sub(r"\r+\n?", "\n", text.replace("\r\n", "\n")).lstrip("\ufeff").rstrip("\x00\x1a")


def _unicode_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:256]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) // 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    # Mostly sound UTF-8 is a damaged file: any other encoding would garble the rest of it.
    return "utf-8" if sound >= damaged else None


def _legacy_encoding(data: bytes) -> str:
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE_BYTES]
    high = len(re.findall(rb"[\x80-\xff]", sample))
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", sample)))
    if in_runs > high / 3:
        # Whole words beyond ASCII mean another script. On short Latin texts this detector guesses wildly.
        from charset_normalizer import from_bytes

        if match := from_bytes(data).best():
            return match.encoding
    return min(_LATIN_ALPHABETS, key=lambda encoding: _oddities(sample, encoding))


def _oddities(sample: bytes, encoding: str) -> int:
    """How many characters would be out of place if the sample were in this encoding."""
    text = f" {sample.decode(encoding, 'replace')} "
    count = 0
    for match in re.finditer(r"[^\x00-\x7f]", text):
        before, character, after = text[match.start() - 1], match[0], text[match.end()]
        if character.lower() in _LATIN_ALPHABETS[encoding]:
            count += character.isupper() and before.islower()
        elif character in _BETWEEN_WORDS:
            count += before.isalpha() and after.isalpha()
        else:
            count += character not in _INSIDE_WORDS
    return count
