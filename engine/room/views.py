"""The `room` message."""

from buzzroom.engine.game import Game
from buzzroom.engine.messages.events import Player, RoomView, Spectator
from buzzroom.engine.room import records, settings
from buzzroom.engine.room.state import Member, RoomState


def room_view(state: RoomState, kind: type[Game], tv: str | None) -> RoomView:
    game_settings, players = settings.of_game(state, kind), state.players
    raced = state.phase == "over" and bool(kind.actions)
    return RoomView(
        code=state.code,
        game=state.game,
        phase=state.phase,
        host=state.host,
        players=[_player(member) for member in players],
        spectators=[
            Spectator(id=member.id, name=member.name, connected=member.connected, queued=member.queued)
            for member in state.members
            if member.role == "spectator"
        ],
        screens=[member.id for member in state.members if member.role == "screen" and member.connected],
        tv=tv,
        first=state.first,
        settings=state.settings.model_dump() | game_settings.model_dump(mode="json"),
        deck=state.deck,
        minutes=kind.minutes(game_settings, max(len(players), kind.min_players)),
        paused=state.play.paused,
        locked=state.locked,
        has_password=state.password_digest is not None,
        hide_code=state.hide_code,
        games=len(state.game_starts),
        records=records.game_records(state) if raced else [],
        closest=state.play.closest if raced else None,
    )


def _player(member: Member) -> Player:
    return Player(
        id=member.id,
        name=member.name,
        connected=member.connected,
        bot=member.bot,
        held=member.absent,
        keyboard=member.keyboard,
        handicap_ms=member.handicap_ms,
        reaction_us=records.usual_us(member.reactions_us),
        wins=member.wins,
    )
