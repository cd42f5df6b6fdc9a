"""Caper's cards and what is in the box."""

from typing import Literal, NamedTuple

Action = Literal["grab", "guard"]
Kind = Literal["grab", "guard", "switcheroo"]
Colour = Literal["ruby", "amber", "emerald", "sapphire", "amethyst"]

ACTIONS: tuple[Action, ...] = ("grab", "guard")
COLOURS: tuple[Colour, ...] = ("ruby", "amber", "emerald", "sapphire", "amethyst")
COPIES = 4
SWITCHEROOS = 4
SMALL_TABLE = 4


class Face(NamedTuple):
    kind: Kind
    colour: Colour | None


# A card is one letter and a deck is a string, which keeps a stored table to a few dozen bytes.
SWITCHEROO = "x"
FACES: dict[str, Face] = {
    **{letter: Face("grab", colour) for letter, colour in zip("ABCDE", COLOURS, strict=True)},
    **{letter: Face("guard", colour) for letter, colour in zip("abcde", COLOURS, strict=True)},
    SWITCHEROO: Face("switcheroo", None),
}


def cards_for(players: int) -> str:
    """All 44 cards, or for three or four players one colour and one Switcheroo fewer."""
    small = players <= SMALL_TABLE
    colours = COLOURS[:-1] if small else COLOURS
    matched = "".join(letter * COPIES for letter, face in FACES.items() if face.colour in colours)
    return matched + SWITCHEROO * (SWITCHEROOS - 1 if small else SWITCHEROOS)
