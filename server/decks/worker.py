"""The process behind `apart`: a job's input on standard input, its result or a refusal on standard output."""

import json
import sys

from buzzroom.engine.deck import Deck
from buzzroom.engine.messages.base import encode
from buzzroom.server.decks.apart import REFUSED_EXIT_CODE
from buzzroom.server.decks.export import export_deck
from buzzroom.server.decks.formats import read_deck
from buzzroom.server.decks.limits import MAX_STORED_BYTES
from buzzroom.server.decks.reading import DeckError, Remark


def main() -> None:
    job, option, language = json.loads(sys.argv[1])
    data = sys.stdin.buffer.read()
    if job == "export":
        sys.stdout.buffer.write(export_deck(Deck.model_validate_json(data), option, language))
        return
    try:
        reading = read_deck(data, option, language)
        if len(deck := encode(reading.deck)) > MAX_STORED_BYTES:
            raise DeckError(Remark("heavy").words(language))
    except DeckError as error:
        print(json.dumps([str(error), error.untyped]))
        sys.exit(REFUSED_EXIT_CODE)
    sys.stdout.buffer.write(b"%b\n%b" % (json.dumps(reading.notes).encode(), deck))
