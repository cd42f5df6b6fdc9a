"""What the host can do. Every handler refuses before it changes anything."""

from collections.abc import Callable
from typing import Any

from buzzroom.engine.messages import requests
from buzzroom.engine.messages.base import Message, Refusal
from buzzroom.engine.messages.events import CloseCode, DeckInUse
from buzzroom.engine.room import records, roster, settings
from buzzroom.engine.room.party import Party
from buzzroom.engine.room.play import Play
from buzzroom.engine.room.stage import NO_DECK
from buzzroom.engine.room.state import Member, PlayState

BOT_NAMES = ("Sprocket", "Widget", "Gizmo", "Rivet", "Doodad", "Gasket", "Toggle", "Piston", "Bobbin", "Cog")


def between_games(party: Party) -> None:
    if party.running:
        raise Refusal("wrong_phase", "That has to wait until the game is over.")


def _start(party: Party, start: requests.Start) -> None:
    between_games(party)
    state, kind, deck = party.state, party.kind, party.builtin_deck
    if state.deck and kind.uses_deck:
        deck = party.upload(state.deck.id).mixed_with(deck if state.deck.mixed else NO_DECK)
    players = sum(not member.left for member in state.players)
    if players < kind.min_players:
        message = f"{kind.title} needs {kind.min_players} players. Wait for more, or add a bot."
        raise Refusal("too_few_players", message, least=kind.min_players)
    game_settings = settings.of_game(state, kind)
    kind.check(game_settings, players, deck)
    _end_game(party, requests.EndGame())
    state.members = [member for member in state.members if not member.left]
    state.phase = "playing"
    state.game_starts.append(state.journal_length)
    party.stage.deck = deck
    party.play = Play(kind.start(party.stage, game_settings), party.stage)
    party.stage.deck, party.stage.view_changed = NO_DECK, True


def _end_game(party: Party, end: requests.EndGame) -> None:
    party.state.phase, party.play = "lobby", None
    party.state.play = PlayState(earlier_flip=party.state.play.flip or party.state.play.earlier_flip)
    party.referee.close()


def _pause(party: Party, pause: requests.Pause) -> None:
    if not party.running:
        raise Refusal("wrong_phase", "No game is running.")
    if pause.paused and not party.referee.racing:
        # An open challenge could be studied during the pause.
        party.interrupt()
    party.stage.pause("host" if pause.paused else None)


def _configure(party: Party, configure: requests.Configure) -> None:
    between_games(party)
    before = party.state.game
    settings.choose(party.state, party.games, configure.game or before, configure.settings)
    if party.state.game != before:
        _end_game(party, requests.EndGame())


def _use_deck(party: Party, use: requests.UseDeck) -> None:
    between_games(party)
    current = party.state.deck
    if use.deck is None:
        party.state.deck = None
    elif current and current.id == use.deck:
        party.state.deck = current.model_copy(update={"mixed": use.mixed})
    else:
        counts = {kind: len(cards) for kind, cards in party.upload(use.deck)}
        party.state.deck = DeckInUse(id=use.deck, mixed=use.mixed, **counts)


def _door(party: Party, door: requests.Door) -> None:
    state = party.state
    if door.locked is not None:
        state.locked = door.locked
    if door.hide_code is not None:
        state.hide_code = door.hide_code
    if door.password is not None:
        state.password_digest = state.salted(door.password) if door.password else None


def _arrange(party: Party, arrange: requests.Arrange) -> None:
    between_games(party)
    state, order = party.state, arrange.order
    if order is not None and sorted(order) != sorted(party.stage.players):
        raise Refusal("no_such_player", "The order must name each seated player once.")
    if "first" in arrange.model_fields_set:
        state.first = None if arrange.first is None else _player(party, arrange.first).id
    if order is not None:
        state.members.sort(key=lambda member: order.index(member.id) if member.id in order else -1)


def _rename(party: Party, rename: requests.Rename) -> None:
    roster.rename(party.state, _member(party, rename.id), rename.name)


def _remove(party: Party, remove: requests.Remove) -> None:
    member = _member(party, remove.id)
    party.outbox.dismiss(
        member.id, CloseCode.REMOVED, Refusal("removed", "The host removed you from the room.")
    )
    roster.depart(party.state, member, party.running)


def _make_host(party: Party, make_host: requests.MakeHost) -> None:
    member = _member(party, make_host.id)
    if not member.present or member.keyboard:
        raise Refusal("not_allowed", "The new host must be connected, on a device of their own.")
    party.state.owner = member.id


def _give_seat(party: Party, give: requests.GiveSeat) -> None:
    state, seat, taker = party.state, _player(party, give.seat), _member(party, give.to)
    if seat.present:
        raise Refusal("not_allowed", "That seat's player is still connected.")
    in_game = taker.role == "player" and party.running is not None and party.running.holds(taker.id)
    if not taker.present or taker.role == "screen" or in_game:
        raise Refusal("not_allowed", "A seat can only go to a connected guest who is not in the game.")
    state.members.remove(taker)
    if seat.bot or seat.left:
        seat.name, seat.reactions_us = taker.name, taker.reactions_us
    seat.token_digest, seat.keyboard, seat.bot = taker.token_digest, taker.keyboard, None
    seat.away_since_us, seat.absent, seat.left = None, False, False
    if state.owner == taker.id:
        state.owner = seat.id
    if state.host == taker.id:
        state.host = seat.id
    if connection := party.outbox.unbind(taker.id):
        party.greet(seat, connection)


def _add_bot(party: Party, add: requests.AddBot) -> None:
    between_games(party)
    if not party.has_free_seat:
        most = party.kind.max_players
        raise Refusal("table_full", f"{party.kind.title} seats at most {most}.", most=most)
    taken = {member.name for member in party.state.members}
    name = next((name for name in BOT_NAMES if name not in taken), BOT_NAMES[0])
    roster.add(party.state, name, "player").bot = add.level


def _handicap(party: Party, handicap: requests.Handicap) -> None:
    _player(party, handicap.id).handicap_ms = handicap.ms


def _even_out(party: Party, even_out: requests.EvenOut) -> None:
    records.even_out(party.state)


def _member(party: Party, member_id: str) -> Member:
    member = party.state.member(member_id)
    if member is None:
        raise Refusal("no_such_player", "Nobody in this room has that id.")
    return member


def _player(party: Party, member_id: str) -> Member:
    member = _member(party, member_id)
    if member.role != "player":
        raise Refusal("no_such_player", "That guest has no seat.")
    return member


HOST_COMMANDS: dict[type[Message], Callable[[Party, Any], None]] = {
    requests.Start: _start,
    requests.EndGame: _end_game,
    requests.Pause: _pause,
    requests.Configure: _configure,
    requests.UseDeck: _use_deck,
    requests.Door: _door,
    requests.Arrange: _arrange,
    requests.Rename: _rename,
    requests.Remove: _remove,
    requests.MakeHost: _make_host,
    requests.GiveSeat: _give_seat,
    requests.AddBot: _add_bot,
    requests.Handicap: _handicap,
    requests.EvenOut: _even_out,
}
