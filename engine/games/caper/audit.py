"""Checks a step of a Caper replay against the rulebook, from what the public saw."""

from buzzroom.engine.chance import Chance
from buzzroom.engine.games.caper.cards import FACES, SWITCHEROO, Face
from buzzroom.engine.games.caper.messages import CaperVerdict, CaperView, LastVerdict
from buzzroom.engine.games.caper.table import Seat, Table, challenge

_LETTERS = {face: letter for letter, face in FACES.items()}


def difference(before: CaperView, verdict: CaperVerdict | None, after: CaperView) -> str | None:
    table, winners, chance = _table_of(before), before.winners, Chance("any order will do")
    if verdict:
        if verdict.table != before.seats or verdict.contestants != challenge(table.tops()):
            return "its table or its contestants are not those that were showing"
        if verdict.outcome == "void" or verdict.by is None:
            transfers = table.void(chance)
        else:
            transfers, winners = (table.win if verdict.outcome == "won" else table.foul)(verdict.by, chance)
        if before.races_left == 1:
            winners = winners or table.lightest()
        if transfers != verdict.transfers:
            moves = (f"{each.cards} from {each.source} to {each.target}" for each in transfers)
            return f"its transfers should be {', '.join(moves) or 'none'}"
    elif after.flip > before.flip and not table.exhausted:
        table.flip()
    elif after.redealt and table.exhausted:
        table.redeal(chance)
    # The first release's views do not repeat the verdict.
    said = LastVerdict.model_validate(dict(verdict)) if verdict else before.last_verdict
    if after.last_verdict not in (None, said):
        return "the view repeats another verdict than the last one"
    if after.winners != winners:
        return f"its winners should be {', '.join(winners) or 'nobody'}"
    counts = [(seat.id, len(seat.deck), len(seat.pile)) for seat in table.seats]
    is_same = (
        counts == [(seat.id, seat.deck, seat.pile) for seat in after.seats] and after.turn == table.flipper.id
    )
    return None if is_same else "the cards that the players hold afterwards, or the turn, do not follow"


def _table_of(view: CaperView) -> Table:
    """A card that the public cannot see is a Switcheroo here. Only counts and top cards decide anything."""
    seats = []
    for seat in view.seats:
        top = _LETTERS.get(Face(seat.top.kind, seat.top.colour), "") if seat.top else ""
        deck, pile = (SWITCHEROO * min(count, len(FACES) * 8) for count in (seat.deck, seat.pile - len(top)))
        seats.append(Seat(seat.id, deck, pile + top))
    return Table(seats, next((place for place, seat in enumerate(seats) if seat.id == view.turn), 0))
