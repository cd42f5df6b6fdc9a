"""One kind of Showdown card: the texts that a game drew from the deck, and where the spare ones lie."""

from dataclasses import dataclass, field
from typing import Self

from buzzroom.engine.chance import Chance
from buzzroom.engine.games.showdown.messages import Card


@dataclass(slots=True)
class Pile:
    prefix: str
    texts: list[str]
    """A card is its index here."""
    stock: list[int]
    discards: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, prefix: str, cards: dict[int, str]) -> Self:
        """From a stage's draw pile, whose numbers say nothing of when a card was dealt, or to whom."""
        return cls(prefix, [cards[number] for number in range(len(cards))], list(reversed(cards)))

    def draw(self, chance: Chance) -> int:
        if not self.stock:
            self.stock, self.discards = chance.shuffled(self.discards), []
        return self.stock.pop()

    def card(self, number: int) -> Card:
        return Card(id=self.id_of(number), text=self.texts[number])

    def id_of(self, number: int) -> str:
        return f"{self.prefix}{number}"
