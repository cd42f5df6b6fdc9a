"""Who is in a room: admission, names, absence, and who hosts."""

import unicodedata

from buzzroom.engine.durations import SECOND
from buzzroom.engine.messages.base import BLANKS, MAX_NAME_LENGTH, Refusal
from buzzroom.engine.messages.requests import Join, Role
from buzzroom.engine.room import door
from buzzroom.engine.room.names import default_name, generated_name
from buzzroom.engine.room.state import Member, RoomState, digest

AWAY_WAIT_US = 20 * SECOND
# Places beyond the limit on watchers, so that a full room cannot lock its host out.
HOST_RESERVE = 3
# A dead phone still looks connected until its heartbeat is missed.
UNNOTICED_US = 10 * SECOND


def admit(
    state: RoomState, join: Join, fresh_token: str, max_watchers: int, has_seat: bool, game: int
) -> Member:
    """The member that a join resumes, or a new one. A new player only queues, and `seating` seats them.

    `game` is the number of the game that is running, or 0.
    """
    if state.public:
        join = join.model_copy(update={"name": None})
    claims_host = join.host_token is not None and state.is_host_token(join.host_token)
    member = state.bearer(join.token or fresh_token)
    if member is None:
        if join.token:
            raise Refusal("bad_token", "That seat is no longer yours. Join again with your name.")
        if join.host_token and not claims_host:
            raise Refusal("bad_token", "That is not this room's host token.")
        if not claims_host:
            door.check(state, join)
        if not has_seat:
            _make_space(state, max_watchers + HOST_RESERVE * claims_host)
        role: Role = "screen" if join.role == "screen" else "spectator"
        name = generated_name(int(digest(fresh_token), 16)) if state.public else join.name
        member = add(state, name or default_name(role, state.settings.language), role)
        member.token_digest = digest(fresh_token)
        member.queued, member.keyboard = join.role == "player", bool(join.keyboard)
        member.joined_in_game = game
        member.password_digest = state.password_digest if role == "screen" else None
        member.device = digest(join.device) if join.device else None
        namesake = next(
            (
                m
                for m in state.members
                if m is not member and _has_place(m) and _look(m.name) == _look(join.name or "") and not m.bot
            ),
            None,
        )
        if namesake and role != "screen":
            member.namesake, member.joined_us = namesake.id, state.now_us
        if claims_host:
            state.owner = member.id
    elif claims_host:
        # A reload, or a join that is sent again, must not undo a hand-over to someone who is here.
        owner = state.member(state.owner)
        if owner is None or (join.token and not owner.connected):
            state.owner = member.id
    member.away_since_us, member.absent = None, False
    if state.owner is None and state.host_awaited_us is None:
        state.host_awaited_us = state.now_us + AWAY_WAIT_US
    return member


def add(state: RoomState, name: str, role: Role) -> Member:
    state.members_ever += 1
    member = Member(f"p{state.members_ever}", name, role)
    rename(state, member, name)
    state.members.append(member)
    return member


def rename(state: RoomState, member: Member, name: str) -> None:
    """Gives the name, numbered if someone else has it or one that looks the same."""
    taken = {_look(other.name) for other in state.members if other is not member and other.role != "screen"}
    member.name, number = name, 1
    while member.role != "screen" and _look(member.name) in taken:
        number += 1
        member.name = f"{name[: MAX_NAME_LENGTH - len(str(number)) - 1].rstrip()} {number}"


def depart(state: RoomState, member: Member, is_needed: bool) -> None:
    """The member goes for good. If the game still needs their seat, a bot plays it."""
    if member.role == "player" and is_needed:
        member.left = member.absent = True
        member.token_digest, member.away_since_us = None, state.now_us
    else:
        state.members.remove(member)
    if state.owner == member.id:
        state.owner, state.host_awaited_us = None, state.now_us
    if state.first == member.id:
        state.first = None


def choose_host(state: RoomState) -> None:
    """The owner or its deputy hosts. Once they have gone or been away for long, a player stands in."""
    if state.public:
        return
    owner, host, deputy = map(state.member, (state.owner, state.host, state.deputy))
    if not (deputy and not deputy.absent and state.settings.phone_host and owner and owner.role == "screen"):
        state.deputy = None
    if state.deputy:
        state.host = state.deputy
    elif owner and owner.connected:
        state.host = owner.id
    elif host is None or host.absent:
        if owner is None and state.now_us < (state.host_awaited_us or 0):
            return
        # A cup's seats do not refill, so those who wait for a heat may be all who are left.
        heirs = [
            m
            for m in state.members
            if m.present and not m.keyboard and (m.role != "spectator" or (m.queued and state.cup))
        ]
        heir = min(heirs, key=lambda member: (member.role == "screen", member.queued), default=None)
        state.host = heir.id if heir else state.owner


def mark_absent(state: RoomState) -> None:
    for member in state.members:
        if member.away_since_us is not None and state.now_us >= member.away_since_us + AWAY_WAIT_US:
            member.absent = True


def next_wait_us(state: RoomState) -> int | None:
    """When the room next gives up waiting for someone."""
    ends = [
        m.away_since_us + AWAY_WAIT_US for m in state.members if m.away_since_us is not None and not m.absent
    ]
    if state.host is None and state.host_awaited_us is not None and state.host_awaited_us > state.now_us:
        ends.append(state.host_awaited_us)
    return min(ends, default=None)


def claim_of(state: RoomState, member: Member) -> str | None:
    """The seat of a namesake who was gone when this member came, as when a guest's first phone has died."""
    seat = state.member(member.namesake) if member.namesake and member.present else None
    if seat and seat.queued and member.role == "player":
        return None
    if seat and _has_place(seat) and not seat.left and seat.away_since_us is not None:
        return seat.id if seat.away_since_us <= member.joined_us + UNNOTICED_US else None
    return None


def _has_place(member: Member) -> bool:
    """A place in the queue is worth claiming too, since a guest's turn and their cup go with it."""
    return member.role == "player" or member.queued


def _make_space(state: RoomState, max_watchers: int) -> None:
    """Forgets the watcher who has been away longest, if the room has all that it may."""
    watchers = [member for member in state.members if member.role != "player"]
    if len(watchers) < max_watchers:
        return
    away = [member for member in watchers if not member.connected and member.id != state.owner]
    if not away:
        raise Refusal("room_full", f"This room is full: at most {max_watchers} can watch.", most=max_watchers)
    state.members.remove(min(away, key=lambda member: member.away_since_us or 0))


def _look(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(
        character
        for character in folded
        if unicodedata.category(character) != "Cf" and character not in BLANKS
    ).strip()
