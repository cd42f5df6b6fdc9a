"""The process behind read_deck_apart: a file on standard input, a reading or a refusal on standard output."""

import json
import sys

from buzzroom.server.decks.apart import REFUSED_EXIT_CODE
from buzzroom.server.decks.formats import read_deck
from buzzroom.server.decks.reading import DeckError


def main() -> None:
    try:
        reading = read_deck(sys.stdin.buffer.read(), *json.loads(sys.argv[1]))
    except DeckError as error:
        print(json.dumps([str(error), error.untyped]))
        sys.exit(REFUSED_EXIT_CODE)
    sys.stdout.buffer.write(reading.model_dump_json().encode())
