"""The evening's games and wins, across games of every kind."""

from buzzroom.engine.messages.events import Standing
from buzzroom.engine.room.state import Member, RoomState, Tally

MOST_GONE = 100


def note_result(state: RoomState, players: list[str], credited: list[str]) -> None:
    members = {member.id: member for member in state.members}
    for member in filter(None, map(members.get, players)):
        tally = state.standings.setdefault(member.id, Tally())
        member.wins += member.id in credited
        tally.games, tally.wins, member.last_game = tally.games + 1, member.wins, state.journal.games
        tally.name = None if member.bot else member.name
    for gone in [player for player in state.standings if player not in members][:-MOST_GONE]:
        del state.standings[gone]


def hand_over(state: RoomState, seat: Member, taker: Member) -> None:
    """A guest's record follows them to the seat that they are given, and a stranger's does not stay in it."""
    if seat.bot or seat.left:
        state.standings.pop(seat.id, None)
        seat.wins = 0
    if brought := state.standings.pop(taker.id, None):
        tally = state.standings.setdefault(seat.id, Tally(name=brought.name))
        seat.wins += taker.wins
        tally.games, tally.wins = tally.games + brought.games, seat.wins


def view(state: RoomState) -> list[Standing]:
    """The most wins first, and of those the fewest games. A leaver stays in, unless it is a bot."""
    here = {member.id for member in state.members}
    ranked = sorted(state.standings.items(), key=lambda each: (-each[1].wins, each[1].games))
    return [
        Standing(id=player, games=tally.games, wins=tally.wins, name=None if player in here else tally.name)
        for player, tally in ranked
        if player in here or tally.name
    ]
