"""The room as others see it: the `room` message for clients, and the lineup for its match."""

from buzzroom.engine.durations import MS
from buzzroom.engine.game import Game
from buzzroom.engine.match import records
from buzzroom.engine.match.lineup import Lineup, Person
from buzzroom.engine.match.match import Match
from buzzroom.engine.messages.events import Player, RoomView, Spectator
from buzzroom.engine.room import settings, standings, turns
from buzzroom.engine.room.roster import claim_of
from buzzroom.engine.room.state import Member, RoomState


def lineup_of(state: RoomState, members: list[Member], tv: str | None) -> Lineup:
    people = {
        m.id: Person(m.name, m.connected, m.absent, m.left, m.bot, m.handicap_ms, m.team) for m in members
    }
    players = tuple(member.id for member in members if member.role == "player")
    return Lineup(state.settings, people, players, state.first, state.host, tv)


def room_view(state: RoomState, kind: type[Game], match: Match, tv: str | None) -> RoomView:
    game_settings, players = settings.of_game(state, kind), state.players
    raced = match.state.phase == "over" and bool(kind.actions)
    return RoomView(
        code=state.code,
        game=state.game,
        phase=match.state.phase,
        host=state.host,
        players=[_player(state, member, match) for member in players],
        spectators=[
            Spectator(
                id=member.id,
                name=member.name,
                connected=member.connected,
                queued=member.queued,
                claims=claim_of(state, member),
            )
            for member in state.members
            if member.role == "spectator"
        ],
        screens=[member.id for member in state.members if member.role == "screen" and member.connected],
        tv=tv,
        first=state.first,
        settings=state.settings.model_dump() | game_settings.model_dump(mode="json"),
        deck=state.deck,
        minutes=match.minutes(kind, game_settings, max(len(players), kind.min_players)),
        paused=match.state.paused,
        locked=state.locked,
        has_password=state.password_digest is not None,
        hide_code=state.hide_code,
        games=state.journal.games,
        records=[records.record_of(match.state, player.id) for player in players] if raced else [],
        closest=match.state.closest if raced else None,
        lesson=state.lesson.view(state.now_us) if state.lesson else None,
        owner=None if state.owner == state.host else state.owner,
        removed=len(state.removed_devices),
        room_clock=kind.room_clock,
        reactions=state.reactions,
        public=state.public,
        starts_in_ms=None if state.starts_us is None else max((state.starts_us - state.now_us) // MS, 1),
        host_plays=kind.host_plays,
        standings=standings.view(state),
        up_next=turns.up_next(state, kind, match.is_running),
        bracket=turns.bracket(state, kind, match.is_running),
        champions=state.cup.champions if state.cup else [],
    )


def _player(state: RoomState, member: Member, match: Match) -> Player:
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
        team=member.team,
        claims=claim_of(state, member),
        bot_played=member.id in match.state.stood_in_for,
    )
